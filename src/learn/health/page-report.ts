// What one page shows of a wrapper's health, as plain data that can cross to another machine.
import type { Obstacle } from '../../analysis/obstacle.js';
import type { ElogExtractor } from '../../extract/elog/compile.js';
import type { Fingerprint } from '../fingerprint/fingerprint.js';
import { LONGEST_SAMPLE } from '../fingerprint/values.js';
import { spread } from '../view.js';
import type { Fault } from './diagnosis.js';
import { examine, sceneOf, type Specimen } from './examine.js';

export interface PartReport {
  readonly pattern: string;
  /** The values in each of its holders. */
  readonly values: readonly (readonly string[])[];
  readonly fault?: Pick<Fault, 'status' | 'evidence' | 'isAbsence'>;
}

export interface PageReport {
  readonly page: string;
  readonly obstacle?: Obstacle;
  readonly parts: readonly PartReport[];
  /** The page was picked because it looks odd, so it says nothing about rates. */
  readonly isOdd?: boolean;
}

const MOST_HOLDERS = 200;

export function reportOn(extractor: ElogExtractor, fingerprint: Fingerprint, specimen: Specimen): PageReport {
  const { findings, faults, obstacle } = examine(sceneOf(extractor, fingerprint, specimen));
  const parts = [...(obstacle ? [] : findings)].map(([part, found]): PartReport => {
    const fault = faults.get(part);
    const longest = part.kind === 'group' ? LONGEST_SAMPLE : undefined;
    return {
      pattern: part.pattern.name,
      values: spread(found, MOST_HOLDERS).map(({ finds }) => finds.map(({ value }) => value.slice(0, longest))),
      fault: fault && { status: fault.status, evidence: fault.evidence, isAbsence: fault.isAbsence },
    };
  });
  return { page: specimen.page.source, obstacle, parts };
}
