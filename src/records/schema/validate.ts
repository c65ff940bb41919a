import type { Fields } from '../record.js';
import type { Schema } from './schema.js';
import { recordsToXml, recordToXml } from './xml.js';

/** Gives a synchronous check of one record, which returns what is wrong with it. */
export async function recordValidator(schema: Schema): Promise<(record: Fields) => string | undefined> {
  const { grammar, root } = schema;
  if (!grammar) return () => undefined;
  const { violationsOf } = await import('./validator.js');
  return (record) =>
    violationsOf(grammar, root ? [...recordsToXml(schema, [record])].join('') : recordToXml(schema, record))[0]?.cause;
}
