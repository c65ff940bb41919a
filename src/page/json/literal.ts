import { withoutExponent } from '../../values/numbers/digits.js';
import type { TreeBuilder } from '../tree-builder.js';
import { stringValue, type ScriptScanner } from './scanner.js';

const NUMBER = /[+-]?(?:0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)/y;
const PLAIN_NUMBER = /^-?\d+(?:\.\d+)?$/;
/** Minifiers write true as `!0`, false as `!1` and undefined as `void 0`. */
const BOOLEAN = /(?:true|false|![01])\b/y;
const NOTHING = /(?:null|undefined|NaN|-?Infinity|void 0)\b/y;
const OPERATOR = /[-+*/%?|&.<>=!([]/;
/** The name of an array's items where no key names them. */
export const ITEM = 'item';

export interface Failure {
  readonly offset: number;
  readonly expected: string;
  /** Where the brackets start that were still open: no literal can start there either. */
  readonly openBrackets: readonly number[];
}

interface Container {
  readonly start: number;
  readonly closer: '}' | ']';
  /** For an array, the name of its items. */
  readonly itemName?: string;
  /** Whether an element was opened for the container itself. */
  readonly hasElement: boolean;
}

/**
 * Reads one JSON or JavaScript literal into a tree, without recursion. Unlike `JSON.parse`, it keeps the order of
 * keys and every digit of a number.
 */
export class LiteralReader {
  /** Where the parts start that were passed over because they are code and not data. */
  readonly skipped: [start: number, end: number][] = [];
  hasValues = false;
  private readonly scanner: ScriptScanner;
  private readonly builder: TreeBuilder;
  private readonly allowsCode: boolean;
  private readonly lineAt: ((offset: number) => number) | undefined;
  private readonly open: Container[] = [];

  constructor(
    scanner: ScriptScanner,
    builder: TreeBuilder,
    options: { allowsCode?: boolean; lineAt?: (offset: number) => number },
  ) {
    this.scanner = scanner;
    this.builder = builder;
    this.allowsCode = options.allowsCode ?? false;
    this.lineAt = options.lineAt;
  }

  /** Reads the literal at the scanner's offset. Its members become children of the builder's open element. */
  read(): Failure | undefined {
    let expected = this.value(undefined);
    while (!expected && this.open.length > 0) expected = this.next(this.open.at(-1)!);
    return expected
      ? { offset: this.scanner.offset, expected, openBrackets: this.open.map(({ start }) => start) }
      : undefined;
  }

  /** Reads a container's next member or its end. This and the methods below give what they missed, if anything. */
  private next(container: Container): string | undefined {
    const { scanner } = this;
    if (scanner.peek() === container.closer) {
      scanner.offset++;
      if (this.open.pop()!.hasElement) this.builder.close();
      return this.separator();
    }
    if (this.lineAt) this.builder.line = this.lineAt(scanner.offset);
    if (container.itemName !== undefined) return this.value(container.itemName);
    const start = scanner.offset;
    const quoted = scanner.acceptString();
    const key = quoted === undefined ? scanner.acceptWord() : stringValue(quoted);
    if (key !== undefined && scanner.peek() === ':') {
      scanner.offset++;
      return this.value(key);
    }
    // Shorthand members, methods and spreads.
    const isCode = quoted === undefined && (key === undefined ? /[.[]/ : /[,(}]/).test(scanner.peek());
    return isCode && this.allowsCode ? this.skipCode(start) : key === undefined ? 'a key' : 'a colon';
  }

  private value(name: string | undefined): string | undefined {
    const { scanner, builder } = this;
    const first = scanner.peek();
    const start = scanner.offset;
    const parent = this.open.at(-1);
    if (first === '{' || first === '[') {
      // A key's array has no element of its own: it repeats the key.
      const repeatsKey = first === '[' && parent?.closer === '}';
      const hasElement = name !== undefined && !repeatsKey;
      if (hasElement) this.openElement(name);
      const itemName = first === '{' ? undefined : repeatsKey ? name : ITEM;
      this.open.push({ start, closer: first === '{' ? '}' : ']', itemName, hasElement });
      scanner.offset++;
      return undefined;
    }
    const string = scanner.acceptString();
    const number = string === undefined ? scanner.accept(NUMBER) : undefined;
    const boolean = (string ?? number) === undefined ? scanner.accept(BOOLEAN) : undefined;
    const isNull = (string ?? number ?? boolean) === undefined;
    if (isNull && scanner.accept(NOTHING) === undefined) return this.allowsCode ? this.skipCode(start) : 'a value';
    if (this.allowsCode && (OPERATOR.test(scanner.peek()) || (first === '`' && string?.includes('${'))))
      return this.skipCode(start);

    // An array in an array is a row, in which null must keep its place.
    if (isNull && !(parent?.closer === ']' && parent.hasElement)) return this.separator();
    if (name !== undefined) this.openElement(name);
    if (string !== undefined) builder.text(stringValue(string));
    else if (number !== undefined) builder.number(plainNumber(number));
    else if (boolean !== undefined) builder.text(String(boolean === 'true' || boolean === '!0'));
    if (name !== undefined) builder.close();
    this.hasValues ||= !isNull;
    return this.separator();
  }

  private openElement(name: string): void {
    this.builder.open(name);
    if (this.open.at(-1)?.closer === ']') this.builder.markItem();
  }

  private skipCode(start: number): string | undefined {
    this.scanner.offset = start;
    this.scanner.skipExpression();
    if (this.scanner.offset === start) return 'a value';
    this.skipped.push([start, this.scanner.offset]);
    return this.separator();
  }

  private separator(): string | undefined {
    const { scanner } = this;
    const closer = this.open.at(-1)?.closer;
    if (closer === undefined || scanner.peek() === closer) return undefined;
    // A call on a nested literal, such as `[1, 2].map(f)`.
    if (this.allowsCode && scanner.peek() === '.') return this.skipCode(scanner.offset);
    if (scanner.peek() !== ',') return `a comma or ${closer}`;
    scanner.offset++;
    return undefined;
  }
}

function plainNumber(written: string): string {
  if (PLAIN_NUMBER.test(written)) return written;
  const magnitude = Number(written.replace(/^[+-]/, ''));
  return Number.isFinite(magnitude) ? (written.startsWith('-') ? '-' : '') + withoutExponent(magnitude) : written;
}
