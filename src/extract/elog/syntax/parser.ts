import { Scanner } from '../../../syntax/scanner.js';
import type { Source } from '../../../syntax/source.js';
import {
  ANONYMOUS,
  DOCUMENT,
  type Condition,
  type Directive,
  type ExtractionAtom,
  type PatternAtom,
  type Program,
  type Rule,
  type Word,
} from './ast.js';
import { parseAtom } from './atoms.js';
import { parseDirective } from './directives.js';
import { parseInteger, parseName, parseString, parseVariable, spanned } from './tokens.js';

const RULE_REMEDY = 'A rule looks like: price(S, X) <- item(_, S), subelem(S, css(".price"), X)';
const RANGE_REMEDY = 'A range looks like [1, 3], and -1 is the last match';

export function parseElog(source: Source): Program {
  const scanner = new Scanner(source, '%');
  const rules: Rule[] = [];
  const directives: Directive[] = [];
  while (!scanner.atEnd) {
    if (scanner.sees('@')) directives.push(parseDirective(scanner));
    else rules.push(spanned(scanner, () => parseRule(scanner)));
  }
  return { source, rules, directives };
}

function parseRule(scanner: Scanner): Omit<Rule, 'start' | 'end'> {
  const previousEnd = scanner.tokenEnd;
  const followsOpenRule = scanner.source.text[previousEnd - 1] === ')';
  if (followsOpenRule && !scanner.sees(/[^()]*\([^()]*\)\s*(?:<|←|:)/y)) {
    throw scanner.error(
      'syntax',
      'the rule seems to go on here',
      'Add a comma, or end it with a full stop',
      previousEnd,
    );
  }
  const head = parsePatternAtom(scanner, false).atom;
  if (!(scanner.accept('<-') ?? scanner.accept(':-'))) throw scanner.unexpected('"<-"', RULE_REMEDY);
  const { atom: parent, address: startAddress } = parsePatternAtom(scanner, true);

  let extraction: ExtractionAtom | undefined;
  const conditions: Condition[] = [];
  while (scanner.accept(',')) {
    const atom = parseAtom(scanner);
    if (!('to' in atom)) conditions.push(atom);
    else if (!extraction) extraction = atom;
    else {
      const remedy = 'Make the first a rule of its own, and leave its pattern out of the records with @hide';
      throw scanner.error('two-extractions', 'a rule has only one extraction atom', remedy, atom.start);
    }
  }
  const range = scanner.sees('[') ? spanned(scanner, () => parseRange(scanner)) : undefined;
  scanner.accept('.');
  return { head, parent, startAddress, extraction, conditions, range };
}

function parsePatternAtom(scanner: Scanner, inBody: boolean): { atom: PatternAtom; address?: Word } {
  const remedy = inBody ? 'Start the body with the parent pattern, such as document(_, S)' : RULE_REMEDY;
  const pattern = parseName(scanner, remedy);
  scanner.expect('(', remedy);
  const address = inBody && pattern.text === DOCUMENT && scanner.sees('"') ? parseString(scanner) : undefined;
  const parent = address ? { ...address, text: ANONYMOUS } : parseVariable(scanner);
  scanner.expect(',', remedy);
  const instance = parseVariable(scanner, remedy);
  scanner.expect(')', remedy);
  return { atom: { pattern, parent, instance, start: pattern.start, end: scanner.tokenEnd }, address };
}

function parseRange(scanner: Scanner): { from: number; to: number } {
  const start = scanner.offset;
  scanner.expect('[');
  const from = parseInteger(scanner, RANGE_REMEDY);
  scanner.expect(',', RANGE_REMEDY);
  const to = parseInteger(scanner, RANGE_REMEDY);
  scanner.expect(']', RANGE_REMEDY);
  if (from === 0 || to === 0) throw scanner.error('bad-range', 'positions count from 1', RANGE_REMEDY, start);
  if (from > to && Math.sign(from) === Math.sign(to)) {
    throw scanner.error('bad-range', 'this range ends before it starts', 'Swap its two positions', start);
  }
  return { from, to };
}
