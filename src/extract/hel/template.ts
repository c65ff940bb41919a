// Templates give names to the places of a nested string list. XML_MAPPING and SCHEMA are two ways to write one,
// and the rules themselves imply a third.
import { xmlName } from '../../page/markup.js';
import type { Scanner } from '../../syntax/scanner.js';
import type { CompiledRule } from './evaluate.js';
import type { Path, RegexOperator } from './syntax.js';

export type Template = { readonly name: string; readonly start: number } & (
  | { readonly kind: 'text' | 'number' | 'attribute' }
  | { readonly kind: 'empty'; readonly attribute: string }
  | { readonly kind: 'list'; readonly item: Template; readonly flatten: number }
  | { readonly kind: 'record'; readonly parts: readonly Template[] }
);

export const ROOT_NAME = 'document';
const ELEMENT_NAME = /[\p{L}_][\p{L}\p{M}\p{N}_-]*/uy;
const TEMPLATE_REMEDY = 'A template looks like .Shop*.Item ( .Id^ # .Name # .Price )';
const TYPE_REMEDY = 'A type looks like { name: string, prices: number[] }[]';

function parseName(scanner: Scanner): string {
  const name = scanner.accept(ELEMENT_NAME);
  if (!name) throw scanner.unexpected('a name', TEMPLATE_REMEDY);
  return xmlName(name);
}

function parseParts(scanner: Scanner): Template[] {
  const parts: Template[] = [];
  do {
    const part = scanner.nested(() => parseTemplate(scanner));
    if (part.kind === 'attribute' && parts.some(({ kind, name }) => kind === part.kind && name === part.name)) {
      throw scanner.error('bad-template', `the attribute ${part.name} is given twice`, 'Rename one', part.start);
    }
    parts.push(part);
  } while (scanner.accept('#'));
  scanner.expect(')', TEMPLATE_REMEDY);
  return parts;
}

function parseTemplate(scanner: Scanner): Template {
  const start = scanner.offset;
  scanner.expect('.', TEMPLATE_REMEDY);
  const name = parseName(scanner);
  if (scanner.accept('^')) return { kind: 'attribute', name, start };
  if (scanner.accept('!')) return { kind: 'empty', name, start, attribute: parseName(scanner) };
  if (scanner.accept('(')) return { kind: 'record', name, start, parts: parseParts(scanner) };
  if (!scanner.accept('*')) return { kind: 'text', name, start };
  let flatten = 0;
  while (scanner.accept('*')) flatten++;
  return { kind: 'list', name, start, flatten, item: scanner.nested(() => parseElementTemplate(scanner)) };
}

export function parseElementTemplate(scanner: Scanner): Template {
  const template = parseTemplate(scanner);
  if (template.kind !== 'attribute') return template;
  const remedy = `Put it in a record, or write .Item!${template.name}`;
  throw scanner.error('bad-template', 'an attribute cannot stand alone or be repeated', remedy, template.start);
}

/** A template that still lacks its name, which in these two notations comes from outside. */
type Unnamed = (name: string) => Template;

function listOf(item: Unnamed, start: number): Unnamed {
  return (name) => ({
    kind: 'list',
    name,
    start,
    flatten: 0,
    item: item(name === ROOT_NAME ? 'record' : `${name}_item`),
  });
}

function parseType(scanner: Scanner): Unnamed {
  const start = scanner.offset;
  let type: Unnamed;
  if (scanner.accept('{')) {
    const parts: Template[] = [];
    do {
      const name = scanner.acceptName() ?? scanner.acceptString();
      if (!name) throw scanner.unexpected("a field's name", TYPE_REMEDY);
      scanner.expect(':', TYPE_REMEDY);
      parts.push(scanner.nested(() => parseType(scanner))(name));
    } while (scanner.accept(',') && !scanner.sees('}'));
    scanner.expect('}', TYPE_REMEDY);
    type = (name) => ({ kind: 'record', name, start, parts });
  } else {
    const word = ['string', 'number'].find((each) => scanner.acceptWord(each));
    if (!word) throw scanner.unexpected('string, number or {', TYPE_REMEDY);
    type = (name) => ({ kind: word === 'string' ? 'text' : 'number', name, start });
  }
  const withBrackets = (item: Unnamed): Unnamed =>
    scanner.accept(/\[\s*\]/y) ? scanner.nested(() => withBrackets(listOf(item, start))) : item;
  return withBrackets(type);
}

export function parseSchema(scanner: Scanner): Template {
  return parseType(scanner)(ROOT_NAME);
}

function tupleOf(members: readonly Unnamed[], start: number, names: readonly (string | undefined)[] = []): Unnamed {
  return (name) => {
    const prefix = name === ROOT_NAME || name === 'record' ? 'field' : `${name}_`;
    return { kind: 'record', name, start, parts: members.map((member, at) => member(names[at] ?? prefix + (at + 1))) };
  };
}

function impliedByOperators([operator, ...later]: readonly RegexOperator[], start: number): Unnamed {
  if (!operator) return (name) => ({ kind: 'text', name, start });
  const result = impliedByOperators(later, start);
  if (operator.kind === 'split') return listOf(result, start);
  return operator.groups > 1 ? tupleOf(new Array<Unnamed>(operator.groups).fill(result), start) : result;
}

function impliedByPath({ steps, end }: Path, rule: CompiledRule): Unnamed {
  const { start } = rule.rule;
  const inner =
    end.kind === 'fork'
      ? tupleOf(
          end.branches.map((branch) => impliedByPath(branch, rule)),
          start,
        )
      : impliedByOperators(end.operators, start);
  return steps.filter((step) => rule.listSteps.has(step)).reduce((item) => listOf(item, start), inner);
}

/** Forks give `field1`, `field2` and so on, and named rules their names. */
export function impliedTemplate(rules: readonly CompiledRule[], isFork: boolean): Template {
  const members = rules.map((rule) => impliedByPath(rule.rule.path, rule));
  const names = rules.map(({ rule }) => rule.name);
  return (isFork ? tupleOf(members, rules[0]!.rule.start, names) : members[0]!)(ROOT_NAME);
}
