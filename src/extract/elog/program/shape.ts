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
  /** With the option `labels`: those that are declared. */
  readonly labels: ReadonlyMap<string, FieldOptions>;
  readonly isThread: boolean;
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

export const POST_ID = 'post_id';
export const PARENT_ID = 'parent_id';

/** The field of a label. Where another field has that name, the label's own pattern tells the two apart. */
export function nameAmong(siblings: readonly Field[], { label }: Field, name: string): string {
  return siblings.some((other) => other.label === name && !other.options.labels) ? `${label}_${name}` : name;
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
  const isThread = record.some((pattern) => pattern.isThread);
  const columns = columnsOf(fields, isThread, []);
  return {
    record: new Set(record),
    ancestors: new Set(ancestors),
    recordPages: new Set(
      [...record, ...ancestors].flatMap((pattern) => patterns.findersOf(pattern)).map(({ head }) => head.pattern.text),
    ),
    copied: new Set(copied),
    valued,
    fields,
    columns,
    key: keyOf(program, patterns, columns),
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
      field = {
        label,
        ids,
        options,
        holdsValue: patterns.some((pattern) => valued.has(pattern)),
        labels: new Map(patterns.flatMap(({ labels }) => [...labels])),
        isThread: patterns.some(({ isThread }) => isThread),
        children: [],
      };
      known.set(key, field);
      field.children = fieldsOf(visibleChildrenOf(patterns), valued, known);
    }
    return field;
  });
}

function columnsOf(fields: readonly Field[], isThread: boolean, enclosing: readonly Field[]): Column[] {
  const ofLabels = (field: Field): Column[] => [
    ...[...field.labels].map(([label, { type, count, join }]) => ({
      name: nameAmong(fields, field, label),
      type: join === undefined ? type : ('text' as const),
      many: join === undefined ? count && count === 'many' : false,
    })),
    { name: field.label, isOpen: true },
  ];
  const own = fields.flatMap((field) => (field.options.labels ? ofLabels(field) : columnOf(field, enclosing)));
  const all = [...own, ...(isThread ? [POST_ID, PARENT_ID].map((name) => ({ name, many: false })) : [])] as Column[];
  return all.filter(
    ({ name, isOpen }, at) => all.findIndex((one) => one.name === name && one.isOpen === isOpen) === at,
  );
}

function columnOf(field: Field, enclosing: readonly Field[]): Column {
  const { type, count, required, join } = field.options;
  const many = join !== undefined ? false : count && count === 'many';
  const column = { name: field.label, many, required };
  if (field.children.length === 0) return { ...column, type: join === undefined ? type : 'text' };
  // A recursive field is described down to where it first recurs.
  if (enclosing.includes(field)) return { ...column, recurs: true };
  const children = columnsOf(field.children, field.isThread, [...enclosing, field]);
  return { ...column, children: field.holdsValue ? [{ name: '_text', type, many: false }, ...children] : children };
}

function keyOf(program: Program, patterns: Patterns, columns: readonly Column[]): string[] {
  const labels = columns.flatMap(({ name, isOpen }) => (isOpen ? [] : name));
  return (directivesOf(program, 'key')[0]?.names ?? []).map(({ text, start }) => {
    const label = patterns.find(text)?.label ?? text;
    if (labels.includes(label)) return label;
    throw errorAt(program.source, start, 'unknown-field', `the records have no field "${text}"`, suggest(text, labels));
  });
}
