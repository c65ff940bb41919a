import { DEFAULT_LIMITS, withTimeLimit } from '../../page/limits.js';
import type { DataRecord } from '../../records/record.js';
import type { Schema } from '../../records/schema/schema.js';
import { WrapsmithError } from '../../syntax/problem.js';
import type { KnowledgeBase } from './knowledge-base.js';
import { recordsOf, type Validate } from './output.js';
import { planFor } from './planner.js';
import { bindActions, type Equipment } from './procedures.js';
import { Situation, type Stop, type Surroundings } from './situation.js';

/** Runs the plan from one page. It throws where the plan fails. */
type Agent = (start: Stop, surroundings: Surroundings) => Promise<DataRecord[]>;

export function compileAgent(
  base: KnowledgeBase,
  {
    schema,
    validate,
    ...equipment
  }: Omit<Equipment, 'keys'> & { readonly schema: Schema; readonly validate: Validate },
): Agent {
  const plan = planFor(base);
  const procedures = bindActions(base, { ...equipment, keys: schema.fields.map(({ name }) => name) });
  return async (start, surroundings) => {
    const situation = new Situation(start, surroundings);
    const seconds = surroundings.maxSeconds ?? DEFAULT_LIMITS.maxSeconds;
    const inVain: string[] = [];
    for (let rest = plan; rest.kind !== 'done';) {
      if (rest.kind === 'fail') throw planFailed(inVain);
      const procedure = procedures.get(rest.action)!;
      const succeeded = await withTimeLimit(seconds, situation.page.source, () => procedure(situation));
      if (!succeeded) inVain.push(rest.action);
      if (rest.kind === 'sense') rest = succeeded ? rest.found : rest.notFound;
      else rest = succeeded ? rest.next : { kind: 'fail' };
    }
    return recordsOf(situation, schema, validate);
  };
}

function planFailed(inVain: readonly string[]): WrapsmithError {
  return new WrapsmithError({
    code: 'plan-failed',
    cause: `the plan has no way on${inVain.length > 0 ? ` after ${inVain.join(' and ')} found nothing` : ''}`,
    remedy: 'Add axioms for this kind of page; --plan shows the branches',
  });
}
