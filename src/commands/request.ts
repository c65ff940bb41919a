import type { Ontology } from '../records/ontology/ontology.js';
import { parseSchema } from '../records/schema/parse.js';
import type { Schema } from '../records/schema/schema.js';
import { readSource } from './wrapper.js';

/** Reads an XSD or a DTD. */
export async function readSchema(file: string): Promise<Schema> {
  return parseSchema(await readSource(file));
}

/** Reads Turtle or RDF/XML. */
export async function readOntology(file: string): Promise<Ontology> {
  const { parseOntology } = await import('../records/ontology/ontology.js');
  return parseOntology(await readSource(file));
}
