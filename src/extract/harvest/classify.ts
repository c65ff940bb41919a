import type { Gathering } from './candidates.js';
import type { Target } from './request/targets.js';

export interface Verdict {
  readonly isRelevant: boolean;
  readonly reason: string;
}

/** Nearly every page has these, whatever it is about. */
const UNIVERSAL_KINDS: readonly string[] = ['name', 'prose', 'image', 'link'];

/** A page is relevant when enough of the fields show on it. `filled` are those for which a value was found. */
export function classify({ search, labels }: Gathering, filled: ReadonlySet<Target>, threshold: number): Verdict {
  const { targets } = search.request;
  const isLabelled = (target: Target): boolean =>
    labels.some((label) => label.target === target && label.strength === 1);
  const isTelling = (target: Target): boolean => !UNIVERSAL_KINDS.includes(target.kind) || isLabelled(target);
  const shown = targets.filter((target) => filled.has(target) || isLabelled(target));
  const names = shown.map(({ name }) => name).join(', ');
  if (threshold > 0 && shown.length > 0 && !shown.some(isTelling) && targets.some(isTelling)) {
    return { isRelevant: false, reason: `it shows only ${names}, as any page might` };
  }
  const count = `it shows ${shown.length || 'none'} of the ${targets.length} fields${names && ` (${names})`}`;
  const needed = Math.ceil(threshold * targets.length - 1e-9);
  return shown.length >= needed
    ? { isRelevant: true, reason: count }
    : { isRelevant: false, reason: `${count}, and ${needed} ${needed === 1 ? 'is' : 'are'} needed` };
}
