import type { Problem } from '../../syntax/problem.js';
import { timesOf } from '../changes/compare.js';
import { checkFields, digestOf } from '../changes/dataset.js';
import { settleKey } from '../changes/keys.js';
import { listOf } from '../definition/format.js';
import type { PipeStage } from '../definition/pipe.js';
import { withDigest, type Snapshot } from '../state/snapshots.js';
import { prepareStage } from './stages.js';
import type { Inputs, NodeStep } from './step.js';
import type { PipeContext } from '../context.js';

export interface StageContext {
  readonly pipe: PipeContext;
  readonly stored: ReadonlyMap<string, Snapshot>;
  /** The steps of the nodes before this one. */
  readonly steps: ReadonlyMap<string, NodeStep>;
}

/** Runs a stage if its inputs or its settings have changed, and gives nothing if not. */
export async function stageStep(stage: PipeStage, context: StageContext): Promise<NodeStep | undefined> {
  const { definition } = stage;
  const inputsAt = (side: 'before' | 'after'): Inputs =>
    new Map(
      stage.inputs.flatMap((name) => {
        const snapshot = context.steps.get(name)?.[side] ?? context.stored.get(name);
        return snapshot ? [[name, snapshot]] : [];
      }),
    );
  const [earlier, later] = [inputsAt('before'), inputsAt('after')];
  // One shop that has never answered should not hold up the others. A query needs all its tables.
  const needed = 'fuse' in definition || 'union' in definition ? 1 : new Set(stage.inputs).size;
  if (later.size < needed) return undefined;

  const stored = context.stored.get(stage.name);
  const warnings: Problem[] = [];
  const { compute, files } = await prepareStage(stage, context.pipe, (warning) => warnings.push(warning));
  const recipe = digestOf([definition, files]);
  const kept = stored?.recipe === recipe ? stored : undefined;
  if (kept?.inputs === digestOfInputs(later) && kept.inputs === digestOfInputs(earlier)) return undefined;

  const run = async (inputs: Inputs, like: Snapshot | undefined): Promise<Snapshot> => {
    const { columns, records, ...table } = await compute(inputs);
    const [declared, ignored] = [listOf(definition.key), listOf(definition.ignore)];
    if (records.length > 0) checkFields([...declared, ...ignored], columns, stage.at);
    const snapshots = [...inputs.values()];
    const ignore = [...new Set([...ignored, ...(table.ignore ?? snapshots.flatMap((input) => input.ignore))])];
    const key = settleKey([declared, table.key], like?.key, { columns, records }, [
      ...ignore,
      ...(table.unfitForKey ?? []),
    ]);
    const exact = definition.exact ?? snapshots.some((input) => input.exact);
    const [readAt = 0, ...alsoReadAt] = [...new Set(snapshots.flatMap(timesOf))].sort((a, b) => b - a);
    const isKeyGuessed = declared.length === 0 && (!table.key?.length || snapshots.some((input) => input.isKeyGuessed));
    return withDigest({
      isKeyGuessed,
      roughDates: snapshots.flatMap((input) => input.roughDates ?? []),
      columns,
      records,
      key,
      ignore,
      exact,
      readAt,
      alsoReadAt,
      recipe,
      inputs: digestOfInputs(inputs),
    });
  };
  const after = await run(later, kept);
  const step = { after, warnings: [...warnings] };
  const storedInputs = new Map([...context.stored].filter(([name]) => stage.inputs.includes(name)));
  // After a failure the stage has fallen behind its inputs, and all since its last good data is news.
  const isBehind = kept?.inputs !== digestOfInputs(storedInputs);
  if (kept && (isBehind || kept.inputs === digestOfInputs(earlier))) return { ...step, before: kept };
  return { ...step, before: after.inputs === digestOfInputs(earlier) ? after : await run(earlier, after) };
}

function digestOfInputs(inputs: Inputs): string {
  return digestOf([...inputs].map(([name, { digest }]) => `${name} ${digest}`).sort());
}
