import { schemaOfFields } from '../extract/harvest/request/field-list.js';
import { HarvestRequest } from '../extract/harvest/request/request.js';
import { joinRules, parseRules } from '../extract/harvest/rules/rule-file.js';
import type { FetchOptions } from '../fetch/options.js';
import { packageFile } from '../formats/package-file.js';
import { parseSchema } from '../records/schema/parse.js';
import type { Schema } from '../records/schema/schema.js';
import { quote, UsageError } from '../syntax/problem.js';
import type { Source } from '../syntax/source.js';
import { suggest } from '../syntax/suggest.js';
import { readSource } from './wrapper.js';

export const DOMAINS: readonly string[] = ['product', 'article', 'job', 'event', 'recipe', 'property'];

/** What to harvest: a `schema`, some `fields`, or a `domain`. With either of the others, a domain lends its ontology. */
export interface RequestOptions extends Pick<FetchOptions, 'access'> {
  /** An XSD or DTD file. */
  readonly schema?: string;
  /** A list such as `name,price:money`. */
  readonly fields?: string;
  /** `product`, `article`, `job`, `event`, `recipe` or `property`. */
  readonly domain?: string;
  /** A Turtle or RDF/XML file. */
  readonly ontology?: string;
  /** Rule files, which add to the shipped rules. */
  readonly rules?: readonly string[];
}

function refuse(cause: string, remedy: string): never {
  throw new UsageError({ code: 'bad-request', cause, remedy });
}

async function domainFile(domain: string, ending: string): Promise<Source> {
  const name = domain.trim().toLowerCase();
  if (!DOMAINS.includes(name)) refuse(`there is no domain ${quote(domain)}`, suggest(name, DOMAINS));
  return readSource(packageFile('data', 'domains', name + ending));
}

async function schemaOf(options: RequestOptions): Promise<Schema> {
  const { schema, fields, domain } = options;
  if (schema !== undefined && fields !== undefined) refuse('both a schema and a list of fields are given', 'Keep one');
  if (schema !== undefined) return parseSchema(await readSource(schema, options));
  if (fields !== undefined)
    return { ...schemaOfFields(fields), ...(domain && { element: domain.trim().toLowerCase() }) };
  if (domain !== undefined) return parseSchema(await domainFile(domain, '.xsd'));
  return refuse('nothing says what to harvest', 'Give --domain product, --fields name,price:money or --schema FILE');
}

export async function readRequest(options: RequestOptions): Promise<HarvestRequest> {
  const { ontology, domain, rules = [] } = options;
  const schema = await schemaOf(options);
  const ready = domain === undefined ? undefined : await domainFile(domain, '.ttl');
  const terms = ontology === undefined ? ready : await readSource(ontology, options);
  const sets = [await parseRules(await readSource(packageFile('data', 'harvest', 'rules.xml')))];
  for (const file of rules) sets.push(await parseRules(await readSource(file, options)));
  const parsed = terms && (await (await import('../records/ontology/ontology.js')).parseOntology(terms));
  return new HarvestRequest(schema, joinRules(sets), parsed);
}
