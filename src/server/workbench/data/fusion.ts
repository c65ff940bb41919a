// Fusing kept tables, with the conflicts laid out for review.
import { z } from 'zod';
import { isMoney } from '../../../integrate/fuse/agreement.js';
import { fuseRecords, type Fusion } from '../../../integrate/fuse/fuse.js';
import { STRATEGY_NAMES } from '../../../integrate/fuse/settle.js';
import type { Candidate, Decision } from '../../../integrate/fuse/trace.js';
import { getField, setField, type Column, type Value } from '../../../records/record.js';
import { lexicalForm } from '../../../records/schema/xml.js';
import type { WorkbenchContext } from '../context.js';
import type { ColumnPair, Conflict, FusionResult } from '../protocol.js';
import { pairColumns, type PairedTable } from './pairs.js';
import { renamed, traced } from './table.js';

export const pairsRequest = z.object({
  sources: z.array(z.object({ id: z.string(), name: z.string(), trust: z.number().optional() })).min(1),
  pairs: z.record(z.string(), z.record(z.string(), z.string().nullable())).default({}),
});
export const fusionRequest = pairsRequest.extend({
  fields: z.array(z.string()).min(1),
  isExact: z.boolean(),
  strategy: z.enum(STRATEGY_NAMES),
  /** The field that dates a row. Without it, a row is as old as its table. */
  updated: z.string().optional(),
  /** The ids of the candidates that the user chose. */
  choices: z.array(z.string()),
});

export type FusionRequest = z.infer<typeof fusionRequest>;
type PairsRequest = z.infer<typeof pairsRequest>;

function sourcesOf({ tables }: WorkbenchContext, { sources }: PairsRequest): Promise<PairedTable[]> {
  return Promise.all(sources.map(async (source) => ({ ...(await tables.get(source.id)), ...source })));
}

export async function pairsOf(context: WorkbenchContext, request: PairsRequest): Promise<Record<string, ColumnPair[]>> {
  const sources = await sourcesOf(context, request);
  return Object.fromEntries(pairColumns(sources, request.pairs).map((pairs, place) => [sources[place]!.id, pairs]));
}

function candidatesOf({ winner, rivals }: Decision): Candidate[] {
  return [...(winner ? [winner] : []), ...rivals].filter(({ value }) => value !== null);
}

/** Lists the conflicts, and puts the user's choices into the records. */
function settleConflicts(fusion: Fusion, { sources, choices }: FusionRequest): Conflict[] {
  const chosenIds = new Set(choices);
  // A choice holds when tables are renamed or others join, and ends when its row has another value.
  const idOf = ({ source, row, value }: Candidate, field: string): string =>
    JSON.stringify([sources.find(({ name }) => name === source)!.id, row.slice(source.length), field, value]);
  const choiceIn = (decision: Decision | undefined, field: string): Candidate | undefined =>
    decision?.conflict ? candidatesOf(decision).find((candidate) => chosenIds.has(idOf(candidate, field))) : undefined;
  const { price = '', terms = [] } = fusion.offer ?? {};
  return fusion.trace.records.flatMap(({ names, rows, fields }, index) => {
    const record = fusion.records[index]!;
    const priceRow = choiceIn(fields[price], price)?.row;
    return Object.entries(fields).flatMap(([field, decision]): Conflict[] => {
      const candidates = candidatesOf(decision).sort((a, b) => rows.indexOf(a.row) - rows.indexOf(b.row));
      const own = choiceIn(decision, field);
      // A chosen price takes its shop, address and stock along.
      const follows =
        !own && priceRow !== undefined && priceRow !== fields[price]!.winner?.row && terms.includes(field);
      const chosen = follows ? candidates.find(({ row }) => row === priceRow) : (own ?? decision.winner);
      if (own || follows) {
        setField<Value>(record, field, chosen?.value ?? null);
        if (chosen) setField(record._provenance!, field, chosen.origin ?? { page: chosen.source, text: chosen.text });
        else Reflect.deleteProperty(record._provenance!, field);
      }
      if (!decision.conflict) return [];
      const listed = candidates.map((candidate) => {
        const { row, value, time } = candidate;
        return { id: idOf(candidate, field), row, text: lexicalForm(value), time };
      });
      return [
        {
          record: names[0] ?? '',
          field,
          ground: own ? 'choice' : decision.ground,
          chosen: chosen?.row,
          candidates: listed,
        },
      ];
    });
  });
}

export async function fusionResultOf(context: WorkbenchContext, request: FusionRequest): Promise<FusionResult> {
  const { fields, isExact, strategy, updated } = request;
  const sources = await sourcesOf(context, request);
  const inputs = pairColumns(sources, request.pairs).map((pairs, place) => {
    const names = pairs.map(({ field }) => field);
    const { columns, records, time } = renamed(traced(sources[place]!), names);
    return { ...request.sources[place]!, columns, records, time };
  });
  const fusion = fuseRecords(inputs, { [isExact ? 'key' : 'match']: fields, strategy, updated, provenance: true });
  const conflicts = settleConflicts(fusion, request);
  const { key, records, problems } = fusion;
  // Where money has met plain numbers, these are shown as amounts with no currency.
  const typed = (column: Column): Column =>
    !column.type && records.some((record) => isMoney(getField(record, column.name)))
      ? { ...column, type: 'money' }
      : column;
  const table = context.datasets.addPassing(
    { columns: fusion.columns.map(typed), key, records, pages: new Map() },
    problems,
  );
  return { table, conflicts, doubtful: fusion.trace.doubtful };
}
