// When a wrapper no longer fits its pages, a repair is tried, and then proposed or applied.
import { randomUUID } from 'node:crypto';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { readTextFile } from '../../formats/text-file.js';
import { problemOf, quote, WrapsmithError } from '../../syntax/problem.js';
import { contextOf, localPath, type PipeContext, type Runtime } from '../context.js';
import { openWrapper } from '../../engine/load.js';
import { compare } from '../changes/compare.js';
import type { SourceDefinition } from '../definition/format.js';
import type { Pipe, PipeSource } from '../definition/pipe.js';
import type { PipeRun } from '../state/history.js';
import { listRepairs, saveRepair, withdrawRepairs, type Repair } from '../state/repairs.js';
import { loadSnapshot, type PipeState, type Snapshot } from '../state/snapshots.js';
import type { Anomaly } from './anomaly.js';
import { sourceStep, type Reading } from './source-step.js';
import { readSource } from './sources.js';

/** Replaces the wrapper, and keeps its old text beside it. Fields are given up only with `drop`. */
export async function applyRepair(repair: Repair, context: PipeContext, { drop = false } = {}): Promise<Repair> {
  const at = { file: repair.wrapper };
  if (repair.dropped && !drop) {
    const cause = `this repair does without ${listed(repair.dropped)}`;
    throw new WrapsmithError({ code: 'drops-fields', at, cause, remedy: 'To accept that, add --drop' });
  }
  const file = localPath(context, repair.wrapper);
  // The new text may be there already, if the process died before it could note that.
  if (![repair.before, repair.after].includes(await readTextFile(file))) {
    const cause = 'the wrapper has been edited since this repair was proposed';
    throw new WrapsmithError({ code: 'stale-repair', at, cause, remedy: 'Run the pipe again for a new proposal' });
  }
  const backup = `${repair.wrapper}.${repair.at.replace(/[-:]|\.\d+/g, '')}.bak`;
  await writeFileAtomically(localPath(context, backup), repair.before);
  await writeFileAtomically(file, repair.after);
  const applied = { ...repair, state: 'applied', backup } as const;
  await saveRepair(context.state, applied);
  return applied;
}

const listed = (fields: readonly string[]): string => fields.map((field) => quote(field)).join(', ');

interface BrokenSource {
  readonly source: PipeSource;
  readonly definition: SourceDefinition<'wrapper'>;
  readonly stored?: Snapshot;
  readonly anomaly: Anomaly;
  readonly context: PipeContext;
}

/** If a repair changes a larger share of the known records, it may well read the wrong column. */
const MOST_CHANGED = 0.5;
const SEE = 'See it with "wrapsmith pipe repairs PIPE"';

function offerOf({ dropped }: Repair): string {
  if (!dropped) return `A repair is ready. ${SEE}, and add --accept to apply it`;
  const lost = `The field ${listed(dropped)} needs a new example, or the site has dropped it`;
  return `${lost}. A repair of the other fields is ready. ${SEE}, and add --accept --drop to apply it`;
}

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
  if (!('wrapper' in definition) || definition.repair === 'off' || context.dryRun) {
    return readSource(source, stored, context);
  }
  const backup = definition.repair === 'apply' ? await finishUntoldRepair(name, context) : undefined;
  const reading = { ...(await readSource(source, stored, context)), backup };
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
  const repairs = await listRepairs(context.state, { pipe: context.pipe, node: name });
  const known = repairs.find(({ state, before }) => state !== 'applied' && before === anomaly.wrapper.text);
  if (known?.state === 'rejected') return reading;
  if (known) return advising(offerOf(known));
  if (trigger === 'schedule' && failures > 0 && !Number.isInteger(Math.log2(failures))) return reading;
  try {
    const repair = await proposalFor(broken);
    if (!repair) return reading;
    const repaired = definition.repair === 'apply' && !repair.dropped && (await tryOut(repair, broken));
    if (repaired) return repaired;
    await replaceProposal(repair, context);
    return advising(offerOf(repair));
  } catch (error) {
    const { code, cause, remedy } = problemOf(error);
    // Another source with the same wrapper has just repaired it.
    if (code === 'stale-repair') return readSource(source, stored, context);
    return advising([`A repair was tried, but ${cause}`, remedy].filter(Boolean).join('. '));
  }
}

