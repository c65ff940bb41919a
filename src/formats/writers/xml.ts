import { escapeXml, XML_DECLARATION, xmlName } from '../../page/markup.js';
import { getField, isFields, type Column, type Fields, type Value } from '../../records/record.js';
import type { OpenTable } from '../batches.js';

export async function* xmlText(tables: AsyncIterable<OpenTable>): AsyncIterable<string> {
  yield `${XML_DECLARATION}<records>\n`;
  for await (const { columns, batches } of tables) {
    for await (const batch of batches) yield batch.map((record) => element('record', record, columns, '  ')).join('');
  }
  yield '</records>\n';
}

/** A list repeats its element, and null leaves it out. A name that XML forbids is replaced, and kept in `name`. */
function element(name: string, value: Value, columns: readonly Column[] | undefined, indent: string): string {
  if (value === null) return '';
  if (Array.isArray(value)) {
    return value.map((item) => element(name, Array.isArray(item) ? { item } : item, columns, indent)).join('');
  }
  const tag = xmlName(name);
  const start = tag === name ? tag : `${tag} name="${escapeXml(name)}"`;
  const content = isFields(value) ? `\n${members(value, columns, `${indent}  `)}${indent}` : escapeXml(String(value));
  return `${indent}<${start}>${content}</${tag}>\n`;
}

function members(fields: Fields, columns: readonly Column[] = [], indent: string): string {
  let xml = '';
  for (const { name, children } of columns) xml += element(name, getField(fields, name), children, indent);
  for (const name of Object.keys(fields)) {
    if (!columns.some((column) => column.name === name)) xml += element(name, getField(fields, name), [], indent);
  }
  return xml;
}
