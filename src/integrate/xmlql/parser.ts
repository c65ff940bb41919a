import { decodeXML } from 'entities/decode';
import { collapse } from '../../page/text.js';
import { Scanner } from '../../syntax/scanner.js';
import type { Source } from '../../syntax/source.js';
import { COMPARATORS } from '../../values/comparators.js';
import type { AttributeTerm, Condition, Item, Operand, Path, Pattern, Query, Template, Text, Variable } from './ast.js';

const VARIABLE = /\$[\p{L}_][\p{L}\p{M}\p{N}_]*/uy;
/** In a path, a dot parts two names. */
const STEP_NAME = /[\p{L}_][\p{L}\p{M}\p{N}_:-]*/uy;
const XML_NAME = /[\p{L}_][\p{L}\p{M}\p{N}_:.-]*/uy;
const SKOLEM_START = /ID\s*=\s*(?=[\p{L}_])/iuy;
/** Up to a tag, a variable or, in a template, a nested query. */
const PATTERN_TEXT = /(?:[^<$]|\$(?![\p{L}_]))+/uy;
const TEMPLATE_TEXT = /(?:[^<${]|\$(?![\p{L}_]))+/uy;

export function parseXmlQl(source: Source): Query {
  const scanner = new Scanner(source);
  const query = parseQuery(scanner);
  if (!scanner.atEnd) throw scanner.unexpected('the end of the query', 'Put a comma between two conditions');
  return query;
}

function parseQuery(scanner: Scanner): Query {
  const keyword = (word: string): void => {
    if (scanner.acceptWord(word, true)) return;
    throw scanner.unexpected(word, 'Write a query as WHERE <a>$x</> IN "file.xml" CONSTRUCT <b>$x</>');
  };
  const earlyItems = scanner.acceptWord('CONSTRUCT', true) ? parseItems(scanner) : undefined;
  keyword('WHERE');
  const conditions = parseList(scanner, parseCondition);
  const order = scanner.accept(/ORDER[-\s]\s*BY\b/iy) ? parseList(scanner, parseOrder) : [];
  if (!earlyItems) keyword('CONSTRUCT');
  return { kind: 'query', conditions, order, items: earlyItems ?? parseItems(scanner) };
}

function parseList<T>(scanner: Scanner, parse: (scanner: Scanner) => T): T[] {
  const list = [parse(scanner)];
  while (scanner.accept(',')) list.push(parse(scanner));
  return list;
}

function parseOrder(scanner: Scanner): Query['order'][number] {
  const variable = parseVariable(scanner);
  const descending = !scanner.acceptWord('ASCENDING', true) && scanner.acceptWord('DESCENDING', true);
  return { variable, descending };
}

function parseCondition(scanner: Scanner): Condition {
  if (scanner.sees('<')) {
    const pattern = parsePattern(scanner);
    if (!scanner.acceptWord('IN', true)) throw scanner.unexpected('IN', 'Say where to look, as in IN "file.xml"');
    return { kind: 'search', pattern, within: parseOperand(scanner) };
  }
  const left = parseOperand(scanner);
  const comparator = COMPARATORS.find((sign) => scanner.accept(sign));
  if (!comparator) throw scanner.unexpected('a comparison', `Use one of ${COMPARATORS.join(' ')}`);
  return { kind: 'comparison', comparator, left, right: parseOperand(scanner) };
}

function parseOperand(scanner: Scanner): Operand {
  const start = scanner.offset;
  if (scanner.accept(/text\s*\(/iy)) {
    const variable = parseVariable(scanner);
    scanner.expect(')');
    return variable;
  }
  if (scanner.sees(VARIABLE)) return parseVariable(scanner);
  const text = scanner.acceptString() ?? scanner.accept(/-?\d+(?:\.\d+)?/y);
  if (text === undefined) throw scanner.unexpected('a variable, a string or a number', 'Put text in double quotes');
  return { kind: 'text', text, start };
}

function parseVariable(scanner: Scanner): Variable {
  const start = scanner.offset;
  const name = scanner.accept(VARIABLE);
  if (name === undefined) throw scanner.unexpected('a variable', 'Write it as $name');
  return { kind: 'variable', name, start };
}

function parsePattern(scanner: Scanner): Pattern {
  const start = scanner.offset;
  scanner.expect('<');
  const path = parsePath(scanner);
  const last = path.kind === 'sequence' ? [path.parts[0]!, path.parts.at(-1)!] : [path];
  const attributes = parseAttributes(scanner);
  const names = last.flatMap((part) => (part.kind === 'tag' ? part.name : []));
  const children = parseContent(scanner, start, names, (): Pattern | Operand => {
    if (scanner.sees('<')) return parsePattern(scanner);
    if (scanner.sees(VARIABLE)) return parseVariable(scanner);
    const at = scanner.offset;
    return { kind: 'text', text: collapse(decodeXML(scanner.accept(PATTERN_TEXT)!)), start: at };
  });
  const [elementAs, contentAs]: [Variable[], Variable[]] = [[], []];
  for (;;) {
    if (scanner.acceptWord('ELEMENT_AS', true)) elementAs.push(parseVariable(scanner));
    else if (scanner.acceptWord('CONTENT_AS', true)) contentAs.push(parseVariable(scanner));
    else return { kind: 'pattern', path, attributes, children, elementAs, contentAs, start };
  }
}

function parsePath(scanner: Scanner, kind: 'choice' | 'sequence' = 'choice'): Path {
  const parts: Path[] = [];
  do parts.push(kind === 'choice' ? parsePath(scanner, 'sequence') : scanner.nested(() => parseStep(scanner)));
  while (scanner.accept(kind === 'choice' ? '|' : '.'));
  return parts.length === 1 ? parts[0]! : { kind, parts };
}

function parseStep(scanner: Scanner): Path {
  if (scanner.accept('*')) return { kind: 'any-levels' };
  let part: Path;
  if (scanner.accept('(')) {
    part = parsePath(scanner);
    scanner.expect(')');
  } else if (scanner.sees(VARIABLE)) {
    part = parseVariable(scanner);
  } else {
    const name = scanner.acceptString() ?? scanner.accept(STEP_NAME);
    if (name === undefined) throw scanner.unexpected('a tag name', 'Write a path as in shop.item or *.price');
    part = { kind: 'tag', name };
  }
  return scanner.accept('*') ? { kind: 'repeat', part } : part;
}

function parseAttributes(scanner: Scanner): AttributeTerm[] {
  const attributes: AttributeTerm[] = [];
  while (!scanner.sees(SKOLEM_START) && scanner.sees(XML_NAME)) {
    const name = scanner.accept(XML_NAME)!;
    scanner.expect('=');
    attributes.push({ name, value: parseOperand(scanner) });
  }
  return attributes;
}

/** From the end of a start tag to that of its end tag, which may repeat one of `names`. */
function parseContent<T>(scanner: Scanner, start: number, names: readonly string[], parseChild: () => T): T[] {
  const children: T[] = [];
  if (scanner.accept('/>')) return children;
  scanner.expect('>');
  while (!scanner.accept('</')) {
    if (scanner.atEnd) throw scanner.error('syntax', 'this tag is never closed', 'Close it with </>', start);
    children.push(scanner.nested(parseChild));
  }
  const at = scanner.offset;
  const name = scanner.accept(XML_NAME);
  if (name !== undefined && names.length > 0 && !names.some((own) => own === name || name.endsWith(`.${own}`))) {
    throw scanner.error('syntax', `this end tag does not close "${names.at(-1)}"`, 'Write </> for it', at);
  }
  scanner.expect('>');
  return children;
}

function parseItems(scanner: Scanner): Item[] {
  const items: Item[] = [];
  while (scanner.sees(/[<{$]/y)) items.push(parseItem(scanner));
  if (items.length === 0) throw scanner.unexpected('something to construct', 'Write it as in <name>$n</>');
  return items;
}

function parseItem(scanner: Scanner): Item {
  if (scanner.sees('<')) return parseTemplate(scanner);
  if (!scanner.accept('{')) return parseVariable(scanner);
  const query = scanner.nested(() => parseQuery(scanner));
  scanner.expect('}');
  return query;
}

function parseTemplate(scanner: Scanner): Template {
  const start = scanner.offset;
  scanner.expect('<');
  const name = scanner.accept(XML_NAME);
  if (name === undefined && !scanner.sees(VARIABLE)) throw scanner.unexpected('a tag name', 'Write it as <name>');
  const tag: Operand = name === undefined ? parseVariable(scanner) : { kind: 'text', text: name, start };
  const before = parseAttributes(scanner);
  const skolem = scanner.accept(SKOLEM_START) ? parseSkolem(scanner) : undefined;
  const attributes = [...before, ...parseAttributes(scanner)];
  const children = parseContent(scanner, start, name ? [name] : [], () => parseTemplateChild(scanner));
  return { kind: 'template', tag, skolem, attributes, children: trimmed(children.flat()) };
}

function parseSkolem(scanner: Scanner): Template['skolem'] {
  const name = scanner.acceptName()!;
  scanner.expect('(', 'An ID is a function, as in ID=book($title)');
  const args = scanner.sees(')') ? [] : parseList(scanner, parseVariable);
  scanner.expect(')');
  return { name, args };
}

/** The space in `$first $last` or `by $author` is text. That between two tags is not. */
function parseTemplateChild(scanner: Scanner): Item[] {
  const { tokenEnd, offset: start, source } = scanner;
  const space: Text[] = tokenEnd < start ? [{ kind: 'text', text: ' ', start }] : [];
  if (scanner.sees(/[<{]/y)) return [parseItem(scanner)];
  if (scanner.sees(VARIABLE))
    return [...(/[>}]/.test(source.text[tokenEnd - 1]!) ? [] : space), parseVariable(scanner)];
  const text = decodeXML(scanner.accept(TEMPLATE_TEXT)!.replace(/\s+/g, ' '));
  return [...space, { kind: 'text', text, start }];
}

function trimmed(items: readonly Item[]): Item[] {
  return items.map((item, index) => {
    if (item.kind !== 'text') return item;
    const text = index === 0 ? item.text.trimStart() : item.text;
    return { ...item, text: index === items.length - 1 ? text.trimEnd() : text };
  });
}
