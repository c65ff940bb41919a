// A union's `label` puts the names of its inputs into the data, so these must follow a rename too.
import { getField, type DataRecord } from '../../records/record.js';
import { listOf } from '../definition/format.js';
import type { Pipe } from '../definition/pipe.js';
import { rekeyHistory } from './history.js';
import { loadSnapshot, saveSnapshot } from './snapshots.js';
import type { State } from './tables.js';

/** For each stage, the fields that hold a label of its own or of a stage before it. */
function labelFieldsOf({ stages }: Pipe): Map<string, string[]> {
  const labels = new Map<string, string[]>();
  for (const { name, definition, inputs } of stages) {
    const given = inputs.flatMap((input) => labels.get(input) ?? []);
    const isCopy = (written: string): boolean => given.includes(written.replace(/^\{\{\s*|\s*\}\}$/g, ''));
    if ('map' in definition) {
      const copies = Object.entries(definition.map).flatMap(([field, written]) => (isCopy(written) ? [field] : []));
      labels.set(name, copies);
    } else labels.set(name, 'union' in definition ? [...given, ...listOf(definition.label)] : given);
  }
  return labels;
}

/** Rewrites the labels in the stages' data and history. `names` gives the present name of each earlier node. */
export async function relabel(state: State, pipe: Pipe, names: ReadonlyMap<unknown, string>): Promise<void> {
  for (const [node, fields] of labelFieldsOf(pipe)) {
    const snapshot = fields.length > 0 && (await loadSnapshot(state, pipe.name, node));
    if (!snapshot) continue;
    const revise = (record: DataRecord): DataRecord =>
      fields.reduce((revised, field) => {
        const name = names.get(getField(record, field));
        return name === undefined ? revised : { ...revised, [field]: name };
      }, record);
    await saveSnapshot(state, pipe.name, node, { ...snapshot, records: snapshot.records.map(revise) });
    await rekeyHistory(state, pipe.name, node, snapshot, revise);
  }
}
