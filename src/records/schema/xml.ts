import { escapeXml, XML_DECLARATION } from '../../page/markup.js';
import { withoutExponent } from '../../values/numbers/digits.js';
import { isEmptyValue } from '../clean/accept.js';
import { getField, isFields, type Fields, type Value } from '../record.js';
import type { Schema, SchemaField } from './schema.js';

const PREFIX = 'ns';

/** One record as the request's element. Empty fields and ones that the request lacks are left out. */
export function recordToXml(schema: Schema, record: Fields): string {
  const name = nameOf(schema, schema.element, schema.qualified ?? true);
  return element(schema, name, schema.root ? '' : declaration(schema), schema.fields, record);
}

/** A document in pieces: the records inside the request's own root, or else inside `<records>`. */
export function* recordsToXml(schema: Schema, records: Iterable<Fields>): Generator<string> {
  const root = schema.root ? nameOf(schema, schema.root, true) : 'records';
  yield `${XML_DECLARATION}<${root}${schema.root ? declaration(schema) : ''}>\n`;
  for (const record of records) yield `  ${recordToXml(schema, record)}\n`;
  yield `</${root}>\n`;
}

function declaration({ namespace }: Schema): string {
  return namespace ? ` xmlns:${PREFIX}="${escapeXml(namespace)}"` : '';
}

function nameOf(schema: Schema, name: string, qualified = false): string {
  return schema.namespace && qualified ? `${PREFIX}:${name}` : name;
}

function element(schema: Schema, name: string, preset: string, fields: readonly SchemaField[], record: Fields): string {
  let attributes = preset;
  let content = '';
  for (const field of fields) {
    const value = getField(record, field.name);
    if (isEmptyValue(value)) continue;
    const tag = nameOf(schema, field.name, field.qualified);
    if (field.as === 'attribute') attributes += ` ${tag}="${escapeXml(lexicalForm(value))}"`;
    else if (field.as === 'text') content += escapeXml(lexicalForm(value));
    else {
      for (const item of field.many && Array.isArray(value) ? value : [value]) {
        content +=
          field.children && isFields(item)
            ? element(schema, tag, '', field.children, item)
            : `<${tag}>${escapeXml(lexicalForm(item))}</${tag}>`;
      }
    }
  }
  return content ? `<${name}${attributes}>${content}</${name}>` : `<${name}${attributes}/>`;
}

/** A value as one text. Numbers have no exponent, which `xs:decimal` forbids, and money reads `12.5 USD`. */
export function lexicalForm(value: Value): string {
  if (Array.isArray(value)) return value.map(lexicalForm).join(', ');
  if (isFields(value)) return Object.values(value).map(lexicalForm).filter(Boolean).join(' ');
  return typeof value === 'number' ? withoutExponent(value) : String(value ?? '');
}
