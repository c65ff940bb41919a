// The fingerprint of a wrapper that is saved. It is all that a repair knows of the site as it was, so a redesign must
// not replace it.
import type { ElogExtractor } from '../../../extract/elog/compile.js';
import { textAt } from '../../../extract/elog/edit/splices.js';
import { fingerprintOf, withFingerprint, type Fingerprint } from '../../../learn/fingerprint/fingerprint.js';
import { partsOf } from '../../../learn/fingerprint/parts.js';
import { recordFingerprint } from '../../../learn/fingerprint/record.js';
import { reportOn } from '../../../learn/health/examine.js';
import { HealthCheck } from '../../../learn/health/health-check.js';
import { groupBy } from '../../../values/groups.js';
import type { DraftPage } from './draft.js';

export interface Fingerprinted {
  readonly text: string;
  /** The labels of the patterns that no longer find what they did. */
  readonly misfits: readonly string[];
}

/** All that decides what a pattern finds inside its parent. */
function definitionOf({ patterns, program }: ElogExtractor, name: string): string | undefined {
  const pattern = patterns.find(name);
  const bodies = pattern?.rules.map(({ parent, end }) => textAt(program.source.text, { start: parent.end, end }));
  return pattern && JSON.stringify([bodies, pattern.options]);
}

function unhealthyOn(extractor: ElogExtractor, fingerprint: Fingerprint, pages: readonly DraftPage[]): string[] {
  const check = new HealthCheck(extractor, fingerprint);
  for (const page of pages) check.add(reportOn(extractor, fingerprint, page));
  const { fields } = check.report();
  return partsOf(extractor).flatMap(({ pattern }, at) => (fields[at]!.status === 'healthy' ? [] : pattern.name));
}

/** `earlier` is the wrapper in the file. With `renews`, the user has said that what is found is right. */
export function fingerprinted(
  extractor: ElogExtractor,
  pages: readonly DraftPage[],
  { earlier = extractor, renews }: { readonly earlier?: ElogExtractor; readonly renews?: boolean },
): Fingerprinted {
  const old = fingerprintOf(extractor);
  const kinds = [...groupBy(pages, ({ pattern }) => pattern)].map(([pattern, own]) => ({
    pattern,
    pages: own.map(({ page }) => page),
  }));
  const fresh = recordFingerprint(extractor, kinds, old);
  if (!old || renews) return { text: withFingerprint(extractor, fresh), misfits: [] };

  const isRewritten = (name: string): boolean =>
    definitionOf(extractor, name) !== definitionOf(earlier, name) && Boolean(fresh.prints.get(name)?.fill);
  const held = [...old.prints].filter(([name]) => fresh.prints.has(name) && !isRewritten(name));
  const misfits = unhealthyOn(extractor, old, pages).filter((name) => held.some(([other]) => other === name));
  // A print of many pages also tells more than one of the few that are open.
  const kept = held.filter(([name, { of }]) => misfits.length > 0 || of > fresh.prints.get(name)!.of);
  const keptLayouts = kept.length > 0 ? [...old.layouts].filter(([name]) => fresh.layouts.has(name)) : [];
  const merged = { layouts: new Map([...fresh.layouts, ...keptLayouts]), prints: new Map([...fresh.prints, ...kept]) };
  return {
    text: withFingerprint(extractor, merged),
    misfits: misfits.map((name) => extractor.patterns.find(name)!.label),
  };
}
