// Takes a wrapper's fingerprint on pages that it reads correctly.
import type { ElogExtractor } from '../../extract/elog/compile.js';
import type { ExtractOptions } from '../../extract/extractor.js';
import type { Page } from '../../page/page.js';
import type { Fingerprint, Print } from './fingerprint.js';
import { layoutOf } from './layout.js';
import { findingsOn, partsOf, type Finding, type Part } from './parts.js';
import { placeProfileOf } from './place.js';
import { valueProfileOf } from './values.js';

/** Some pages of one kind. */
export interface Specimens {
  /** `document`, or the pattern that loads them. */
  readonly pattern: string;
  readonly pages: readonly Page[];
  readonly params?: ExtractOptions['params'];
}

/** What each part that stands on this kind of page finds on all of them. */
export function findingsAcross(extractor: ElogExtractor, { pattern, pages, params }: Specimens): Map<Part, Finding[]> {
  const parts = partsOf(extractor).filter(({ page }) => page.name === pattern);
  const byPage = parts.length > 0 ? pages.map((page) => findingsOn(extractor, parts, page, params)) : [];
  return new Map(parts.map((part) => [part, byPage.flatMap((findings) => findings.get(part)!)]));
}

export function printOf(findings: readonly Finding[]): Print {
  const values = valueProfileOf(findings.map(({ finds }) => finds.map(({ value }) => value)));
  return { ...values, place: placeProfileOf(findings) };
}

/** Kinds of page that are not given keep what `earlier` says of them. */
export function recordFingerprint(
  extractor: ElogExtractor,
  kinds: readonly Specimens[],
  earlier?: Fingerprint,
): Fingerprint {
  const stillExists = ([name]: readonly [string, unknown]): boolean => extractor.patterns.find(name) !== undefined;
  const layouts = new Map([...(earlier?.layouts ?? [])].filter(stillExists));
  const prints = new Map([...(earlier?.prints ?? [])].filter(stillExists));
  for (const specimens of kinds.filter(({ pages }) => pages.length > 0)) {
    layouts.set(specimens.pattern, layoutOf(specimens.pages));
    for (const [{ pattern, kind }, findings] of findingsAcross(extractor, specimens)) {
      if (kind === 'next') continue;
      const print = printOf(findings);
      // A record's text is that of its fields over again.
      prints.set(pattern.name, kind === 'group' ? { ...print, samples: [] } : print);
    }
  }
  return { layouts, prints };
}
