import type { TextChange } from '../shell/api.js';

/** The smallest replacement of one stretch that turns `old` into `text`. */
export function changeBetween(old: string, text: string): TextChange {
  let [from, kept] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (kept < shorter - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}
