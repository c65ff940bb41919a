import { basename, extname } from 'node:path';
import type { CompiledWrapper } from '../extract/compile.js';
import {
  jsonSchemaOf,
  typeScriptOf,
  withSource,
  objectShapeOf,
  type ValueShape,
} from '../extract/declarations/record-types.js';
import { dtdOf, xsdOf, type XmlModel } from '../extract/declarations/xml-model.js';
import { W4fExtractor } from '../extract/hel/compile.js';
import { readWrapper, type WrapperInput } from '../engine/load.js';

export const SCHEMA_LANGUAGES = ['dtd', 'xsd', 'json-schema', 'ts'] as const;
export type SchemaLanguage = (typeof SCHEMA_LANGUAGES)[number];

export interface SchemaOptions {
  readonly as?: SchemaLanguage;
}

/** `my-shop.elog` gives `MyShop`. */
export function typeNameOf(file: string): string {
  const words = basename(file, extname(file)).match(/[\p{L}\d]+/gu) ?? [];
  return words
    .map((word) => word.replace(/^./u, (first) => first.toUpperCase()))
    .join('')
    .replace(/^(?!\p{L})/u, 'Wrapper');
}

function recordShape({ extractor }: CompiledWrapper): ValueShape {
  return withSource(extractor instanceof W4fExtractor ? extractor.rowShape : objectShapeOf(extractor.columns));
}

/** A run that has several roots puts `<documents>` around them. */
function xmlModel({ extractor }: CompiledWrapper): XmlModel {
  const model = extractor.xmlModel();
  if (model.some(({ name }) => name === 'documents')) return model;
  return [...model, { name: 'documents', attributes: [], children: [model[0]!.name], repeats: true, hasText: false }];
}

export function schemaOf(wrapper: CompiledWrapper, language: SchemaLanguage): string {
  const { extractor, source } = wrapper;
  const name = typeNameOf(source.file);
  if (language === 'dtd') return dtdOf(xmlModel(wrapper));
  if (language === 'xsd') return xsdOf(xmlModel(wrapper));
  if (language === 'json-schema') {
    const header = { $schema: 'https://json-schema.org/draft/2020-12/schema', title: `${name}Record` };
    return `${JSON.stringify({ ...header, ...jsonSchemaOf(recordShape(wrapper)) }, null, 2)}\n`;
  }
  const valueShape = extractor instanceof W4fExtractor && extractor.valueShape;
  const valueType = valueShape ? `\nexport type ${name}Value = ${typeScriptOf(valueShape)};\n` : '';
  // An interface would not pass for a `DataRecord`, since it has no implicit index signature.
  return `export type ${name}Record = ${typeScriptOf(recordShape(wrapper))};\n${valueType}`;
}

/** Declares a wrapper's XML (`dtd`, `xsd`) or its records (`json-schema`, `ts`). */
export async function schema(wrapper: WrapperInput, { as = 'json-schema' }: SchemaOptions = {}): Promise<string> {
  return schemaOf(await readWrapper(wrapper), as);
}
