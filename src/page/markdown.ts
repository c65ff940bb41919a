import { NOT_CONTENT, safeAddressOf, walk } from './markup.js';
import type { Page } from './page.js';
import { HEADINGS, Tag, TagSet } from './tags.js';
import { collapse, isBlock, isHidden, shownData } from './text.js';
import { NONE, type NodeId, type Tree } from './tree.js';
import { footnoteOf, fragmentOf, isAnchorMark, isBacklink } from './writing/anchors.js';
import {
  codeSpan,
  destinationOf,
  Emphasis,
  escapeText,
  fenceFor,
  Inline,
  PLAIN,
  type Style,
} from './writing/inline.js';
import { Lines, type List } from './writing/lines.js';
import { codeOf, formulaOf, isLineNumber, languageOfCode, type Formula, type Omits } from './writing/sources.js';
import { isSetApart } from './writing/spacing.js';
import { dataTableOf, tableLines } from './writing/table.js';

/** Lists and quotes that are nested deeper are not indented further, as parsers give up on them. */
const DEEPEST = 16;
const EMPHASES = new Map([
  [Tag.B, Emphasis.Bold],
  [Tag.Strong, Emphasis.Bold],
  [Tag.I, Emphasis.Italic],
  [Tag.Em, Emphasis.Italic],
  [Tag.S, Emphasis.Struck],
  [Tag.Del, Emphasis.Struck],
  [Tag.Strike, Emphasis.Struck],
]);
const LISTS = new TagSet('ul ol menu dir');
const CODE_BLOCKS = new TagSet('pre listing xmp plaintext');
const INLINE_CODE = /^(?:code|tt|kbd|samp)$/;
/** TeX that a parser without formulas would take for HTML, a link or code. */
const UNSAFE_TEX = /[`$]|<[a-z!/?]|\]\(|&#?\w+;|\\$/i;
/** A note that a parser without footnotes would take for the definition of a link, and not show. */
const LIKE_A_DEFINITION = /^\S+(?: ["'(].*)?$/;

/** What is not text to a reader. */
export const isUnseen: Omits = (tree, node) =>
  tree.hasHtmlNames && (isHidden(tree, node) || NOT_CONTENT.has(tree.tag[node]!));

function isOnlyChild(tree: Tree, node: NodeId): boolean {
  return [tree.previousSibling, tree.nextSibling].every(
    (next) => next[node] === NONE || (!tree.isSelectable(next[node]!) && next[next[node]!] === NONE),
  );
}

class MarkdownWriter {
  private readonly tree: Tree;
  private readonly lines = new Lines();
  private inline = new Inline();
  private style = PLAIN;
  /** In a heading or a cell, where blocks run on. */
  private isOneLine = false;
  private list: List | undefined;
  /** What to do at the end of each open element that changed something. */
  private readonly endings: [node: NodeId, end: () => void][] = [];
  /** The number of each footnote whose mark was written. */
  private readonly notes = new Map<NodeId, number>();

  constructor(
    private readonly page: Page,
    private readonly first: NodeId,
    private readonly last: NodeId,
    private omits: Omits,
  ) {
    this.tree = page.tree;
  }

  write(): string {
    this.writeNodes(this.first, this.last);
    this.endBlock();
    this.omits = (tree, node) => isUnseen(tree, node) || isBacklink(tree, node);
    for (const [note, number] of this.notes) {
      const text = this.lineOf(note + 1, this.tree.end[note]!);
      this.lines.add([`[^${number}]: ${text}${LIKE_A_DEFINITION.test(text) || text === '' ? ' &nbsp;' : ''}`]);
    }
    return this.lines.toString();
  }

  private writeNodes(first: NodeId, last: NodeId): void {
    walk(
      this.tree,
      first,
      last,
      (node) => this.enter(node),
      (node) => this.leave(node),
    );
  }

  /** The siblings from `from` up to `to` as one line. */
  private lineOf(from: NodeId, to: NodeId): string {
    const { inline, isOneLine } = this;
    [this.inline, this.isOneLine] = [new Inline(), true];
    for (let node = from; node < to; node = this.tree.end[node]!) this.writeNodes(node, node);
    const line = this.inline.take(false);
    [this.inline, this.isOneLine] = [inline, isOneLine];
    return line;
  }

  private endBlock(): void {
    if (this.isOneLine) return this.inline.addText(' ', this.style);
    const paragraph = this.inline.take();
    if (paragraph !== '') this.lines.addParagraph(paragraph.split('\n'));
  }

  private leave(node: NodeId): void {
    if (isBlock(this.tree, node)) this.endBlock();
    if (this.endings.at(-1)?.[0] === node) this.endings.pop()![1]();
  }

  /** Writes what a node starts, and says whether to go into it. */
  private enter(node: NodeId): boolean {
    const { tree } = this;
    const tag = tree.tag[node]!;
    const formula = tree.hasHtmlNames ? formulaOf(tree, node) : undefined;
    // A formula's source may stand in a script, which is then as visible as the text around it.
    if (node !== this.first && ((!(formula && tag === Tag.Script) && this.omits(tree, node)) || this.notes.has(node))) {
      if (tag !== Tag.Br && isBlock(tree, node) && !isHidden(tree, node)) this.endBlock();
      return false;
    }
    if (tag === Tag.Text) this.inline.addText(shownData(tree, node, this.first + 1), this.style);
    else if (formula) this.addFormula(formula);
    else if (tag === Tag.Br && tree.hasHtmlNames) this.addBreak();
    else if (!isBlock(tree, node)) return !tree.hasHtmlNames || this.enterInline(node, tag);
    else {
      this.endBlock();
      return !tree.hasHtmlNames || this.isOneLine || this.enterBlock(node, tag);
    }
    return false;
  }

  private enterInline(node: NodeId, tag: number): boolean {
    const { tree, style } = this;
    const emphasis = EMPHASES.get(tag);
    if (emphasis) return this.restyle(node, { ...style, emphasis: style.emphasis | emphasis });
    if (isAnchorMark(tree, node)) return false;
    if (!style.isCode && isSetApart(tree, node)) this.inline.addText(' ', style);
    if (tag === Tag.A) return this.enterLink(node);
    if (tag === Tag.Img) this.addImage(node);
    if (tag === Tag.Span || !INLINE_CODE.test(tree.name(node))) return true;
    const parent = tree.parent[node]!;
    const hasLines = !this.isOneLine && !style.isCode && tree.tag.subarray(node, tree.end[node]).includes(Tag.Br);
    if (!hasLines || !isBlock(tree, parent) || !isOnlyChild(tree, node))
      return this.restyle(node, { ...style, isCode: true });
    this.endBlock();
    this.addCode(node);
    return false;
  }

  private enterLink(node: NodeId): boolean {
    const { tree, notes } = this;
    const note = footnoteOf(tree, node);
    if (note !== NONE && note < tree.end[this.last]!) {
      if (!notes.has(note)) notes.set(note, notes.size + 1);
      this.inline.addMarkdown(`[^${notes.get(note)}]`, PLAIN);
      return false;
    }
    const isOwnHeading = HEADINGS.has(tree.tag[tree.parent[node]!]!) || HEADINGS.has(tree.tag[node + 1]!);
    const fragment = fragmentOf(tree, node);
    const link =
      fragment === '' || (fragment !== undefined && isOwnHeading) ? undefined : safeAddressOf(this.page, node);
    return link ? this.restyle(node, { ...this.style, link }) : true;
  }

  private restyle(node: NodeId, style: Style): true {
    const outer = this.style;
    this.style = style;
    return this.until(node, () => (this.style = outer));
  }

  private until(node: NodeId, end: () => void): true {
    this.endings.push([node, end]);
    return true;
  }

  private enterBlock(node: NodeId, tag: number): boolean {
    const { tree, lines } = this;
    if (HEADINGS.has(tag)) this.addHeading(node, tag - Tag.H1 + 1);
    else if (CODE_BLOCKS.has(tag)) this.addCode(node);
    else if (tag === Tag.Hr) lines.add(lines.depth === 0 ? ['---'] : []);
    else if (tag === Tag.Table) return !this.addTable(node);
    else if (tag === Tag.Td) return !isLineNumber(tree, node);
    else if (lines.depth >= DEEPEST) return true;
    else if (LISTS.has(tag)) return this.enterList(node);
    else if (tag === Tag.Li && (node !== this.first || node !== this.last)) {
      const list = (this.list ??= { isOrdered: false, next: 1 });
      list.next = this.numberIn(node, 'value') ?? list.next;
      lines.openItem(list, this.tickOf(node));
      return this.until(node, () => lines.close());
    } else if (tag === Tag.Blockquote) {
      lines.openQuote();
      return this.until(node, () => lines.close());
    } else return true;
    return false;
  }

  /** Whether the checkbox that opens an item is ticked, if it has one. */
  private tickOf(item: NodeId): boolean | undefined {
    const { tree } = this;
    for (let node = item + 1; node < tree.end[item]! && !LISTS.has(tree.tag[node]!); node++) {
      if (tree.isText(node) && tree.data(node).trim() !== '') break;
      if (tree.tag[node] !== Tag.Input || tree.attribute(node, 'type')?.toLowerCase() !== 'checkbox') continue;
      return isHidden(tree, node) ? undefined : tree.hasAttribute(node, 'checked');
    }
    return undefined;
  }

  private numberIn(node: NodeId, attribute: string): number | undefined {
    const number = Number.parseInt(this.tree.attribute(node, attribute) ?? '', 10);
    return number >= 0 && number < 1e8 ? number : undefined;
  }

  private enterList(node: NodeId): true {
    const { tree, lines, list: outer } = this;
    // A list straight inside another belongs to the item before it.
    const isStray = LISTS.has(tree.tag[tree.parent[node]!]!) && outer?.width !== undefined;
    if (isStray) lines.continueItem(outer);
    this.list = { isOrdered: tree.tag[node] === Tag.Ol, next: this.numberIn(node, 'start') ?? 1 };
    return this.until(node, () => {
      if (isStray) lines.close();
      this.list = outer;
    });
  }

  private addBreak(): void {
    if (this.isOneLine || this.inline.endsInBreak) this.endBlock();
    else this.inline.addBreak();
  }

  private addHeading(node: NodeId, rank: number): void {
    const text = this.lineOf(node + 1, this.tree.end[node]!).replace(/^\*\*([^*]+)\*\*$/, '$1');
    if (text !== '') this.lines.add([`${'#'.repeat(rank)} ${text.replace(/(^| )(#+)$/, '$1\\$2')}`]);
  }

  private addCode(node: NodeId): void {
    const code = codeOf(this.tree, node, this.omits);
    const fence = fenceFor(code, 3);
    if (code !== '') this.lines.add([fence + languageOfCode(this.tree, node), ...code.split('\n'), fence]);
  }

  private addFormula({ source, isDisplayed }: Formula): void {
    const standsAlone = isDisplayed && !this.isOneLine;
    const isSafe = !UNSAFE_TEX.test(source) && this.style.link === undefined;
    if (!standsAlone) return this.inline.addMarkdown(`$${isSafe ? source : codeSpan(source)}$`, this.style);
    this.endBlock();
    this.lines.add(isSafe ? [`$$${source}$$`] : [`${fenceFor(source, 3)}math`, source, fenceFor(source, 3)]);
  }

  private addImage(node: NodeId): void {
    const { tree } = this;
    const isPixel = this.numberIn(node, 'width')! <= 1 || this.numberIn(node, 'height')! <= 1;
    const address = isPixel ? undefined : safeAddressOf(this.page, node);
    if (address)
      this.inline.addMarkdown(
        `![${escapeText(collapse(tree.attribute(node, 'alt') ?? ''))}](${destinationOf(address)})`,
        this.style,
      );
  }

  /** Says whether it was a table of data. The cells of any other are written as blocks. */
  private addTable(node: NodeId): boolean {
    const { tree } = this;
    const table = dataTableOf(tree, node);
    if (!table) return false;
    for (const child of tree.children(node)) if (tree.tag[child] === Tag.Caption) this.writeNodes(child, child);
    this.lines.add(tableLines(tree, table, (cell) => this.lineOf(cell + 1, tree.end[cell]!)));
    return true;
  }
}

/** The siblings from `first` to `last` as CommonMark, with GitHub's tables, footnotes, formulas and struck text. */
export function markdownOf(page: Page, first: NodeId, last: NodeId = first, omits = isUnseen): string {
  return new MarkdownWriter(page, first, last, omits).write();
}
