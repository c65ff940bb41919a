// From the readings of some sources to all that a run will write: data, health, history and messages.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { problemOf, quote, type Place, type Problem } from '../../syntax/problem.js';
import { compare, matchRecords, type Change } from '../changes/compare.js';
import { checkFields, digestOf } from '../changes/dataset.js';
import { countChanges, describeChange } from '../changes/describe.js';
import { duplicateKeys, keyOf } from '../changes/keys.js';
import { isMessage } from '../definition/format.js';
import type { Pipe, PipeDelivery } from '../definition/pipe.js';
import { addressMessages, fieldsReadBy, fileOf } from '../delivery/routing.js';
import type { NodeRun, Sighting } from '../state/history.js';
import type { Message, Outgoing } from '../state/outbox.js';
import type { Health, PipeState, Snapshot } from '../state/snapshots.js';
import { judgeHealth } from './health.js';
import { sourceStep, type Reading } from './source-step.js';
import { stageStep } from './stage-step.js';
import type { NodeStep } from './step.js';
import type { PipeContext } from '../context.js';

export interface NodePlan {
  readonly run: NodeRun;
  readonly health: Health;
  /** Present if it differs from the stored one. */
  readonly snapshot?: Snapshot;
  /** Whether the key is another than that of the stored history. */
  readonly hasNewKey: boolean;
  readonly sightings: readonly Sighting[];
  readonly messages: readonly Message[];
}

export interface Plan {
  readonly nodes: readonly NodePlan[];
  readonly outgoing: readonly Outgoing[];
  readonly published: PipeState['published'];
}

const MOST_SAMPLES = 3;
const ASIDE = '~ navigation, sidebars or adverts';

export async function planRun(
  pipe: Pipe,
  state: PipeState,
  readings: ReadonlyMap<string, Reading>,
  { context, accept, now }: { context: PipeContext; accept?: boolean; now: number },
): Promise<Plan> {
  const steps = new Map<string, NodeStep>();
  const nodes: NodePlan[] = [];
  const addressed: Outgoing[][] = [];
  for (const node of [...pipe.sources, ...pipe.stages]) {
    const { name, at } = node;
    const [stored, reading] = [state.snapshots.get(name), readings.get(name)];
    const health = state.health.get(name);
    const take = (step: NodeStep): void => {
      const alertAfter = 'inputs' in node ? 1 : (node.definition.alertAfter ?? 1);
      const plan = planNode({ name, at, alertAfter }, step, stored, health, now);
      addressed.push(addressMessages(pipe, plan.messages, now));
      steps.set(name, step);
      nodes.push(plan);
    };
    try {
      let step: NodeStep | undefined;
      if ('inputs' in node) step = await stageStep(node, { pipe: context, stored: state.snapshots, steps });
      else if (reading) step = sourceStep(node, stored, reading, { accept, forgetBefore: now - pipe.keep });
      // A misspelt condition would silently match nothing. Failing here keeps the changes until it is corrected.
      for (const delivery of pipe.deliveries) {
        if (delivery.from !== name || !step?.after?.records.length) continue;
        checkFields(fieldsReadBy(delivery), step.after.columns, delivery.at);
      }
      // A stage with nothing to do is well again if its inputs have come back to what it last managed.
      if (!step && 'inputs' in node && health?.problem) step = { before: stored, after: stored };
      if (step) take(step);
    } catch (error) {
      take({ before: stored, after: stored, problem: { at, ...problemOf(error) } });
    }
  }

  const outgoing = pipe.deliveries.flatMap(({ name }) => addressed.flat().filter(({ delivery }) => delivery === name));
  const published: Record<string, string> = {};
  for (const delivery of pipe.deliveries) {
    const { name, from } = delivery;
    const digest = publicationOf(delivery, steps.get(from)?.after ?? state.snapshots.get(from));
    if (!digest) continue;
    published[name] = digest;
    const file = fileOf(delivery.definition);
    if (digest === state.published[name] && (!file || existsSync(resolve(pipe.folder, file)))) continue;
    const message: Message = { event: 'records', node: from, changes: [] };
    outgoing.push({ pipe: pipe.name, delivery: name, subscriber: '', message });
  }
  return { nodes, outgoing, published };
}

/** A digest of what a delivery should have published. A feed is published empty, so that one can subscribe to it. */
function publicationOf({ definition }: PipeDelivery, snapshot: Snapshot | undefined): string | undefined {
  if ('atom' in definition) return digestOf(definition);
  return snapshot && !isMessage(definition) ? digestOf([definition, snapshot.digest]) : undefined;
}

function planNode(
  { name: node, at, alertAfter }: { name: string; at: Place; alertAfter: number },
  step: NodeStep,
  last: Snapshot | undefined,
  earlierHealth: Health | undefined,
  now: number,
): NodePlan {
  const { before, after, problem, redesign, backup, warnings = [] } = step;
  const stored = step.isBaseline ? undefined : last;
  const { changes = [], ignored = [] } =
    before && after && before.digest !== after.digest ? compare(before, after) : {};
  const isNew = after !== undefined && (after.digest !== stored?.digest || after.inputs !== stored.inputs);
  const { health, notice } = judgeHealth(step, earlierHealth, alertAfter, now);

  const messages: Message[] = [];
  if (backup) messages.push({ event: 'repaired', node, backup, changes: [] });
  if (notice && !(backup && notice.event === 'recovered')) messages.push({ ...notice, node, changes: [] });
  if (redesign?.length) messages.push({ event: 'redesigned', node, changes: redesign });
  if (changes.length > 0) messages.push({ event: 'changes', node, changes });

  const outcome = problem ? 'failed' : changes.length > 0 ? 'changed' : stored ? 'unchanged' : 'baseline';
  const allWarnings = isNew ? [...warnings, ...duplicateWarning(after, at)] : warnings;
  const noise = [...ignored, ...(step.ignored ?? [])];
  const isAside = stored?.leftOut !== undefined && stored.leftOut !== after?.leftOut;
  const samples = [...noise.slice(0, MOST_SAMPLES).map(describeChange), ...(isAside ? [ASIDE] : [])];
  const run: NodeRun = {
    ...{ node, outcome, records: health.records, ...countChanges(changes), problem, backup, warnings: allWarnings },
    ...(samples.length > 0 && {
      ignored: noise.length + Number(isAside),
      ignoredSamples: samples.slice(0, MOST_SAMPLES),
    }),
    ...(isNew && after.unconfirmed && { unconfirmed: after.unconfirmed.length }),
  };
  return {
    run,
    health,
    snapshot: isNew ? after : undefined,
    hasNewKey: !!stored && !!after && stored.key.join() !== after.key.join(),
    sightings: [...(before && before !== stored ? firstSights(stored, before) : []), ...changes],
    messages,
  };
}

/** What entered the data without being a change. */
function firstSights(stored: Snapshot | undefined, before: Snapshot): Exclude<Sighting, Change>[] {
  const records = stored
    ? matchRecords(stored, before).pairs.flatMap(({ record, old, fields }) => (old && !fields.length ? [] : [record]))
    : before.records;
  return records.map((record) => ({ kind: 'seen', key: keyOf(record, before), record }));
}

function duplicateWarning(snapshot: Snapshot, at: Place): Problem[] {
  const [first, ...others] = snapshot.layout ? [] : duplicateKeys(snapshot);
  if (first === undefined) return [];
  const cause = `several records have the key ${quote(first)}${others.length ? `, as with ${others.length} more keys` : ''}`;
  return [{ code: 'duplicate-key', at, cause, remedy: 'Add a field to "key" that tells them apart' }];
}
