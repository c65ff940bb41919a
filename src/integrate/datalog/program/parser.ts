import { Scanner } from '../../../syntax/scanner.js';
import type { Source } from '../../../syntax/source.js';
import { COMPARATORS } from '../../../values/comparators.js';
import {
  variablesOf,
  type Argument,
  type Atom,
  type Call,
  type Clause,
  type Comparison,
  type Program,
  type Term,
} from './ast.js';

const LONGEST_BODY = 100;
const CALL_START = /\p{L}[\p{L}\p{M}\p{N}_]*\s*\(/uy;
const BARE_LABEL = /[\p{L}_][\p{L}\p{M}\p{N}_.]*(?=\s*:(?!-))/uy;
const NEGATION = /~|not\s+(?=\p{L})/uy;
/** From the loosest to the tightest. */
const OPERATORS = [
  ['+', '-'],
  ['*', '/'],
];

export function parseDatalog(source: Source): Program {
  const scanner = new Scanner(source, '%');
  const clauses: Clause[] = [];
  do clauses.push(parseClause(scanner));
  while (!scanner.atEnd);
  return { source, clauses };
}

/** Reads a lone atom, such as `cheap("Lamp", _)`. */
export function parseAtom(source: Source): Atom {
  const scanner = new Scanner(source, '%');
  if (!scanner.sees(CALL_START)) throw scanner.unexpected('a row', 'Write it as in cheap("Lamp", _)');
  const call = parseCall(scanner);
  scanner.accept('.');
  if (!scanner.atEnd) throw scanner.unexpected('nothing more', 'Name one row');
  return { ...call, kind: 'atom', negated: false };
}

function parseClause(scanner: Scanner): Clause {
  if (!scanner.sees(CALL_START)) {
    throw scanner.unexpected('a rule', 'Write it as in cheap(N) :- item(N, P) & P < 10');
  }
  const head = parseCall(scanner);
  const body: (Atom | Comparison)[] = [];
  if (scanner.accept(':-') ?? scanner.accept('<-')) {
    do {
      if (body.length === LONGEST_BODY) {
        throw scanner.error('too-long', `this rule has more than ${LONGEST_BODY} conditions`, 'Split it into views');
      }
      body.push(parseLiteral(scanner));
    } while (scanner.accept('&') ?? scanner.accept(','));
  }
  const hasDot = scanner.accept('.') !== undefined;
  const end = scanner.tokenEnd;
  if (body.length > 0 && !hasDot && !scanner.atEnd && !seesClause(scanner)) {
    throw scanner.unexpected('"&" or the end of the rule', 'Put & between two conditions');
  }
  return { head, body, start: head.start, end };
}

/** Since a rule's last dot may be left out, only its form tells the next clause from a condition that lacks its `&`. */
function seesClause(scanner: Scanner): boolean {
  if (!scanner.sees(CALL_START)) return false;
  const start = scanner.offset;
  const { args } = parseCall(scanner);
  const isClause = scanner.sees(':-') || scanner.sees('<-') || variablesOf(args).length === 0;
  scanner.offset = start;
  return isClause;
}

function parseLiteral(scanner: Scanner): Atom | Comparison {
  const start = scanner.offset;
  const negated = scanner.accept(NEGATION) !== undefined;
  const left = parseTerm(scanner);
  const comparator = negated ? undefined : COMPARATORS.find((sign) => scanner.accept(sign));
  if (comparator) {
    const right = parseTerm(scanner);
    return { kind: 'comparison', comparator, left, right, start, end: right.end };
  }
  if (left.kind === 'call' && /^\p{L}/u.test(left.name)) return { ...left, kind: 'atom', negated };
  if (!negated) throw scanner.unexpected('a comparison', `Use one of ${COMPARATORS.join(' ')}`);
  throw scanner.error('syntax', 'only a relation can be negated', 'Use the opposite comparison', start);
}

function parseTerm(scanner: Scanner, level = 0): Term {
  const signs = OPERATORS[level];
  if (!signs) return scanner.nested(() => parseOperand(scanner));
  const extend = (left: Term): Term => {
    const name = signs.find((sign) => scanner.accept(sign));
    if (name === undefined) return left;
    const right = parseTerm(scanner, level + 1);
    return scanner.nested(() => extend({ kind: 'call', name, args: [left, right], start: left.start, end: right.end }));
  };
  return extend(parseTerm(scanner, level + 1));
}

function parseOperand(scanner: Scanner): Term {
  const start = scanner.offset;
  if (scanner.sees(CALL_START)) return parseCall(scanner);
  if (scanner.accept('(')) {
    const term = parseTerm(scanner);
    scanner.expect(')');
    return { ...term, start, end: scanner.tokenEnd };
  }
  // As a number, an identifier would lose its leading zeros or its last digits.
  const value = scanner.accept(/(?:0\d+|\d{16,})(?!\.?\d)/y) ?? scanner.acceptString() ?? scanner.acceptNumber();
  if (value !== undefined) return { kind: 'constant', value, start, end: scanner.tokenEnd };
  if (scanner.accept('-')) {
    const operand = scanner.nested(() => parseOperand(scanner));
    const zero: Term = { kind: 'constant', value: 0, start, end: start };
    return { kind: 'call', name: '-', args: [zero, operand], start, end: operand.end };
  }

  const name = scanner.acceptName();
  const end = scanner.tokenEnd;
  if (name === undefined) throw scanner.unexpected('a variable or a value', 'Put text in double quotes');
  if (name === 'true' || name === 'false') return { kind: 'constant', value: name === 'true', start, end };
  if (/^[\p{Lu}_]/u.test(name)) return { kind: 'variable', name, start, end };
  const remedy = 'Start a variable with a capital, and put text in double quotes';
  throw scanner.error('syntax', `"${name}" is neither a variable nor a value`, remedy, start);
}

function parseCall(scanner: Scanner): Call {
  const start = scanner.offset;
  const name = scanner.acceptName()!;
  scanner.expect('(');
  const args: Argument[] = [];
  do args.push(parseArgument(scanner));
  while (scanner.accept(','));
  scanner.expect(')', 'Add "," or ")" here');
  return { kind: 'call', name, args, start, end: scanner.tokenEnd };
}

function parseArgument(scanner: Scanner): Argument {
  const start = scanner.offset;
  const label = scanner.accept(BARE_LABEL) ?? scanner.acceptString();
  if (label !== undefined && scanner.accept(/:(?!-)/y)) return { ...parseTerm(scanner), label, start };
  scanner.offset = start;
  return parseTerm(scanner);
}
