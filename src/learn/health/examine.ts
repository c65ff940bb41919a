// Examines a wrapper on one page.
import { obstacleKindOn, type Obstacle } from '../../analysis/obstacle.js';
import type { ElogExtractor } from '../../extract/elog/compile.js';
import type { ExtractOptions } from '../../extract/extractor.js';
import type { Page } from '../../page/page.js';
import { spread } from '../../values/groups.js';
import type { Fingerprint } from '../fingerprint/fingerprint.js';
import { shareOfLayout } from '../fingerprint/layout.js';
import { findsOf, type Part } from '../fingerprint/parts.js';
import { findingsAcross } from '../fingerprint/record.js';
import { LONGEST_SAMPLE } from '../fingerprint/values.js';
import { viewOf } from '../view.js';
import { partsIn, type Fault, type PageState } from './diagnosis.js';
import { faultsOfFields } from './fields.js';
import { faultOfNextLink, faultOfRecords } from './records.js';

/** A page, and the pattern that it is read as. */
export interface SamplePage {
  readonly page: Page;
  readonly pattern: string;
  readonly params?: ExtractOptions['params'];
}

export interface Examined extends PageState {
  readonly obstacle?: Obstacle;
  /** A part below a broken one is not judged. */
  readonly faults: ReadonlyMap<Part, Fault>;
}

/** What one page shows of a part, as plain data that can cross to another thread or machine. */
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
/** A page with less than this share of the old kinds of element has been redesigned. */
const LEAST_LAYOUT_SHARE = 0.8;

function faultsUnder(pageState: PageState, holder: Part['holder']): [Part, Fault][] {
  const own = faultsOfFields(pageState, holder);
  const below = partsIn(pageState, holder).flatMap(([part, print]): [Part, Fault][] => {
    if (own.some(([faulty]) => faulty === part)) return [];
    const inner = faultsUnder(pageState, part.pattern);
    const fault =
      part.kind === 'group'
        ? faultOfRecords(
            pageState,
            part,
            print,
            inner.some(([, { isUncertain }]) => !isUncertain),
          )
        : undefined;
    return fault ? [[part, fault], ...(fault.status === 'degraded' ? inner : [])] : inner;
  });
  return [...own, ...below];
}

/** What the wrapper finds on a page, without the work of judging it. */
export function pageStateOf(extractor: ElogExtractor, fingerprint: Fingerprint, sample: SamplePage): PageState {
  const { page, pattern, params } = sample;
  return {
    view: viewOf(page),
    isRedesigned: shareOfLayout(fingerprint.layouts.get(pattern) ?? '', page) < LEAST_LAYOUT_SHARE,
    findings: findingsAcross(extractor, { pattern, pages: [page], params }),
    prints: fingerprint.prints,
  };
}

/** Rules that may still be right are no faults by themselves, unless `isStrict`: a repair vouches for all that it keeps. */
export function examine(pageState: PageState, isStrict = false): Examined {
  const parts = [...pageState.findings.keys()];
  const fields = parts.filter(({ kind }) => kind === 'field');
  const emptyCount = fields.filter((part) => findsOf(pageState.findings.get(part)!).length === 0).length;
  const isInTrouble =
    emptyCount > 0
      ? pageState.isRedesigned || 2 * emptyCount >= fields.length
      : pageState.isRedesigned && fields.length === 1;
  const obstacle = isInTrouble ? obstacleKindOn(pageState.view.page) : undefined;
  if (obstacle || parts.length === 0) return { ...pageState, obstacle, faults: new Map() };
  const found = faultsUnder(pageState, parts[0]!.page);
  const faults = new Map(!isStrict && found.every(([, { isUncertain }]) => isUncertain) ? [] : found);
  // One part that has moved shows a redesign, however much of the old markup is left.
  if (faults.size > 0 && !pageState.isRedesigned) return examine({ ...pageState, isRedesigned: true }, isStrict);
  for (const part of parts.filter(({ kind }) => kind === 'next')) {
    const fault = faultOfNextLink(pageState, part, faults);
    if (fault) faults.set(part, fault);
  }
  return { ...pageState, faults };
}

export function reportOn(extractor: ElogExtractor, fingerprint: Fingerprint, sample: SamplePage): PageReport {
  const { findings, faults, obstacle } = examine(pageStateOf(extractor, fingerprint, sample));
  const parts = [...(obstacle ? [] : findings)].map(([part, found]): PartReport => {
    const fault = faults.get(part);
    const longest = part.kind === 'group' ? LONGEST_SAMPLE : undefined;
    return {
      pattern: part.pattern.name,
      values: spread(found, MOST_HOLDERS).map(({ finds }) => finds.map(({ value }) => value.slice(0, longest))),
      fault: fault && { status: fault.status, evidence: fault.evidence, isAbsence: fault.isAbsence },
    };
  });
  return { page: sample.page.source, obstacle, parts };
}
