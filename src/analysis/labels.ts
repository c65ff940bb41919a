// Labels: the words that say what a value is. They are found from a value backwards, or from the page's text forwards.
import { HEADINGS, Tag, TagSet } from '../page/tags.js';
import { collapse, isHidden } from '../page/text.js';
import { NONE, type NodeId, type Tree } from '../page/tree.js';
import { fold } from '../values/fold.js';
import type { Span, TextIndex, TextRun } from './text-index.js';

/** A label stands close by. The bound also keeps a page with no text from costing quadratic time. */
const FURTHEST_LABEL = 200;
const LONGEST_LABEL = 50;
const WORDS = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/su;

/** A text from its first letter or digit to its last, so `Price:` and `(Price)` are both `Price`. */
export function withoutEdges(text: string): string {
  return collapse(WORDS.exec(text)?.[0] ?? '');
}

function isSeenFrom(tree: Tree, text: NodeId, node: NodeId): boolean {
  for (let above = tree.parent[text]!; tree.end[above]! <= node; above = tree.parent[above]!) {
    if (isHidden(tree, above)) return false;
  }
  return true;
}

/** The nearest visible text node before a node that holds a letter or a digit. */
export function labelNodeOf(tree: Tree, node: NodeId): NodeId | undefined {
  for (let text = node - 1; text > Math.max(0, node - FURTHEST_LABEL); text--) {
    if (tree.isText(text) && tree.isSelectable(text) && isSeenFrom(tree, text, node) && WORDS.test(tree.data(text)))
      return text;
  }
  return undefined;
}

/** What a reader takes for a node's label: the words just before it, without the punctuation around them. */
export function labelOf(tree: Tree, node: NodeId): string {
  const text = labelNodeOf(tree, node);
  return text === undefined ? '' : withoutEdges(tree.data(text));
}

/** How the markup sets a text apart as the label of a node. */
export interface LabelMarkup {
  /** `declared` by a colon or an element made for labels, `heading`, `stressed` by type or class, `link` or `plain`. */
  readonly kind: 'declared' | 'heading' | 'stressed' | 'link' | 'plain';
  /** How many elements hold the label and other words, but not the node. */
  readonly levelsApart: number;
}

const LABEL_TAGS = new TagSet('th dt label legend caption');
const STRESSING_TAGS = new TagSet('b strong td em');
const LABEL_CLASS = /label|key|term|head(?:ing|er)|title|name/i;
const LEADING_WORD = /^\p{Ll}{2,4}$|^(by|from|von|par|por)$/iu;

/** Whether a word leads straight into a value, as "by" does. */
export const isLeadingWord = (word: string): boolean => LEADING_WORD.test(word);

/** How many letters and digits a node shows, counted no further than just past `most`. */
function lettersIn(tree: Tree, node: NodeId, most: number): number {
  let count = 0;
  for (let inner = node; inner < tree.end[node]! && count <= most; inner++) {
    if (inner > node && tree.isElement(inner) && isHidden(tree, inner)) inner = tree.end[inner]! - 1;
    else count += tree.data(inner).replace(/[^\p{L}\p{N}]+/gu, '').length;
  }
  return count;
}

export function labelMarkupOf(tree: Tree, text: NodeId, node: NodeId): LabelMarkup {
  const wrappers: NodeId[] = [];
  for (let above = tree.parent[text]!; above > node || tree.end[above]! <= node; above = tree.parent[above]!)
    wrappers.push(above);
  const length = lettersIn(tree, text, Infinity);
  const own = wrappers.filter((wrapper) => lettersIn(tree, wrapper, length) === length);
  const short = wrappers.filter((wrapper) => lettersIn(tree, wrapper, LONGEST_LABEL) <= LONGEST_LABEL);
  const has = (tags: TagSet, among = own): boolean => among.some((wrapper) => tags.has(tree.tag[wrapper]!));
  const as = (kind: LabelMarkup['kind']): LabelMarkup => ({ kind, levelsApart: wrappers.length - own.length });
  let hasColon = /[:：]\s*$/.test(tree.data(text));
  for (let next = text + 1; next <= node; next++) hasColon ||= /^\s*[:：]/.test(tree.data(next));
  if (hasColon || has(LABEL_TAGS)) return as('declared');
  const isInLink = wrappers.some((wrapper) => tree.tag[wrapper] === Tag.A);
  // A part of a linked heading is a part of a title, such as the term that was searched for.
  if (has(HEADINGS, isInLink ? own : short) && !short.some((wrapper) => tree.tag[wrapper] === Tag.H1))
    return as('heading');
  if (isInLink) return as('link');
  const isStressed =
    has(STRESSING_TAGS) ||
    own.some((wrapper) => LABEL_CLASS.test(tree.attribute(wrapper, 'class') ?? '')) ||
    isLeadingWord(withoutEdges(tree.data(text)));
  return as(isStressed ? 'stressed' : 'plain');
}

