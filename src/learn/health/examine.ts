// Examines a wrapper on one page.
import { obstacleKindOn, type Obstacle } from '../../analysis/obstacle.js';
import type { ElogExtractor } from '../../extract/elog/compile.js';
import type { ExtractOptions } from '../../extract/extractor.js';
import type { Page } from '../../page/page.js';
import type { Fingerprint } from '../fingerprint/fingerprint.js';
import { shareOfLayout } from '../fingerprint/layout.js';
import type { Part } from '../fingerprint/parts.js';
import { findingsAcross } from '../fingerprint/record.js';
import { viewOf } from '../view.js';
import { findsOf, partsIn, type Fault, type Scene } from './diagnosis.js';
import { faultsOfFields } from './fields.js';
import { faultOfNextLink, faultOfRecords } from './records.js';

/** A page, and the pattern that it is read as. */
export interface Specimen {
  readonly page: Page;
  readonly pattern: string;
  readonly params?: ExtractOptions['params'];
}

export interface Examined extends Scene {
  readonly obstacle?: Obstacle;
  /** A part below a broken one is not judged. */
  readonly faults: ReadonlyMap<Part, Fault>;
}

/** A page with less than this share of the old kinds of element has been redesigned. */
const LEAST_LAYOUT_SHARE = 0.8;

function faultsUnder(scene: Scene, holder: Part['holder']): [Part, Fault][] {
  const own = faultsOfFields(scene, holder);
  const below = partsIn(scene, holder).flatMap(([part, print]): [Part, Fault][] => {
    if (own.some(([faulty]) => faulty === part)) return [];
    const inner = faultsUnder(scene, part.pattern);
    const fault = part.kind === 'group' ? faultOfRecords(scene, part, print, inner.length > 0) : undefined;
    return fault ? [[part, fault], ...(fault.status === 'degraded' ? inner : [])] : inner;
  });
  return [...own, ...below];
}

/** What the wrapper finds on a page, without the work of judging it. */
export function sceneOf(extractor: ElogExtractor, fingerprint: Fingerprint, specimen: Specimen): Scene {
  const { page, pattern, params } = specimen;
  return {
    view: viewOf(page),
    isRedesigned: shareOfLayout(fingerprint.layouts.get(pattern) ?? '', page) < LEAST_LAYOUT_SHARE,
    findings: findingsAcross(extractor, { pattern, pages: [page], params }),
    prints: fingerprint.prints,
  };
}

export function examine(scene: Scene): Examined {
  const parts = [...scene.findings.keys()];
  const fields = parts.filter(({ kind }) => kind === 'field');
  const emptyCount = fields.filter((part) => findsOf(scene.findings.get(part)!).length === 0).length;
  const isInTrouble =
    emptyCount > 0 ? scene.isRedesigned || 2 * emptyCount >= fields.length : scene.isRedesigned && fields.length === 1;
  const obstacle = isInTrouble ? obstacleKindOn(scene.view.page) : undefined;
  if (obstacle || parts.length === 0) return { ...scene, obstacle, faults: new Map() };
  const faults = new Map(faultsUnder(scene, parts[0]!.page));
  // One part that has moved shows a redesign, however much of the old markup is left.
  if (faults.size > 0 && !scene.isRedesigned) return examine({ ...scene, isRedesigned: true });
  for (const part of parts.filter(({ kind }) => kind === 'next')) {
    const fault = faultOfNextLink(scene, part, faults);
    if (fault) faults.set(part, fault);
  }
  return { ...scene, faults };
}
