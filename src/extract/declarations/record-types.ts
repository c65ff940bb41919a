// The type of a wrapper's records, as JSON Schema and as TypeScript.
import type { Column, Fields } from '../../records/record.js';

/** What both are printed from. */
export type ValueShape =
  | { readonly kind: 'string' | 'number' | 'boolean' | 'null' | 'unknown' }
  | { readonly kind: 'list'; readonly item: ValueShape }
  | { readonly kind: 'either'; readonly choices: readonly ValueShape[] }
  | { readonly kind: 'object'; readonly fields: readonly (readonly [name: string, shape: ValueShape])[] };

const STRING: ValueShape = { kind: 'string' };
const NUMBER: ValueShape = { kind: 'number' };
const MONEY: ValueShape = {
  kind: 'object',
  fields: [
    ['amount', NUMBER],
    ['currency', orNull(STRING)],
  ],
};

function either(...shapes: readonly ValueShape[]): ValueShape {
  return { kind: 'either', choices: shapes.flatMap((shape) => (shape.kind === 'either' ? shape.choices : shape)) };
}

export function orNull(shape: ValueShape): ValueShape {
  return either(shape, { kind: 'null' });
}

function itemShapeOf({ type, children, recurs }: Column): ValueShape {
  if (recurs) return { kind: 'unknown' };
  if (children) return objectShapeOf(children);
  if (type === 'money') return MONEY;
  return type === 'number' || type === 'boolean' ? { kind: type } : STRING;
}

function shapeOf(column: Column): ValueShape {
  const item = itemShapeOf(column);
  // Text that does not fit its type is null, in a list too.
  const list: ValueShape = { kind: 'list', item: column.type && column.type !== 'text' ? orNull(item) : item };
  if (column.many) return list;
  const value = column.many === false ? item : either(item, list);
  return column.required ? value : orNull(value);
}

export function objectShapeOf(columns: readonly Column[]): ValueShape {
  return { kind: 'object', fields: columns.map((column) => [column.name, shapeOf(column)]) };
}

export function withSource(shape: ValueShape): ValueShape {
  return shape.kind === 'object' ? { ...shape, fields: [...shape.fields, ['_source', STRING]] } : shape;
}

export function jsonSchemaOf(shape: ValueShape): Fields {
  switch (shape.kind) {
    case 'unknown':
      return {};
    case 'list':
      return { type: 'array', items: jsonSchemaOf(shape.item) };
    case 'either':
      return { anyOf: shape.choices.map(jsonSchemaOf) };
    case 'object':
      return {
        type: 'object',
        properties: Object.fromEntries(shape.fields.map(([name, field]) => [name, jsonSchemaOf(field)])),
        required: shape.fields.map(([name]) => name),
      };
    default:
      return { type: shape.kind };
  }
}

export function typeScriptOf(shape: ValueShape, indent = ''): string {
  switch (shape.kind) {
    case 'list': {
      const item = typeScriptOf(shape.item, indent);
      return shape.item.kind === 'either' ? `(${item})[]` : `${item}[]`;
    }
    case 'either':
      return shape.choices.map((choice) => typeScriptOf(choice, indent)).join(' | ');
    case 'object': {
      const members = shape.fields.map(([name, field]) => {
        const key = /^[\p{L}_$][\p{L}\d_$]*$/u.test(name) ? name : JSON.stringify(name);
        return `${indent}  ${key}: ${typeScriptOf(field, `${indent}  `)};\n`;
      });
      return `{\n${members.join('')}${indent}}`;
    }
    default:
      return shape.kind;
  }
}
