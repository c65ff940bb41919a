// From the items of one record to its fields.
import { isEmpty, setField, type DataRecord, type Fields, type Origin, type Value } from '../../../records/record.js';
import type { Problem } from '../../../syntax/problem.js';
import { addToGroup } from '../../../values/groups.js';
import { nameAmong, type Field } from '../program/shape.js';
import type { WholeItem } from './holes.js';
import type { Content, Implied } from './items.js';
import { isKept } from './keep.js';
import { defaultOf } from './values.js';

/** Between the values of a label that a record has twice. */
const LABEL_JOIN = '; ';

interface Building {
  readonly source: string;
  readonly raw: boolean;
  readonly provenance: boolean;
  readonly warn: (problem: Problem) => void;
}

/** A value, and the origins in it by their path below it. */
interface Traced {
  readonly value: Value;
  readonly origins?: readonly (readonly [path: string, origin: Origin])[];
}

function under(step: string | number, { origins = [] }: Traced): [string, Origin][] {
  return origins.map(([path, origin]) => [path ? `${step}.${path}` : String(step), origin]);
}

function ownValueOf({ value = null, origin, problem }: WholeItem, { warn }: Building): Traced {
  if (problem) warn(problem);
  return { value, origins: origin && [['', origin]] };
}

function valueOf(field: Field, item: WholeItem, building: Building): Traced | undefined {
  if (field.children.length === 0) return ownValueOf(item, building);
  return objectOf(
    field.children,
    item.children ?? [],
    building,
    item.implied,
    field.holdsValue ? ownValueOf(item, building) : undefined,
  );
}

function valuesOf(field: Field, items: readonly WholeItem[], building: Building): Traced[] {
  const { ids } = field;
  const found: Traced[] = [];
  for (const item of items) {
    const belongs = ids.length === 1 ? item.pattern === ids[0] : ids.includes(item.pattern);
    const traced = belongs ? valueOf(field, item, building) : undefined;
    if (traced) found.push(traced);
  }
  return found;
}

type Named = Pick<Field, 'label' | 'options'>;

function combine({ label, options }: Named, found: readonly Traced[], { source, provenance, warn }: Building): Traced {
  const { join, count } = options;
  if (join !== undefined && found.length > 0) {
    const parts = found.map(({ value }) => value).filter((value) => !isEmpty(value));
    const value = parts.map((part) => (typeof part === 'object' ? JSON.stringify(part) : String(part))).join(join);
    return { value, origins: found[0]!.origins };
  }
  if (join !== undefined || count === 'one' || (count === undefined && found.length < 2))
    return found[0] ?? { value: null };
  if (count === undefined) {
    const remedy = `Narrow its rule, or declare it with @field ${label} one, or with many`;
    warn({
      code: 'several-matches',
      at: { file: source },
      cause: `"${label}" matches ${found.length} times in one record, and became a list`,
      remedy,
    });
  }
  const values: Value[] = [];
  for (const { value } of found) values.push(value);
  return {
    value: values,
    origins: provenance ? found.flatMap((each, index) => under(index, each)) : undefined,
  };
}

/** The fields that a pattern with `labels` stands for: the declared ones, and then those that only its items have. */
function labelsOf(
  field: Field,
  siblings: readonly Field[],
  items: readonly WholeItem[],
  building: Building,
): [Named, Traced[]][] {
  const found = new Map([...field.labels.keys()].map((name) => [name, [] as Traced[]]));
  for (const fact of items.flatMap((item) => (field.ids.includes(item.pattern) ? item.implied! : []))) {
    // A page may state one fact twice, as in a summary and in the full table.
    const isRepeated = found.get(fact.name)?.some(({ value }) => JSON.stringify(value) === JSON.stringify(fact.value));
    if (!isRepeated) addToGroup(found, fact.name, ownValueOf(fact, building));
  }
  return [...found].map(([name, values]) => {
    const options = field.labels.get(name) ?? {};
    const join = (options.type ?? 'text') === 'text' && !options.count ? LABEL_JOIN : undefined;
    return [{ label: nameAmong(siblings, field, name), options: { join, ...options } }, values];
  });
}

/** Whether the option `keep` drops a record. A value that cannot be read might have passed, so that is reported. */
function isDropped({ ids, options }: Field, items: readonly WholeItem[], { warn }: Building): boolean {
  if (!options.keep) return false;
  const own = items.filter(({ pattern }) => ids.includes(pattern));
  if (isKept(options, own)) return false;
  for (const { problem } of own) if (problem) warn(problem);
  return true;
}

/** Nothing, if a required field is missing or `keep` drops the record. */
function objectOf(
  fields: readonly Field[],
  items: readonly WholeItem[],
  building: Building,
  implied?: readonly Implied[],
  own?: Traced,
): Traced | undefined {
  for (const field of fields) if (isDropped(field, items, building)) return undefined;
  const object: Fields = own ? { _text: own.value } : {};
  let origins = own ? under('_text', own) : [];
  const add = (field: Named, found: readonly Traced[]): boolean => {
    const { label, options } = field;
    let traced = combine(field, found, building);
    if (isEmpty(traced.value) && options.default !== undefined) {
      traced = combine(field, [{ value: defaultOf(options, building.raw)! }], building);
    }
    if (isEmpty(traced.value) && options.required) {
      const remedy = 'Check its rule with wrapsmith explain, or remove "required"';
      building.warn({
        code: 'required-missing',
        at: { file: building.source },
        cause: `a record without the required "${label}" was dropped`,
        remedy,
      });
      return false;
    }
    setField(object, label, traced.value);
    if (building.provenance) origins = origins.concat(under(label, traced));
    return true;
  };
  for (const field of fields) {
    const isWhole = field.options.labels
      ? labelsOf(field, fields, items, building).every(
          ([named, found]) => (found.length === 0 && Object.hasOwn(object, named.label)) || add(named, found),
        )
      : add(field, valuesOf(field, items, building));
    if (!isWhole) return undefined;
  }
  if (implied) for (const { name, value = null } of implied) if (!Object.hasOwn(object, name)) object[name] = value;
  return { value: object, origins };
}

export function recordOf(
  fields: readonly Field[],
  items: readonly WholeItem[],
  source: string,
  { raw, provenance }: Content,
  warn: (problem: Problem) => void,
  implied?: readonly Implied[],
): DataRecord | undefined {
  const traced = objectOf(fields, items, { source, raw, provenance, warn }, implied);
  if (!traced) return undefined;
  const record = traced.value as DataRecord;
  record._source = source;
  if (provenance) record._provenance = Object.fromEntries(traced.origins!);
  return record;
}
