import { Tag, tagsNamed } from '../tags.js';
import { NONE, type NodeId } from '../tree.js';
import type { Budget } from './budget.js';
import { Cell, type Flag } from './content.js';
import type { Draft } from './draft.js';
import { Token, type Tokenizer } from './tokens/tokenizer.js';

/** What the stack holds in place of the tag of an SVG or MathML element, so that no rule for HTML takes it for one. */
export const FOREIGN = Tag.Document;
/** The same for a foreign element that may hold HTML, such as `foreignObject`. */
export const FOREIGN_BOUNDARY = Tag.Text;

/** What it costs to close an element and open it again, in steps down the stack. */
const STEPS_OF_REOPENING = 10;

/** How much an open element shields those below it. Each rank includes the lower ones. */
enum Rank {
  Inline,
  /** The standard's special elements, less those that are never open. */
  Special,
  /** The elements through which a new list item does not close an old one. */
  ListBarrier,
  Scope,
}

const LIST_BARRIER_NAMES = `article aside blockquote body button center colgroup dd details dir dl dt fieldset
  figcaption figure footer form frameset h1 h2 h3 h4 h5 h6 head header hgroup iframe li listing main menu nav noembed
  noframes noscript ol plaintext pre script section select style summary tbody textarea tfoot thead title tr ul xmp`;
const RANKS = new Uint8Array(Tag.FirstCustom);
for (const tag of tagsNamed('address div p')) RANKS[tag] = Rank.Special;
for (const tag of tagsNamed(LIST_BARRIER_NAMES)) RANKS[tag] = Rank.ListBarrier;
for (const tag of tagsNamed('#text applet caption html marquee object table td template th')) RANKS[tag] = Rank.Scope;

/** A place on the stack. It knows the nearest elements of some kinds at or below it, by their depth. */
class Level {
  node: NodeId = 0;
  tag: number = Tag.Html;
  /** The next element below with the same tag. */
  sameTag = NONE;
  scope = NONE;
  special = NONE;
  listBarrier = NONE;
}

/**
 * The stack of open elements (13.2.4.3). Where the standard walks down the stack, this compares depths, so deep
 * nesting costs nothing. The document is at depth 0, and `html` at depth 1.
 */
export class OpenElements {
  depth = 0;
  private top = new Level();
  private readonly levels = [this.top];
  /** By tag, the depth of the innermost such element. */
  private readonly innermost = new Array<number>(Tag.FirstCustom).fill(NONE);
  private readonly draft: Draft;
  private readonly tokenizer: Tokenizer;
  private readonly budget: Budget;

  constructor(draft: Draft, tokenizer: Tokenizer, budget: Budget) {
    this.draft = draft;
    this.tokenizer = tokenizer;
    this.budget = budget;
  }

  get node(): NodeId {
    return this.top.node;
  }

  get tag(): number {
    return this.top.tag;
  }

  get isForeign(): boolean {
    return this.top.tag <= FOREIGN_BOUNDARY;
  }

  nodeAt(depth: number): NodeId {
    return this.levels[depth]!.node;
  }

  tagAt(depth: number): number {
    return this.levels[depth]!.tag;
  }

  /** The depth of the innermost HTML element with this tag, or `NONE`. */
  find(tag: number): number {
    return tag < this.innermost.length ? this.innermost[tag]! : NONE;
  }

  findAny(tags: readonly Tag[]): number {
    let depth = NONE;
    for (const tag of tags) depth = Math.max(depth, this.innermost[tag]!);
    return depth;
  }

  depthOf(node: NodeId): number {
    if (!this.isOpen(node)) return NONE;
    let depth = this.depth;
    while (this.nodeAt(depth) !== node) depth--;
    this.budget.spend(this.depth - depth);
    return depth;
  }

  isOpen(node: NodeId): boolean {
    return this.draft.get(node, Cell.End) === NONE;
  }

  isInScope(depth: number): boolean {
    return depth >= this.top.scope;
  }

  isInTableScope(depth: number): boolean {
    return depth !== NONE && depth >= this.innermost[Tag.Table]!;
  }

  hasSpecialAbove(depth: number): boolean {
    return this.top.special > depth;
  }

  hasListBarrierAbove(depth: number): boolean {
    return this.top.listBarrier > depth;
  }

  isSpecial(depth: number): boolean {
    return this.levels[depth]!.special === depth;
  }

  push(node: NodeId, tag: number): void {
    const { levels, innermost, top: below } = this;
    const depth = ++this.depth;
    if (depth === levels.length) levels.push(new Level());
    while (tag >= innermost.length) innermost.push(NONE);
    const level = (this.top = levels[depth]!);
    level.node = node;
    level.tag = tag;
    level.sameTag = innermost[tag]!;
    const rank = tag < Tag.FirstCustom ? RANKS[tag]! : Rank.Inline;
    level.special = rank >= Rank.Special ? depth : below.special;
    level.listBarrier = rank >= Rank.ListBarrier ? depth : below.listBarrier;
    level.scope = rank >= Rank.Scope ? depth : below.scope;
    innermost[tag] = depth;
    this.draft.set(node, Cell.End, NONE);
  }

  /** Closes the current element. It ends after the current token if that is its end tag, and else before it. */
  pop(): void {
    const { tokenizer, draft } = this;
    const { node, tag, sameTag } = this.top;
    const isOwnEndTag = tokenizer.token === Token.EndTag && tokenizer.tag === draft.get(node, Cell.Tag);
    draft.set(node, Cell.End, isOwnEndTag ? tokenizer.end : tokenizer.start);
    this.innermost[tag] = sameTag;
    this.top = this.levels[--this.depth]!;
  }

  /** Closes the element at this depth, and all inside it. */
  close(depth: number): void {
    while (this.depth >= depth) this.pop();
  }

  /** Closes the element at this depth if it is in scope, and tells whether it was. */
  closeInScope(depth: number): boolean {
    if (!this.isInScope(depth)) return false;
    this.close(depth);
    return true;
  }

  /** Puts other elements in the place of those from depth `first` to `last`. */
  replace(first: number, last: number, nodes: readonly NodeId[]): void {
    const above = Array.from(this.levels.slice(last + 1, this.depth + 1), ({ node, tag }) => ({ node, tag }));
    this.budget.spend(STEPS_OF_REOPENING * above.length);
    this.close(first);
    for (const node of nodes) this.push(node, this.draft.get(node, Cell.Tag));
    for (const { node, tag } of above) this.push(node, tag);
  }

  remove(node: NodeId): void {
    const depth = this.depthOf(node);
    if (depth !== NONE) this.replace(depth, depth, []);
  }

  /** The flags of the current element. */
  get flags(): Flag {
    return this.draft.get(this.top.node, Cell.Flags);
  }
}
