// The small pieces that rules, paths and directives are all made of.
import { isContinuation, type Continuation, type RequestTemplate } from '../../../fetch/request.js';
import { isFields, type Value } from '../../../records/record.js';
import type { Scanner } from '../../../syntax/scanner.js';
import { suggest } from '../../../syntax/suggest.js';
import type { Span, Variable, Word } from './ast.js';

export const VARIABLE = /(?:\p{Lu}[\p{L}\p{N}_]*|_)(?![\p{L}\p{N}_])/uy;
const JSON_TOKEN = /"(?:[^"\\\n]|\\.)*"|[[\]{}]|[^\s"[\]{},:]+/g;
const REQUEST_PARTS = ['url', 'method', 'headers', 'body'];

/** Parses something and adds its place. */
export function spanned<T>(scanner: Scanner, parse: () => T): T & Span {
  const start = scanner.offset;
  return { ...parse(), start, end: scanner.tokenEnd };
}

export function parseWord(scanner: Scanner, accept: () => string | undefined, wanted: string, remedy: string): Word {
  return spanned(scanner, () => {
    const text = accept();
    if (text === undefined) throw scanner.unexpected(wanted, remedy);
    return { text };
  });
}

export function parseName(scanner: Scanner, remedy: string): Word {
  return parseWord(scanner, () => scanner.acceptName(), 'a name', remedy);
}

export function parseString(scanner: Scanner, remedy = 'Put the text in double quotes'): Word {
  return parseWord(scanner, () => scanner.acceptString(), 'a string', remedy);
}

export function parseVariable(scanner: Scanner, remedy = 'Variables start with a capital, as S and X do'): Variable {
  return parseWord(scanner, () => scanner.accept(VARIABLE), 'a variable', remedy);
}

export function parseInteger(scanner: Scanner, remedy: string): number {
  return Number(parseWord(scanner, () => scanner.accept(/-?\d+(?!\.?\d)/y), 'a whole number', remedy).text);
}

export function parseList<T>(scanner: Scanner, parseItem: () => T, separator = ','): T[] {
  const items = [parseItem()];
  while (scanner.accept(separator)) items.push(parseItem());
  return items;
}

/** A string, or bare text up to the next comma outside brackets. */
export function parseValue(scanner: Scanner): Word {
  if (scanner.sees('"')) return parseString(scanner);
  return spanned(scanner, () => {
    const { text } = scanner.source;
    const start = scanner.offset;
    let end = start;
    let depth = 0;
    let inClass = false;
    for (; end < text.length && text[end] !== '\n'; end++) {
      const character = text[end]!;
      if (character === '\\') end++;
      else if (inClass) inClass = character !== ']';
      else if (character === '[') inClass = true;
      else if ('({'.includes(character)) depth++;
      else if (')}'.includes(character) ? --depth < 0 : character === ',' && depth === 0) break;
    }
    scanner.advanceTo(Math.min(end, text.length));
    return { text: text.slice(start, end).trim().replaceAll('∗', '*') };
  });
}

export function parseJson(scanner: Scanner): Value {
  const { text } = scanner.source;
  const start = (JSON_TOKEN.lastIndex = scanner.offset);
  let depth = 0;
  let token: RegExpExecArray | null;
  do {
    token = JSON_TOKEN.exec(text);
    if (token?.[0] === '{' || token?.[0] === '[') depth++;
    if (token?.[0] === '}' || token?.[0] === ']') depth--;
  } while (token && depth > 0);
  const end = token ? JSON_TOKEN.lastIndex : text.length;
  try {
    const value = JSON.parse(text.slice(start, end)) as Value;
    scanner.advanceTo(end);
    return value;
  } catch (error) {
    const position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? 0);
    const remedy = 'Put names and texts in plain double quotes, close every bracket, and leave no comma before one';
    throw scanner.error('bad-json', 'this is not valid JSON', remedy, start + position);
  }
}

/** A JSON object of texts, such as headers or a form's values. */
export function textsOf(scanner: Scanner, value: Value, start: number): Record<string, string> {
  if (!isFields(value) || Object.values(value).some((member) => typeof member === 'object')) {
    throw scanner.error('bad-request', 'expected names with a text each', 'Write {"name": "value"}', start);
  }
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, String(member)]));
}

export function parseRequest(scanner: Scanner): RequestTemplate {
  if (scanner.sees('"')) return { url: parseString(scanner).text };
  const start = scanner.offset;
  const request = parseJson(scanner);
  if (
    !isFields(request) ||
    [request.url, request.method].some((part) => part !== undefined && typeof part !== 'string')
  ) {
    throw scanner.error(
      'bad-request',
      'this is no request',
      'Write {"url": "…", "method": "POST", "body": "…"}',
      start,
    );
  }
  const unknown = Object.keys(request).find((part) => !REQUEST_PARTS.includes(part));
  if (unknown !== undefined) {
    throw scanner.error('bad-request', `a request has no part "${unknown}"`, suggest(unknown, REQUEST_PARTS), start);
  }
  return request.headers === undefined ? request : { ...request, headers: textsOf(scanner, request.headers, start) };
}

const CONTINUATIONS = /^(?:rel:string|change:string to:string|by:(?:number|string) change:string(?: from:number)?)$/;

/** A request, or how the page's own request goes on. */
export function parseLink(scanner: Scanner): RequestTemplate | Continuation {
  const start = scanner.offset;
  const written = scanner.sees('{') ? parseJson(scanner) : null;
  if (!isFields(written) || !isContinuation(written)) {
    scanner.offset = start;
    return parseRequest(scanner);
  }
  const parts = Object.entries(written).map(([name, value]) => `${name}:${typeof value}`);
  if (CONTINUATIONS.test(parts.sort().join(' ')) && !JSON.stringify(written).includes('${')) return written;
  const remedy = 'Write {"change": "?after", "to": "{S}"}, {"change": "?page", "by": 1, "from": 1} or {"rel": "next"}';
  throw scanner.error('bad-request', 'this does not say how to go on', remedy, start);
}
