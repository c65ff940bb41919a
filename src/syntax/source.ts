import { UsageError, type Place } from './problem.js';

/** The text of a program, with the name to show in messages. */
export interface Source {
  readonly file: string;
  readonly text: string;
}

export function placeAt({ file, text }: Source, offset: number): Place {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const start = lines.at(-1)!;
  const rest = /[^\r\n]*/y;
  rest.lastIndex = offset;
  return { file, line: lines.length, column: start.length + 1, lineText: start + (rest.exec(text)?.[0] ?? '') };
}

/** The place that another library's parser reported. Without a column, it is where the line's text starts. */
export function placeOnLine({ file, text }: Source, line: number, column?: number): Place {
  const lineText = text.split(/\r\n?|\n/)[line - 1] ?? '';
  return { file, line, column: column ?? Math.max(lineText.search(/\S/), 0) + 1, lineText };
}

export function errorAt(source: Source, offset: number, code: string, cause: string, remedy: string): UsageError {
  return new UsageError({ code, at: placeAt(source, offset), cause, remedy });
}

/** A stretch of a program on one line, cut to `longest` characters. */
export function excerptOf({ text }: Source, { start, end }: { start: number; end: number }, longest = 80): string {
  const excerpt = text.slice(start, end).replace(/\s+/g, ' ');
  return excerpt.length > longest ? `${excerpt.slice(0, longest - 1)}…` : excerpt;
}
