// Takes a wrapper's fingerprint on pages that it reads correctly.
import type { ElogExtractor } from '../../extract/elog/compile.js';
import type { ExtractOptions } from '../../extract/extractor.js';
import type { Page } from '../../page/page.js';
import type { Fingerprint, Print } from './fingerprint.js';
import { layoutOf } from './layout.js';
import { findingsOn, findsOf, partsOf, type Find, type Finding, type Part } from './parts.js';
import { placeProfileOf } from './place.js';
import { valueProfileOf } from './values.js';

const FEWEST_IN_A_LIST = 3;

/** Some pages of one kind. */
export interface SamplePages {
  /** `document`, or the pattern that loads them. */
  readonly pattern: string;
  readonly pages: readonly Page[];
  readonly params?: ExtractOptions['params'];
}

/** What each part that stands on this kind of page finds on all of them. */
export function findingsAcross(
  extractor: ElogExtractor,
  { pattern, pages, params }: SamplePages,
): Map<Part, Finding[]> {
  const parts = partsOf(extractor).filter(({ page }) => page.name === pattern);
  const byPage = parts.length > 0 ? pages.map((page) => findingsOn(extractor, parts, page, params)) : [];
  return new Map(parts.map((part) => [part, byPage.flatMap((findings) => findings.get(part)!)]));
}

export function printOf(findings: readonly Finding[]): Print {
  const values = valueProfileOf(findings.map(({ finds }) => finds.map(({ value }) => value)));
  return { ...values, place: placeProfileOf(findings) };
}

/** Whether some rules take turns at one list, as those for its items and for its subheadings do. */
function readOneList(findings: readonly Finding[]): boolean {
  return findings.some(({ finds }) => {
    const turns = finds.filter((find, at) => at > 0 && find.rule !== finds[at - 1]!.rule);
    const isNextTo = (find: Find): boolean => {
      const before = finds[finds.indexOf(find) - 1]!;
      return find.view.start(find.first) <= before.view.end(before.last);
    };
    return finds.length >= FEWEST_IN_A_LIST && turns.length > 0 && turns.every(isNextTo);
  });
}

function fieldPrintOf(findings: readonly Finding[]): Print {
  const rules = [...new Set(findsOf(findings).map(({ rule }) => rule!))].sort((a, b) => a - b);
  if (rules.length < 2 || readOneList(findings)) return printOf(findings);
  const foundBy = (rule: number): Finding[] =>
    findings.map(({ holder, finds }) => ({ holder, finds: finds.filter((find) => find.rule === rule) }));
  return { ...printOf(findings), rules: rules.map((rule) => printOf(foundBy(rule))) };
}

/** Kinds of page that are not given keep what `earlier` says of them. */
export function recordFingerprint(
  extractor: ElogExtractor,
  kinds: readonly SamplePages[],
  earlier?: Fingerprint,
): Fingerprint {
  const stillExists = ([name]: readonly [string, unknown]): boolean => extractor.patterns.find(name) !== undefined;
  const layouts = new Map([...(earlier?.layouts ?? [])].filter(stillExists));
  const prints = new Map([...(earlier?.prints ?? [])].filter(stillExists));
  for (const samples of kinds.filter(({ pages }) => pages.length > 0)) {
    layouts.set(samples.pattern, layoutOf(samples.pages));
    for (const [{ pattern, kind }, findings] of findingsAcross(extractor, samples)) {
      if (kind === 'next') continue;
      // A record's text is that of its fields over again.
      prints.set(pattern.name, kind === 'group' ? { ...printOf(findings), samples: [] } : fieldPrintOf(findings));
    }
  }
  return { layouts, prints };
}
