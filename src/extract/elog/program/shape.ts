// The shape of a wrapper's records, which follows from the program alone.
import type { Column } from '../../../records/record.js';
import { errorAt } from '../../../syntax/source.js';
import { suggest } from '../../../syntax/suggest.js';
import { directivesOf, type FieldOptions, type Program } from '../syntax/ast.js';
import { reachable, visibleChildrenOf, type Pattern, type Patterns } from './patterns.js';

/** The sibling patterns of one label. In a recursive program, a field may be among its own descendants. */
export interface Field {
  readonly label: string;
  /** The ids of those patterns. */
  readonly ids: readonly number[];
  readonly options: FieldOptions;
  /** Whether it has a value of its own, which stands in `_text` if it has children too. */
  readonly holdsValue: boolean;
  children: readonly Field[];
}

export interface Shape {
  /** The patterns whose instances are the records. */
  readonly record: ReadonlySet<Pattern>;
  /** The patterns from which a record can be reached. */
  readonly ancestors: ReadonlySet<Pattern>;
  /** The names of the patterns whose pages, or specialisations of them, are records or hold some. */
  readonly recordPages: ReadonlySet<string>;
  /** The childless patterns and declared groups beside those, whose values each record below gets. */
  readonly copied: ReadonlySet<Pattern>;
  /** The patterns whose instances need their text read. */
  readonly valued: ReadonlySet<Pattern>;
  readonly fields: readonly Field[];
  readonly columns: readonly Column[];
  readonly key: readonly string[];
}

export function shapeOf(program: Program, patterns: Patterns): Shape {
  const record = recordPatternsOf(program, patterns);
  const isRecord = (pattern: Pattern): boolean => record.includes(pattern);
  const above = reachable([patterns.document], (pattern) => !isRecord(pattern));
  const ancestors = above.filter((pattern) => !isRecord(pattern) && reachable([pattern]).some(isRecord));
  const copied = visibleChildrenOf(ancestors).filter(
    (pattern) => !isRecord(pattern) && (isChildless(pattern) || (pattern.declared && !ancestors.includes(pattern))),
  );
  const own = record.flatMap((pattern) =>
    isChildless(pattern) && pattern.id > 0 ? pattern : visibleChildrenOf([pattern]),
  );

  function holdsValue(pattern: Pattern): boolean {
    if (isChildless(pattern)) return true;
    if (isRecord(pattern) || ancestors.includes(pattern)) return false;
    const finders = [...pattern.children].flatMap((child) => patterns.findersOf(child));
    const fromText = finders.every(({ extraction }) => extraction?.kind === 'subtext' || extraction?.kind === 'subatt');
    return fromText || pattern.options.type !== undefined;
  }

  const valued = new Set(patterns.all.filter((pattern) => pattern.id > 0 && !pattern.hidden && holdsValue(pattern)));
  const fields = fieldsOf(
    [...new Set([...own, ...copied])].sort((a, b) => a.id - b.id),
    valued,
    new Map(),
  );
  return {
    record: new Set(record),
    ancestors: new Set(ancestors),
    recordPages: new Set(
      [...record, ...ancestors].flatMap((pattern) => patterns.findersOf(pattern)).map(({ head }) => head.pattern.text),
    ),
    copied: new Set(copied),
    valued,
    fields,
    columns: fields.map((field) => columnOf(field, [])),
    key: keyOf(program, patterns, fields),
  };
}

function isChildless(pattern: Pattern): boolean {
  return visibleChildrenOf([pattern]).length === 0;
}

function recordPatternsOf(program: Program, patterns: Patterns): readonly Pattern[] {
  const [declared] = directivesOf(program, 'record');
  if (declared) {
    const { label } = patterns.named(declared.name);
    return patterns.all.filter((pattern) => pattern.label === label && !pattern.hidden);
  }
  const passed = new Set<Pattern>();
  for (let current: readonly Pattern[] = [patterns.document]; ;) {
    for (const pattern of current) passed.add(pattern);
    const children = visibleChildrenOf(current);
    const isOneChild = new Set(children.map(({ label }) => label)).size === 1;
    if (!isOneChild || children.every(isChildless) || children.some((child) => passed.has(child))) return current;
    current = children;
  }
}

function fieldsOf(siblings: readonly Pattern[], valued: ReadonlySet<Pattern>, known: Map<string, Field>): Field[] {
  return [...new Set(siblings.map(({ label }) => label))].map((label) => {
    const patterns = siblings.filter((pattern) => pattern.label === label);
    const ids = patterns.map(({ id }) => id);
    const key = ids.join();
    let field = known.get(key);
    if (!field) {
      const options = Object.assign({}, ...patterns.toReversed().map(({ options }) => options)) as FieldOptions;
      field = { label, ids, options, holdsValue: patterns.some((pattern) => valued.has(pattern)), children: [] };
      known.set(key, field);
      field.children = fieldsOf(visibleChildrenOf(patterns), valued, known);
    }
    return field;
  });
}

function columnOf(field: Field, enclosing: readonly Field[]): Column {
  const { type, count, required, join } = field.options;
  const many = join !== undefined ? false : count && count === 'many';
  const column = { name: field.label, many, required };
  if (field.children.length === 0) return { ...column, type: join === undefined ? type : 'text' };
  // A recursive field is described down to where it first recurs.
  if (enclosing.includes(field)) return { ...column, recurs: true };
  const children = field.children.map((child) => columnOf(child, [...enclosing, field]));
  return { ...column, children: field.holdsValue ? [{ name: '_text', type, many: false }, ...children] : children };
}

function keyOf(program: Program, patterns: Patterns, fields: readonly Field[]): string[] {
  const labels = fields.map(({ label }) => label);
  return (directivesOf(program, 'key')[0]?.names ?? []).map(({ text, start }) => {
    const label = patterns.find(text)?.label ?? text;
    if (labels.includes(label)) return label;
    throw errorAt(program.source, start, 'unknown-field', `the records have no field "${text}"`, suggest(text, labels));
  });
}
