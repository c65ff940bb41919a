// The blanks of a form, and how what is filled in is written in Elog.

/** How a blank is filled in. `text` is found as it is, and `elog` is written out as it is. */
export type Notation = 'text' | 'regex' | 'css' | 'xpath' | 'elog';

export interface Filling {
  readonly notation: Notation;
  readonly value: string;
}

export interface Slot {
  readonly label: string;
  /** The first is the default. */
  readonly notations: readonly Notation[];
  readonly placeholder?: string;
  /** What an empty blank stands for. Without it, the blank must be filled. */
  readonly absent?: string;
  /** It is one of the wrapper's concepts or patterns, or of these words. */
  readonly among?: 'concepts' | 'patterns' | readonly string[];
  readonly initial?: string;
  /** It is only needed to tie several conditions together. */
  readonly isRare?: boolean;
}

const STRING = /^"((?:[^"\\]|\\.)*)"$/s;
const REGEX_SIGN = /[\\^$.*+?()[\]{}|]/g;

/** In Elog a backslash needs no escape, except before a quote, another backslash or the end. */
export const quoted = (text: string): string => `"${text.replace(/\\(?=["\\]|$)|"/g, '\\$&')}"`;
export const unquoted = (written: string): string | undefined => STRING.exec(written)?.[1]!.replace(/\\(["\\])/g, '$1');

export function written({ notation, value }: Filling): string {
  if (notation === 'elog') return value.trim();
  if (notation === 'text') return quoted(value.replace(REGEX_SIGN, '\\$&'));
  return notation === 'regex' ? quoted(value) : `${notation}(${quoted(value)})`;
}

export function fillingOf({ notations, absent, initial = '' }: Slot, argument: string | undefined): Filling {
  if (argument === undefined || argument === absent) return { notation: notations[0]!, value: argument ? '' : initial };
  const [, call, inside = argument] = /^(css|xpath)\((.*)\)$/s.exec(argument) ?? [];
  const value = unquoted(inside) ?? '';
  const readings: Filling[] = [
    { notation: 'text', value: value.replace(/\\(.)/g, '$1') },
    { notation: (call as Notation | undefined) ?? 'regex', value },
  ];
  const reading = readings.find((filling) => notations.includes(filling.notation) && written(filling) === argument);
  return reading ?? { notation: 'elog', value: argument };
}
