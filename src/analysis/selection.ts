// From the blocks that are kept to the nodes that are written, with the pictures and captions among them.
import { isUnseen } from '../page/markdown.js';
import { Tag } from '../page/tags.js';
import { NONE, perTree, type NodeId, type Tree } from '../page/tree.js';
import { share } from '../values/statistics.js';
import { layoutOf, MOST_STEPS } from './block-features.js';
import { blocksOf, roleIndex, Sums, type Block, type Blocks } from './blocks.js';
import { readableTextOf } from './deferred.js';
import { Declared, declaredRoles, Named, namingReader } from './roles.js';
import { chooseBlocks, FIGURE, isIn } from './running-text.js';
import type { Span } from './text-index.js';

const NO_PICTURES = {
  declared: Declared.navigation | Declared.footer | Declared.aside | Declared.dialog | Declared.form,
  named:
    Named.advertisement | Named.sharing | Named.related | Named.signup | Named.overlay | Named.profile | Named.byline,
};
const [CAPTION, CONTROL, UNSEEN] = [
  roleIndex('named caption'),
  roleIndex('declared control'),
  roleIndex('named unseen'),
];
const MOST_FIGURE_NODES = 200;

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
    for (let level = 0; holder > 0 && level < MOST_STEPS && around.to - around.from === own.to - own.from; level++)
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
  let isCaption = roles[CAPTION]! > 1;
  for (let node = block.element, level = 0; node > 0 && level < 4; node = tree.parent[node]!, level++) {
    if (tree.end[node]! - node > MOST_FIGURE_NODES) break;
    isCaption ||= tree.tag[node] === Tag.Figcaption;
    const isFigure = tree.tag[node] === Tag.Figure || tree.tag.subarray(node, tree.end[node]).includes(Tag.Img);
    if (isFigure) return isCaption ? node : NONE;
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
