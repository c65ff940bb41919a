// From the blocks' probabilities to the nodes that are written. A table or a list is kept or dropped whole.
import { isUnseen } from '../page/markdown.js';
import { Tag, TagSet } from '../page/tags.js';
import { NONE, perTree, type NodeId, type Tree } from '../page/tree.js';
import { dataTableOf } from '../page/writing/table.js';
import { layoutOf, share } from './block-features.js';
import { blockScoresOf } from './block-scores.js';
import { blocksOf, roleIndex, Sums, type Block, type Blocks } from './blocks.js';
import { readableTextOf } from './deferred.js';
import { Declared, declaredRoles, Named, namingReader } from './roles.js';
import type { Span } from './text-index.js';

export const K: Record<string, number> = {
  t: 0.45,
  low: 0.5,
  floor: 0.1,
  table: 1,
  list: 1,
  gap: 0.1,
  head: 0.1,
  h1: 0,
  pure: 0.8,
};
const LISTS = new TagSet('ul ol dl');
const RUNNING_TEXT = new TagSet('p li dt dd pre blockquote td th caption h2 h3 h4 h5 h6');
const NO_PICTURES = {
  declared: Declared.navigation | Declared.footer | Declared.aside | Declared.dialog | Declared.form,
  named:
    Named.advertisement | Named.sharing | Named.related | Named.signup | Named.overlay | Named.profile | Named.byline,
};

/** The table that holds all the text of a container, or `NONE`. */
function tableOf(tree: Tree, node: NodeId, blocks: Blocks): NodeId {
  const { from, to } = blocks.spanOf(node);
  if (!blocks.list[from]?.setting.roles[roleIndex('declared table')]) return NONE;
  let table = blocks.list[from]!.element;
  while (table > node && tree.tag[table] !== Tag.Table) table = tree.parent[table]!;
  return tree.tag[table] === Tag.Table && blocks.spanOf(table).to === to ? table : NONE;
}

const isChrome = ({ setting, words }: Block): boolean =>
  words === 0 ||
  ['declared navigation', 'declared footer', 'declared control'].some((role) => setting.roles[roleIndex(role)]! > 1);

/** 1 for each block of the page's running text. */
function chooseBlocks(blocks: Blocks): Uint8Array {
  const { tree, list, words } = blocks;
  if (tree.kind !== 'html') return new Uint8Array(list.length).fill(1);
  const scores = blockScoresOf(tree);
  if (list.every(isChrome)) return new Uint8Array(list.length);
  // Where the model is sure of nothing, its best guesses are still better than none.
  const best = scores.reduce(
    (highest, score, place) => (list[place]!.words > 0 ? Math.max(highest, score) : highest),
    0,
  );
  const threshold = Math.max(K.floor!, Math.min(K.t!, best * K.low!));
  const kept = Uint8Array.from(scores, (score) => Number(score >= threshold));

  const mass = new Sums(list, (block, place) => block.words * scores[place]!);
  for (const container of blocks.containers) {
    const { node, from, to } = container;
    const table = tableOf(tree, container.node, blocks);
    const isPlainList =
      K.list &&
      LISTS.has(tree.tag[node]!) &&
      list.slice(from, to).every(({ element }) => tree.parent[element] === node);
    if (isPlainList || (K.table && table !== NONE && dataTableOf(tree, table)))
      kept.fill(Number(share(mass.in(container), words.in(container)) >= threshold), from, to);
  }

  const keptWords = new Sums(list, (block, place) => block.words * kept[place]!);
  for (let place = list.length - 1; place >= 0; place--) {
    const block = list[place]!;
    if (kept[place] || !RUNNING_TEXT.has(tree.tag[block.element]!)) continue;
    const { container } = block.setting;
    const leadsContent = block.rank > 1 && kept[place + 1] && place + 1 < container.to && block.links === 0;
    const isInGap =
      kept[place - 1] && kept[place + 1] && share(keptWords.in(container), words.in(container) - block.words) > K.pure!;
    if ((leadsContent && scores[place]! > K.head!) || (isInGap && scores[place]! > K.gap!)) kept[place] = 1;
  }
  const { headline } = layoutOf(tree);
  if (headline !== NONE && K.h1 === 1 && keptWords.total > list[headline]!.words) kept[headline] = 0;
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
  if (!roles[roleIndex('declared figure')] && !roles[roleIndex('named caption')]) return NONE;
  if (roles[roleIndex('declared control')] || roles[roleIndex('named unseen')]! > 1.9) return NONE;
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
