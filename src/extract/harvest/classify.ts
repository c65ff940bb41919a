import { fold } from '../../values/fold.js';
import type { Gathering } from './candidates.js';
import type { Choice } from './choose.js';
import { metadataOf } from './evidence/entities.js';
import type { Search } from './finders/find.js';
import type { Candidate } from './fit.js';
import { holdsWords } from './request/phrases.js';
import type { Target } from './request/targets.js';

export interface Verdict {
  readonly isRelevant: boolean;
  readonly reason: string;
}

/** Nearly every page has these, whatever it is about. */
const UNIVERSAL_KINDS: readonly string[] = ['name', 'prose', 'image', 'link'];

const SMALL_WORD = /^[a-z]{1,2}$/;

/** A number in the address or in a script, or a name after "by", says little of what a page is about. */
function isCircumstantial({ family, synonym = '', target }: Candidate, pageType: string): boolean {
  if (family === 'label') return SMALL_WORD.test(synonym) && !target.synonyms.includes(synonym);
  return family === 'address' || (family === 'state' && pageType === 'article');
}

/** The fields whose values speak for the page's relevance. All do, where the page says that it is of the type sought. */
function filledFields({ page, request }: Search, accepted: readonly Choice[]): Set<Target> {
  const pageType = fold(metadataOf(page.tree).metaTags.find(({ name }) => name === 'og:type')?.content ?? '');
  const isSought = request.subjects.some((subject) => holdsWords(pageType, subject));
  const telling = accepted.filter(
    ({ candidates }) => isSought || candidates.some((each) => !isCircumstantial(each, pageType)),
  );
  return new Set(telling.map(({ candidates }) => candidates[0]!.target));
}

/** A page is relevant when enough of the fields show on it. `accepted` are the values that were found. */
export function classify({ search, labels }: Gathering, accepted: readonly Choice[], threshold: number): Verdict {
  const filled = filledFields(search, accepted);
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
