// A request written as a JSON Schema, of any draft from 4 to 2020-12.
import { quote, UsageError } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import { isTraceField } from '../record.js';
import { columnTypeOf, MOST_FIELDS, type Facets, type Schema, type SchemaField } from './schema.js';

type Json = Readonly<Record<string, unknown>>;

const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const XSD_TYPES = new Map([
  ['number', 'decimal'],
  ['integer', 'integer'],
  ['boolean', 'boolean'],
  ['date', 'date'],
  ['date-time', 'dateTime'],
  ['time', 'time'],
  ['duration', 'duration'],
  ...['uri', 'url', 'iri', 'uri-reference', 'iri-reference'].map((format) => [format, 'anyURI'] as const),
]);
const FACETS = {
  minLength: 'minLength',
  maxLength: 'maxLength',
  minimum: 'minInclusive',
  maximum: 'maxInclusive',
  exclusiveMinimum: 'minExclusive',
  exclusiveMaximum: 'maxExclusive',
} as const;

const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** The keywords of both. Where they have the same, those of `a` hold. */
function merged(a: Json, b: Json): Json {
  const properties =
    a.properties && b.properties ? { properties: { ...a.properties, ...b.properties, ...a.properties } } : {};
  return { ...b, ...a, ...properties, required: [...listIn(a.required), ...listIn(b.required)] };
}

class SchemaReader {
  private count = 0;

  constructor(
    private readonly root: unknown,
    private readonly file: string,
  ) {}

  read(): Schema {
    const top = this.resolved(this.root, '#', []);
    const isList = top.schema.items !== undefined;
    const { schema, open } = isList ? this.resolved(top.schema.items, '#/items', top.open) : top;
    const fields = this.fieldsOf(schema, isList ? '#/items' : '#', [...open, this.root]);
    if (fields.length === 0) this.fail('#', 'names no field', 'List the fields under "properties"');
    const reserved = fields.find(({ name }) => isTraceField(name));
    if (reserved)
      this.fail('#', `has a field ${reserved.name}, a name that is kept for a record's origin`, 'Rename it');
    return {
      ...(isList && { root: 'records' }),
      element: textIn(schema.title)?.replace(/[^\p{L}\p{N}]+/gu, '_') || 'record',
      fields,
    };
  }

  /** A schema with its references followed and its alternatives joined. `open` are those that it lies inside. */
  private resolved(node: unknown, path: string, open: readonly unknown[]): { schema: Json; open: readonly unknown[] } {
    if (++this.count > MOST_FIELDS * 4) this.fail('#', `has more than ${MOST_FIELDS} fields`, 'Ask for fewer');
    if (node === true) return { schema: {}, open };
    if (!isObject(node)) return this.fail(path, 'is no schema', 'Write an object such as {"type": "string"}');
    const { $ref, allOf, anyOf, oneOf, ...own } = node;
    let [schema, inside]: [Json, readonly unknown[]] = [own, open];
    const resolve = (inner: unknown, at: string, around = open): Json => {
      const result = this.resolved(inner, at, around);
      inside = [...new Set([...inside, ...result.open])];
      return result.schema;
    };
    if ($ref !== undefined) {
      const target = this.referenced($ref, path);
      // A type that holds itself ends there.
      if (open.includes(target)) return { schema: { type: 'null' }, open };
      schema = merged(schema, resolve(target, textIn($ref)!, [...open, target]));
    }
    for (const [at, part] of listIn(allOf).entries()) schema = merged(schema, resolve(part, `${path}/allOf/${at}`));
    const choices = listIn(anyOf ?? oneOf).map((part, at) =>
      resolve(part, `${path}/${anyOf ? 'anyOf' : 'oneOf'}/${at}`),
    );
    const real = choices.filter(({ type }) => type !== 'null');
    if (real.length > 0) {
      const values = real.map((choice) => choice.enum ?? choice.const);
      const either = { const: undefined, enum: values.includes(undefined) ? undefined : values.flat() };
      schema = merged(schema, { ...real.reduce(merged), ...either, ...(real.length > 1 && { required: [] }) });
      if (real.length < choices.length) schema = { ...schema, nullable: true };
    }
    return { schema, open: inside };
  }

