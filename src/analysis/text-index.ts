import { HEADINGS, Tag, TagSet } from '../page/tags.js';
import { collapse, isBlock, isHidden, shownData, struckReader } from '../page/text.js';
import { NONE, perTree, type NodeId, type Tree } from '../page/tree.js';
import { fold } from '../values/fold.js';
import { markupNamesOf } from './markup-names.js';

/** A visible text node, or one line of it where line breaks show. */
export class TextRun {
  readonly block: NodeId;
  /** The enclosing heading and link, or `NONE`. */
  readonly heading: NodeId;
  readonly link: NodeId;
  readonly isBold: boolean;
  readonly isStruck: boolean;
  private folded: string | undefined;

  constructor(
    readonly node: NodeId,
    readonly text: string,
    /** What stands between it and the run before it on its line. */
    readonly gap: string,
    readonly line: number,
    style: Style,
  ) {
    this.block = style.block;
    this.heading = style.heading;
    this.link = style.link;
    this.isBold = style.isBold;
    this.isStruck = style.isStruck;
  }

  /** The folded text, cut short where it is prose. */
  get words(): string {
    const { text } = this;
    const longest = this.heading === NONE ? LONGEST_PHRASE : LONGEST_HEADING;
    return (this.folded ??= fold(text.length > longest ? text.slice(0, START_OF_PROSE) : text));
  }
}

/** The runs from `from` up to, but without, `to`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

type Style = Pick<TextRun, 'block' | 'heading' | 'link' | 'isBold' | 'isStruck'> & {
  readonly end: NodeId;
  readonly keepsLines: boolean;
  /** Whether it stands in a `sup` or `sub`. */
  readonly isShifted: boolean;
};

const NOT_READ = new TagSet('head select textarea svg');
const BOLD = new TagSet('b strong th dt label h1 h2 h3 h4 h5 h6');
const CENTS_NAME = /\b(?:cents?|decimals?|fraction)\b/;
const CURRENCY = /\p{Sc}|(?<!\p{L})(?:[A-Z]{3}|kr|zł|lei|Lei|Kč|Ft|лв|грн|руб)(?!\p{L})/u;
const CENTS = /^[.,]?\d\d$/;
const LONGEST_PHRASE = 160;
const LONGEST_HEADING = 250;
const START_OF_PROSE = 60;

/** Whether the index leaves out an element's text. */
export function isUnread(tree: Tree, node: NodeId): boolean {
  return (tree.hasHtmlNames && NOT_READ.has(tree.tag[node]!)) || isHidden(tree, node);
}

/** A page as a reader takes it in: its visible text in order, broken into lines. */
export class TextIndex {
  readonly tree: Tree;
  readonly runs: TextRun[] = [];
  readonly lines: { from: number; to: number }[] = [];
  /** The outermost elements that were left out. */
  readonly unread: NodeId[] = [];
  /** For each node, how many runs come before it. */
  private readonly runsBefore: Int32Array;
  private foundHolders: NodeId[] | undefined;
  private startsLine = true;
  private isAfterSpace = false;

  constructor(tree: Tree, leavesOut = isUnread) {
    this.tree = tree;
    this.runsBefore = new Int32Array(tree.size + 1);
    const isStruck = struckReader(tree);
    const outer: Style[] = [];
    let style: Style = {
      end: tree.size,
      block: 0,
      heading: NONE,
      link: NONE,
      isBold: false,
      isStruck: false,
      keepsLines: false,
      isShifted: false,
    };
    for (let node = 1; node < tree.size;) {
      while (node >= style.end) {
        const { block } = style;
        style = outer.pop()!;
        if (block !== style.block) this.startsLine = true;
      }
      const tag = tree.hasHtmlNames ? tree.tag[node]! : Tag.FirstCustom;
      const end = tree.end[node]!;
      this.runsBefore[node] = this.runs.length;
      if (tree.isText(node)) this.addText(node, style);
      else if (end === node + 1) this.startsLine ||= isBlock(tree, node);
      else if (leavesOut(tree, node)) {
        this.unread.push(node);
        this.runsBefore.fill(this.runs.length, node, end);
        node = end;
        continue;
      } else {
        const block = isBlock(tree, node) ? node : style.block;
        this.startsLine ||= block === node;
        outer.push(style);
        style = {
          end,
          block,
          heading: HEADINGS.has(tag) ? node : style.heading,
          link: tag === Tag.A && tree.hasAttribute(node, 'href') ? node : style.link,
          isBold: style.isBold || BOLD.has(tag),
          isStruck: style.isStruck || isStruck(node),
          keepsLines: style.keepsLines || tag === Tag.Pre,
          isShifted: style.isShifted || tag === Tag.Sup || tag === Tag.Sub,
        };
      }
      node++;
    }
    this.runsBefore[tree.size] = this.runs.length;
  }

