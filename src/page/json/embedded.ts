import { quote, type Problem } from '../../syntax/problem.js';
import { TreeBuilder } from '../tree-builder.js';
import type { Tree } from '../tree.js';
import { LiteralReader, type Failure } from './literal.js';
import { endsOperand, ScriptScanner, stringValue } from './scanner.js';

/** A literal that starts so was meant as data, so a fault in it is worth a warning. */
const MEANT_AS_JSON = /(?:\[\s*)?\{\s*"/y;
const JSON_PARSE = /\.parse\(\s*(?=["'`])/y;
const EXCERPT_LENGTH = 20;

export interface EmbeddedJson {
  readonly trees: Tree[];
  readonly problems: Problem[];
}

function badJson(text: string, { offset, expected }: Failure): Problem {
  const before = quote(text.slice(Math.max(0, offset - EXCERPT_LENGTH), offset).trim());
  return {
    code: 'bad-json',
    cause: `embedded JSON is faulty and was passed over: expected ${expected} after ${before}`,
    remedy: 'Read its values with subtext, or from the visible page',
  };
}

class LiteralSearch implements EmbeddedJson {
  readonly trees: Tree[] = [];
  readonly problems: Problem[] = [];
  private readonly scanner: ScriptScanner;
  private readonly hopeless = new Set<number>();
  /** The stretches still to search, the next one last. Code inside a literal may hold further literals. */
  private readonly pending: [start: number, end: number][] = [];

  constructor(text: string) {
    this.scanner = new ScriptScanner(text);
  }

  search(from: number, wanted: number): void {
    this.pending.push([from, this.scanner.text.length]);
    while (this.pending.length > 0 && this.trees.length + this.problems.length < wanted)
      this.readFirstIn(...this.pending.pop()!);
  }

  private readFirstIn(start: number, end: number): void {
    const { scanner } = this;
    scanner.offset = start;
    for (let token = ''; scanner.peek() !== '' && scanner.offset < end; token = scanner.nextToken(token)) {
      const next = scanner.peek();
      const mayStartLiteral = next === '{' || (next === '[' && !endsOperand(token));
      if (mayStartLiteral ? this.readLiteral(end) : token === 'JSON' && this.readParsedString(end)) return;
    }
  }

  /** Says whether it dealt with what starts at the offset; if not, the offset stays. */
  private readLiteral(end: number): boolean {
    const { scanner } = this;
    const start = scanner.offset;
    if (this.hopeless.has(start)) return false;
    const isMeantAsJson = scanner.accept(MEANT_AS_JSON) !== undefined;
    scanner.offset = start;
    const builder = new TreeBuilder('json');
    // With no code before it, this is a JSON text, in which a stray word is a fault.
    const reader = new LiteralReader(scanner, builder, {
      allowsCode: !isMeantAsJson || start > scanner.text.search(/\S/),
    });
    const failure = reader.read();
    if (failure && !isMeantAsJson) {
      for (const bracket of failure.openBrackets) this.hopeless.add(bracket);
      scanner.offset = start;
      return false;
    }
    if (failure) {
      this.problems.push(badJson(scanner.text, failure));
      scanner.offset = start;
      scanner.skipBrackets();
    } else if (reader.hasValues) this.trees.push(builder.finish());
    this.pending.push([scanner.offset, end]);
    if (!failure) for (const stretch of reader.skipped.reverse()) this.pending.push(stretch);
    return true;
  }

  /** Reads the string in `JSON.parse('...')`, which bundlers write for large data. */
  private readParsedString(end: number): boolean {
    const literal = this.scanner.accept(JSON_PARSE) === undefined ? undefined : this.scanner.acceptString();
    if (literal === undefined) return false;
    const { trees, problems } = embeddedJson(stringValue(literal), '');
    this.trees.push(...trees);
    this.problems.push(...problems);
    this.pending.push([this.scanner.offset, end]);
    return true;
  }
}

/**
 * Reads each outermost JSON or JavaScript literal that holds a value, or with `after` only the first that follows
 * that text. Nothing is executed: a member whose value is code is left out.
 */
export function embeddedJson(text: string, after?: string): EmbeddedJson {
  const search = new LiteralSearch(text);
  if (after === undefined) search.search(0, Infinity);
  else if (text.includes(after)) search.search(markerEnd(text, after), 1);
  return { trees: search.trees, problems: search.problems };
}

/** Where to search from. A marker inside a string, such as a key, counts up to the closing quote. */
function markerEnd(text: string, marker: string): number {
  const end = text.indexOf(marker) + marker.length;
  const restOfKey = /[\w$.-]*["'](?=\s*[:\],)])/y;
  restOfKey.lastIndex = end;
  return marker !== '' && restOfKey.test(text) ? restOfKey.lastIndex : end;
}
