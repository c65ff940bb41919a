// From the blocks' probabilities to the blocks that are kept, so that no table, list or thread is left with gaps.
import { Tag, TagSet } from '../page/tags.js';
import { dataTableOf } from '../page/writing/table.js';
import { share } from '../values/statistics.js';
import { layoutOf } from './block-features.js';
import { blockScoresOf } from './block-scores.js';
import { roleIndex, Sums, type Block, type Blocks, type Container, type Group } from './blocks.js';
import { kindOf } from './kind.js';

/** The probability from which a block is kept. A little under a half gives the best balance of words lost and let in. */
const THRESHOLD = 0.42;
/** The same for a short block between two that are kept, and for a heading over one. It is also the least for any block. */
const LOW_THRESHOLD = 0.1;
/** Where this share of a thread's blocks with the same markup is kept, the rest are posts too. */
const POSTS = { keptShare: 0.3, threshold: 0.05 };
/** A page of a few lines gives the model little to go by, and each line that is lost is much of it. */
const SMALL_PAGE = { words: 50, threshold: 0.25 };
const SHORT_WORDS = 10;
/** Fewer may be the notes and offers that close an article. */
const FEWEST_PARAGRAPHS_LOST = 10;
const ITEMS = new TagSet('li dt dd');
const LISTS = new TagSet('ul ol dl');
const RUNNING_TEXT = new TagSet('p li dt dd pre blockquote td th caption h2 h3 h4 h5 h6');
const FRAME = [roleIndex('declared navigation'), roleIndex('declared footer'), roleIndex('declared control')];
export const FIGURE = [roleIndex('declared figure'), roleIndex('named caption')];
const REPEATING = [roleIndex('declared quote'), roleIndex('declared table')];
const [TABLE, MAIN] = [roleIndex('declared table'), roleIndex('declared main')];

/** Whether a block stands in an element with one of the roles, which is not the whole page. */
export const isIn = ({ setting }: Block, roles: readonly number[]): boolean =>
  roles.some((role) => setting.roles[role]! > 1);

/** Whether a container is a table of data or a list of single lines, which make no sense with gaps. */
function isIndivisible(blocks: Blocks, items: Sums, { node, from, to }: Container): boolean {
  const { tree, list } = blocks;
  if (LISTS.has(tree.tag[node]!)) return items.between(from, to) === to - from;
  if (!list[from]!.setting.roles[TABLE]) return false;
  let table = list[from]!.element;
  while (table > node && tree.tag[table] !== Tag.Table) table = tree.parent[table]!;
  return tree.tag[table] === Tag.Table && blocks.spanOf(table).to === to && dataTableOf(tree, table) !== undefined;
}

/** Keeps what would otherwise be missing from a table, a list or a thread that is mostly kept. */
function completeWholes(blocks: Blocks, scores: Float32Array, kept: Uint8Array): void {
  const { tree, list, words } = blocks;
  const keptWords = new Sums(list, (block, place) => block.words * kept[place]!);
  const items = new Sums(list, ({ element }) => Number(ITEMS.has(tree.tag[element]!)));
  let completed = 0;
  for (const container of blocks.containers) {
    const keptShare = share(keptWords.in(container), words.in(container));
    if (container.to <= completed || keptShare < 0.5 || keptShare === 1 || !isIndivisible(blocks, items, container))
      continue;
    kept.fill(1, container.from, (completed = container.to));
  }
  if (kindOf({ tree }).kind !== 'forum') return;
  const keptOfGroup = new Map<Group, number>();
  list.forEach(({ tailGroup, words }, place) =>
    keptOfGroup.set(tailGroup, (keptOfGroup.get(tailGroup) ?? 0) + words * kept[place]!),
  );
  list.forEach(({ tailGroup }, place) => {
    if (scores[place]! >= POSTS.threshold && keptOfGroup.get(tailGroup)! >= POSTS.keptShare * tailGroup.words)
      kept[place] = 1;
  });
}

/**
 * The model has seen few very long texts, and loses faith far from the headline. But a text does not end while many
 * more paragraphs follow in the same markup and the same element.
 */
function continueProse({ list }: Blocks, kept: Uint8Array): void {
  /** By markup: the element of its last kept block, and the paragraphs that were dropped there since. */
  const texts = new Map<Group, { readonly container: Container; readonly dropped: number[] }>();
  const finish = (group: Group): void => {
    const { dropped = [] } = texts.get(group) ?? {};
    if (dropped.length < FEWEST_PARAGRAPHS_LOST) return;
    for (let place = dropped[0]!; place <= dropped.at(-1)!; place++)
      if (list[place]!.group === group || list[place]!.rank > 0) kept[place] = 1;
  };
  list.forEach(({ words, linkWords, group, setting: { container } }, place) => {
    const text = texts.get(group);
    if (text?.container === container) {
      if (!kept[place] && words - linkWords >= SHORT_WORDS) text.dropped.push(place);
    } else if (kept[place]) {
      finish(group);
      texts.set(group, { container, dropped: [] });
    }
  });
  for (const group of texts.keys()) finish(group);
}

/** Keeps a short line or code amid the content, and a heading over it. */
function fillGaps({ tree, list, words }: Blocks, scores: Float32Array, kept: Uint8Array): void {
  const keptWords = new Sums(list, (block, place) => block.words * kept[place]!);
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
}

/**
 * Pages hold a text once for each size of screen, in different markup. An author who repeats a sentence does so in the
 * same markup, or in a quote.
 */
function dropCopies(blocks: Blocks, kept: Uint8Array): void {
  const originals = new Map<number, Block>();
  blocks.list.forEach((block, place) => {
    if (
      !kept[place] ||
      block.words < SHORT_WORDS ||
      blocks.tree.tag[block.element] === Tag.Pre ||
      isIn(block, REPEATING)
    )
      return;
    const original = originals.get(block.hash);
    if (!original) originals.set(block.hash, block);
    else if (original.tailGroup !== block.tailGroup && blocks.textOf(original) === blocks.textOf(block))
      kept[place] = 0;
  });
}

/** 1 for each block of the page's running text. */
export function chooseBlocks(blocks: Blocks): Uint8Array {
  const { tree, list } = blocks;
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
  const threshold = Math.max(LOW_THRESHOLD, Math.min(THRESHOLD, 0.7 * best));
  const isSmall = blocks.words.total <= SMALL_PAGE.words;
  list.forEach(({ setting }, place) => {
    const isSpared = isSmall && setting.roles[MAIN]! > 0 && scores[place]! >= SMALL_PAGE.threshold;
    kept[place] = Number(scores[place]! >= threshold || isSpared);
  });
  completeWholes(blocks, scores, kept);
  continueProse(blocks, kept);
  fillGaps(blocks, scores, kept);
  if (kindOf({ tree }).kind !== 'documentation') dropCopies(blocks, kept);
  // The headline is the page's title, and so no running text unless there is nothing else.
  const headline = list[layoutOf(tree).headline];
  const isHeadline = (block: Block): boolean => block.rank === 1 && block.hash === headline?.hash;
  if (list.some((block, place) => kept[place] && !isHeadline(block)))
    list.forEach((block, place) => isHeadline(block) && (kept[place] = 0));
  return kept;
}
