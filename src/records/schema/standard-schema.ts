// A request given as an object of Zod, ArkType or another library, through the interfaces of standardschema.dev.
import { UsageError } from '../../syntax/problem.js';
import { getField, isFields, setField, type Fields, type Value } from '../record.js';
import type { SchemaField } from './schema.js';

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Outcome<Output> = { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

export interface StandardSchema<Output = unknown> {
  readonly '~standard': {
    readonly vendor: string;
    readonly validate: (value: unknown) => Outcome<Output> | Promise<Outcome<Output>>;
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema?: { readonly input: (options: { readonly target: 'draft-2020-12' }) => unknown };
  };
}

/** Some libraries' schemas are functions. */
export const isStandardSchema = (schema: unknown): schema is StandardSchema =>
  schema !== null && (typeof schema === 'object' || typeof schema === 'function') && '~standard' in schema;

/** The JSON Schema of what a schema takes in. */
export function jsonSchemaOf({ '~standard': { vendor, jsonSchema } }: StandardSchema): unknown {
  const refuse = (cause: string, remedy: string): never => {
    throw new UsageError({ code: 'bad-schema', cause: `this ${vendor} schema ${cause}`, remedy });
  };
  if (!jsonSchema) return refuse('does not tell its fields', 'Give one that implements Standard JSON Schema too');
  try {
    return jsonSchema.input({ target: 'draft-2020-12' });
  } catch (error) {
    return refuse(
      `has no JSON Schema: ${(error as Error).message}`,
      'Ask for JSON values, such as a date as an ISO string',
    );
  }
}

/** In these libraries an optional field is absent, and null only where the schema says so. */
function withoutNulls(fields: readonly SchemaField[], record: Fields): Fields {
  const given: Fields = {};
  for (const { name, nullable, children } of fields) {
    const inner = (value: Value): Value =>
      Array.isArray(value) ? value.map(inner) : children && isFields(value) ? withoutNulls(children, value) : value;
    const value = getField(record, name);
    if (value !== null || nullable) setField(given, name, inner(value));
  }
  return given;
}

/** What a schema makes of a record, or else what it finds wrong with it. `isOfList` is for the schema of a list. */
export async function conform(
  schema: StandardSchema,
  fields: readonly SchemaField[],
  record: Fields,
  isOfList: boolean,
): Promise<{ value: unknown } | { fault: string }> {
  const given = withoutNulls(fields, record);
  const outcome = await schema['~standard'].validate(isOfList ? [given] : given);
  if (!outcome.issues) return { value: isOfList ? (outcome.value as unknown[])[0] : outcome.value };
  const { message, path = [] } = outcome.issues[0]!;
  const place = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
  return { fault: place ? `${place}: ${message}` : message };
}
