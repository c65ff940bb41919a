// A page as a list of blocks of text, each with what is counted in it and the elements that stand around it.
import { Tag } from '../page/tags.js';
import { NONE, perTree, type NodeId, type Tree } from '../page/tree.js';

import { readableTextOf } from './deferred.js';
import { lexicon } from './lexicon.js';
import { Declared, declaredRoles, Named, namingReader } from './roles.js';
import type { Span, TextIndex } from './text-index.js';
import { mix, WordReader } from './words.js';

/** A block with this many words outside links is prose. */
const PROSE_WORDS = 12;
const OPENER_WORDS = 6;
const DECLARED_COUNT = Object.keys(Declared).length;
export const ROLE_NAMES = [
  ...Object.keys(Declared).map((role) => `declared ${role}`),
  ...Object.keys(Named).map((role) => `named ${role}`),
];
export const roleIndex = (name: `declared ${keyof typeof Declared}` | `named ${keyof typeof Named}`): number =>
  ROLE_NAMES.indexOf(name);

/** Blocks or containers with the same path of tags and classes. */
export class Group {
  count = 0;
  words = 0;
  linkWords = 0;
  prose = 0;
}

/** The outermost element that holds just these blocks, of which there are several, or else the page. */
export interface Container extends Span {
  readonly node: NodeId;
  readonly parent: Container | undefined;
  readonly group: Group;
  /** The lowest score of a short line that opens it or one around it, as "Related stories" may. */
  readonly worstOpener: number;
}

/** What an element has from itself and its ancestors. */
export interface Setting {
  readonly end: NodeId;

  /** Hashes of the tags that lead to it, and of those with their classes. */
  readonly tagPath: number;
  readonly path: number;
  /** The same for its last three steps alone, which replies at any depth of a thread share, and for the last two and one. */
  readonly tail: number;
  readonly lastTwo: number;
  readonly last: number;
  readonly container: Container;
  /** For each role, declared and then named, the share of the page's words that lie outside its nearest holder, plus 1. Or 0. */
  readonly roles: readonly number[];
  readonly isDeferred: boolean;
  /** The lexicon's scores for the names of the elements around it, the extremes and a mean that favours the nearest. */
  readonly worstName: number;
  readonly bestName: number;
  readonly nearNames: number;
}

const NO_SETTING: Setting = {
  end: 0,
  tagPath: 0,
  path: 0,
  tail: 0,
  lastTwo: 0,
  last: 0,
  container: { node: 0, from: 0, to: 0, parent: undefined, group: new Group(), worstOpener: 0 },
  roles: ROLE_NAMES.map(() => 0),
  isDeferred: false,
  worstName: 0,
  bestName: 0,
  nearNames: 0,
};

/** A line of the text index, or all the lines of a `pre`. Its span counts runs. */
export class Block implements Span {
  to: number;
  length = 0;
  words = 0;
  linkWords = 0;
  boldWords = 0;
  /** Those that the page's title or description has too. */
  topicWords = 0;
  links = 0;
  capitals = 0;
  digits = 0;
  /** Equal for blocks with the same words. */
  hash = 0;
  /** The lexicon's scores for its words. */
  wordScores = 0;
  worstWord = 0;
  /** The element that holds its longest run. */
  holder: NodeId = 0;
  setting = NO_SETTING;
  group = NO_SETTING.container.group;
  tagGroup = this.group;
  tailGroup = this.group;

  constructor(
    readonly from: number,
    /** The block element that it stands in. */
    readonly element: NodeId,
    /** From 1 to 6 in a heading, and otherwise 0. */
    readonly rank: number,
  ) {
    this.to = from;
  }

  get wordScore(): number {
    return this.wordScores / (this.words + 1);
  }

  get prose(): number {
    return this.words - this.linkWords >= PROSE_WORDS ? this.words - this.linkWords : 0;
  }
}

/** Sums of a figure over any span of blocks. */
export class Sums {
  readonly total: number;
  private readonly before: Float64Array;

  constructor(blocks: readonly Block[], figureOf: (block: Block, index: number) => number) {
    this.before = new Float64Array(blocks.length + 1);
    for (let index = 0; index < blocks.length; index++)
      this.before[index + 1] = this.before[index]! + figureOf(blocks[index]!, index);
    this.total = this.before[blocks.length]!;
  }