/** The label with which a text itself begins, as "Weight: 3 kg" does. */
export function openingLabelOf(text: string): string | undefined {
  return /^(\p{L}[\p{L} ]{0,24})[:：]\s/u.exec(text)?.[1];
}

/** Words that introduce a value. */
export interface Label {
  readonly run: number;
  /** Folded. Before a colon in running text, they may start with the end of the value before. */
  readonly words: string;
  /** `colon` ends in one, `alone` fills its run, and `lead` runs straight into its value, as "by" does,
   * and `trail` follows its value in brackets, as "(Author)" does. */
  readonly form: 'colon' | 'alone' | 'lead' | 'trail';
  /** What follows in the same run. */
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

const LONGEST_RUN = 600;
const WIDEST_LABELLED_ROW = 4;
const MOST_LINES = 60;
const MOST_RUNS = 40;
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

function colonLabels(run: number, text: string, isKnown: (words: string) => boolean): Label[] {
  const [first, ...stretches] = text.slice(0, LONGEST_RUN).split(COLON);
  const labels: Label[] = [];
  let label = first!.split(SEPARATOR).at(-1)!;
  for (const [index, stretch] of stretches.entries()) {
    const [rest, next] = index === stretches.length - 1 ? [stretch] : splitAtLabel(stretch, isKnown);
    // An unknown word before a colon may belong to the value, as in "Title: Alien: Resurrection".
    const isClosed = next !== undefined && rest.trim() !== '';
    const value = isClosed || next === undefined ? rest : stretches.slice(index).join(':');
    if (label.length <= LONGEST_LABEL) labels.push({ run, words: fold(label), form: 'colon', rest: value, isClosed });
    label = next ?? '';
  }
  return labels;
}

function leadLabel(run: number, { text, words }: TextRun, isKnown: (words: string) => boolean): Label | undefined {
  let known: string | undefined;
  for (let end = words.indexOf(' '), count = 0; end > 0 && count < 3; end = words.indexOf(' ', end + 1), count++) {
    if (isKnown(words.slice(0, end))) known = words.slice(0, end);
  }
  if (known === undefined) return undefined;
  const lead = new RegExp(`^(?:[^\\p{L}\\p{N}]*[\\p{L}\\p{N}\\p{M}]+){${known.split(' ').length}}`, 'u').exec(text);
  return lead && !POSSESSIVE.test(text)
    ? { run, words: known, form: 'lead', rest: text.slice(lead[0].length), isClosed: false }
    : undefined;
}

/** Everything on a page that is set like a label. `isKnown` tells the labels that are sought, for those with no colon. */
export function labelsOf({ runs }: TextIndex, isKnown: (words: string) => boolean): Label[] {
  const labels: Label[] = [];
  for (const [index, run] of runs.entries()) {
    const { text, words } = run;
    if (words === '') continue;
    if (COLON.test(text)) {
      labels.push(...colonLabels(index, text, isKnown));
      continue;
    }
    const [, before, role] = (text.includes('(') && ROLE.exec(text)) || [];
    if (role && isKnown(fold(role))) {
      labels.push({ run: index, words: fold(role), form: 'trail', rest: before!, isClosed: true });
      if (trimMarks(before!) === '') continue;
    }
    const lead = isKnown(words) ? undefined : leadLabel(index, run, isKnown);
    if (lead) labels.push(lead);
    if (text.length > LONGEST_LABEL) continue;
    const form = /^[:：]/.test(runs[index + 1]?.text ?? '') ? 'colon' : 'alone';
    labels.push({ run: index, words, form, rest: '', isClosed: false });
  }
  return labels;
}

/** Where a value that starts at a run ends: at the line's end, the next label or a link that leads on. */
function endOfValue({ runs, lines }: TextIndex, from: number, label: TextRun, hasText: boolean): number {
  const end = Math.min(lines[runs[from]!.line]!.to, from + MOST_RUNS);
  for (let index = from; index < end; index++) {
    const run = runs[index]!;
    const isLabel = (endsInColon(run) && run.words !== '') || (hasText && /^[:：]/.test(runs[index + 1]?.text ?? ''));
    const isSetLikeLabel = hasText && label.isBold && run.isBold && !runs[index - 1]!.isBold;
    if (isLabel || isSetLikeLabel || (run.link !== NONE && ONWARD_LINK.test(run.words))) return index;
    hasText ||= run.words !== '' && !run.isStruck;
  }
  return end;
}

/** The largest element that starts with the value and leaves out the label. */
function holderOf(textIndex: TextIndex, value: number, label: number): NodeId {
  const { parent } = textIndex.tree;
  let node = textIndex.runs[value]!.node;
  while (textIndex.spanOf(parent[node]!).from > label) node = parent[node]!;
  return node;
}

function hasControlBetween({ tree }: TextIndex, from: NodeId, to: NodeId): boolean {
  for (let node = from; node < to; node++) {
    if (CONTROLS.has(tree.tag[node]!) && tree.attribute(node, 'type') !== 'hidden') return true;
  }
  return false;
}

function valueBelow(textIndex: TextIndex, label: Label, from: number): LabelledValue | undefined {
  const { tree, runs } = textIndex;
  const [own, first] = [runs[label.run]!, runs[from]];
  if (!first || hasControlBetween(textIndex, own.node, first.node) || (first.heading !== NONE && own.heading !== NONE))
    return undefined;
  const holder = holderOf(textIndex, from, label.run);
  const tag = tree.tag[holder]!;
  // A row of headers names the cells below it, and a label whose own cell is empty has no value.
  if (tag === Tag.Th || tag === Tag.Dt || (tag === Tag.Tr && tree.children(holder).length > 1)) return undefined;
  const isSetApart = label.form === 'colon' || (own.isBold && !first.isBold);
  if (tag === Tag.Td && !isSetApart && tree.children(tree.parent[holder]!).length > WIDEST_LABELLED_ROW)
    return undefined;
  const to = endOfValue(textIndex, from, own, false);
  if (to === from) return undefined;

  const whole = textIndex.spanOf(holder);
  const lastLine = Math.min(runs[whole.to - 1]!.line, first.line + MOST_LINES);
  const lines = [{ from, to }];
  for (let line = first.line + 1; line <= lastLine && lines.at(-1)!.to === textIndex.lines[line]!.from; line++) {
    lines.push({
      from: textIndex.lines[line]!.from,
      to: endOfValue(textIndex, textIndex.lines[line]!.from, own, false),
    });
  }
  const around = textIndex.spanOf(tree.parent[holder]!);
  const isPaired =
    (CELLS.has(tree.tag[own.block]!) && (tag === Tag.Td || tag === Tag.Dd)) ||
    tag === Tag.Td ||
    (around.from === textIndex.lines[own.line]!.from && around.to === whole.to);
  const filled = lines.filter((line) => trimMarks(textIndex.textOf(line)) !== '');
  return filled[0] && { text: trimMarks(textIndex.textOf(filled[0])), span: filled[0], isPaired, lines: filled };
}

function valueBefore({ runs }: TextIndex, { run, rest }: Label): LabelledValue | undefined {
  const from = trimMarks(rest) ? run : run - 1;
  if (runs[from]?.line !== runs[run]!.line) return undefined;
  return { text: trimMarks(rest) || trimMarks(runs[from].text), span: { from, to: from + 1 }, isPaired: true };
}

/** The value that a label introduces: the rest of its line, or else what comes next. */
export function valueAfter(textIndex: TextIndex, label: Label): LabelledValue | undefined {
  if (label.form === 'trail') return valueBefore(textIndex, label);
  const own = textIndex.runs[label.run]!;
  const next = label.run + 1;
  const lineEnd = textIndex.lines[own.line]!.to;
  const rest = own.isStruck ? '' : label.rest;
  const to = label.isClosed || next === lineEnd ? next : endOfValue(textIndex, next, own, trimMarks(rest) !== '');
  const text = trimMarks(rest + (to > next ? textIndex.runs[next]!.gap + textIndex.textOf({ from: next, to }) : ''));
  if (text !== '') {
    if (to > next && hasControlBetween(textIndex, own.node, textIndex.runs[next]!.node)) return undefined;
    let from = trimMarks(rest) ? label.run : next;
    while (from < to - 1 && (textIndex.runs[from]!.isStruck || trimMarks(textIndex.runs[from]!.text) === '')) from++;
    return { text, span: { from, to }, isPaired: true };
  }
  return to === lineEnd && !label.isClosed ? valueBelow(textIndex, label, lineEnd) : undefined;
}