  /** The elements that hold a run, in order. */
  get holders(): readonly NodeId[] {
    if (this.foundHolders) return this.foundHolders;
    const holders: NodeId[] = [];
    for (let node = 1; node < this.tree.size; node++) {
      if (this.hasText(node) && this.tree.isElement(node)) holders.push(node);
    }
    return (this.foundHolders = holders);
  }

  /** Whether a node shows any text. */
  hasText(node: NodeId): boolean {
    return this.runsBefore[node]! < this.runsBefore[this.tree.end[node]!]!;
  }

  private addText(node: NodeId, style: Style): void {
    if (!this.tree.isSelectable(node)) {
      this.isAfterSpace = true;
    } else if (style.keepsLines) {
      for (const [index, line] of this.tree.data(node).split('\n').entries()) {
        this.startsLine ||= index > 0;
        this.addRun(node, line, style);
      }
    } else {
      this.addRun(node, this.tree.data(node), style);
    }
  }

  private addRun(node: NodeId, data: string, style: Style): void {
    const text = collapse(data);
    this.isAfterSpace ||= text ? data.charCodeAt(0) !== text.charCodeAt(0) : data !== '';
    if (!text) return;
    if (this.startsLine) this.lines.push({ from: this.runs.length, to: 0 });
    const before = this.startsLine ? '' : this.runs[this.runs.length - 1]!.text;
    const areCents = this.areCents(node, text, before);
    const gap = areCents ? gapBeforeCents(before, text) : this.isAfterSpace ? ' ' : '';
    const shown = style.isShifted && !style.keepsLines && !areCents ? collapse(shownData(this.tree, node)) : text;
    const line = this.lines.length - 1;
    this.lines[line]!.to = this.runs.push(new TextRun(node, shown, gap, line, style));
    this.startsLine = false;
    this.isAfterSpace = data.charCodeAt(data.length - 1) !== text.charCodeAt(text.length - 1);
  }

  /** Shops set cents apart, raised or small, and often leave out the decimal mark. */
  private areCents(node: NodeId, text: string, before: string): boolean {
    if (text.length > '.00'.length || !CENTS.test(text) || !/\d[.,]?$/.test(before)) return false;
    const { tree } = this;
    // Without a currency near, a raised number is a power or a note.
    const isPriced = (): boolean =>
      /[.,]$/.test(before) ||
      this.runs.slice(-2).some((run) => CURRENCY.test(run.text)) ||
      [1, 2, 3].some((step) => node + step < tree.size && CURRENCY.test(tree.data(node + step).slice(0, 5)));
    const isMarked = (holder: NodeId): boolean =>
      (tree.tag[holder] === Tag.Sup && isPriced()) ||
      markupNamesOf(tree)
        .of(holder)
        .some((name) => CENTS_NAME.test(name));
    const parent = tree.parent[node]!;
    return (
      (!this.isAfterSpace && /\p{Sc} ?[\d.,]+$/u.test(before)) || isMarked(parent) || isMarked(tree.parent[parent]!)
    );
  }

  /** The runs inside a node. Where it has none, the span is empty and tells its place. */
  spanOf(node: NodeId): Span {
    return { from: this.runsBefore[node]!, to: this.runsBefore[this.tree.end[node]!]! };
  }

  /** The text of some runs, less what is struck out. `lineBreak` goes between lines. */
  textOf({ from, to }: Span, lineBreak = ' '): string {
    let text = '';
    for (let index = from; index < to; index++) {
      const run = this.runs[index]!;
      if (run.isStruck) continue;
      if (!text) {
        text = run.text;
        continue;
      }
      const before = this.runs[index - 1]!;
      const gap = before.line !== run.line ? (/[,:;]$/.test(text) ? ' ' : lineBreak) : before.isStruck ? ' ' : run.gap;
      text += gap + run.text;
    }
    return text;
  }

  /** The innermost node that holds all of a span: an element, unless the span is only part of its text. */
  nodeOf({ from, to }: Span): NodeId {
    const { parent, end } = this.tree;
    const last = this.runs[to - 1]!.node;
    let node = this.runs[from]!.node;
    while (end[node]! <= last) node = parent[node]!;
    const around = this.spanOf(parent[node]!);
    return this.tree.isText(node) && around.from === from && around.to === to ? parent[node]! : node;
  }
}

/** Raised cents are decimals, after the mark that the whole part does not group with. */
function gapBeforeCents(whole: string, cents: string): string {
  if (/^[.,]/.test(cents) || /[.,]$/.test(whole)) return '';
  if (/[.,]\d\d?$/.test(whole)) return ' ';
  return /\.\d{3}$/.test(whole) ? ',' : '.';
}

export const textIndexOf = perTree((tree: Tree): TextIndex => new TextIndex(tree));
