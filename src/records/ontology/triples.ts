import { UsageError } from '../../syntax/problem.js';
import { placeOnLine, type Source } from '../../syntax/source.js';

export interface RdfNode {
  readonly termType: string;
  readonly value: string;
}

export interface Triple {
  readonly subject: RdfNode;
  readonly predicate: RdfNode;
  readonly object: RdfNode;
}

const BASE = 'https://ontology.invalid/';
const STARTS_AS_XML = /^\s*<(?:[?!]|[\w.:-]+\s)/;

/** Reads Turtle or RDF/XML. Neither parser fetches anything, so `owl:imports` is just a statement. */
export async function readTriples(source: Source): Promise<Triple[]> {
  return STARTS_AS_XML.test(source.text) ? readRdfXml(source) : readTurtle(source);
}

function faultAt(
  source: Source,
  line: number,
  column: number | undefined,
  message: string,
  syntax: string,
): UsageError {
  return new UsageError({
    code: 'bad-ontology',
    at: placeOnLine(source, line, column),
    cause: message.replace(/\.$/, '').replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase()),
    remedy: `Correct the ${syntax} there`,
  });
}

async function readTurtle(source: Source): Promise<Triple[]> {
  const { Parser } = await import('n3');
  try {
    return new Parser({ baseIRI: BASE, format: 'text/turtle' }).parse(source.text);
  } catch (error) {
    const [, message, line = 1] = /^(.*?)(?: on line (\d+))?\.?$/s.exec((error as Error).message)!;
    throw faultAt(source, Number(line), undefined, message!, 'Turtle');
  }
}

async function readRdfXml(source: Source): Promise<Triple[]> {
  // The RDF parser alone would take a file that was cut short.
  const { checked, parseDocument } = await import('../schema/libxml.js');
  checked(source, () => parseDocument(source.text), 'ontology').dispose();
  const { RdfXmlParser } = await import('rdfxml-streaming-parser');
  const parser = new RdfXmlParser({ baseIRI: BASE, trackPosition: true, allowDuplicateRdfIds: true });
  const triples: Triple[] = [];
  return new Promise((resolve, reject) => {
    parser.on('data', (triple: Triple) => triples.push(triple));
    parser.on('end', () => resolve(triples));
    parser.on('error', ({ message }: Error) => {
      const [, line = 1, column, cause] = /^(?:(?:Line )?(\d+)(?::| column )(\d+): )?(.*)$/s.exec(message)!;
      reject(faultAt(source, Number(line), Number(column) || undefined, cause!, 'RDF/XML'));
    });
    parser.end(source.text);
  });
}
