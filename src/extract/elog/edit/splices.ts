// Changes to a wrapper's text that leave the rest of it as its author wrote it.
import type { Rule, Span } from '../syntax/ast.js';

export interface Splice extends Span {
  readonly text: string;
}

export const replacing = ({ start, end }: Span, text: string): Splice => ({ start, end, text });
export const inserting = (at: number, text: string): Splice => ({ start: at, end: at, text });
export const textAt = (text: string, { start, end }: Span): string => text.slice(start, end);

export function spliced(text: string, splices: readonly Splice[]): string {
  const ordered = splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
  let [result, position] = ['', 0];
  for (const splice of ordered) {
    result += text.slice(position, Math.max(position, splice.start)) + splice.text;
    position = Math.max(position, splice.end);
  }
  return (result + text.slice(position)).replace(/\n{3,}/g, '\n\n').replace(/\n+$/, '\n');
}

/** Adds lines at the end, but before the fingerprint. */
export function withParagraph(text: string, lines: readonly string[]): string {
  const end = text.search(/(?:^%.*\n)?^@fingerprint.*\s*(?![^])|(?![^])/m);
  const paragraphs = [text.slice(0, end).trimEnd(), lines.join('\n'), text.slice(end).trimEnd()];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

/** A rule or directive with its line break. */
export function lineOf(text: string, { start, end }: Span): Span {
  return { start, end: end + /^[ \t]*\n?/.exec(text.slice(end))![0].length };
}

/** A rule with its line break, and with the comment above it where that can be about no other rule. */
export function blockOf(text: string, rule: Span): Span {
  const { start, end } = lineOf(text, rule);
  const lineAbove = text.lastIndexOf('\n', start - 2) + 1;
  const hasOwnComment = lineAbove > 0 && text[lineAbove] === '%' && /^(?:$|[\n%@])/.test(text.slice(end));
  return { start: hasOwnComment ? lineAbove : start, end };
}

function atomsOf({ parent, extraction, conditions }: Rule): Span[] {
  return [parent, ...(extraction ? [extraction] : []), ...conditions];
}

export function endOfAtoms(rule: Rule): number {
  return Math.max(...atomsOf(rule).map(({ end }) => end));
}

export function addingCondition(rule: Rule, condition: string): Splice {
  return inserting(endOfAtoms(rule), `, ${condition}`);
}

/** Removes an atom with the comma before it. */
export function removingAtom(rule: Rule, atom: Span): Splice {
  const endsBefore = atomsOf(rule).flatMap(({ end }) => (end <= atom.start ? end : []));
  return { start: Math.max(...endsBefore), end: atom.end, text: '' };
}
