import { HEADINGS, Tag, TagSet } from '../../../page/tags.js';
import { collapse, isBlock, isHidden, isStruck } from '../../../page/text.js';
import { NONE, perTree, type NodeId, type Tree } from '../../../page/tree.js';
import { fold } from '../../../values/fold.js';
import { markupNamesOf } from './markup-names.js';

/** A visible text node, or one line of it where line breaks show. */
export interface Piece {
  readonly node: NodeId;
  readonly text: string;
  /** The folded text, cut short where it is prose. */
  readonly words: string;
  /** What stands between it and the piece before it on its line. */
  readonly gap: string;
  readonly line: number;
  readonly block: NodeId;
  /** The enclosing heading and link, or `NONE`. */
  readonly heading: NodeId;
  readonly link: NodeId;
  readonly isBold: boolean;
  readonly isStruck: boolean;
}

/** The pieces from `from` up to, but without, `to`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

type Setting = Pick<Piece, 'block' | 'heading' | 'link' | 'isBold' | 'isStruck'> & {
  readonly end: NodeId;
  readonly keepsLines: boolean;
};

const NOT_READ = new TagSet('head select textarea svg');
const BOLD = new TagSet('b strong th dt label h1 h2 h3 h4 h5 h6');
const CENTS_NAME = /\b(?:cents?|decimals?|fraction)\b/;
const CENTS = /^[.,]?\d\d$/;
const LONGEST_PHRASE = 160;
const LONGEST_HEADING = 250;
const START_OF_PROSE = 60;

/** A page as a reader takes it in: its visible text in order, broken into lines. */
export class Outline {
  readonly tree: Tree;
  readonly pieces: Piece[] = [];
  readonly lines: { from: number; to: number }[] = [];
  /** The elements that hold a piece, in order. */
  readonly holders: NodeId[] = [];
  /** For each node, how many pieces come before it. */
  private readonly piecesBefore: Int32Array;
  private startsLine = true;
  private isAfterSpace = false;

  constructor(tree: Tree) {
    this.tree = tree;
    this.piecesBefore = new Int32Array(tree.size + 1);
    const outer: Setting[] = [];
    let setting: Setting = {
      end: tree.size,
      block: 0,
      heading: NONE,
      link: NONE,
      isBold: false,
      isStruck: false,
      keepsLines: false,
    };
    for (let node = 1; node < tree.size;) {
      while (node >= setting.end) {
        const { block } = setting;
        setting = outer.pop()!;
        if (block !== setting.block) this.startsLine = true;
      }
      const tag = tree.hasHtmlNames ? tree.tag[node]! : Tag.FirstCustom;
      const end = tree.end[node]!;
      this.piecesBefore[node] = this.pieces.length;
      if (tree.isText(node)) this.addText(node, setting);
      else if (end === node + 1) this.startsLine ||= isBlock(tree, node);
      else if (NOT_READ.has(tag) || isHidden(tree, node)) {
        this.piecesBefore.fill(this.pieces.length, node, end);
        node = end;
        continue;
      } else {
        const block = isBlock(tree, node) ? node : setting.block;
        this.startsLine ||= block === node;
        outer.push(setting);
        setting = {
          end,
          block,
          heading: HEADINGS.has(tag) ? node : setting.heading,
          link: tag === Tag.A && tree.attribute(node, 'href') !== undefined ? node : setting.link,
          isBold: setting.isBold || BOLD.has(tag),
          isStruck: setting.isStruck || isStruck(tree, node),
          keepsLines: setting.keepsLines || tag === Tag.Pre,
        };
      }
      node++;
    }
    this.piecesBefore[tree.size] = this.pieces.length;
    for (let node = 1; node < tree.size; node++) {
      const holdsPiece = this.piecesBefore[node]! < this.piecesBefore[tree.end[node]!]!;
      if (holdsPiece && tree.isElement(node)) this.holders.push(node);
    }
  }

  private addText(node: NodeId, setting: Setting): void {
    if (!this.tree.isSelectable(node)) {
      this.isAfterSpace = true;
    } else if (setting.keepsLines) {
      for (const [index, line] of this.tree.data(node).split('\n').entries()) {
        this.startsLine ||= index > 0;
        this.addPiece(node, line, setting);
      }
    } else {
      this.addPiece(node, this.tree.data(node), setting);
    }
  }

  private addPiece(node: NodeId, data: string, { block, heading, link, isBold, isStruck }: Setting): void {
    const text = collapse(data);
    this.isAfterSpace ||= data[0] !== text[0];
    if (!text) return;
    if (this.startsLine) this.lines.push({ from: this.pieces.length, to: 0 });
    const before = this.startsLine ? '' : this.pieces.at(-1)!.text;
    const gap = this.areCents(node, text, before) ? gapBeforeCents(before, text) : this.isAfterSpace ? ' ' : '';
    const words = fold(
      text.length > (heading === NONE ? LONGEST_PHRASE : LONGEST_HEADING) ? text.slice(0, START_OF_PROSE) : text,
    );
    const line = this.lines.length - 1;
    this.lines[line]!.to = this.pieces.push({ node, text, words, gap, line, block, heading, link, isBold, isStruck });
    this.startsLine = false;
    this.isAfterSpace = data.at(-1) !== text.at(-1);
  }

  /** Shops set cents apart, raised or small, and often leave out the decimal mark. */
  private areCents(node: NodeId, text: string, before: string): boolean {
    if (!CENTS.test(text) || !/\d[.,]?$/.test(before)) return false;
    const { tree } = this;
    const isMarked = (holder: NodeId): boolean =>
      tree.tag[holder] === Tag.Sup ||
      markupNamesOf(tree)
        .of(holder)
        .some((name) => CENTS_NAME.test(name));
    const parent = tree.parent[node]!;
    return (
      (!this.isAfterSpace && /\p{Sc} ?[\d.,]+$/u.test(before)) || isMarked(parent) || isMarked(tree.parent[parent]!)
    );
  }

  /** The pieces inside a node. Where it has none, the span is empty and tells its place. */
  spanOf(node: NodeId): Span {
    return { from: this.piecesBefore[node]!, to: this.piecesBefore[this.tree.end[node]!]! };
  }

  /** The text of some pieces, less what is struck out. `lineBreak` goes between lines. */
  textOf({ from, to }: Span, lineBreak = ' '): string {
    let text = '';
    for (let index = from; index < to; index++) {
      const piece = this.pieces[index]!;
      const before = this.pieces[index - 1];
      if (piece.isStruck) continue;
      const gap =
        before?.line !== piece.line ? (/[,:;]$/.test(text) ? ' ' : lineBreak) : before.isStruck ? ' ' : piece.gap;
      text += text ? gap + piece.text : piece.text;
    }
    return text;
  }

  /** The innermost node that holds all of a span: an element, unless the span is only part of its text. */
  nodeOf({ from, to }: Span): NodeId {
    const { parent, end } = this.tree;
    const last = this.pieces[to - 1]!.node;
    let node = this.pieces[from]!.node;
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

export const outlineOf = perTree((tree: Tree): Outline => new Outline(tree));
