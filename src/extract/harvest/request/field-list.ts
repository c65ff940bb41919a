import type { ColumnType } from '../../../records/record.js';
import type { Schema, SchemaField } from '../../../records/schema/schema.js';
import { quote, UsageError } from '../../../syntax/problem.js';
import { suggest } from '../../../syntax/suggest.js';

const XSD_TYPES: ReadonlyMap<ColumnType, string> = new Map([
  ['text', 'string'],
  ['number', 'decimal'],
  ['money', 'string'],
  ['date', 'string'],
  ['duration', 'duration'],
  ['url', 'anyURI'],
  ['boolean', 'boolean'],
]);
const MARKS = [...XSD_TYPES.keys(), 'many', 'required'];
const FIELD_NAME = /^\p{L}[\p{L}\p{M}\p{N}_.-]*$/u;
const EXAMPLE = 'Write them as in name,price:money,tags:many';

function fail(cause: string, remedy: string): never {
  throw new UsageError({ code: 'bad-fields', cause, remedy });
}

function fieldOf(written: string): SchemaField {
  const [label = '', ...rest] = written.split(':').map((part) => part.trim());
  const [name, marks] = [label.replace(/\s+/g, '_'), rest.map((mark) => mark.toLowerCase())];
  if (!FIELD_NAME.test(name)) fail(`${quote(label)} cannot be the name of a field`, EXAMPLE);
  const unknown = marks.find((mark) => !MARKS.includes(mark));
  if (unknown !== undefined) fail(`the field ${name} cannot be ${quote(unknown)}`, suggest(unknown, MARKS));
  const [type = 'text', second] = [...XSD_TYPES.keys()].filter((each) => marks.includes(each));
  if (second) fail(`the field ${name} has two types`, 'Keep one');
  return {
    name,
    type,
    xsdType: XSD_TYPES.get(type)!,
    as: 'element',
    many: marks.includes('many'),
    required: marks.includes('required'),
  };
}

/** The request that a list such as `name,price:money` stands for. */
export function schemaOfFields(list: string): Schema {
  const fields = list
    .split(/[,;\n]/)
    .filter((field) => field.trim())
    .map(fieldOf);
  if (fields.length === 0) fail('the list of fields is empty', EXAMPLE);
  const repeated = fields.find(({ name }, index) => fields.findIndex((other) => other.name === name) < index);
  if (repeated) fail(`the field ${repeated.name} is listed twice`, 'Keep one');
  return { element: 'record', fields };
}
