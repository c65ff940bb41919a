// Splits a message that is too long for its service.
import type { View } from './wording.js';

/** More would flood a channel, and use up a day's quota. */
const MOST_PARTS = 10;
const LONGEST_SUBJECT = 200;
const SHORTEST_LINE = 20;

/** Never ends in half a character, an entity or an escape. */
function cut(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$|&\w*$|\\+$/, '')}…`;
}

/** The views of the parts, each with as many whole lines as fit. The last counts the lines that found no room. */
export function partsOf(view: View, fits: (part: View) => boolean, mostParts = MOST_PARTS): View[] {
  const subject = cut(view.subject, LONGEST_SUBJECT);
  const lines = [...view.preamble, ...view.changes.map(({ line }) => line)];
  const parts: View[] = [];
  const partWith = (start: number, end: number): View => {
    const [from, to] = [start, end].map((index) => Math.max(index - view.preamble.length, 0)) as [number, number];
    const number = parts.length + 1;
    const more = number === mostParts && end < lines.length ? [`… and ${lines.length - end} more`] : [];
    const shown = lines.slice(start, end);
    return {
      ...view,
      id: number > 1 ? `${view.id}-${number}` : view.id,
      subject: number > 1 ? `${subject}, part ${number}` : subject,
      text: [...shown, ...more].join('\n'),
      changes: view.changes
        .slice(from, to)
        .map((change, index) => ({ ...change, line: shown.at(index - (to - from))! })),
    };
  };
  let start = 0;
  do {
    while (!fits(partWith(start, start + 1)) && (lines[start] ?? '').length > SHORTEST_LINE)
      lines[start] = cut(lines[start]!, Math.floor(lines[start]!.length * 0.8));
    // Where even one short line is too long, it is the pipe's own body that does not fit, and splitting cannot help.
    if (!fits(partWith(start, start + 1))) return [view];
    let end = start + 1;
    for (let step = 2 ** Math.floor(Math.log2(Math.min(lines.length, 1024))); step >= 1; step /= 2)
      if (end + step <= lines.length && fits(partWith(start, end + step))) end += step;
    parts.push(partWith(start, end));
    start = end;
  } while (start < lines.length && parts.length < mostParts);
  return parts;
}