/** Proposes a repair anew, with a value that the pages show for fields that were not found. */
export async function proposeWithExamples(
  runtime: Runtime,
  pipe: Pipe,
  source: PipeSource,
  examples: Readonly<Record<string, string>>,
): Promise<Repair> {
  const context = contextOf(runtime, pipe);
  const { definition, name, at } = source;
  const stored = await loadSnapshot(context.state, context.pipe, name);
  const { anomaly } = await readSource(source, stored, context);
  const isBroken = 'wrapper' in definition && anomaly?.repair;
  const repair = isBroken && (await proposalFor({ source, definition, stored, anomaly, context }, examples));
  if (!repair) {
    const cause = `the pages of ${name} show nothing to repair now`;
    throw new WrapsmithError({ code: 'stale-repair', at, cause, remedy: 'Run the pipe again' });
  }
  await replaceProposal(repair, context);
  return repair;
}

/** Completes a repair whose run was killed, and gives its backup, so that this run tells of it. */
async function finishUntoldRepair(node: string, context: PipeContext): Promise<string | undefined> {
  const untold = (await listRepairs(context.state, { pipe: context.pipe, node })).find(({ isUntold }) => isUntold);
  if (untold?.state !== 'proposed') return untold?.backup;
  const applied = await applyRepair(untold, context).catch(() => undefined);
  if (!applied) await withdrawRepairs(context.state, context.pipe, node);
  return applied?.backup;
}

async function replaceProposal(repair: Repair, { state }: PipeContext): Promise<void> {
  await withdrawRepairs(state, repair.pipe, repair.node);
  await saveRepair(state, repair);
}

/** Where some fields cannot be found, this is a repair of the others, as long as the records can still be told apart. */
async function proposalFor(
  { source, definition, stored, anomaly, context }: BrokenSource,
  examples: Readonly<Record<string, string>> = {},
): Promise<Repair | undefined> {
  const { RepairDeclined } = await import('../../learn/repair/repair.js');
  const dropped: string[] = [];
  for (;;) {
    try {
      const { outcome, elog: after, diff, confidence, samples } = await anomaly.repair!({ examples, drop: dropped });
      if (outcome === 'unchanged') return undefined;
      const about = { id: randomUUID(), pipe: context.pipe, node: source.name, at: new Date().toISOString() };
      const texts = { wrapper: definition.wrapper, before: anomaly.wrapper.text, after, diff };
      return { ...about, state: 'proposed', ...texts, confidence, samples, ...(dropped.length > 0 && { dropped }) };
    } catch (error) {
      const lost = error instanceof RepairDeclined ? error.fields : [];
      const needed = [...(stored?.key ?? []), ...Object.keys(examples), ...dropped];
      const isMostLost = 2 * (dropped.length + lost.length) > (stored?.columns.length ?? 0);
      if (lost.length === 0 || isMostLost || lost.some((field) => needed.includes(field))) throw error;
      dropped.push(...lost);
    }
  }
}

/** Applies a repair and gives its reading, if that is sound and continues the last good one. */
async function tryOut(repair: Repair, broken: BrokenSource): Promise<Reading | undefined> {
  const { source, stored, anomaly, context } = broken;
  const wrapper = await openWrapper({ file: anomaly.wrapper.file, text: repair.after }, context);
  const reading = await readSource(source, stored, context, wrapper);
  const { problem, before, after } = sourceStep(source, stored, reading, { forgetBefore: 0 });
  if (problem || !before || !after) return undefined;
  const changed = compare(before, after).changes.filter(({ kind }) => kind === 'changed');
  if (changed.length > MOST_CHANGED * after.records.length) return undefined;
  const untold = { ...repair, isUntold: true };
  await replaceProposal(untold, context);
  const { backup } = await applyRepair(untold, context);
  return { ...reading, backup };
}
