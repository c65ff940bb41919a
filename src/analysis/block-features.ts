// What the first model of content knows of a block: its text, its markup, its containers and its neighbours.
import { Tag, tagsNamed } from '../page/tags.js';
import { NONE, perTree } from '../page/tree.js';
import { share } from '../values/statistics.js';
import { ROLE_NAMES, Sums, blocksOf, type Block, type Blocks, type Container } from './blocks.js';
import type { FeatureRow } from './model.js';
import { WordReader } from './words.js';

/** No feature looks at more containers around a block, so that deep nesting costs no more than that. */
export const MOST_STEPS = 20;
export const LEVELS = ['parent', 'grandparent', 'third', 'fourth'];
/** Tags in an order in which neighbours are alike, so that a tree can split them by one threshold. */
const TAG_ORDER = new Map(
  tagsNamed(
    'figcaption address nav footer header form section div body li dt dd summary th td caption h6 h5 h4 h3 h2 h1 blockquote p pre',
  ).map((tag, index) => [tag, index + 1]),
);
const SENTENCE_ENDS = '.!?。！？।؟';
const CLOSERS = '"”’»«“)」';
const PRICE = /\p{Sc} ?\d|\d ?(?:\p{Sc}|(?:kr|zł|USD|EUR|CHF)\b)/u;
const DATE = /\b(?:19|20)\d\d\b|\d:\d\d|\bago\b/;
const SHORT_TEXT = 80;

const enum Ending {
  None,
  Ellipsis,
  Colon,
  Question,
  Sentence,
}

function endingOf(text: string): Ending {
  const last = text[text.length - (CLOSERS.includes(text[text.length - 1]!) && text.length > 1 ? 2 : 1)]!;
  if (last === '…' || text.endsWith('...') || text.endsWith('…]')) return Ending.Ellipsis;
  if (last === ':' || last === '：') return Ending.Colon;
  return last === '?' ? Ending.Question : SENTENCE_ENDS.includes(last) ? Ending.Sentence : Ending.None;
}

function wordsIn(text: string): Set<number> {
  const words = new Set<number>();
  for (const reader = new WordReader().read(text); reader.next();) words.add(reader.hash);
  return words;
}

/** How the blocks of a page stand to each other. */
export class Layout {
  /** The place of the block that is most likely the page's main heading, or `NONE`. */
  readonly headline: number;
  /** By block: the place of the last heading up to it, or `NONE`, and of the next one after it. */
  readonly headingBefore: Int32Array;
  readonly headingAfter: Int32Array;
  private readonly endings: Uint8Array;
  readonly prices: Sums;
  readonly dates: Sums;
  readonly headings: Sums;
  readonly paragraphs: Sums;
  /** By block: how many have the same words, and whether one of those comes earlier. */
  private readonly copies: Int32Array;
  private readonly isCopy: Uint8Array;

  constructor(readonly blocks: Blocks) {
    const { list, index, tree } = blocks;
    const size = list.length;
    this.headingBefore = new Int32Array(size);
    this.headingAfter = new Int32Array(size);
    this.endings = new Uint8Array(size);
    this.copies = new Int32Array(size);
    this.isCopy = new Uint8Array(size);
    const firstWith = new Map<number, number>();
    for (let place = 0, heading = NONE; place < size; place++) {
      const block = list[place]!;
      const first = firstWith.get(block.hash);
      if (first === undefined) firstWith.set(block.hash, place);
      else this.isCopy[place] = 1;
      this.copies[first ?? place]!++;
      this.headingBefore[place] = heading = block.rank > 0 ? place : heading;
      this.endings[place] = endingOf(index.runs[block.to - 1]!.text);
    }
    for (let place = size - 1, heading = size; place >= 0; place--) {
      this.headingAfter[place] = heading;
      if (list[place]!.rank > 0) heading = place;
      if (this.isCopy[place]) this.copies[place] = this.copies[firstWith.get(list[place]!.hash)!]!;
    }
    const matching = (pattern: RegExp): Sums =>
      new Sums(list, (block) =>
        Number(block.digits > 0 && block.length < SHORT_TEXT && pattern.test(blocks.textOf(block))),
      );
    this.prices = matching(PRICE);
    this.dates = matching(DATE);
    this.headings = new Sums(list, ({ rank }) => Number(rank > 0));
    this.paragraphs = new Sums(list, ({ element, words }) => (tree.tag[element] === Tag.P ? words : 0));
    this.headline = this.findHeadline();
  }

  /** The heading that agrees best with the page's title, above all with its start. An `h1` has a head start. */
  private findHeadline(): number {
    const { list, tree } = this.blocks;
    const titleNode = tree.firstWithTag(Tag.Title);
    const title = wordsIn(titleNode === NONE ? '' : tree.data(titleNode + 1));
    let [headline, best] = [NONE, 0.5];
    for (let place = 0; place < list.length; place++) {
      const block = list[place]!;
      if (block.rank === 0 || block.rank > 2) continue;
      const words = wordsIn(this.blocks.textOf(block));
      let shared = 0;
      for (const word of words) if (title.has(word)) shared++;
      const startsTitle = words.size > 0 && words.values().next().value === title.values().next().value;
      const score =
        share(2 * shared, words.size + title.size) +
        (startsTitle ? 0.25 : 0) +
        (block.rank === 1 ? 0.7 : 0) -
        (block.links > 0 ? 0.15 : 0);
      if (score > best) [headline, best] = [place, score];
    }
    return headline;
  }

