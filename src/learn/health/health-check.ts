// Gathers what single pages show into a verdict on each field. It keeps no page.
import { obstacleProblem, type Obstacle } from '../../analysis/obstacle.js';
import type { ElogExtractor } from '../../extract/elog/compile.js';
import type { Problem } from '../../syntax/problem.js';
import { fingerprintOf, NO_FINGERPRINT, type Fingerprint } from '../fingerprint/fingerprint.js';
import { partsOf, type Part } from '../fingerprint/parts.js';
import { valueCountOf, valueProfileOf } from '../fingerprint/values.js';
import type { Status } from './diagnosis.js';
import type { PageReport, PartReport } from './examine.js';
import { chanceOfFill, changeOfKind, sampleOf, UNLIKELY } from './symptoms.js';

/** `data` means that the layout is as it was, and what it holds is not. */
export type Cause = 'layout' | 'data' | Obstacle;

export interface FieldHealth {
  readonly name: string;
  readonly status: Status;
  readonly cause?: Cause;
  readonly evidence: readonly string[];
}

export interface Health {
  /** That of the worst field. */
  readonly status: Status;
  readonly cause?: Cause;
  readonly fields: readonly FieldHealth[];
  /** The pages that were shown in place of content. */
  readonly obstacles: readonly { readonly page: string; readonly kind: Obstacle }[];
  /** All this in a sentence, unless the wrapper is healthy. */
  readonly problem?: Problem;
}

interface PartStats {
  pages: number;
  holders: number;
  filled: number;
  /** The values of the first holders. */
  readonly values: (readonly string[])[];
  readonly faults: (NonNullable<PartReport['fault']> & { readonly page: string })[];
}

const MOST_HOLDERS_KEPT = 500;
const MOST_EVIDENCE = 3;
const LEAST_FILL_DROP = 0.5;
const FEWEST_FOR_A_TREND = 5;
const RANKS: readonly Status[] = ['healthy', 'degraded', 'broken'];

const percent = (share: number): string => `${Math.round(share * 100)}%`;

export class HealthCheck {
  private readonly parts: readonly Part[];
  private readonly stats = new Map<string, PartStats>();
  private readonly obstacles: Health['obstacles'][number][] = [];
  private pages = 0;

  constructor(
    private readonly extractor: ElogExtractor,
    private readonly fingerprint: Fingerprint = fingerprintOf(extractor) ?? NO_FINGERPRINT,
  ) {
    this.parts = partsOf(extractor);
    for (const { pattern } of this.parts)
      this.stats.set(pattern.name, { pages: 0, holders: 0, filled: 0, values: [], faults: [] });
  }

  add({ page, obstacle, parts, isOdd }: PageReport): void {
    this.pages++;
    if (obstacle) this.obstacles.push({ page, kind: obstacle });
    for (const { pattern, values, fault } of parts) {
      const stats = this.stats.get(pattern)!;
      if (fault) stats.faults.push({ ...fault, page });
      stats.pages++;
      if (isOdd) continue;
      stats.holders += values.length;
      stats.filled += values.filter(({ length }) => length > 0).length;
      stats.values.push(...values.slice(0, MOST_HOLDERS_KEPT - stats.values.length));
    }
  }

  report(): Health {
    const { obstacles } = this;
    const isBarred = obstacles.length > 0 && obstacles.length === this.pages;
    const verdicts = new Map<Part, FieldHealth>();
    for (const part of this.parts) {
      const name = part.pattern.label;
      const barred = { name, status: 'broken', cause: obstacles[0]?.kind, evidence: ['no page has content'] } as const;
      verdicts.set(part, isBarred ? barred : { name, ...this.verdictOn(part, verdicts) });
    }
    const fields = [...verdicts.values()];
    const [worst] = fields.toSorted((a, b) => RANKS.indexOf(b.status) - RANKS.indexOf(a.status));
    const isFaulty = worst !== undefined && worst.status !== 'healthy';
    if (!isFaulty && obstacles.length === 0) return { status: 'healthy', fields, obstacles };
    const { status, cause } = isFaulty ? worst : ({ status: 'degraded', cause: obstacles[0]!.kind } as const);
    const health = { status, cause, fields, obstacles };
    return { ...health, problem: problemOf(health, this.extractor.program.source.file) };
  }

