// When a wrapper no longer fits its pages, a repair is tried, and then proposed or applied.
import { openWrapper } from '../../commands/wrapper.js';
import { problemOf } from '../../syntax/problem.js';
import { changesBetween } from '../changes/compare.js';
import { digestOf } from '../changes/dataset.js';
import type { SourceDefinition } from '../definition/format.js';
import type { PipeSource } from '../definition/pipe.js';
import type { PipeRun } from '../state/history.js';
import { listRepairs, saveRepair, withdrawRepairs, type Repair } from '../state/repairs.js';
import type { PipeState, Snapshot } from '../state/snapshots.js';
import type { Doubt } from './doubt.js';
import { applyRepair } from './repairs.js';
import { sourceStep, type Reading } from './source-step.js';
import { readSource } from './sources.js';
import type { Surroundings } from './surroundings.js';

interface Patient {
  readonly source: PipeSource;
  readonly definition: SourceDefinition<'wrapper'>;
  readonly stored?: Snapshot;
  readonly doubt: Doubt;
  readonly surroundings: Surroundings;
}

/** If a repair changes a larger share of the known records, it may well read the wrong column. */
const MOST_CHANGED = 0.5;
const OFFER = 'A repair is ready. See it with "wrapsmith pipe repairs PIPE", and add --accept to apply it';

/** Reads a source. On a schedule, a repair that was declined is tried again after 1, 2, 4, 8... failed runs. */
export async function readAndMend(
  source: PipeSource,
  state: PipeState,
  surroundings: Surroundings,
  { trigger, accept }: { trigger: PipeRun['trigger']; accept?: boolean },
): Promise<Reading> {
  const { definition, name } = source;
  const stored = state.snapshots.get(name);
  const failures = state.health.get(name)?.failures ?? 0;
  const reading = await readSource(source, stored, surroundings);
  if (!('wrapper' in definition) || definition.repair === 'off' || surroundings.dryRun) return reading;
  const { doubt } = reading;
  if (!doubt && failures === 0) return reading;
  if (!sourceStep(source, stored, reading, { accept, forgetBefore: 0 }).problem) {
    await withdrawRepairs(surroundings.state, surroundings.pipe, name);
    return reading;
  }
  if (!doubt?.repair) return reading;

  const patient = { source, definition, stored, doubt, surroundings };
  const advising = (remedy: string): Reading => ({
    ...reading,
    doubt: { ...doubt, problem: { ...doubt.problem, remedy } },
  });
  const id = digestOf([surroundings.pipe, name, doubt.wrapper.text]);
  const [known] = await listRepairs(surroundings.state, { id });
  if (known?.state === 'rejected') return reading;
  if (known?.state === 'proposed') return advising(OFFER);
  if (trigger === 'schedule' && failures > 0 && !Number.isInteger(Math.log2(failures))) return reading;
  try {
    const repair = await propose(id, patient);
    if (!repair) return reading;
    return (definition.repair === 'apply' && (await tryOut(repair, patient))) || advising(OFFER);
  } catch (error) {
    const { code, cause, remedy } = problemOf(error);
    // Another source with the same wrapper has just repaired it.
    if (code === 'stale-repair') return readSource(source, stored, surroundings);
    return advising([`"wrapsmith repair" was tried, but ${cause}`, remedy].filter(Boolean).join('. '));
  }
}

async function propose(id: string, patient: Patient): Promise<Repair | undefined> {
  const { source, definition, doubt, surroundings } = patient;
  const { outcome, elog: after, diff, confidence, samples } = await doubt.repair!();
  if (outcome === 'unchanged') return undefined;
  const { state, pipe } = surroundings;
  const about = { id, pipe, node: source.name, at: new Date().toISOString(), wrapper: definition.wrapper };
  const repair: Repair = { ...about, state: 'proposed', before: doubt.wrapper.text, after, diff, confidence, samples };
  await withdrawRepairs(state, pipe, source.name);
  await saveRepair(state, repair);
  return repair;
}

/** Applies a repair and gives its reading, if that is sound and continues the last good one. */
async function tryOut(repair: Repair, patient: Patient): Promise<Reading | undefined> {
  const { source, stored, doubt, surroundings } = patient;
  const wrapper = await openWrapper({ file: doubt.wrapper.file, text: repair.after }, surroundings);
  const reading = await readSource(source, stored, surroundings, wrapper);
  const { problem, before, after } = sourceStep(source, stored, reading, { forgetBefore: 0 });
  if (problem || !before || !after) return undefined;
  const changed = changesBetween(before, after).filter(({ kind }) => kind === 'changed');
  if (changed.length > MOST_CHANGED * after.records.length) return undefined;
  const { backup } = await applyRepair(repair, surroundings);
  return { ...reading, backup };
}
