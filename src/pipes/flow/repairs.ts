// When a wrapper no longer fits its pages, a repair is tried, and then proposed or applied.
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { readTextFile } from '../../formats/text-file.js';
import { problemOf, WrapsmithError } from '../../syntax/problem.js';
import { localPath, type PipeContext } from '../context.js';
import { openWrapper } from '../../engine/load.js';
import { changesBetween } from '../changes/compare.js';
import { digestOf } from '../changes/dataset.js';
import type { SourceDefinition } from '../definition/format.js';
import type { PipeSource } from '../definition/pipe.js';
import type { PipeRun } from '../state/history.js';
import { listRepairs, saveRepair, withdrawRepairs, type Repair } from '../state/repairs.js';
import type { PipeState, Snapshot } from '../state/snapshots.js';
import type { Anomaly } from './anomaly.js';
import { sourceStep, type Reading } from './source-step.js';
import { readSource } from './sources.js';

/** Replaces the wrapper, and keeps its old text beside it. */
export async function applyRepair(repair: Repair, context: PipeContext): Promise<Repair> {
  const file = localPath(context, repair.wrapper);
  // The new text may be there already, if the process died before it could note that.
  if (![repair.before, repair.after].includes(await readTextFile(file))) {
    const cause = 'the wrapper has been edited since this repair was proposed';
    const remedy = 'Run the pipe again for a new proposal';
    throw new WrapsmithError({ code: 'stale-repair', at: { file: repair.wrapper }, cause, remedy });
  }
  const backup = `${repair.wrapper}.${repair.at.replace(/[-:]|\.\d+/g, '')}.bak`;
  await writeFileAtomically(localPath(context, backup), repair.before);
  await writeFileAtomically(file, repair.after);
  const applied = { ...repair, state: 'applied', backup } as const;
  await saveRepair(context.state, applied);
  return applied;
}

interface BrokenSource {
  readonly source: PipeSource;
  readonly definition: SourceDefinition<'wrapper'>;
  readonly stored?: Snapshot;
  readonly anomaly: Anomaly;
  readonly context: PipeContext;
}

/** If a repair changes a larger share of the known records, it may well read the wrong column. */
const MOST_CHANGED = 0.5;
const OFFER = 'A repair is ready. See it with "wrapsmith pipe repairs PIPE", and add --accept to apply it';

/** Reads a source. On a schedule, a repair that was declined is tried again after 1, 2, 4, 8... failed runs. */
export async function readAndRepair(
  source: PipeSource,
  state: PipeState,
  context: PipeContext,
  { trigger, accept }: { trigger: PipeRun['trigger']; accept?: boolean },
): Promise<Reading> {
  const { definition, name } = source;
  const stored = state.snapshots.get(name);
  const failures = state.health.get(name)?.failures ?? 0;
  const reading = await readSource(source, stored, context);
  if (!('wrapper' in definition) || definition.repair === 'off' || context.dryRun) return reading;
  const { anomaly } = reading;
  if (!anomaly && failures === 0) return reading;
  if (!sourceStep(source, stored, reading, { accept, forgetBefore: 0 }).problem) {
    await withdrawRepairs(context.state, context.pipe, name);
    return reading;
  }
  if (!anomaly?.repair) return reading;

  const broken = { source, definition, stored, anomaly, context };
  const advising = (remedy: string): Reading => ({
    ...reading,
    anomaly: { ...anomaly, problem: { ...anomaly.problem, remedy } },
  });
  const id = digestOf([context.pipe, name, anomaly.wrapper.text]);
  const [known] = await listRepairs(context.state, { id });
  if (known?.state === 'rejected') return reading;
  if (known?.state === 'proposed') return advising(OFFER);
  if (trigger === 'schedule' && failures > 0 && !Number.isInteger(Math.log2(failures))) return reading;
  try {
    const repair = await propose(id, broken);
    if (!repair) return reading;
    return (definition.repair === 'apply' && (await tryOut(repair, broken))) || advising(OFFER);
  } catch (error) {
    const { code, cause, remedy } = problemOf(error);
    // Another source with the same wrapper has just repaired it.
    if (code === 'stale-repair') return readSource(source, stored, context);
    return advising([`"wrapsmith repair" was tried, but ${cause}`, remedy].filter(Boolean).join('. '));
  }
}

async function propose(id: string, broken: BrokenSource): Promise<Repair | undefined> {
  const { source, definition, anomaly, context } = broken;
  const { outcome, elog: after, diff, confidence, samples } = await anomaly.repair!();
  if (outcome === 'unchanged') return undefined;
  const { state, pipe } = context;
  const about = { id, pipe, node: source.name, at: new Date().toISOString(), wrapper: definition.wrapper };
  const repair: Repair = {
    ...about,
    state: 'proposed',
    before: anomaly.wrapper.text,
    after,
    diff,
    confidence,
    samples,
  };
  await withdrawRepairs(state, pipe, source.name);
  await saveRepair(state, repair);
  return repair;
}

/** Applies a repair and gives its reading, if that is sound and continues the last good one. */
async function tryOut(repair: Repair, broken: BrokenSource): Promise<Reading | undefined> {
  const { source, stored, anomaly, context } = broken;
  const wrapper = await openWrapper({ file: anomaly.wrapper.file, text: repair.after }, context);
  const reading = await readSource(source, stored, context, wrapper);
  const { problem, before, after } = sourceStep(source, stored, reading, { forgetBefore: 0 });
  if (problem || !before || !after) return undefined;
  const changed = changesBetween(before, after).filter(({ kind }) => kind === 'changed');
  if (changed.length > MOST_CHANGED * after.records.length) return undefined;
  const { backup } = await applyRepair(repair, context);
  return { ...reading, backup };
}
