import { quote, type UsageError } from './problem.js';
import { errorAt, type Source } from './source.js';

/** What papers and word processors print for the plain signs. */
const LOOKALIKES: Readonly<Record<string, RegExp>> = { '<-': /←/y, '->': /→/y, '*': /∗/y, '"': /[“”„]/y };
const NAME = /[\p{L}_][\p{L}\p{M}\p{N}_]*/uy;
const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const PLAIN_STRING = /"((?:[^"\\\r\n]|\\.)*)"/y;
const CURLY_STRING = /[“”„]((?:[^"“”\\\r\n]|\\.)*)["“”]/y;
const DEEPEST_NESTING = 200;

/**
 * The scanner that the rule languages share. It has no token stream: a parser asks for what it expects next.
 * `offset` always rests on the start of a token, after blanks and comments, and a parser may set it back.
 */
export class Scanner {
  readonly source: Source;
  offset = 0;
  /** Where the last token ended, before the blanks after it. */
  tokenEnd = 0;
  private readonly blanks: RegExp;
  private depth = 0;

  /** `comment` is the sign that starts a comment, which runs to the end of its line. */
  constructor(source: Source, comment?: '%' | '//') {
    this.source = source;
    this.blanks = comment ? new RegExp(`\\s*(?:${comment}.*\\s*)*`, 'y') : /\s*/y;
    this.advanceTo(0);
  }

  get atEnd(): boolean {
    return this.offset >= this.source.text.length;
  }

  /** Ends the current token at `end`, and moves to the next. */
  advanceTo(end: number): void {
    this.tokenEnd = this.blanks.lastIndex = end;
    this.offset = this.blanks.test(this.source.text) ? this.blanks.lastIndex : end;
  }

  /** Whether `wanted`, a sign or a sticky expression, comes next. */
  sees(wanted: string | RegExp): boolean {
    return this.peek(wanted) !== undefined;
  }

  /** Takes `wanted` if it comes next, and returns its text. */
  accept(wanted: string | RegExp): string | undefined {
    const found = this.peek(wanted);
    if (found !== undefined) this.advanceTo(this.offset + found.length);
    return found;
  }

  expect(sign: string, remedy = `Add "${sign}" here`): void {
    if (this.accept(sign) === undefined) throw this.unexpected(`"${sign}"`, remedy);
  }

  /** Takes `word` if it is the whole of the next name. */
  acceptWord(word: string, ignoreCase = false): boolean {
    const found = this.peek(NAME);
    const fits = ignoreCase ? found?.toLowerCase() === word.toLowerCase() : found === word;
    if (fits) this.accept(NAME);
    return fits;
  }

  acceptName(): string | undefined {
    return this.accept(NAME);
  }

  acceptNumber(): number | undefined {
    const found = this.accept(NUMBER);
    return found === undefined ? undefined : Number(found);
  }

  /** Takes a string in double quotes. `\"` and `\\` are escapes; other backslashes stay. */
  acceptString(): string | undefined {
    if (!this.sees('"')) return undefined;
    const found = this.accept(PLAIN_STRING) ?? this.accept(CURLY_STRING);
    if (found === undefined) throw this.error('open-string', 'this string never ends', 'Close it with " on its line');
    return found.slice(1, -1).replace(/\\(["\\])/g, '$1');
  }

  /** Parses a nested construct, and refuses nesting that would overflow the stack. */
  nested<T>(parse: () => T): T {
    if (++this.depth > DEEPEST_NESTING) {
      throw this.error('too-deep', `this is nested more than ${DEEPEST_NESTING} deep`, 'Split it into smaller parts');
    }
    const result = parse();
    this.depth--;
    return result;
  }

  error(code: string, cause: string, remedy: string, offset = this.offset): UsageError {
    return errorAt(this.source, offset, code, cause, remedy);
  }

  /** An error saying that `wanted` should have come next. */
  unexpected(wanted: string, remedy: string): UsageError {
    if (this.atEnd) return this.error('syntax', `expected ${wanted}, but the text ends`, remedy, this.tokenEnd);
    const found = this.peek(NAME) ?? this.peek(/./suy)!;
    return this.error('syntax', `expected ${wanted}, but found ${quote(found)}`, remedy);
  }

  private peek(wanted: string | RegExp): string | undefined {
    if (typeof wanted === 'string' && this.source.text.startsWith(wanted, this.offset)) return wanted;
    const pattern = typeof wanted !== 'string' ? wanted : Object.hasOwn(LOOKALIKES, wanted) && LOOKALIKES[wanted];
    if (!pattern) return undefined;
    pattern.lastIndex = this.offset;
    return pattern.exec(this.source.text)?.[0];
  }
}

/** Writes `text` as a string that `acceptString` reads back. Backslashes are doubled only where they must be. */
export function writeString(text: string): string {
  return `"${text.replace(/\\(?=["\\]|$)|"/g, '\\$&')}"`;
}
