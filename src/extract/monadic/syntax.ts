// Monadic Datalog over trees, as .mdl files write it.
import { parseXPath, type Expression } from '../../page/xpath/parser.js';
import { Scanner } from '../../syntax/scanner.js';
import { placeAt, type Source } from '../../syntax/source.js';

export interface Atom {
  readonly name: string;
  readonly variables: readonly string[];
  readonly negated: boolean;
  /** For `xpath("…", x)`. */
  readonly query?: Expression;
  readonly start: number;
}

export interface Rule {
  readonly head: Atom;
  readonly body: readonly Atom[];
}

export interface Program {
  readonly source: Source;
  readonly rules: readonly Rule[];
  /** Predicates that only serve others, and are left out of the output. */
  readonly hidden: readonly Pick<Atom, 'name' | 'start'>[];
}

/** With hyphens and colons, for the labels of such elements as `my-card`. */
export const PREDICATE = /[\p{L}_][\p{L}\p{M}\p{N}_]*(?:[-:][\p{L}\p{N}_]+)*/uy;
const RULE_START = /@|[^\s()[\]/|]+\s*\(\s*[\p{L}_][^()]*\)\s*(?:<|←|:|\.|$)/uy;
const RULE_REMEDY = 'A rule looks like: italic(x) <- label_i(y), child(y, x).';

function parseName(scanner: Scanner, wanted: string): string {
  const name = scanner.accept(PREDICATE) ?? scanner.acceptString();
  if (name === undefined) throw scanner.unexpected(wanted, RULE_REMEDY);
  return name;
}

function parseAtom(scanner: Scanner): Atom {
  const start = scanner.offset;
  const negated = scanner.accept(/not(?=\s+[\p{L}_"])|¬/uy) !== undefined;
  const name = parseName(scanner, 'a predicate');
  scanner.expect('(', RULE_REMEDY);
  let query: Expression | undefined;
  if (name === 'xpath' && scanner.sees('"')) {
    const at = scanner.offset;
    query = parseXPath(scanner.acceptString()!, () => placeAt(scanner.source, at));
    scanner.expect(',', 'Write xpath("//p", x)');
  }
  const variables: string[] = [];
  do {
    const variable = scanner.acceptName();
    if (!variable) throw scanner.unexpected('a variable', 'Every argument is a variable, such as x');
    variables.push(variable === '_' ? `_ at ${scanner.offset}` : variable);
  } while (scanner.accept(','));
  scanner.expect(')', RULE_REMEDY);
  return { name, variables, negated, query, start };
}

function parseRule(scanner: Scanner): Rule {
  const head = parseAtom(scanner);
  if (head.negated || head.query || head.variables.length > 1) {
    throw scanner.error('bad-head', 'a head is one predicate with one variable', RULE_REMEDY, head.start);
  }
  if (!(scanner.accept('<-') ?? scanner.accept(':-'))) throw scanner.unexpected('"<-"', RULE_REMEDY);
  const body: Atom[] = [];
  do body.push(parseAtom(scanner));
  while (scanner.accept(','));
  if (!scanner.atEnd) scanner.expect('.', 'Part atoms with commas, and end each rule with a full stop');
  return { head, body };
}

/** A file that holds just a query in Core XPath means `answer(x) <- xpath("…", x)`. */
function parseLoneQuery(scanner: Scanner): Rule {
  const { source, offset: start } = scanner;
  const query = parseXPath(source.text.slice(start).replace(/%.*/g, ''), () => placeAt(source, start));
  const head = { name: 'answer', variables: ['x'], negated: false, start };
  return { head, body: [{ ...head, name: 'xpath', query }] };
}

export function parseMonadic(source: Source): Program {
  const scanner = new Scanner(source, '%');
  const rules: Rule[] = [];
  const hidden: Pick<Atom, 'name' | 'start'>[] = [];
  if (!scanner.atEnd && !scanner.sees(RULE_START) && !/<-|←|:-/.test(source.text.replace(/%.*/g, ''))) {
    return { source, rules: [parseLoneQuery(scanner)], hidden };
  }
  while (!scanner.atEnd) {
    if (!scanner.accept(/@hide\b/y)) rules.push(parseRule(scanner));
    else {
      do hidden.push({ start: scanner.offset, name: parseName(scanner, 'a predicate') });
      while (scanner.accept(','));
    }
  }
  if (rules.length === 0) throw scanner.error('no-rules', 'this wrapper has no rules', RULE_REMEDY, 0);
  return { source, rules, hidden };
}
