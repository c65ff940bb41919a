// Regular expressions that cut a value out of a longer text.
import { quote } from '../../syntax/problem.js';
import { escapeRegex } from '../../syntax/regex.js';
import type { FieldTraits } from '../selectors/labels.js';

export interface Cut {
  readonly regex: string;
  readonly brittleness: number;
  /** Present where the expression holds a label, which then says what the value is. */
  readonly label?: string;
}

/** One side of the value, or its body. */
type Piece = Cut;

const BRITTLENESS = {
  label: 0.1,
  sign: 0.3,
  edge: 0.3,
  templateWord: 0.5,
  open: 0.6,
  anyWord: 2.5,
  counted: 2,
} as const;
const MOST_CUTS = 5;
const MIXED_CODE = /^(?=.*\d\p{L}+\d)[\p{L}\d]+$/u;
const LIST_SEPARATORS = [',', ';', '|', '/', '·', '•'];

const literal = (text: string): string => escapeRegex(text.trim()).replace(/\d+/g, '\\d+');

function wordBrittleness(word: string, field: FieldTraits): number {
  const isFixed = field.isTemplate(word) ?? /^\P{Lu}{1,8}$/u.test(word.trim());
  return isFixed ? BRITTLENESS.templateWord : BRITTLENESS.anyWord;
}

function leftPieces(before: string, field: FieldTraits): Piece[] {
  if (!before.trim()) return [{ regex: '^', brittleness: 0 }];
  const gap = before.endsWith(' ') ? ' ' : '';
  const pieces: Piece[] = [];
  const label = /(?:\p{Lu}[\p{L}\d-]*(?: \p{Ll}+){0,2}(?: \d\d?)?|\p{L}+) ?[:=#] ?$/u.exec(before)?.[0].trim();
  if (label) pieces.push({ regex: `${escapeRegex(label)}\\s*`, brittleness: BRITTLENESS.label, label });
  const word = /\p{L}+[^\p{L}\p{N}]*$/u.exec(before)?.[0];
  if (word && !label) pieces.push({ regex: literal(word) + gap, brittleness: wordBrittleness(word, field) });
  const sign = /[^\p{L}\p{N}\s](?= ?$)/u.exec(before)?.[0];
  if (sign) {
    const count = before.split(sign).length - 1;
    const regex = escapeRegex(sign) + gap;
    // Counting with `.*?` would try every choice of signs in a text that does not match.
    const counted = `^(?:[^${escapeRegex(sign)}]*${escapeRegex(sign)}){${count}}${gap}`;
    pieces.push({ regex: count > 1 ? counted : regex, brittleness: BRITTLENESS.sign * count });
    if (count > 1) pieces.push({ regex: `.*${regex}`, brittleness: 1.5 * BRITTLENESS.sign });
  }
  if (gap) pieces.push({ regex: `^(?:\\S+ ){${before.split(' ').length - 1}}`, brittleness: BRITTLENESS.counted });
  return pieces;
}

function rightPieces(after: string, field: FieldTraits): Piece[] {
  if (!after.trim()) return [{ regex: '$', brittleness: 0 }];
  const gap = after.startsWith(' ') ? ' ' : '';
  const sign = /^ ?[^\p{L}\p{N}\s]/u.exec(after)?.[0];
  const word = /^[^\p{L}\p{N}]*(?:\p{L}+:?|\d+)/u.exec(after)?.[0];
  return [
    // What follows is often optional, so the text's end serves as well.
    ...(sign ? [{ regex: `(?:${escapeRegex(sign)}|$)`, brittleness: BRITTLENESS.sign }] : []),
    ...(word ? [{ regex: gap + literal(word), brittleness: wordBrittleness(word, field) }] : []),
  ];
}

/** The form of a value that has one, such as a number: it then needs no mark at its end. */
function formOf(value: string): string | undefined {
  if (!/\d/.test(value) || value.length > 30) return undefined;
  // In a code such as B07FW264, letters and digits take turns in another order each time.
  if (MIXED_CODE.test(value)) return '[\\p{L}\\d]*\\d[\\p{L}\\d]*';
  return value.replace(/\d(?:[\d.,]*\d)?|\p{L}+|./gsu, (token) => {
    if (/^\d/.test(token)) return '\\d+(?:[.,]\\d+)*';
    return /^\p{L}/u.test(token) ? '\\p{L}+' : escapeRegex(token);
  });
}

function listCuts(before: string, after: string): Cut[] {
  const skippedLabel = before.includes(':') ? '(?:^[^:]*:)?' : '';
  return LIST_SEPARATORS.filter((sign) => before.trimEnd().endsWith(sign) || after.trimStart().startsWith(sign)).map(
    (sign) => ({ regex: `${skippedLabel}\\s*([^${sign}]*[^${sign}\\s])`, brittleness: BRITTLENESS.sign }),
  );
}

/** Expressions that may find `value` between `before` and `after`, the most lasting first. */
export function cutsFor(before: string, value: string, after: string, field: FieldTraits): Cut[] {
  const lefts = leftPieces(before.slice(-200), field);
  const rights = rightPieces(after, field);
  const form = formOf(value);
  const anywhere: Piece = { regex: '', brittleness: BRITTLENESS.open };
  const combine = (left: Piece, body: string, right: Piece): Cut => ({
    regex: `${left.regex}(${body})${right.regex}`.replace('(.+?)$', '(.+)'),
    brittleness: left.brittleness + right.brittleness,
    label: left.label,
  });
  const words = `\\S+${' \\S+'.repeat(Math.min(value.split(' ').length - 1, 8))}`;
  const cuts = [
    ...(field.many ? listCuts(before, after) : []),
    ...lefts.flatMap((left) => rights.map((right) => combine(left, '.+?', right))),
    ...lefts.map((left) => combine(left, words, { regex: '', brittleness: BRITTLENESS.counted })),
    ...(form ? lefts.map((left) => combine(left, form, { regex: '', brittleness: BRITTLENESS.edge - 0.1 })) : []),
    ...(form ? [...rights, anywhere].map((right) => combine(anywhere, form, right)) : []),
  ];
  return cuts.sort((a, b) => a.brittleness - b.brittleness).slice(0, 2 * MOST_CUTS);
}

export function basisOfCut({ label }: Cut): string {
  return label ? `the words ${quote(label)}` : 'the text around it';
}
