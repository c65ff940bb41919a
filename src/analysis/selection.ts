// From the blocks' probabilities to the nodes that are written. No table or list is left with gaps.
import { isUnseen } from '../page/markdown.js';
import { Tag, TagSet } from '../page/tags.js';
import { NONE, perTree, type NodeId, type Tree } from '../page/tree.js';
import { dataTableOf } from '../page/writing/table.js';
import { layoutOf, share } from './block-features.js';
import { blockScoresOf } from './block-scores.js';
import { blocksOf, roleIndex, Sums, type Block, type Blocks, type Container } from './blocks.js';
import { readableTextOf } from './deferred.js';
import { Declared, declaredRoles, Named, namingReader } from './roles.js';
import type { Span } from './text-index.js';

/** The probability from which a block is kept. A little under a half gives the best balance of words lost and let in. */
const THRESHOLD = 0.42;
/** The same for a short block between two that are kept, and for a heading over one. It is also the least for any block. */
const LOW_THRESHOLD = 0.1;
const SHORT_WORDS = 10;
const LISTS = new TagSet('ul ol dl');
const RUNNING_TEXT = new TagSet('p li dt dd pre blockquote td th caption h2 h3 h4 h5 h6');
const NO_PICTURES = {
  declared: Declared.navigation | Declared.footer | Declared.aside | Declared.dialog | Declared.form,
  named:
    Named.advertisement | Named.sharing | Named.related | Named.signup | Named.overlay | Named.profile | Named.byline,
};

const FRAME = [roleIndex('declared navigation'), roleIndex('declared footer'), roleIndex('declared control')];
const FIGURE = [roleIndex('declared figure'), roleIndex('named caption')];
const [TABLE, CONTROL, UNSEEN] = [
  roleIndex('declared table'),
  roleIndex('declared control'),
  roleIndex('named unseen'),
];

/** Whether a block stands in an element with one of the roles, which is not the whole page. */
const isIn = ({ setting }: Block, roles: readonly number[]): boolean => roles.some((role) => setting.roles[role]! > 1);

/** Whether a container is a table of data or a list of single lines, which make no sense with gaps. */
function isIndivisible(blocks: Blocks, { node, from, to }: Container): boolean {
  const { tree, list } = blocks;
  if (LISTS.has(tree.tag[node]!)) return list.slice(from, to).every(({ element }) => tree.parent[element] === node);
  if (!list[from]!.setting.roles[TABLE]) return false;
  let table = list[from]!.element;
  while (table > node && tree.tag[table] !== Tag.Table) table = tree.parent[table]!;
  return tree.tag[table] === Tag.Table && blocks.spanOf(table).to === to && dataTableOf(tree, table) !== undefined;
}

/** 1 for each block of the page's running text. */
export function chooseBlocks(blocks: Blocks): Uint8Array {
  const { tree, list, words } = blocks;
  const kept = new Uint8Array(list.length);
  // The readers of other formats have left out what is not content, such as a PDF's running heads.
  if (tree.kind !== 'html') return kept.fill(1);
  if (list.every((block) => block.words === 0 || FRAME.some((role) => block.setting.roles[role]))) return kept;
  const scores = blockScoresOf(tree);
  // Where the model is sure of nothing, its best guesses are still better than none.
  const best = scores.reduce(
    (highest, score, place) => (list[place]!.words > 0 ? Math.max(highest, score) : highest),
    0,
  );
  const threshold = Math.max(LOW_THRESHOLD, Math.min(THRESHOLD, best / 2));
  for (let place = 0; place < list.length; place++) if (scores[place]! >= threshold) kept[place] = 1;

  const keptWords = new Sums(list, (block, place) => block.words * kept[place]!);
  for (const container of blocks.containers) {
    const keptShare = share(keptWords.in(container), words.in(container));
    if (keptShare >= 0.5 && keptShare < 1 && isIndivisible(blocks, container))
      kept.fill(1, container.from, container.to);
  }
  for (let place = list.length - 2; place > 0; place--) {
    const block = list[place]!;
    if (kept[place] || !kept[place + 1] || scores[place]! < LOW_THRESHOLD) continue;
    const tag = tree.tag[block.element]!;
    if (!RUNNING_TEXT.has(tag) || isIn(block, FIGURE) || (block.words > SHORT_WORDS && tag !== Tag.Pre)) continue;
    const { container } = block.setting;
    const leadsContent = block.rank > 1 && place + 1 < container.to && block.links === 0;
    const isInGap = kept[place - 1] && share(keptWords.in(container), words.in(container) - block.words) > 0.8;
    if (leadsContent || isInGap) kept[place] = 1;
  }
  // The headline is the page's title, unless there is nothing else.
  const { headline } = layoutOf(tree);
  if (list[headline]?.rank === 1 && keptWords.total > list[headline].words) kept[headline] = 0;
  return kept;
}

