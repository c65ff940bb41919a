import type { Scanner } from '../../../syntax/scanner.js';
import type { AttributeTest, Context, ElementPath, PathStep } from './ast.js';
import { parseList, parseString, parseValue, parseWord, spanned } from './tokens.js';

const MARKUP_NAME = /[\p{L}\p{N}_][\p{L}\p{M}\p{N}_:-]*/uy;
const PATH_REMEDY = 'Write steps such as ?.table.tr, or css("…") or xpath("…")';
const TEST_REMEDY = 'An attribute test looks like (class, price, substr)';

export function parseContext(scanner: Scanner): Context {
  return scanner.sees('"') ? { kind: 'text', regex: parseString(scanner) } : parseElementPath(scanner);
}

export function parseElementPath(scanner: Scanner): ElementPath {
  if (!scanner.accept('(')) return { kind: 'element', steps: parseSteps(scanner), attributes: [] };
  const steps = parseSteps(scanner);
  const remedy = 'A path with attribute tests looks like (.td, [(class, price, substr)])';
  scanner.expect(',', remedy);
  scanner.expect('[', remedy);
  const attributes = parseAttributeTests(scanner);
  scanner.expect(']', remedy);
  scanner.expect(')', remedy);
  return { kind: 'element', steps, attributes };
}

function parseAttributeTests(scanner: Scanner): AttributeTest[] {
  if (scanner.sees(']')) return [];
  if (!scanner.sees('(')) return [parseAttributeTest(scanner)];
  return parseList(scanner, () => {
    scanner.expect('(', TEST_REMEDY);
    const test = parseAttributeTest(scanner);
    scanner.expect(')', TEST_REMEDY);
    return test;
  });
}

function parseAttributeTest(scanner: Scanner): AttributeTest {
  return spanned(scanner, () => {
    const name = parseMarkupName(scanner, TEST_REMEDY);
    scanner.expect(',', TEST_REMEDY);
    const value = parseValue(scanner);
    scanner.expect(',', TEST_REMEDY);
    const mode = (['exact', 'substr', 'regvar'] as const).find((word) => scanner.acceptWord(word));
    if (!mode) throw scanner.unexpected('exact, substr or regvar', 'Put a value that holds a comma in double quotes');
    return { name, value, mode };
  });
}

function parseSteps(scanner: Scanner): PathStep[] {
  const steps: PathStep[] = scanner.sees(/(?:css|xpath)\s*\(/y) ? [parseQuery(scanner)] : [];
  while (scanner.sees('.') || scanner.sees('?') || scanner.sees('*')) steps.push(parseStep(scanner));
  if (steps.length === 0) throw scanner.unexpected('a path', PATH_REMEDY);
  return steps;
}

function parseQuery(scanner: Scanner): PathStep {
  return spanned(scanner, () => {
    const kind = scanner.acceptName() as 'css' | 'xpath';
    scanner.expect('(');
    const query = parseString(scanner);
    scanner.expect(')', 'Inside the string, write a double quote as \\" or use single quotes');
    return { kind, query };
  });
}

function parseStep(scanner: Scanner): PathStep {
  return spanned(scanner, () => {
    scanner.accept('.');
    if (scanner.accept('?') ?? scanner.accept('*')) return { kind: 'levels' };
    if (scanner.accept('(')) {
      const names = parseList(scanner, () => parseMarkupName(scanner, PATH_REMEDY), '|');
      scanner.expect(')');
      return { kind: 'element', names };
    }
    const isQuoted = scanner.sees('"');
    const name = parseMarkupName(scanner, PATH_REMEDY);
    if (!isQuoted && name === 'content') return { kind: 'content' };
    return { kind: 'element', names: !isQuoted && name === '_' ? [] : [name] };
  });
}

function parseMarkupName(scanner: Scanner, remedy: string): string {
  return parseWord(scanner, () => scanner.accept(MARKUP_NAME) ?? scanner.acceptString(), 'a name', remedy).text;
}