  between(from: number, to: number): number {
    const last = this.before.length - 1;
    return this.before[Math.min(to, last)]! - this.before[Math.min(Math.max(from, 0), last)]!;
  }

  in({ from, to }: Span): number {
    return this.before[to]! - this.before[from]!;
  }
}

const TOPIC_PLACES = 4096;
/** Shorter words are mostly those that every text has. */
const TOPIC_LETTERS = 5;

/** Marks the words with which the page's title and description say what it is about, by their hashes. */
function topicOf(tree: Tree): Uint8Array {
  const topic = new Uint8Array(TOPIC_PLACES);
  const reader = new WordReader();
  for (let node = 1; node < tree.size && tree.tag[node] !== Tag.Body; node++) {
    const describes =
      tree.tag[node] === Tag.Meta &&
      /description$/i.test(tree.attribute(node, 'name') ?? tree.attribute(node, 'property') ?? '');
    reader.read(
      (describes ? tree.attribute(node, 'content') : tree.tag[node - 1] === Tag.Title && tree.data(node)) || '',
    );
    while (reader.next()) if (reader.end - reader.start >= TOPIC_LETTERS) topic[reader.hash % TOPIC_PLACES] = 1;
  }
  return topic;
}

function readBlocks({ tree, runs }: TextIndex): Block[] {
  const blocks: Block[] = [];
  const [reader, scores, topic] = [new WordReader(), lexicon.scores.text, topicOf(tree)];
  let block: Block | undefined;
  let longest = 0;
  let preEnd = 0;
  for (let index = 0; index < runs.length; index++) {
    const run = runs[index]!;
    if (!block || (run.line !== runs[index - 1]!.line && run.node >= preEnd)) {
      const rank = run.heading === NONE ? 0 : tree.tag[run.heading]! - Tag.H1 + 1;
      const pre = tree.hasHtmlNames ? preAround(tree, run.block) : NONE;
      blocks.push((block = new Block(index, pre === NONE ? run.block : pre, rank)));
      if (pre !== NONE) preEnd = tree.end[pre]!;
      longest = 0;
    }
    let words = 0;
    for (reader.read(run.text); reader.next(); words++) {
      const { hash } = reader;
      const score = scores.get(hash);
      block.wordScores += score;
      block.worstWord = Math.min(block.worstWord, score);
      block.topicWords += topic[hash % TOPIC_PLACES]!;
      block.hash = mix(block.hash, hash);
    }
    block.to = index + 1;
    block.length += run.text.length;
    block.words += words;
    block.capitals += reader.capitals;
    block.digits += reader.digits;
    if (run.isBold) block.boldWords += words;
    if (run.link !== NONE) block.linkWords += words;
    if (run.link !== NONE && (block.links === 0 || run.link !== runs[index - 1]!.link)) block.links++;
    if (run.text.length > longest) block.holder = tree.parent[run.node]!;
    longest = Math.max(longest, run.text.length);
  }
  return blocks;
}

/** Highlighters put each line of code into an element of its own, at most a few levels down. */
function preAround({ tag, parent }: Tree, node: NodeId): NodeId {
  for (let holder = node, level = 0; holder > 0 && level < 4; holder = parent[holder]!, level++) {
    if (tag[holder] === Tag.Pre) return holder;
  }
  return NONE;
}

function withRoles(outer: readonly number[], declared: number, named: number, value: number): number[] {
  const roles = outer.slice();
  for (let bits = declared; bits !== 0; bits &= bits - 1) roles[31 - Math.clz32(bits & -bits)] = value;
  for (let bits = named; bits !== 0; bits &= bits - 1) roles[DECLARED_COUNT + 31 - Math.clz32(bits & -bits)] = value;
  return roles;
}

export class Blocks {
  readonly index: TextIndex;
  readonly list: readonly Block[];
  readonly containers: Container[] = [];
  readonly words: Sums;
  readonly linkWords: Sums;
  readonly prose: Sums;
  readonly topicWords: Sums;
  /** For each run of the index, the place of its block in `list`. */
  private readonly places: Int32Array;
  private readonly groups = new Map<number, Group>();

  constructor(readonly tree: Tree) {
    const { index, deferred } = readableTextOf(tree);
    this.index = index;
    this.list = readBlocks(index);
    this.places = new Int32Array(index.runs.length + 1).fill(this.list.length);
    this.list.forEach(({ from, to }, place) => {
      for (let run = from; run < to; run++) this.places[run] = place;
    });
    this.words = new Sums(this.list, ({ words }) => words);
    this.linkWords = new Sums(this.list, ({ linkWords }) => linkWords);
    this.prose = new Sums(this.list, ({ prose }) => prose);
    this.topicWords = new Sums(this.list, ({ topicWords }) => topicWords);
    this.findSettings(deferred);
  }

