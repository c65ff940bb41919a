import { Tag, TagSet } from '../../../page/tags.js';
import { NONE, type NodeId } from '../../../page/tree.js';
import { fold } from '../../../values/fold.js';
import type { TextIndex, TextRun, Span } from '../../../analysis/text-index.js';

/** Words that introduce a value. */
export interface Label {
  readonly piece: number;
  /** Folded. Before a colon in running text, they may start with the end of the value before. */
  readonly words: string;
  /** `colon` ends in one, `alone` fills its piece, and `lead` runs straight into its value, as "by" does,
   * and `trail` follows its value in brackets, as "(Author)" does. */
  readonly form: 'colon' | 'alone' | 'lead' | 'trail';
  /** What follows in the same piece. */
  readonly rest: string;
  /** Whether the value ends with `rest`, since another label follows. */
  readonly isClosed: boolean;
}

export interface LabelledValue {
  readonly text: string;
  readonly span: Span;
  /** Whether it stands on the label's line or in the cell paired with it, and not merely below it. */
  readonly isPaired: boolean;
  /** All its lines, where it goes on below the first. */
  readonly lines?: readonly Span[];
}

const LONGEST_LABEL = 50;
const LONGEST_PIECE = 600;
const WIDEST_LABELLED_ROW = 4;
const MOST_LINES = 60;
const MOST_PIECES = 40;
const COLON = /(?<!\d)[:：](?!\/\/)|[:：](?![\d/])/;
const SEPARATOR = /\s[|•·]\s|[;|•]\s|\s[-–—/]\s/;
const LEADING_MARKS = /^(?:[\s:：#=|•·»>)\]▢☐]|[-–—.](?!\d))+/;
const TRAILING_MARKS = /(?:[\s:|•·»›,;/(–—-]| >)+$/;
/** Links that lead on from a value and are no part of it. */
const ONWARD_LINK =
  /^(?:(?:see|view|show|read|get|learn|find) |more\b|map\b|directions|details|edit\b|mehr\b|voir |ver )/;
const POSSESSIVE = /^\p{L}+['’]s /u;
const ROLE = /^([^()]{0,50})\((\p{L}[\p{L} ]{2,20})\)[,;]?/u;
const CELLS = new TagSet('td th dt');
const CONTROLS = new TagSet('input select textarea');

const endsInColon = ({ text }: TextRun): boolean => text.endsWith(':') || text.endsWith('：');
export const trimMarks = (text: string): string => text.replace(LEADING_MARKS, '').replace(TRAILING_MARKS, '');

/** Splits what stands between two colons into the first one's value and the second one's label. */
function splitAtLabel(stretch: string, isKnown: (words: string) => boolean): [value: string, label: string] {
  const words = stretch.trim().split(' ');
  const separated = stretch.split(SEPARATOR).at(-1)!;
  const known = [3, 2, 1].find((count) => count < words.length && isKnown(fold(words.slice(-count).join(' '))));
  const label = known ? words.slice(-known).join(' ') : separated === stretch ? words.at(-1)! : separated.trim();
  return [stretch.trimEnd().slice(0, -label.length), label];
}

function colonLabels(piece: number, text: string, isKnown: (words: string) => boolean): Label[] {
  const [first, ...stretches] = text.slice(0, LONGEST_PIECE).split(COLON);
  const labels: Label[] = [];
  let label = first!.split(SEPARATOR).at(-1)!;
  for (const [index, stretch] of stretches.entries()) {
    const [rest, next] = index === stretches.length - 1 ? [stretch] : splitAtLabel(stretch, isKnown);
    // An unknown word before a colon may belong to the value, as in "Title: Alien: Resurrection".
    const isClosed = next !== undefined && rest.trim() !== '';
    const value = isClosed || next === undefined ? rest : stretches.slice(index).join(':');
    if (label.length <= LONGEST_LABEL) labels.push({ piece, words: fold(label), form: 'colon', rest: value, isClosed });
    label = next ?? '';
  }
  return labels;
}

function leadLabel(piece: number, { text, words }: TextRun, isKnown: (words: string) => boolean): Label | undefined {
  let known: string | undefined;
  for (let end = words.indexOf(' '), count = 0; end > 0 && count < 3; end = words.indexOf(' ', end + 1), count++) {
    if (isKnown(words.slice(0, end))) known = words.slice(0, end);
  }
  if (known === undefined) return undefined;
  const lead = new RegExp(`^(?:[^\\p{L}\\p{N}]*[\\p{L}\\p{N}\\p{M}]+){${known.split(' ').length}}`, 'u').exec(text);
  return lead && !POSSESSIVE.test(text)
    ? { piece, words: known, form: 'lead', rest: text.slice(lead[0].length), isClosed: false }
    : undefined;
}

/** Everything on a page that is set like a label. `isKnown` tells the labels that are sought, for those with no colon. */
export function labelsOf({ runs }: TextIndex, isKnown: (words: string) => boolean): Label[] {
  const labels: Label[] = [];
  for (const [index, piece] of runs.entries()) {
    const { text, words } = piece;
    if (words === '') continue;
    if (COLON.test(text)) {
      labels.push(...colonLabels(index, text, isKnown));
      continue;
    }
    const [, before, role] = (text.includes('(') && ROLE.exec(text)) || [];
    if (role && isKnown(fold(role))) {
      labels.push({ piece: index, words: fold(role), form: 'trail', rest: before!, isClosed: true });
      if (trimMarks(before!) === '') continue;
    }
    const lead = isKnown(words) ? undefined : leadLabel(index, piece, isKnown);
    if (lead) labels.push(lead);
    if (text.length > LONGEST_LABEL) continue;
    const form = /^[:：]/.test(runs[index + 1]?.text ?? '') ? 'colon' : 'alone';
    labels.push({ piece: index, words, form, rest: '', isClosed: false });
  }
  return labels;
}

/** Where a value that starts at a piece ends: at the line's end, the next label or a link that leads on. */
function endOfValue({ runs, lines }: TextIndex, from: number, label: TextRun, hasText: boolean): number {
  const end = Math.min(lines[runs[from]!.line]!.to, from + MOST_PIECES);
  for (let index = from; index < end; index++) {
    const piece = runs[index]!;
    const isLabel =
      (endsInColon(piece) && piece.words !== '') || (hasText && /^[:：]/.test(runs[index + 1]?.text ?? ''));
    const isSetLikeLabel = hasText && label.isBold && piece.isBold && !runs[index - 1]!.isBold;
    if (isLabel || isSetLikeLabel || (piece.link !== NONE && ONWARD_LINK.test(piece.words))) return index;
    hasText ||= piece.words !== '' && !piece.isStruck;
  }
  return end;
}

/** The largest element that starts with the value and leaves out the label. */
function holderOf(outline: TextIndex, value: number, label: number): NodeId {
  const { parent } = outline.tree;
  let node = outline.runs[value]!.node;
  while (outline.spanOf(parent[node]!).from > label) node = parent[node]!;
  return node;
}

function hasControlBetween({ tree }: TextIndex, from: NodeId, to: NodeId): boolean {
  for (let node = from; node < to; node++) {
    if (CONTROLS.has(tree.tag[node]!) && tree.attribute(node, 'type') !== 'hidden') return true;
  }
  return false;
}

function valueBelow(outline: TextIndex, label: Label, from: number): LabelledValue | undefined {
  const { tree, runs } = outline;
  const [own, first] = [runs[label.piece]!, runs[from]];
  if (!first || hasControlBetween(outline, own.node, first.node) || (first.heading !== NONE && own.heading !== NONE))
    return undefined;
  const holder = holderOf(outline, from, label.piece);
  const tag = tree.tag[holder]!;
  // A row of headers names the cells below it, and a label whose own cell is empty has no value.
  if (tag === Tag.Th || tag === Tag.Dt || (tag === Tag.Tr && tree.children(holder).length > 1)) return undefined;
  const isSetApart = label.form === 'colon' || (own.isBold && !first.isBold);
  if (tag === Tag.Td && !isSetApart && tree.children(tree.parent[holder]!).length > WIDEST_LABELLED_ROW)
    return undefined;
  const to = endOfValue(outline, from, own, false);
  if (to === from) return undefined;

  const whole = outline.spanOf(holder);
  const lastLine = Math.min(runs[whole.to - 1]!.line, first.line + MOST_LINES);
  const lines = [{ from, to }];
  for (let line = first.line + 1; line <= lastLine && lines.at(-1)!.to === outline.lines[line]!.from; line++) {
    lines.push({ from: outline.lines[line]!.from, to: endOfValue(outline, outline.lines[line]!.from, own, false) });
  }
  const around = outline.spanOf(tree.parent[holder]!);
  const isPaired =
    (CELLS.has(tree.tag[own.block]!) && (tag === Tag.Td || tag === Tag.Dd)) ||
    tag === Tag.Td ||
    (around.from === outline.lines[own.line]!.from && around.to === whole.to);
  const filled = lines.filter((line) => trimMarks(outline.textOf(line)) !== '');
  return filled[0] && { text: trimMarks(outline.textOf(filled[0])), span: filled[0], isPaired, lines: filled };
}

function valueBefore({ runs }: TextIndex, { piece, rest }: Label): LabelledValue | undefined {
  const from = trimMarks(rest) ? piece : piece - 1;
  if (runs[from]?.line !== runs[piece]!.line) return undefined;
  return { text: trimMarks(rest) || trimMarks(runs[from].text), span: { from, to: from + 1 }, isPaired: true };
}

/** The value that a label introduces: the rest of its line, or else what comes next. */
export function valueAfter(outline: TextIndex, label: Label): LabelledValue | undefined {
  if (label.form === 'trail') return valueBefore(outline, label);
  const own = outline.runs[label.piece]!;
  const next = label.piece + 1;
  const lineEnd = outline.lines[own.line]!.to;
  const rest = own.isStruck ? '' : label.rest;
  const to = label.isClosed || next === lineEnd ? next : endOfValue(outline, next, own, trimMarks(rest) !== '');
  const text = trimMarks(rest + (to > next ? outline.runs[next]!.gap + outline.textOf({ from: next, to }) : ''));
  if (text !== '') {
    if (to > next && hasControlBetween(outline, own.node, outline.runs[next]!.node)) return undefined;
    let from = trimMarks(rest) ? label.piece : next;
    while (from < to - 1 && (outline.runs[from]!.isStruck || trimMarks(outline.runs[from]!.text) === '')) from++;
    return { text, span: { from, to }, isPaired: true };
  }
  return to === lineEnd && !label.isClosed ? valueBelow(outline, label, lineEnd) : undefined;
}