/** Some of a page's blocks, and what stands among them. */
export class Selection {
  /** From the first block to the last. It is empty if there are none. */
  readonly span: Span;
  private readonly count: Sums;
  private readonly words: Sums;
  private readonly namingOf;

  constructor(
    readonly blocks: Blocks,
    readonly kept: Uint8Array,
  ) {
    this.span = { from: Math.max(0, kept.indexOf(1)), to: kept.lastIndexOf(1) + 1 };
    this.count = new Sums(blocks.list, (_, place) => kept[place]!);
    this.words = new Sums(blocks.list, (block, place) => block.words * kept[place]!);
    this.namingOf = namingReader(blocks.tree);
  }

  /** Whether a node is left out. It is asked only about nodes whose ancestors are not. */
  readonly omits = (tree: Tree, node: NodeId): boolean => {
    if (this.blocks.index.hasText(node)) return this.count.in(this.blocks.spanOf(node)) === 0;
    if (tree.isText(node) || tree.tag[node] === Tag.Br) return false;
    if (isUnseen(tree, node) && !readableTextOf(tree).deferred.has(node)) return true;
    if (tree.kind !== 'html') return false;
    if (declaredRoles(tree, node) & NO_PICTURES.declared || this.namingOf(node).roles & NO_PICTURES.named) return true;
    return this.blocks.index.hasText(tree.parent[node]!) && !this.surrounds(node);
  };

  /** Whether an element that is no running text, such as a picture, stands among the selected blocks. */
  surrounds(node: NodeId): boolean {
    const { blocks, span } = this;
    const own = blocks.spanOf(node);
    let [holder, around] = [node, own];
    while (holder > 0 && around.to - around.from === own.to - own.from)
      around = blocks.spanOf((holder = blocks.tree.parent[holder]!));
    const kept = share(this.words.in(around), blocks.words.in(around) - blocks.words.in(own));
    // A figure may close an article, but a logo before the headline or after the text is not part of it.
    const isInside = own.from > span.from && own.from < span.to;
    return (
      kept >= 0.5 &&
      (isInside || (own.from <= span.to && around.from >= span.from && !blocks.tree.isTransparent(holder)))
    );
  }
}

export const runningTextOf = perTree((tree) => new Selection(blocksOf(tree), chooseBlocks(blocksOf(tree))));

/** The `figure`, or else the element with the picture, that a block is the caption of. */
function figureOf(tree: Tree, block: Block): NodeId {
  const { roles } = block.setting;
  if (!isIn(block, FIGURE) || roles[CONTROL] || roles[UNSEEN]! > 1.9) return NONE;
  for (
    let node = block.element, level = 0;
    node > 0 && level < 4 && tree.end[node]! - node < 200;
    node = tree.parent[node]!, level++
  ) {
    if (tree.tag[node] === Tag.Figure || tree.tag.subarray(node, tree.end[node]).includes(Tag.Img)) return node;
  }
  return NONE;
}

/** The running text with its headline, and with the captions of its figures. */
export const documentOf = perTree((tree) => {
  const text = runningTextOf(tree);
  const { blocks, span } = text;
  if (tree.kind !== 'html' || span.to === 0) return text;
  const kept = text.kept.slice();
  const { headline } = layoutOf(tree);
  if (headline !== NONE && headline < span.to) kept[headline] = 1;
  const headed = new Selection(blocks, kept.slice());
  for (let place = headed.span.from; place < blocks.list.length; place++) {
    const figure = kept[place] ? NONE : figureOf(tree, blocks.list[place]!);
    if (figure !== NONE && headed.surrounds(figure)) kept[place] = 1;
  }
  return new Selection(blocks, kept);
});