  /** The blocks that a node has text in. Where it has none, the span is empty and tells its place. */
  spanOf(node: NodeId): Span {
    const { from, to } = this.index.spanOf(node);
    return { from: this.places[from]!, to: from === to ? this.places[from]! : this.places[to - 1]! + 1 };
  }

  textOf(block: Block): string {
    const { runs } = this.index;
    let text = runs[block.from]!.text;
    for (let run = block.from + 1; run < block.to; run++)
      text += (runs[run]!.line === runs[run - 1]!.line ? runs[run]!.gap : '\n') + runs[run]!.text;
    return text;
  }

  private findSettings(deferred: ReadonlySet<NodeId>): void {
    const { tree, index, list } = this;
    const namingOf = namingReader(tree);
    const page = { ...NO_SETTING.container, to: list.length };
    this.containers.push(page);
    const outer: Setting[] = [];
    let setting: Setting = { ...NO_SETTING, end: tree.size, container: page };
    for (let node = 1; node < tree.size; node++) {
      if (!index.hasText(node)) {
        node = tree.end[node]! - 1;
        continue;
      }
      while (node >= setting.end) setting = outer.pop()!;
      const span = this.spanOf(node);
      if (tree.isText(node)) {
        const block = list[span.from]!;
        if (block.holder === tree.parent[node] && block.setting === NO_SETTING) this.place(span.from, setting);
        continue;
      }
      // What lies beside the longest run of a block has no say.
      const only = span.to - span.from === 1 ? list[span.from]!.holder : node;
      if (only < node || only >= tree.end[node]!) {
        node = tree.end[node]! - 1;
        continue;
      }
      const declared = declaredRoles(tree, node);
      const naming = namingOf(node);
      const outside = 1 - this.words.in(span) / (this.words.total || 1);
      const last = mix(naming.hash, tree.tag[node]!);
      const path = mix(setting.path, last);
      let { container, roles } = setting;
      if (span.to - span.from > 1 && span.to - span.from < container.to - container.from) {
        const opener = list[span.from]!;
        const isOpened = opener.words <= OPENER_WORDS && opener.links === 0 && outside > 0.3;
        const worstOpener = Math.min(container.worstOpener, isOpened ? opener.wordScore : 0);
        container = {
          node,
          from: span.from,
          to: span.to,
          parent: container,
          group: this.join(mix(path, 1), span),
          worstOpener,
        };
        this.containers.push(container);
      }
      if (declared !== 0 || naming.roles !== 0) roles = withRoles(roles, declared, naming.roles, 1 + outside);
      // A wrapper of most of the page may be named after anything that it holds.
      const worst = naming.worst * Math.min(1, 2 * outside);
      const { best } = naming;
      outer.push(setting);
      setting = {
        end: tree.end[node]!,

        tagPath: mix(setting.tagPath, tree.tag[node]!),
        path,
        tail: mix(setting.lastTwo, last),
        lastTwo: mix(setting.last, last),
        last,
        container,
        roles,
        isDeferred: setting.isDeferred || (outside > 0.5 && deferred.has(node)),
        worstName: Math.min(setting.worstName, worst),
        bestName: Math.max(setting.bestName, best),
        nearNames: worst === 0 && best === 0 ? setting.nearNames : 0.6 * setting.nearNames + 0.4 * (worst + best),
      };
    }
  }

  private place(from: number, setting: Setting): void {
    const block = this.list[from]!;
    const span = { from, to: from + 1 };
    block.setting = setting;
    block.group = this.join(mix(setting.path, 2), span);
    block.tagGroup = this.join(mix(setting.tagPath, 3), span);
    block.tailGroup = this.join(mix(setting.tail, 4), span);
  }

  private join(path: number, span: Span): Group {
    let group = this.groups.get(path);
    if (group === undefined) this.groups.set(path, (group = new Group()));
    group.count++;
    group.words += this.words.in(span);
    group.linkWords += this.linkWords.in(span);
    group.prose += this.prose.in(span);
    return group;
  }
}

export const blocksOf = perTree((tree) => new Blocks(tree));
