// The objects and records that a template gives, and their types.
import { uniqueNamer } from '../../formats/unique-names.js';
import { setField, TRACE_FIELDS, type Column, type Fields, type Value } from '../../records/record.js';
import { orNull, type ValueShape } from '../declarations/record-types.js';
import type { Fitter } from './fit.js';
import type { Found, Leaf } from './nsl.js';
import { ROOT_NAME, type Template } from './template.js';

type RecordTemplate = Template & { kind: 'record' };

/** Gives a leaf its value. `path` is dotted, as in provenance. */
export type ReadLeaf = (leaf: Leaf, template: Template, path: string) => Value;

const fieldNames = new WeakMap<Template, string[]>();

/** XML allows one name twice in a record, and an object does not. */
function namesOf(template: RecordTemplate): string[] {
  if (!fieldNames.has(template)) {
    const unique = uniqueNamer();
    for (const reserved of TRACE_FIELDS) unique(reserved);
    fieldNames.set(
      template,
      template.parts.map(({ name }) => unique(name)),
    );
  }
  return fieldNames.get(template)!;
}

export function valueOf(fitter: Fitter, template: Template, found: Found, read: ReadLeaf, prefix = ''): Value {
  if (template.kind === 'list') {
    return fitter
      .items(template, found)
      .map((item, at) => valueOf(fitter, template.item, item, read, `${prefix}${at}.`));
  }
  if (template.kind !== 'record') {
    const leaf = fitter.leaf(template, found);
    return leaf && read(leaf, template, prefix);
  }
  const object: Fields = {};
  const members = fitter.members(template, found);
  namesOf(template).forEach((name, at) =>
    setField(object, name, valueOf(fitter, template.parts[at]!, members[at]!, read, `${prefix}${name}.`)),
  );
  return object;
}

/** Records are the items under a template's outer lists. */
export function rowsOf(fitter: Fitter, template: Template, found: Found): Found[] {
  if (template.kind === 'list')
    return fitter.items(template, found).flatMap((item) => rowsOf(fitter, template.item, item));
  return [template.kind === 'record' ? found : [found]];
}

/** The template that each of `rowsOf` fits. */
export function rowTemplateOf(template: Template): RecordTemplate {
  if (template.kind === 'list') return rowTemplateOf(template.item);
  if (template.kind === 'record') return template;
  const isUnnamed = template.name === ROOT_NAME || /^record(?:_item)*$/.test(template.name);
  return { ...template, kind: 'record', parts: [isUnnamed ? { ...template, name: 'value' } : template] };
}

function columnOf(name: string, template: Template): Column {
  if (template.kind === 'record') return { name, many: false, required: true, children: columnsOf(template) };
  if (template.kind !== 'list') return { name, many: false, type: template.kind === 'number' ? 'number' : 'text' };
  return template.item.kind === 'list' ? { name, many: true } : { ...columnOf(name, template.item), many: true };
}

export function columnsOf(template: RecordTemplate): Column[] {
  return namesOf(template).map((name, at) => columnOf(name, template.parts[at]!));
}

export function shapeOf(template: Template): ValueShape {
  if (template.kind === 'list') return { kind: 'list', item: shapeOf(template.item) };
  if (template.kind !== 'record') return orNull({ kind: template.kind === 'number' ? 'number' : 'string' });
  return { kind: 'object', fields: namesOf(template).map((name, at) => [name, shapeOf(template.parts[at]!)]) };
}
