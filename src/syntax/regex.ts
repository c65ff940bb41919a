import { UsageError, type Place } from './problem.js';

const SYNTAX_CHARACTER = /[\\^$.*+?()[\]{}|/]/g;

export function escapeRegex(text: string): string {
  return text.replace(SYNTAX_CHARACTER, '\\$&');
}

/**
 * Compiles a regular expression as the rule languages write it: JavaScript's with the flags `su`, in which
 * any punctuation may be escaped and a leading `(?i)` ignores case. `whole` makes it match whole texts only.
 */
export function compileRegex(
  written: string,
  options: { flags?: string; whole?: boolean; at?: () => Place } = {},
): RegExp {
  const ignoresCase = written.startsWith('(?i)');
  const body = written
    .slice(ignoresCase ? 4 : 0)
    .replace(/\\(.)/gsu, (escape, character: string) =>
      /[a-z\d]/i.test(character) ? escape : `\\u{${character.codePointAt(0)!.toString(16)}}`,
    );
  const flags = `su${ignoresCase ? 'i' : ''}${options.flags ?? ''}`;
  try {
    const regex = new RegExp(body, flags);
    return options.whole ? new RegExp(`^(?:${body})$`, flags) : regex;
  } catch (error) {
    throw new UsageError({
      code: 'bad-regex',
      at: options.at?.(),
      cause: `this regular expression is faulty: ${(error as Error).message.split(': ').at(-1)!.toLowerCase()}`,
      remedy: 'Put a backslash before any of ( ) [ ] { } * + ? that stands for itself',
    });
  }
}
