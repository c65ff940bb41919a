// Fusing open tables, with the conflicts laid out for review.
import { cellText } from '../../../formats/flat-columns.js';
import { fuseRecords } from '../../../integrate/fuse/fuse.js';
import { STRATEGY_NAMES } from '../../../integrate/fuse/settle.js';
import type { Candidate, Decision } from '../../../integrate/fuse/trace.js';
import { setField, type Value } from '../../../records/record.js';
import { z } from 'zod';
import type { WorkbenchContext } from '../context.js';
import type { Conflict, FusionResult } from '../protocol.js';

export const fusionRequest = z.object({
  sources: z.array(z.object({ id: z.string(), name: z.string(), trust: z.number() })).min(1),
  fields: z.array(z.string()).min(1),
  isExact: z.boolean(),
  strategy: z.enum(STRATEGY_NAMES),
  /** For a conflict's id, the row whose value the user chose. */
  choices: z.record(z.string(), z.string()),
});

export type FusionRequest = z.infer<typeof fusionRequest>;

function candidatesOf({ winner, rivals }: Decision): Candidate[] {
  return [...(winner ? [winner] : []), ...rivals].filter(({ value }) => value !== null);
}

export function fusionResultOf(
  { datasets }: WorkbenchContext,
  { sources, fields, isExact, strategy, choices }: FusionRequest,
): FusionResult {
  const inputs = sources.map(({ id, name, trust }) => ({ ...datasets.get(id), name, trust }));
  const fusion = fuseRecords(inputs, { [isExact ? 'key' : 'match']: fields, strategy, provenance: true });
  const conflicts = fusion.trace.records.flatMap((traced, row) =>
    Object.entries(traced.fields)
      .filter(([, decision]) => decision.conflict)
      .map(([field, decision]): Conflict => {
        const id = JSON.stringify([traced.rows, field]);
        const candidates = candidatesOf(decision);
        const chosen = candidates.find((candidate) => candidate.row === choices[id]);
        const record = fusion.records[row]!;
        if (chosen) {
          setField<Value>(record, field, chosen.value);
          setField(record._provenance!, field, chosen.origin ?? { page: chosen.source, text: chosen.text });
        }
        return {
          id,
          record: traced.names[0] ?? '',
          field,
          ground: chosen ? 'choice' : decision.ground,
          chosen: (chosen ?? decision.winner)?.row,
          candidates: candidates.map(({ row, source, value }) => ({ row, source, text: cellText(value) })),
        };
      }),
  );
  return { table: datasets.addPassing(fusion, fusion.problems), conflicts, doubtful: fusion.trace.doubtful };
}
