import { readTextFile } from '../formats/text-file.js';
import type { Ontology } from '../records/ontology/ontology.js';
import { parseSchema } from '../records/schema/parse.js';
import type { Schema } from '../records/schema/schema.js';

/** Reads an XSD or a DTD. */
export async function readSchema(file: string): Promise<Schema> {
  return parseSchema({ file, text: await readTextFile(file) });
}

/** Reads Turtle or RDF/XML. */
export async function readOntology(file: string): Promise<Ontology> {
  const { parseOntology } = await import('../records/ontology/ontology.js');
  return parseOntology({ file, text: await readTextFile(file) });
}