  private verdictOn(part: Part, verdicts: ReadonlyMap<Part, FieldHealth>): Omit<FieldHealth, 'name'> {
    const stats = this.stats.get(part.pattern.name)!;
    const faults = stats.faults.filter(({ isAbsence }) => !isAbsence || stats.filled === 0);
    if (faults.length > 0) {
      const isBroken = 2 * faults.filter(({ status }) => status === 'broken').length >= stats.pages;
      const evidence = faults.slice(0, MOST_EVIDENCE).map((fault) => `${fault.page}: ${fault.evidence}`);
      return { status: isBroken ? 'broken' : 'degraded', cause: 'layout', evidence };
    }
    const source = part.holder === part.page ? part.page.rules[0]?.parent.pattern.text : part.holder.name;
    const above = [...verdicts].find(([{ pattern }]) => pattern.name === source && part.kind !== 'next')?.[1];
    if (above?.status === 'broken')
      return { status: 'broken', cause: above.cause, evidence: [`it depends on ${above.name}`] };
    if (stats.holders === 0) return { status: 'healthy', evidence: ['no page shows its place, so it was not checked'] };
    return this.verdictOnData(part, stats);
  }

  private verdictOnData(part: Part, { holders, filled, values }: PartStats): Omit<FieldHealth, 'name'> {
    const then = this.fingerprint.prints.get(part.pattern.name);
    const now = valueProfileOf(values);
    const unit = `${part.holder === part.page ? 'page' : 'record'}${holders === 1 ? '' : 's'}`;
    const found = `found in ${filled} of ${holders} ${unit}`;
    if (part.kind === 'next') return { status: 'healthy', evidence: [found] };
    if (!then) return { status: filled > 0 ? 'healthy' : 'broken', evidence: [found] };
    const fill = filled / holders;
    const isEmptyList = (part.kind === 'group' || part.pattern.hidden) && filled === 0 && then.fill > 0;
    if (isEmptyList || (then.fill - fill >= LEAST_FILL_DROP && chanceOfFill(then, filled, holders) < UNLIKELY)) {
      const evidence = [`${found}, and before in ${percent(then.fill)}; the layout is as it was`];
      return { status: 'degraded', cause: 'data', evidence };
    }
    if (filled === 0) return { status: 'healthy', evidence: [`${found}; the layout is as it was`] };
    if (part.kind === 'group')
      return { status: 'healthy', evidence: [`${now.count} records a page, and ${then.count} before`] };
    const change = changeOfKind(then, now);
    if (change && Math.min(valueCountOf(then), valueCountOf(now)) >= FEWEST_FOR_A_TREND)
      return { status: 'degraded', cause: 'data', evidence: [`${change}; their place is as it was`] };
    const isNew = now.samples.find((sample) => !then.samples.includes(sample));
    const sample = isNew ? `new values such as ${sampleOf({ ...now, samples: [isNew] })}` : 'the values as before';
    return { status: 'healthy', evidence: [`${found}, ${sample}`] };
  }
}

function problemOf({ status, cause, fields, obstacles }: Health, file: string): Problem {
  if (obstacles[0] && cause === obstacles[0].kind) return obstacleProblem(obstacles[0].kind, obstacles[0].page);
  const faulty = fields.filter((field) => field.status !== 'healthy');
  const reason = { layout: ' by a change of layout', data: ' by a change in the data' }[cause as string] ?? '';
  const remedy =
    cause === 'data'
      ? 'If the values are right, accept them with wrapsmith check --record'
      : `Fix it with wrapsmith repair`;
  const names = faulty.map(({ name }) => name).join(', ');
  return { code: 'unhealthy', at: { file }, cause: `the wrapper is ${status}${reason}: ${names}`, remedy };
}
