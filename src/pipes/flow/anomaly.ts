import type { CompiledWrapper } from '../../extract/compile.js';
import type { Repair, RepairOptions } from '../../commands/repair.js';
import { hold } from '../../core/wrapper.js';
import type { PageOptions } from '../../engine/options.js';
import type { Health } from '../../learn/health/health-check.js';
import type { Problem } from '../../syntax/problem.js';
import type { Source } from '../../syntax/source.js';
import { digestOf } from '../changes/dataset.js';

/** Why a wrapper's own health check distrusts what it has read. */
export interface Anomaly {
  /** The same for the same finding about the same wrapper, so that it can be accepted for good. */
  readonly id: string;
  readonly problem: Problem;
  /** Only some of the pages or values are affected. */
  readonly isMild: boolean;
  readonly wrapper: Source;
  /** Absent where something else stands in place of the site's content. It writes nothing. */
  readonly repair?: (options: Pick<RepairOptions, 'examples' | 'drop'>) => Promise<Repair>;
}

/** Other data in the old layout is no anomaly: it is what a pipe watches for. */
export function anomalyOf(
  health: Health | undefined,
  wrapper: CompiledWrapper,
  pages: readonly string[],
  options: PageOptions,
): Anomaly | undefined {
  if (!health?.problem || health.cause === 'data') return undefined;
  const { problem, status, cause } = health;
  const repair: Anomaly['repair'] = async (choices) => {
    const command = await import('../../commands/repair.js');
    return command.repair(hold(wrapper, { columns: wrapper.extractor.columns }), pages, {
      ...options,
      ...choices,
      reporter: { warn() {}, fail() {} },
    });
  };
  return {
    id: digestOf([wrapper.source.text, problem.cause]),
    problem,
    isMild: status === 'degraded' && cause === 'layout',
    wrapper: wrapper.source,
    repair: cause === 'layout' ? repair : undefined,
  };
}
