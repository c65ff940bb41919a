import type { Source } from '../../syntax/source.js';
import type { Schema } from './schema.js';

/** Reads a request, an XSD or a DTD. No other file is ever read on its behalf. */
export async function parseSchema(source: Source): Promise<Schema> {
  const isDtd = /\.dtd$/i.test(source.file) || (/<!ELEMENT\s/.test(source.text) && !/[<:]schema\s/.test(source.text));
  return isDtd ? (await import('./dtd.js')).parseDtd(source) : (await import('./xsd.js')).parseXsd(source);
}