  private referenced(reference: unknown, path: string): unknown {
    const pointer = textIn(reference) ?? '';
    if (!/^#(?:\/|$)/.test(pointer))
      this.fail(path, `refers to ${quote(pointer)}, and no other file is read`, 'Copy that schema into "$defs"');
    const steps = pointer.split('/').slice(1);
    const target = steps
      .map((step) =>
        new URLSearchParams(`s=${step.replaceAll('+', '%2B')}`).get('s')!.replaceAll('~1', '/').replaceAll('~0', '~'),
      )
      .reduce(
        (node, step) =>
          typeof node === 'object' && node && Object.hasOwn(node, step) ? (node as Json)[step] : undefined,
        this.root,
      );
    return target ?? this.fail(path, `refers to ${quote(pointer)}, which is not there`, 'Correct the reference');
  }

  private typeOf(schema: Json, path: string): string {
    const types = [schema.type ?? []].flat().map(String);
    const unknown = types.find((type) => !TYPES.includes(type));
    if (unknown !== undefined) this.fail(path, `has the type ${quote(unknown)}`, suggest(unknown, TYPES));
    const first = listIn(schema.enum)[0] ?? schema.const;
    const implied = schema.properties
      ? 'object'
      : schema.items
        ? 'array'
        : typeof first === 'number'
          ? 'number'
          : 'string';
    return types.find((type) => type !== 'null') ?? types[0] ?? implied;
  }

  private fieldsOf({ properties = {}, required }: Json, path: string, open: readonly unknown[]): SchemaField[] {
    if (!isObject(properties)) this.fail(`${path}/properties`, 'is no object', 'Give each field its schema, by name');
    return Object.entries(properties).flatMap(([name, node]) =>
      node === false
        ? []
        : (this.fieldOf(name, node, `${path}/properties/${name}`, listIn(required).includes(name), open) ?? []),
    );
  }

  private fieldOf(
    name: string,
    node: unknown,
    path: string,
    isRequired: boolean,
    outer: readonly unknown[],
  ): SchemaField | undefined {
    const whole = this.resolved(node, path, outer);
    const many = this.typeOf(whole.schema, path) === 'array';
    const at = many ? `${path}/items` : path;
    if (many && (Array.isArray(whole.schema.items) || whole.schema.prefixItems))
      this.fail(path, 'is a tuple', 'Make it an object, whose names say what is sought');
    const { schema, open } = many ? this.resolved(whole.schema.items ?? true, at, whole.open) : whole;
    const type = this.typeOf(schema, at);
    if (type === 'array') this.fail(path, 'is a list of lists', 'Make it a list of objects, each with a list');
    if (type === 'null') return undefined;
    const children = type === 'object' ? this.fieldsOf(schema, at, open) : undefined;
    if (children?.length === 0) this.fail(at, 'is an object that names no field', 'List its fields under "properties"');
    const format = textIn(schema.format);
    const xsdType = XSD_TYPES.get(type === 'string' ? (format ?? '') : type) ?? 'string';
    const nullable = whole.schema.nullable === true || listIn(whole.schema.type).includes('null');
    return {
      name,
      type: columnTypeOf(xsdType),
      xsdType,
      as: 'element',
      many,
      required: isRequired && !nullable && !many,
      nullable,
      title: textIn(whole.schema.title),
      description: textIn(whole.schema.description ?? schema.description),
      format,
      facets: this.facetsOf(schema, at, xsdType),
      children,
    };
  }

  private facetsOf(schema: Json, path: string, xsdType: string): Facets | undefined {
    const facets: Record<string, unknown> = {};
    for (const [keyword, facet] of Object.entries(FACETS))
      if (typeof schema[keyword] === 'number') facets[facet] = schema[keyword];
    // In draft 4 these are flags on the bounds.
    if (schema.exclusiveMinimum === true) facets.minExclusive = schema.minimum;
    if (schema.exclusiveMaximum === true) facets.maxExclusive = schema.maximum;
    const values = schema.const === undefined ? listIn(schema.enum) : [schema.const];
    if (values.length > 0) facets.enumeration = values.filter((value) => value !== null).map(String);
    // Libraries spell out a format as a pattern too, and their dates demand a time zone that pages seldom give.
    const pattern = xsdType === 'string' ? textIn(schema.pattern) : undefined;
    if (pattern !== undefined) facets.search = this.checked(pattern, path);
    return Object.keys(facets).length > 0 ? facets : undefined;
  }

  private checked(pattern: string, path: string): string {
    try {
      return new RegExp(pattern, /\\p\{/.test(pattern) ? 'u' : '').source;
    } catch {
      return this.fail(path, `has the pattern ${quote(pattern)}, which is no regular expression`, 'Correct it');
    }
  }

  private fail(path: string, fault: string, remedy: string): never {
    const subject = path === '#' ? 'the schema' : path;
    throw new UsageError({ code: 'bad-schema', at: { file: this.file }, cause: `${subject} ${fault}`, remedy });
  }
}

/** The request that a JSON Schema stands for: that of one record, or of a list of records. `file` names it in errors. */
export function schemaOfJson(json: unknown, file: string): Schema {
  return new SchemaReader(json, file).read();
}
