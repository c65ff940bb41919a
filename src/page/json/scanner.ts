const BLANKS = /\s+|\/\/.*|\/\*[^]*?(?:\*\/|$)/y;
const WORD = /[\p{L}\p{N}_$]+/uy;
const REGEX_LITERAL = /\/(?:\\.|\[(?:\\.|[^\]\\\r\n]){0,200}\]|[^/\\\r\n[]){1,500}\//y;
const ESCAPE = /\\(?:u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|\r\n|[^])/g;
const ESCAPED: Readonly<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  b: '\b',
  f: '\f',
  v: '\v',
  0: '\0',
  '\n': '',
  '\r\n': '',
};
const KEYWORD_BEFORE_VALUE = /^(?:return|case|default|in|of|yield|await|typeof|else)$/;

const isQuote = (character: string): boolean => character === '"' || character === "'" || character === '`';

/** Whether, after this token, `/` divides and `[` indexes, instead of starting a literal. */
export function endsOperand(token: string): boolean {
  return /[\p{L}\p{N}_$)\]"'`]$/u.test(token) && !KEYWORD_BEFORE_VALUE.test(token);
}

/** The value of a string literal, given with its quotes. */
export function stringValue(literal: string): string {
  return literal.slice(1, -1).replace(ESCAPE, (escape, braced?: string, unit?: string, byte?: string) => {
    const hex = braced ?? unit ?? byte;
    return hex ? String.fromCodePoint(parseInt(hex, 16)) : (ESCAPED[escape.slice(1)] ?? escape.slice(1));
  });
}

/** Moves through JSON or JavaScript, knowing just enough of its tokens to tell code from strings and comments. */
export class ScriptScanner {
  readonly text: string;
  offset = 0;
  /** For each opening bracket that has been skipped, the offset after its partner. */
  private readonly bracketEnds = new Map<number, number>();
  /** For each kind of quote, the offset from which no string of it ends. */
  private readonly unclosedFrom = new Map<string, number>();

  constructor(text: string) {
    this.text = text;
  }

  /** Skips blanks and comments, and gives the next character, or '' at the end. */
  peek(): string {
    for (;;) {
      const next = this.text.charAt(this.offset);
      if (next > ' ' && next < '\x7f' && next !== '/') return next;
      if (this.accept(BLANKS) === undefined) return next;
    }
  }

  /** Takes what a sticky expression matches at the offset. */
  accept(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    if (!pattern.test(this.text)) return undefined;
    return this.text.slice(this.offset, (this.offset = pattern.lastIndex));
  }

  acceptWord(): string | undefined {
    return this.accept(WORD);
  }

  /** Takes a string literal with its quotes. It may hold line breaks, as hand-written JSON-LD often does. */
  acceptString(): string | undefined {
    const { text, offset } = this;
    const quote = text.charAt(offset);
    if (!isQuote(quote) || offset >= (this.unclosedFrom.get(quote) ?? Infinity)) return undefined;
    for (let close = text.indexOf(quote, offset + 1); close >= 0; close = text.indexOf(quote, close + 1)) {
      let backslashes = 0;
      while (text[close - 1 - backslashes] === '\\') backslashes++;
      if (backslashes % 2 === 0) return text.slice(offset, (this.offset = close + 1));
    }
    this.unclosedFrom.set(quote, offset);
    return undefined;
  }

  /** Takes any one token. `previous` is the token before it. */
  nextToken(previous: string): string {
    const next = this.peek();
    const regex = next === '/' && !endsOperand(previous) ? this.accept(REGEX_LITERAL) : undefined;
    // An apostrophe in running text starts no string.
    const string = next === "'" && endsOperand(previous) ? undefined : this.acceptString();
    return regex ?? string ?? this.acceptWord() ?? this.text.charAt(this.offset++);
  }

  /** Moves past the bracket at the offset and all in it, or to the end if it is never closed. */
  skipBrackets(): void {
    const open: number[] = [];
    let token = '';
    do {
      const next = this.peek();
      const knownEnd = this.bracketEnds.get(this.offset);
      if (next === '') this.bracketEnds.set(open.pop()!, this.offset);
      else if (knownEnd !== undefined) [this.offset, token] = [knownEnd, ')'];
      else {
        if ('([{'.includes(next)) open.push(this.offset);
        if (')]}'.includes(next)) this.bracketEnds.set(open.pop()!, this.offset + 1);
        token = this.nextToken(token);
      }
    } while (open.length > 0);
  }

  /** Moves to the comma, semicolon or closing bracket that ends the expression at the offset. */
  skipExpression(): void {
    for (let token = ''; !',;)]}'.includes(this.peek());) {
      if (!'([{'.includes(this.peek())) token = this.nextToken(token);
      else {
        this.skipBrackets();
        token = ')';
      }
    }
  }
}
