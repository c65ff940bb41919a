// The mediator: clean, accept, match and merge. It is pure, and takes records wherever they came from.
import {
  setField,
  type Column,
  type DataRecord,
  type Fields,
  type Provenance,
  type RecordTable,
} from '../../records/record.js';
import { keyOf } from '../../records/schema/schema.js';
import { quote, type Problem } from '../../syntax/problem.js';
import { align, fieldNamed, plainName, type Alignment } from './alignment.js';
import { changesSince } from './changes.js';
import { groupRows, nameOf, valueIn, type Identity } from './grouping.js';
import { withoutMisfits } from './misfits.js';
import { isPriceName, offerOf, rowsOfOffer, type Offer } from './offers.js';
import { checkTrust, rowsOf, type Row } from './rows.js';
import { settle, settleWithPrice, type Strategy } from './settle.js';
import type { FusionOptions, FusionSource } from './source.js';
import {
  TRACE_FORMAT,
  TRACE_VERSION,
  type Candidate,
  type Decision,
  type FusionTrace,
  type Rejection,
  type TracedRecord,
} from './trace.js';
import { unnest, withSourceColumn } from './unnest.js';

export type { FusionOptions, FusionSource };

/** It has a key where every record has an exact one of its own. */
export interface Fusion extends RecordTable<DataRecord[]> {
  readonly trace: FusionTrace;
  /** The field of the price, if there is one, and those that were taken from the same row. */
  readonly offer?: { readonly price: string; readonly terms: readonly string[] };
  readonly problems: readonly Problem[];
}

/** `validate` has the last word on each fused record: it returns what is wrong with one, which rejects it. */
export function fuseRecords(
  given: readonly FusionSource[],
  asked: FusionOptions = {},
  validate?: (record: Fields) => string | undefined,
): Fusion {
  const problems: Problem[] = [];
  const warn = (problem: Problem): void => void problems.push(problem);
  const [tables, options] = withSourceColumn(given, asked);
  const sources = unnest(tables, options);
  const alignment = align(sources, options, warn);
  const { fields } = alignment;
  const identity = identityOf(sources, alignment, options, warn);
  const strategies = strategiesOf(fields, options);
  checkTrust(sources, options);
  if (options.updated !== undefined)
    fieldNamed(
      options.updated,
      sources.flatMap(({ columns }) => columns),
      '--updated',
    );

  const rejected: Rejection[] = [];
  const rows = sources
    .flatMap((source, place) => rowsOf(source, place, alignment, options, warn))
    .filter((row) => {
      const rejection = rejectionOf(row, options);
      if (rejection) rejected.push(rejection);
      return !rejection;
    });
  const matching = groupRows(rows, fields, identity, options);
  const offer = offerOf(alignment, options);

  const records: DataRecord[] = [];
  const traced: TracedRecord[] = [];
  let hasKey = identity.key.length > 0;
  for (const group of matching.groups) {
    const members = group.map((row) => rows[row]!);
    const { record, decisions } = merge(members, fields, strategies, offer, options);
    const names = members.map(({ name }) => name);
    const reason = validate?.(record);
    if (reason !== undefined) rejected.push({ rows: names, reason, record });
    else {
      records.push(
        Object.assign(
          record,
          { _source: names },
          options.provenance && { _provenance: provenanceOf(members, decisions) },
        ),
      );
      hasKey &&= group.some((row) => matching.keys[row] !== undefined);
      traced.push({ names: [...new Set(members.map((row) => nameOf(row, identity)))], rows: names, fields: decisions });
    }
  }

  const doubtful = matching.doubtful.map(({ first, second, confidence, merged }) => ({
    rows: [rows[first]!.name, rows[second]!.name] as const,
    names: [nameOf(rows[first]!, { ...identity, key: [] }), nameOf(rows[second]!, { ...identity, key: [] })] as const,
    confidence: Math.round(confidence * 1000) / 1000,
    merged,
  }));
  const changes = options.since && { changes: changesSince(options.since.records, traced) };
  const nameAt = (field: number): string => fields[field]!.name;
  return {
    columns: fields,
    key: hasKey ? identity.key.map(nameAt) : undefined,
    offer: offer && { price: nameAt(offer.price), terms: offer.terms.map(nameAt) },
    records,
    trace: { format: TRACE_FORMAT, version: TRACE_VERSION, records: traced, rejected, doubtful, ...changes },
    problems,
  };
}

