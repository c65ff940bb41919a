// HEL, the extraction language of W4F: paths, forks and conditions.
import { compileRegex } from '../../syntax/regex.js';
import type { Scanner } from '../../syntax/scanner.js';
import { placeAt } from '../../syntax/source.js';
import { COMPARATOR, textComparison, type Comparator } from '../../values/comparators.js';

export interface Index {
  readonly variable?: string;
  /** Inclusive, from 0. */
  readonly spans: readonly (readonly [from: number, to: number])[];
  /** A lone integer adds no list level. */
  readonly isLone: boolean;
}

export interface HelStep {
  /** `.` goes down the hierarchy, and `->` along the flow of the document. */
  readonly axis: '.' | '->';
  readonly tag: string;
  readonly index: Index;
  readonly start: number;
}

export interface RegexOperator {
  readonly kind: 'match' | 'split';
  readonly regex: RegExp;
  readonly groups: number;
}

export interface Value {
  readonly kind: 'txt' | 'src' | 'getAttr' | 'numberOf';
  readonly argument: string;
  readonly operators: readonly RegexOperator[];
  readonly start: number;
}

export interface Path<End = Value | { readonly kind: 'fork'; readonly branches: readonly Path[] }> {
  readonly steps: readonly HelStep[];
  readonly end: End;
}

export interface Condition {
  readonly path: Path<Value>;
  readonly holds: (text: string) => boolean;
  readonly cuts: boolean;
  readonly start: number;
  readonly testStart: number;
}

export interface Rule {
  readonly name?: string;
  readonly path: Path;
  readonly conditions: readonly Condition[];
  readonly start: number;
  readonly end: number;
}

