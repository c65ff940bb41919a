// How much of a stretch of several lines is a field's value.
import { trimMarks } from '../../../analysis/labels.js';
import type { Span } from '../../../analysis/text-index.js';
import type { Target } from '../request/targets.js';
import { joined, sightingAt, type Find, type Search, type Sighting } from './find.js';

export const MOST_LINES = { names: 12, lines: 4, prose: 60, list: 200 };
const LONGEST_NAME = 50;

export function linesIn({ outline }: Search, { from, to }: Span, most = MOST_LINES.list): Span[] {
  const lines: Span[] = [];
  for (let start = from; start < to && lines.length < most; start = lines.at(-1)!.to) {
    lines.push({ from: start, to: Math.min(to, outline.lines[outline.runs[start]!.line]!.to) });
  }
  return lines;
}

/** A list takes all the lines, an address or a description joins them, and most values end with the first. */
export function readLines(
  search: Search,
  { kind, field, term }: Target,
  lines: readonly Span[],
): (Sighting & Pick<Find, 'parts'>) | undefined {
  const isListLike = kind === 'names' || (kind === 'text' && Boolean(term?.instances.length));
  const most = field.many
    ? MOST_LINES.list
    : isListLike
      ? MOST_LINES.names
      : kind === 'lines' || kind === 'prose'
        ? MOST_LINES[kind]
        : 1;
  const parts = lines
    .slice(0, most)
    .map((line) => sightingAt(search, line, trimMarks(search.outline.textOf(line))))
    .filter(({ text }) => text !== '');
  if (parts.length <= 1) return parts[0];
  if (field.many) return joined(parts);
  if (isListLike && (lines.length > most || parts.some(({ text }) => text.length > LONGEST_NAME))) return parts[0];
  const span = { from: parts[0]!.span!.from, to: parts.at(-1)!.span!.to };
  return sightingAt(search, span, parts.map(({ text }) => text).join(kind === 'prose' ? ' ' : ', '));
}
