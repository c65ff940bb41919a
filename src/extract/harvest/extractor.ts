// A request as an extractor. A page's values depend on that page alone, so no order or batch can change them.
import { valuesOf, type Column, type DataRecord } from '../../records/record.js';
import { parseSchema } from '../../records/schema/parse.js';
import { keyOf, type Schema, type SchemaField } from '../../records/schema/schema.js';
import type { Problem } from '../../syntax/problem.js';
import type { Source } from '../../syntax/source.js';
import type { Extractor } from '../extractor.js';
import { onePageExtractor } from '../one-page.js';
import { harvestPage, type HarvestedPage, type HarvesterOptions } from './harvester.js';
import { schemaOfFields } from './request/field-list.js';
import { HarvestRequest } from './request/request.js';
import { joinRules, parseRules } from './rules/rule-file.js';
import { traceOf, type PageTrace } from './trace.js';

export interface HarvestSource extends Omit<HarvesterOptions, 'locale'> {
  readonly kind: 'harvest';
  readonly file: string;
  /** A schema's text, or a list of fields with the name of their record. */
  readonly schema: Source | { readonly fields: string; readonly element?: string };
  readonly ontology?: Source;
  readonly rules: readonly Source[];
  /** Whether a page's result is to hold its `trace`, and the `harvested` page to learn a wrapper from. */
  readonly traces?: boolean;
  readonly keepsPages?: boolean;
}

export interface HarvestResult {
  readonly records: DataRecord[];
  readonly isList: boolean;
  readonly trace?: PageTrace;
  readonly harvested?: HarvestedPage;
}

export interface HarvestExtractor extends Extractor {
  readonly harvestRequest: HarvestRequest;
}

export async function harvestExtractor(source: HarvestSource): Promise<HarvestExtractor> {
  const request = await requestOf(source);
  const key = keyOf(request.schema) ?? [];
  const columns = request.schema.fields.map(columnOf);
  // A key such as a product's name holds only within one list. A page with one record is known by its address.
  const newPartOf: Extractor['newPartOf'] = async (record, isNew, root) => {
    const values = key.length > 0 ? key.map((name) => record[name]) : valuesOf(record);
    const identity = (root.content as HarvestResult).isList ? [URL.parse(root.source)?.host, values] : root.source;
    return (await isNew([columns.map(({ name }) => name), identity])) ? record : undefined;
  };
  const about = { columns, key, newPartOf, isLocal: source.keepsPages };
  const extractor = onePageExtractor(about, (page, options, warn): HarvestResult => {
    const { confidence, relevance } = source;
    const harvested = harvestPage(page, request, { ...options, confidence, relevance });
    const { records, isList, problems } = harvested;
    problems.forEach(warn);
    if (records.length === 0) warn(whyEmpty(harvested));
    const trace = source.traces ? traceOf(harvested) : undefined;
    return { records, isList, trace, harvested: source.keepsPages ? harvested : undefined };
  });
  return { ...extractor, harvestRequest: request };
}

export async function requestOf({
  schema,
  ontology,
  rules,
}: Pick<HarvestSource, 'schema' | 'ontology' | 'rules'>): Promise<HarvestRequest> {
  const parsed = await schemaOf(schema);
  const sets = [];
  for (const each of rules) sets.push(await parseRules(each));
  const terms = ontology && (await (await import('../../records/ontology/ontology.js')).parseOntology(ontology));
  return new HarvestRequest(parsed, joinRules(sets), terms);
}

async function schemaOf(schema: HarvestSource['schema']): Promise<Schema> {
  if ('text' in schema) return parseSchema(schema);
  return { ...schemaOfFields(schema.fields), ...(schema.element && { element: schema.element }) };
}

function columnOf({ name, type, many = false, children }: SchemaField): Column {
  return children ? { name, many, children: children.map(columnOf) } : { name, many, type };
}

function whyEmpty({ page, isRelevant, reason }: HarvestedPage): Problem {
  const cause = isRelevant ? `${reason}, but no value is sure enough` : `set aside, because ${reason}`;
  const remedy = isRelevant
    ? 'Lower --confidence, or add a rule'
    : 'If it is relevant, add its words to the ontology or lower --relevance';
  return { code: isRelevant ? 'no-values' : 'irrelevant-page', at: { file: page.source }, cause, remedy };
}