export const TAG = /[\p{L}_](?:[\p{L}\p{M}\p{N}_:]|-(?!>))*/uy;
const RULE_NAME = /[\p{L}_][\p{L}\p{M}\p{N}_]*(?=\s*=)/uy;
const VALUE = /\.\s*(?:(?:txt|src)(?![\p{L}\p{N}_:[.-])|(?:getAttr|numberOf)(?=\s*\())/uy;
const REGEX = /\/(?:[^/\\[\r\n]|\\.|\[(?:[^\]\\\r\n]|\\.)*\])+\//y;
const LONGEST_PATH = 500;
const FIRST: Index = { spans: [[0, 0]], isLone: true };
const RULE_REMEDY = 'A rule looks like: html.body->a[*].txt;';
const INDEX_REMEDY = 'An index looks like [2], [1-3], [1-], [0,2], [*] or [i:*]';

export function parseRule(scanner: Scanner): Rule {
  const start = scanner.offset;
  const name = scanner.accept(RULE_NAME);
  if (name) scanner.expect('=');
  const path = parsePath(scanner, [parseFirstStep(scanner)]);
  const conditions: Condition[] = [];
  if (scanner.acceptWord('where', true)) {
    do conditions.push(parseCondition(scanner));
    while (scanner.acceptWord('and', true));
  }
  return { name, path, conditions, start, end: scanner.tokenEnd };
}

/** `html` is the root itself, and any other first tag means `html->tag`. */
function parseFirstStep(scanner: Scanner): HelStep {
  const step = parseStep(scanner, '->', scanner.offset);
  return step.tag.toLowerCase() === 'html' ? { ...step, axis: '.', tag: 'html' } : step;
}

function parseSteps(scanner: Scanner, steps: HelStep[]): HelStep[] {
  while (!scanner.sees(VALUE)) {
    const start = scanner.offset;
    const axis = scanner.accept('->') ? '->' : scanner.accept('.') && '.';
    if (!axis) break;
    if (steps.push(parseStep(scanner, axis, start)) > LONGEST_PATH) {
      throw scanner.error('too-deep', `this path has more than ${LONGEST_PATH} steps`, 'Shorten it with ->', start);
    }
  }
  return steps;
}

function parsePath(scanner: Scanner, first: HelStep[]): Path {
  const steps = parseSteps(scanner, first);
  if (!scanner.accept('(')) return { steps, end: parseValue(scanner) };
  const branches: Path[] = [];
  do branches.push(scanner.nested(() => parsePath(scanner, [])));
  while (scanner.accept('#'));
  scanner.expect(')', 'Part the branches of a fork with #, and close it with )');
  return { steps, end: { kind: 'fork', branches } };
}

function parseTag(scanner: Scanner): string {
  const tag = scanner.accept(TAG) ?? scanner.acceptString();
  if (tag === undefined) throw scanner.unexpected('a name', RULE_REMEDY);
  return tag;
}

function parseStep(scanner: Scanner, axis: HelStep['axis'], start: number): HelStep {
  const tag = parseTag(scanner);
  if (!scanner.accept('[')) return { axis, tag, index: FIRST, start };
  const index = parseIndex(scanner);
  scanner.expect(']', INDEX_REMEDY);
  return { axis, tag, index, start };
}

function parseIndex(scanner: Scanner): Index {
  const variable = scanner.acceptName();
  if (variable && !scanner.accept(':')) return { variable, spans: [[0, Infinity]], isLone: false };
  const isLone = !variable && scanner.sees(/\d+\s*\]/y);
  const spans: [number, number][] = [];
  do spans.push(parseSpan(scanner));
  while (scanner.accept(','));
  return { variable, spans: spans.sort(([a], [b]) => a - b), isLone };
}

function parseSpan(scanner: Scanner): [from: number, to: number] {
  if (scanner.accept('*')) return [0, Infinity];
  const start = scanner.offset;
  const digits = scanner.accept(/\d{1,9}/y);
  if (!digits) throw scanner.unexpected('an index', INDEX_REMEDY);
  const from = Number(digits);
  const to = scanner.accept('-') ? Number(scanner.accept(/\d{1,9}/y) ?? Infinity) : from;
  if (to < from) throw scanner.error('bad-range', 'this range ends before it starts', 'Swap its two ends', start);
  return [from, to];
}

function parseValue(scanner: Scanner): Value {
  const start = scanner.offset;
  const kind = scanner.accept(VALUE)?.slice(1).trim() as Value['kind'] | undefined;
  if (!kind) throw scanner.unexpected('a value', 'End the path with .txt, .src, .getAttr(NAME) or .numberOf(TAG)');
  let argument = '';
  if (kind === 'getAttr' || kind === 'numberOf') {
    scanner.expect('(');
    argument = parseTag(scanner);
    scanner.expect(')');
  }
  const operators: RegexOperator[] = [];
  while (scanner.accept(',')) {
    const kind = (['match', 'split'] as const).find((word) => scanner.acceptWord(word));
    if (!kind) throw scanner.unexpected('match or split', 'Write, for example, .txt, match /\\d+/');
    const regex = parseRegex(scanner);
    operators.push({ kind, regex, groups: new RegExp(`${regex.source}|`, regex.flags).exec('')!.length - 1 });
  }
  return { kind, argument, operators, start };
}

function parseRegex(scanner: Scanner): RegExp {
  const start = scanner.offset;
  const literal = scanner.accept(REGEX);
  if (!literal) throw scanner.unexpected('a regular expression', 'Write it between slashes, on one line');
  return compileRegex(literal.slice(1, -1), { at: () => placeAt(scanner.source, start) });
}

function parseCondition(scanner: Scanner): Condition {
  const start = scanner.offset;
  const path = { steps: parseSteps(scanner, [parseFirstStep(scanner)]), end: parseValue(scanner) };
  const testStart = scanner.offset;
  return { path, holds: parseTest(scanner), cuts: scanner.accept('!') !== undefined, start, testStart };
}

function parseTest(scanner: Scanner): Condition['holds'] {
  if (scanner.accept('=~')) {
    const regex = parseRegex(scanner);
    return (text) => regex.test(text);
  }
  const operator = scanner.accept(COMPARATOR) as Comparator | undefined;
  if (!operator) throw scanner.unexpected('a comparison', 'Use one of = != < <= > >= =~');
  const wanted = scanner.acceptString() ?? scanner.acceptNumber()?.toString();
  if (wanted === undefined) throw scanner.unexpected('a string or a number', 'Put text in double quotes');
  const holds = textComparison(operator);
  return (text) => holds(text, wanted);
}
