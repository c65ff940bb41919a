import { columnsOf } from '../../formats/readers/column-types.js';
import { escapeXml } from '../../page/markup.js';
import { collapse } from '../../page/text.js';
import { getField, isFields, setField, type Column, type Fields, type Value } from '../../records/record.js';

export interface XmlElement {
  readonly name: string;
  readonly attributes: Map<string, string>;
  children: XmlItem[];
}

export type XmlItem = XmlElement | string;

const isText = (item: XmlItem): item is string => typeof item === 'string';

function tagged({ name, attributes }: XmlElement, content: string): string {
  const written = [...attributes].map(([key, value]) => ` ${key}="${escapeXml(value)}"`).join('');
  return content ? `<${name}${written}>${content}</${name}>` : `<${name}${written}/>`;
}

export function compactXml(item: XmlItem): string {
  return isText(item) ? escapeXml(item) : tagged(item, item.children.map(compactXml).join(''));
}

/** A line for each item, with no root added. Content is indented unless it holds text. */
export function xmlOfItems(items: readonly XmlItem[], indent = ''): string {
  const lineOf = (item: XmlItem): string =>
    isText(item) || item.children.length === 0 || item.children.some((child) => isText(child) && child.trim())
      ? compactXml(item)
      : tagged(item, `\n${xmlOfItems(item.children, `${indent}  `)}${indent}`);
  return items.map((item) => (isText(item) && !item.trim() ? '' : `${indent}${lineOf(item)}\n`)).join('');
}

/** A record for each item. Attributes and children are its fields, and a repeated child is a list. */
export function recordsOfItems(items: readonly XmlItem[]): { columns: Column[]; records: Fields[] } {
  const found = items.map((item): Fields => {
    const value = valueOf(item);
    return isFields(value) ? value : { [isText(item) ? '_text' : item.name]: value };
  });
  const columns = columnsOf(found);
  const records = found.map((fields) =>
    Object.fromEntries(
      columns.map(({ name, many }) => {
        const value = getField(fields, name);
        return [name, many ? [value ?? []].flat() : value];
      }),
    ),
  );
  return { columns, records };
}

function valueOf(item: XmlItem): Value {
  if (isText(item)) return item;
  const fields: Fields = {};
  const add = (name: string, value: Value): void => {
    const old = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (Array.isArray(old)) old.push(value);
    else setField(fields, name, old === undefined ? value : [old, value]);
  };
  for (const [name, value] of item.attributes) if (!name.startsWith('xmlns:')) add(name, value);
  for (const child of item.children) if (!isText(child)) add(child.name, valueOf(child));
  const text = item.children.some((child) => isText(child) && child.trim()) ? collapse(textIn(item)) : null;
  if (Object.keys(fields).length === 0) return text;
  return text === null ? fields : { _text: text, ...fields };
}

function textIn(item: XmlItem): string {
  return isText(item) ? item : item.children.map(textIn).join('');
}
