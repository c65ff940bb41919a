// The atoms of a rule's body: one extraction, and conditions.
import type { Scanner } from '../../../syntax/scanner.js';
import { closestName } from '../../../syntax/suggest.js';
import { COMPARATOR, type Comparator } from '../../../values/comparators.js';
import type { Comparison, Condition, ContextCondition, ExtractionAtom, Span, Term, Variable } from './ast.js';
import { parseContext, parseElementPath } from './paths.js';
import {
  parseInteger,
  parseJson,
  parseList,
  parseName,
  parseLink,
  parseString,
  parseValue,
  parseVariable,
  parseWord,
  spanned,
  textsOf,
  VARIABLE,
} from './tokens.js';

/** How each built-in atom is written, for the remedy of a syntax error in it. */
export const ATOM_FORMS: Readonly<Record<string, string>> = {
  subelem: 'subelem(S, PATH, X)',
  subsq: 'subsq(S, PATH, FIRST, LAST, X)',
  subtext: 'subtext(S, "REGEX", X)',
  subatt: 'subatt(S, NAME, X)',
  subjson: 'subjson(S, X), subjson(S, PATH, X) or subjson(S, PATH, "AFTER", X)',
  maincontent: 'maincontent(S, X)',
  address: 'address(S, X)',
  getDocument: 'getDocument(S, X) or getDocument(S, REQUEST, X)',
  submit: 'submit(S, {"name": "value"}, X)',
  before: 'before(S, X, CONTEXT), or with MIN, MAX and then Y, D',
  after: 'after(S, X, CONTEXT), or with MIN, MAX and then Y, D',
  notbefore: 'notbefore(S, X, CONTEXT) or notbefore(S, X, CONTEXT, MAX)',
  notafter: 'notafter(S, X, CONTEXT) or notafter(S, X, CONTEXT, MAX)',
  contains: 'contains(X, CONTEXT) or contains(X, CONTEXT, Y)',
  notcontains: 'notcontains(X, CONTEXT)',
  labelled: 'labelled(X, "REGEX")',
};

