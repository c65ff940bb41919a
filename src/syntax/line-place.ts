import type { Place } from './problem.js';
import type { Source } from './source.js';

/** The place that another library's parser reported. Without a column, it is where the line's text starts. */
export function placeOnLine({ file, text }: Source, line: number, column?: number): Place {
  const lineText = text.split(/\r\n?|\n/)[line - 1] ?? '';
  return { file, line, column: column ?? Math.max(lineText.search(/\S/), 0) + 1, lineText };
}