  isCutShort(place: number): boolean {
    return this.endings[place] === Ending.Ellipsis;
  }

  describe(place: number, row: FeatureRow): void {
    const { list, tree, words, linkWords, prose, topicWords } = this.blocks;
    const block = list[place]!;
    const { setting, group, tagGroup, tailGroup } = block;
    row.put('words', block.words);
    row.put('word length', share(block.length, block.words));
    row.put('link share', share(block.linkWords, block.words));
    row.put('links', block.links);
    row.put('bold share', share(block.boldWords, block.words));
    row.put('capitals', share(block.capitals, block.words));
    row.put('digits', share(block.digits, block.length));
    row.put('ending', this.endings[place]!);
    row.put('price', this.prices.between(place, place + 1));
    row.put('date', this.dates.between(place, place + 1));
    row.put('copies', this.copies[place]!);
    row.put('is copy', this.isCopy[place]!);
    row.put('word score', block.wordScore);
    row.put('worst word', block.worstWord);
    row.put('topic share', block.topicWords / (block.words + 2));
    row.put('topic share', share(topicWords.in(setting.container), words.in(setting.container)), 'parent');
    row.put('worst opener', setting.container.worstOpener);
    row.put('tag', TAG_ORDER.get(tree.tag[block.element]!) ?? 0);
    row.put('rank', block.rank);
    row.put('is italic', Number(tree.tag[block.holder] === Tag.Em || tree.tag[block.holder] === Tag.I));
    row.put('is inline', Number(block.holder !== block.element));
    row.put('depth in container', depthIn(this.blocks, block));

    for (let role = 0; role < ROLE_NAMES.length; role++) row.put(ROLE_NAMES[role]!, setting.roles[role]!);
    row.put('is deferred', Number(setting.isDeferred));
    row.put('worst name', setting.worstName);
    row.put('best name', setting.bestName);
    row.put('near names', setting.nearNames);

    row.put('count', group.count, 'group');
    row.put('mean words', group.words / group.count, 'group');
    row.put('link share', share(group.linkWords, group.words), 'group');
    row.put('share of words', share(group.words, words.total), 'group');
    row.put('share of prose', share(tagGroup.prose, prose.total), 'tag group');
    row.put('share of prose', share(tailGroup.prose, prose.total), 'tail group');

    let container: Container = setting.container;
    for (const level of LEVELS) {
      const inside = words.in(container);
      row.put('blocks', container.to - container.from, level);
      row.put('link share', share(linkWords.in(container), inside), level);
      row.put('share of prose', share(prose.in(container), prose.total), level);
      row.put('paragraph share', share(this.paragraphs.in(container), inside), level);
      row.put('repeats', container.group.count, level);
      container = container.parent ?? container;
    }

    let common = setting.container;
    let item = common;
    let steps = 0;
    for (
      ;
      common.parent && steps < MOST_STEPS && (this.headline < common.from || this.headline >= common.to);
      common = common.parent
    ) {
      steps++;
      if (common.group.count > 2) item = common;
    }
    row.put('steps to headline', this.headline === NONE ? -1 : steps);
    row.put('share with headline', share(words.in(common), words.total));
    row.put('blocks after headline', this.headline === NONE ? 0.5 : place - this.headline);
    row.put('repeats', item.group.count, 'item');
    row.put('words', words.in(item), 'item');
    row.put('share of words', share(item.group.words, words.total), 'item');
    row.put('prices', this.prices.in(item), 'item');
    row.put('dates', this.dates.in(item), 'item');
    row.put('link share', share(item.group.linkWords, item.group.words), 'item');
    row.put('words before', share(words.between(0, place), words.total));
    row.put('prose before', share(prose.between(0, place), prose.total));
    row.put('prose after', share(prose.between(place + 1, list.length), prose.total));

    const heading = this.headingBefore[place]!;
    row.put('distance', heading === NONE ? -1 : place - heading, 'heading');
    row.put('word score', heading === NONE ? 0 : list[heading]!.wordScore, 'heading');
    row.put('rank', heading === NONE ? 0 : list[heading]!.rank, 'heading');
    row.put('words', words.between(place - 1, place), 'previous');
    row.put('words', words.between(place + 1, place + 2), 'next');
    row.put('prose', prose.between(place - 4, place), 'before');
    row.put('prose', prose.between(place + 1, place + 5), 'after');
    row.put(
      'link share',
      share(linkWords.between(place - 3, place + 4), words.between(place - 3, place + 4)),
      'around',
    );
  }
}

function depthIn({ tree }: Blocks, { element, setting }: Block): number {
  let depth = 0;
  for (let node = element; node > setting.container.node && depth < 6; node = tree.parent[node]!) depth++;
  return depth;
}

export const layoutOf = perTree((tree) => new Layout(blocksOf(tree)));