function identityOf(
  sources: readonly FusionSource[],
  { fields, feeds }: Alignment,
  { schema, match = [], key = schema && match.length === 0 ? keyOf(schema) : [] }: FusionOptions,
  warn: (problem: Problem) => void,
): Identity {
  const identity = {
    key: key.map((name) => fieldNamed(name, fields, '--key')),
    match: match.map((name) => fieldNamed(name, fields, '--match')),
  };
  if (key.length + match.length === 0 && sources.length > 1) {
    const remedy = 'Add --key for fields that agree exactly, or --match for similar ones';
    warn({ code: 'no-key', cause: 'nothing says which rows are the same thing, so none are merged', remedy });
  }
  for (const [place, source] of sources.entries()) {
    for (const field of new Set([...identity.key, ...identity.match])) {
      if (feeds[place]![field]!.length > 0 || source.records.length === 0) continue;
      const { name } = fields[field]!;
      const cause = `there is no column "${name}" to match its rows by`;
      warn({ code: 'missing-column', at: { file: source.name }, cause, remedy: `Name it with --map COLUMN=${name}` });
    }
  }
  return identity;
}

function strategiesOf(fields: readonly Column[], options: FusionOptions): Strategy[] {
  const { strategy = 'trust', strategies = {}, updated } = options;
  const chosen = fields.map(({ name }) => (updated && plainName(name) === plainName(updated) ? 'recency' : strategy));
  for (const [name, own] of Object.entries(strategies)) chosen[fieldNamed(name, fields, '--strategy')] = own;
  return chosen;
}

function rejectionOf(row: Row, { schema }: FusionOptions): Rejection | undefined {
  const reasons = (schema?.fields ?? []).flatMap(({ name, required }, at) => {
    if (!required || valueIn(row, at) !== null) return [];
    const text = row.candidates[at]?.text;
    return `the required field "${name}" ${text === undefined ? 'is empty' : `cannot take ${quote(text)}`}`;
  });
  if (reasons.length === 0) return undefined;
  const record = Object.fromEntries(schema!.fields.map(({ name }, at) => [name, row.candidates[at]?.text ?? null]));
  return { rows: [row.name], reason: reasons.join(', and '), record };
}

function merge(
  rows: readonly Row[],
  fields: readonly Column[],
  strategies: readonly Strategy[],
  offer: Offer | undefined,
  { locale }: FusionOptions,
): { record: Fields; decisions: Record<string, Decision> } {
  const voters = new Map(rows.map(({ name, voter }) => [name, voter]));
  const context = { hints: { locale }, voterOf: ({ row }: { row: string }) => voters.get(row)! };
  const record: Fields = {};
  const decisions: Record<string, Decision> = {};
  const candidatesIn = (at: number): Candidate[] =>
    rows.map((row) => row.candidates[at]).filter((candidate) => candidate !== undefined);
  const settleField = (at: number): Decision => {
    const { name } = fields[at]!;
    const isPrice = rows.length > 1 && (at === offer?.price || isPriceName(name));
    return settle(name, withoutMisfits(candidatesIn(at), isPrice, context.hints), strategies[at]!, context);
  };
  const price = offer && settleField(offer.price);
  const offering = offer && price?.winner && rowsOfOffer(offer, price, rows, context.hints);
  fields.forEach(({ name, many }, at) => {
    const candidates = candidatesIn(at);
    let decision: Decision;
    if (offering && offer.terms.includes(at)) {
      const stating = offering.find((row) => valueIn(row, at) !== null);
      decision = settleWithPrice(stating?.candidates[at], candidates, context);
    } else decision = at === offer?.price ? price! : settleField(at);
    setField(record, name, decision.value ?? (many ? [] : null));
    if (candidates.length > 0) setField(decisions, name, decision);
  });
  return { record, decisions };
}

function provenanceOf(rows: readonly Row[], decisions: Readonly<Record<string, Decision>>): Provenance {
  const provenance: Provenance = {};
  for (const [name, { winner }] of Object.entries(decisions)) {
    if (!winner) continue;
    const { line } = rows.find((row) => row.name === winner.row)!;
    setField(
      provenance,
      name,
      winner.origin ?? { page: winner.source, text: winner.text, ...(line !== undefined && { line }) },
    );
  }
  return provenance;
}
