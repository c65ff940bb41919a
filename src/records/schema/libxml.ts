import { ParseOption, XmlDocument, XmlLibError } from 'libxml2-wasm';
import { UsageError, type Problem } from '../../syntax/problem.js';
import { placeOnLine, type Source } from '../../syntax/source.js';

const ERROR_LEVEL = 2;

/** Parses XML without reading any external entity. The caller disposes of the document. */
export function parseDocument(text: string): XmlDocument {
  const option = ParseOption.XML_PARSE_NO_XXE | ParseOption.XML_PARSE_NONET | ParseOption.XML_PARSE_IGNORE_ENC;
  return XmlDocument.fromString(text, { option });
}

/** What libxml2 reported in `error`, as problems in `source`. Anything else is thrown on. */
export function problemsIn(error: unknown, source: Source, code: string): Problem[] {
  if (!(error instanceof XmlLibError)) throw error;
  const details = error.details.filter((detail) => detail.level >= ERROR_LEVEL);
  return (details.length > 0 ? details : [{ message: error.message, line: 1, col: 0 }]).map(
    ({ message, line, col }) => ({
      code,
      at: placeOnLine(source, Math.max(line, 1), col || undefined),
      cause: message
        .trim()
        .split('\n')[0]!
        .replaceAll('{http://www.w3.org/2001/XMLSchema}', 'xs:')
        .replace(/\.$/, '')
        .replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase()),
    }),
  );
}

/** Runs a libxml2 step on a user's file, and turns its first complaint into an error at that place. */
export function checked<T>(source: Source, step: () => T, kind: 'schema' | 'ontology' = 'schema'): T {
  try {
    return step();
  } catch (error) {
    throw new UsageError({ ...problemsIn(error, source, `bad-${kind}`)[0]!, remedy: `Correct the ${kind} there` });
  }
}
