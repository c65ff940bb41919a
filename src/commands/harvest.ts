import { readSource } from '../engine/load.js';
import type { CrawlOptions } from '../engine/options.js';
import { Run } from '../engine/run.js';
import type { Extraction } from '../extract/extractor.js';
import {
  harvestExtractor,
  type HarvestExtractor,
  type HarvestResult,
  type HarvestSource,
} from '../extract/harvest/extractor.js';
import type { HarvesterOptions } from '../extract/harvest/harvester.js';
import type { PageTrace } from '../extract/harvest/trace.js';
import type { Pages } from '../fetch/held.js';
import type { FetchOptions } from '../fetch/options.js';
import { packageFile } from '../formats/package-file.js';
import type { DataRecord, Provenance, Records } from '../records/record.js';
import type { Schema } from '../records/schema/schema.js';
import { conform, isStandardSchema, jsonSchemaOf, type StandardSchema } from '../records/schema/standard-schema.js';
import { quote, UsageError, type Reporter } from '../syntax/problem.js';
import { reporterOf } from '../syntax/reporter.js';
import type { Source } from '../syntax/source.js';
import { suggest } from '../syntax/suggest.js';

export const DOMAINS: readonly string[] = [
  'product',
  'article',
  'job',
  'event',
  'recipe',
  'property',
  'book',
  'film',
  'vehicle',
  'business',
];

/** What to harvest: a `schema`, some `fields`, or a `domain`. With either of the others, a domain lends its ontology. */
export interface RequestOptions extends Pick<FetchOptions, 'access'> {
  /** A file with a JSON Schema, an XSD or a DTD. Or a JSON Schema as an object, or a Standard Schema such as Zod's. */
  readonly schema?: string | StandardSchema | Readonly<Record<string, unknown>>;
  /** A list such as `name,price:money`. */
  readonly fields?: string;
  /** `product`, `article`, `job`, `event`, `recipe`, `property`, `book`, `film`, `vehicle` or `business`. */
  readonly domain?: string;
  /** A Turtle or RDF/XML file. */
  readonly ontology?: string;
  /** Rule files, which add to the shipped rules. */
  readonly rules?: readonly string[];
}

export interface HarvestOptions extends CrawlOptions, RequestOptions, HarvesterOptions {
  /** A file in which to save what was found on the site, as an Elog wrapper. */
  readonly save?: string;
  /** Hears why each page gave what it gave. */
  readonly onTrace?: (trace: PageTrace) => void;
}

type Traced<Shape> = Shape & { _source: string; _provenance?: Provenance };

/** Fills a request from pages of any site. A page that is not relevant is set aside with a warning. */
export function harvest<Output extends object>(
  pages: Pages,
  options: HarvestOptions & { readonly schema: StandardSchema<Output> },
): Promise<Records<Traced<Output extends readonly (infer Item)[] ? Item : Output>>>;
export function harvest(pages: Pages, options: HarvestOptions): Promise<Records>;
export async function harvest(pages: Pages, options: HarvestOptions): Promise<Records<unknown>> {
  const { run, schema, saveWrapper } = await openHarvest(pages, options);
  const records = await run.collect();
  await saveWrapper();
  if (!isStandardSchema(options.schema)) return records;
  const conforming = await conformingTo(options.schema, schema, records, reporterOf(options));
  return Object.defineProperty(conforming, 'verdict', { value: records.verdict }) as Records<unknown>;
}

/** The records as the schema gives them back. One that it refuses would belie the result's type, and is left out. */
async function conformingTo(
  standard: StandardSchema,
  { fields, root }: Schema,
  records: readonly DataRecord[],
  reporter: Reporter,
): Promise<unknown[]> {
  const conforming: unknown[] = [];
  for (const record of records) {
    const { _source, _provenance } = record;
    const outcome = await conform(standard, fields, record, root !== undefined);
    if ('value' in outcome)
      conforming.push({ ...(outcome.value as object), _source, ...(_provenance && { _provenance }) });
    else {
      const cause = `a record was left out, because the schema refuses it (${outcome.fault})`;
      const remedy = 'Make the field optional to keep such records';
      reporter.warn({ code: 'rejected-record', at: { file: String(_source) }, cause, remedy });
    }
  }
  return conforming;
}

/** The request is checked at once. `saveWrapper` is to be called once the pages are read. */
export async function openHarvest(
  pages: Pages,
  options: HarvestOptions,
): Promise<{ run: Run; schema: Schema; saveWrapper(): Promise<void> }> {
  const compiled = await compileHarvest(options);
  const request = compiled.extractor.harvestRequest;
  const saver =
    options.save === undefined
      ? undefined
      : new (await import('../learn/from-harvest.js')).Saver(options.save, options);
  const onResult = ({ content }: Extraction): void => {
    const { trace, harvested } = content as HarvestResult;
    if (trace) options.onTrace?.(trace);
    if (harvested) saver?.add(harvested);
  };
  const run = await Run.open(compiled, pages, { ...options, onResult });
  return { run, schema: request.schema, saveWrapper: async () => saver?.save(request) };
}

export async function compileHarvest(
  options: HarvestOptions,
): Promise<{ source: HarvestSource; extractor: HarvestExtractor }> {
  const { ontology, domain, confidence, relevance } = options;
  const schema = await schemaOf(options);
  const ready = domain === undefined ? undefined : await domainFile(domain, '.ttl');
  const rules = [await readSource(packageFile('data', 'harvest', 'rules.xml'))];
  for (const file of options.rules ?? []) rules.push(await readSource(file, options));
  const source: HarvestSource = {
    ...{ kind: 'harvest', file: 'harvest', schema, rules, confidence, relevance },
    ontology: ontology === undefined ? ready : await readSource(ontology, options),
    traces: options.onTrace !== undefined,
    keepsPages: options.save !== undefined,
  };
  return { source, extractor: await harvestExtractor(source) };
}

function refuse(cause: string, remedy: string): never {
  throw new UsageError({ code: 'bad-request', cause, remedy });
}

async function domainFile(domain: string, ending: string): Promise<Source> {
  const name = domain.trim().toLowerCase();
  if (!DOMAINS.includes(name)) refuse(`there is no domain ${quote(domain)}`, suggest(name, DOMAINS));
  return readSource(packageFile('data', 'domains', name + ending));
}

async function schemaOf(options: RequestOptions): Promise<HarvestSource['schema']> {
  const { schema, fields, domain } = options;
  if (schema !== undefined && fields !== undefined) refuse('both a schema and a list of fields are given', 'Keep one');
  if (typeof schema === 'string') return readSource(schema, options);
  if (schema !== undefined)
    return { file: 'schema', text: JSON.stringify(isStandardSchema(schema) ? jsonSchemaOf(schema) : schema) };
  if (fields !== undefined) return { fields, element: domain?.trim().toLowerCase() };
  if (domain !== undefined) return domainFile(domain, '.xsd');
  return refuse('nothing says what to harvest', 'Give --domain product, --fields name,price:money or --schema FILE');
}
