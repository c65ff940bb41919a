import { errorAt, type Source } from '../../syntax/source.js';
import type { Schema } from './schema.js';

function jsonOf(source: Source): unknown {
  try {
    return JSON.parse(source.text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const offset = Number(/position (\d+)/.exec(message)?.[1] ?? (message.includes('end of') ? source.text.length : 0));
    const fault = message.replace(/ in JSON at position[^]*/, '').replace(/\s+/g, ' ');
    throw errorAt(source, offset, 'bad-schema', `this is not valid JSON: ${fault}`, 'Correct it');
  }
}

/** Reads a request: a JSON Schema, an XSD or a DTD. No other file is ever read on its behalf. */
export async function parseSchema(source: Source): Promise<Schema> {
  if (/\.json$/i.test(source.file) || /^\s*\{/.test(source.text))
    return (await import('./json-schema.js')).schemaOfJson(jsonOf(source), source.file);
  const isDtd = /\.dtd$/i.test(source.file) || (/<!ELEMENT\s/.test(source.text) && !/[<:]schema\s/.test(source.text));
  return isDtd ? (await import('./dtd.js')).parseDtd(source) : (await import('./xsd.js')).parseXsd(source);
}
