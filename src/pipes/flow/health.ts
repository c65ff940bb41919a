// When a failing source or stage raises an alert: once for each thing that is wrong, and once when all is well again.
import type { Problem } from '../../syntax/problem.js';
import type { Message } from '../state/outbox.js';
import type { Health } from '../state/snapshots.js';
import { firstOf } from './page-source.js';
import type { NodeStep } from './step.js';

export function judgeHealth(
  { after, problem, failures: pages = [], isPartial }: NodeStep,
  earlier: Health | undefined,
  alertAfter: number,
  now: number,
): { health: Health; notice?: Pick<Message, 'event' | 'problem'> } {
  const ranAt = new Date(now).toISOString();
  const records = after?.records.length ?? 0;
  if (!problem) {
    const health = { failures: 0, alerted: false, ranAt, goodAt: ranAt, records };
    return { health, notice: earlier?.alerted ? { event: 'recovered' } : undefined };
  }

  const present = new Map<string, Problem>(
    pages.length > 0 ? pages.map((page) => [`page ${page.at?.file ?? page.cause}`, page]) : [[problem.code, problem]],
  );
  // State without `faults` has raised its one alert for whatever is wrong.
  const countOf = (fault: string): number =>
    earlier?.faults?.[fault] ?? (earlier?.faults ? 0 : (earlier?.failures ?? 0));
  // Without a reading, nothing says that the other faults are over.
  const faults: Record<string, number> = isPartial ? {} : { ...earlier?.faults };
  for (const fault of present.keys()) faults[fault] = countOf(fault) + 1;

  const failures = (earlier?.failures ?? 0) + 1;
  const wasAlerted = earlier?.alerted ?? false;
  const news = [...present].flatMap(([fault, cause]) => (faults[fault] === alertAfter ? [cause] : []));
  const alerted = wasAlerted || failures >= alertAfter;
  const told = !wasAlerted ? alerted && problem : news.length > 0 && firstOf(news);
  // The first alert speaks for all that is wrong by then.
  if (!wasAlerted && alerted) for (const fault of present.keys()) faults[fault] = Math.max(faults[fault]!, alertAfter);
  return {
    health: { failures, alerted, faults, problem, ranAt, goodAt: earlier?.goodAt, records },
    notice: told ? { event: 'failing', problem: told } : undefined,
  };
}