const CALL = /[\p{L}_][\p{L}\p{M}\p{N}_]*(?=\s*\()/uy;
const NEGATION = /not(?=\s+[\p{L}_])/uy;
const PATTERN_ARGUMENTS = /\(\s*_\s*,/y;

type Unplaced<T> = T extends unknown ? Omit<T, keyof Span> : never;

export function parseAtom(scanner: Scanner): ExtractionAtom | Condition {
  return spanned(scanner, () => {
    const negated = scanner.accept(NEGATION) !== undefined;
    if (!negated && !scanner.sees(CALL)) return parseComparison(scanner);
    const name = parseName(scanner, 'Name a concept or a pattern');
    // A pattern may be called `address`, and then `address(_, Y)` refers to it.
    const isBuiltIn = Object.hasOwn(ATOM_FORMS, name.text) && !scanner.sees(PATTERN_ARGUMENTS);
    if (isBuiltIn && negated && name.text !== 'labelled') {
      const remedy = 'Use notbefore, notafter or notcontains, or negate a pattern as in: not sold(_, X)';
      throw scanner.error('bad-negation', `"not" cannot stand before ${name.text}`, remedy, name.start);
    }
    const remedy = isBuiltIn ? `Write ${ATOM_FORMS[name.text]}` : 'Write concept(Y) or pattern(_, Y)';
    scanner.expect('(', remedy);
    const atom = isBuiltIn
      ? parseBuiltIn(scanner, name.text, negated, remedy)
      : ({
          kind: 'predicate',
          negated,
          name,
          variables: parseList(scanner, () => parseVariable(scanner, unknownAtom(name.text))),
        } as const);
    scanner.expect(')', remedy);
    return atom;
  });
}

function unknownAtom(name: string): string {
  const builtIn = closestName(name, Object.keys(ATOM_FORMS));
  return builtIn
    ? `Did you mean "${builtIn}" for "${name}"?`
    : `"${name}" is no built-in atom, so it takes variables only`;
}

function parseBuiltIn(
  scanner: Scanner,
  name: string,
  hasNot: boolean,
  remedy: string,
): Unplaced<ExtractionAtom | Condition> {
  const from = parseVariable(scanner, remedy);
  const next = <T>(parse: (scanner: Scanner) => T): T => {
    scanner.expect(',', remedy);
    return parse(scanner);
  };
  const variable = (): Variable => next(() => parseVariable(scanner, remedy));
  const optional = <T>(parse: (scanner: Scanner) => T): T | undefined => (scanner.sees(')') ? undefined : next(parse));
  const unlessLast = <T>(parse: (scanner: Scanner) => T): T | undefined => {
    const start = scanner.offset;
    const isLast = scanner.accept(',') && scanner.sees(VARIABLE);
    scanner.offset = start;
    return isLast ? undefined : next(parse);
  };

  switch (name) {
    case 'subelem':
      return { kind: name, from, path: next(parseElementPath), to: variable() };
    case 'subsq': {
      const [path, first] = [next(parseElementPath), next(parseElementPath)];
      const last = next(() => (scanner.accept('_') ? undefined : parseElementPath(scanner)));
      return { kind: name, from, path, first, last, to: variable() };
    }
    case 'subtext':
      return { kind: name, from, regex: next(parseValue), to: variable() };
    case 'subatt':
      return { kind: name, from, attribute: next(parseValue), to: variable() };
    case 'subjson':
      return {
        kind: name,
        from,
        path: unlessLast(parseElementPath),
        after: unlessLast(parseString)?.text,
        to: variable(),
      };
    case 'maincontent':
    case 'address':
      return { kind: name, from, to: variable() };
    case 'getDocument':
      return { kind: name, from, request: unlessLast(parseLink), to: variable() };
    case 'submit':
      return { kind: name, from, values: next(parseFormValues), to: variable() };
    case 'contains':
      return { kind: name, negated: false, target: from, context: next(parseContext), found: optional(parseVariable) };
    case 'labelled':
      return { kind: name, negated: hasNot, target: from, regex: next(parseString) };
    case 'notcontains':
      return { kind: 'contains', negated: true, target: from, context: next(parseContext) };
  }

  const side: ContextCondition['side'] = name.endsWith('before') ? 'before' : 'after';
  const negated = name !== side;
  const condition = {
    kind: 'context',
    side,
    negated,
    within: from,
    target: variable(),
    context: next(parseContext),
  } as const;
  if (negated || scanner.sees(')'))
    return { ...condition, min: 0, max: optional(() => parseDistance(scanner, 0)) ?? Infinity };
  const min = next(() => parseDistance(scanner, 0));
  const max = next(() => parseDistance(scanner, min));
  return { ...condition, min, max, found: optional(parseVariable), distance: optional(parseVariable) };
}

function parseFormValues(scanner: Scanner): Record<string, string> {
  const start = scanner.offset;
  return textsOf(scanner, parseJson(scanner), start);
}

function parseDistance(scanner: Scanner, least: number): number {
  const start = scanner.offset;
  const distance = scanner.acceptWord('inf') ? Infinity : parseInteger(scanner, 'Give a number of characters, or inf');
  if (distance >= least) return distance;
  throw scanner.error(
    'bad-distance',
    `this distance is below ${least}`,
    'Give the least distance, then the greatest',
    start,
  );
}

function parseComparison(scanner: Scanner): Unplaced<Comparison> {
  const prefix = scanner.accept(COMPARATOR) as Comparator | undefined;
  if (prefix) scanner.expect('(');
  const left = parseTerm(
    scanner,
    'a condition',
    'Write one such as contains(X, .a) or Y > 5, or remove the comma before it',
  );
  if (prefix) scanner.expect(',');
  const operator = prefix ?? (scanner.accept(COMPARATOR) as Comparator | undefined);
  if (!operator) throw scanner.unexpected('a comparison', 'Use one of = != < <= > >=');
  const right = parseTerm(scanner, 'a variable, a string or a number', 'Write, for example, Y > 5 or Y = "sold"');
  if (prefix) scanner.expect(')');
  return { kind: 'comparison', operator, left, right };
}

function parseTerm(scanner: Scanner, wanted: string, remedy: string): Term {
  const isVariable = scanner.sees(VARIABLE);
  const accept = (): string | undefined =>
    scanner.accept(VARIABLE) ?? scanner.acceptString() ?? scanner.acceptNumber()?.toString();
  return { ...parseWord(scanner, accept, wanted, remedy), isVariable };
}
