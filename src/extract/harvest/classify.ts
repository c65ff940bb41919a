import { fold } from '../../values/fold.js';
import type { Gathering } from './candidates.js';
import type { Choice } from './choose.js';
import { embeddedDataOf } from '../../analysis/embedded-data.js';
import type { Search } from './finders/find.js';
import type { Candidate } from './fit.js';
import { holdsWords } from './request/phrases.js';
import type { Target } from './request/targets.js';

export interface Verdict {
  readonly isRelevant: boolean;
  readonly reason: string;
}

/** What a page says that it is. Many call themselves articles by default, so that only asks for firmer evidence. */
type Claim = 'sought' | 'article' | 'none';

/** Nearly every page has these, whatever it is about. */
const UNIVERSAL_KINDS: readonly string[] = ['name', 'prose', 'image', 'link'];
const SMALL_WORD = /^[a-z]{1,2}$/;

function claimOf({ page, request }: Search): Claim {
  const type = fold(embeddedDataOf(page.tree).metaTags.find(({ name }) => name === 'og:type')?.content ?? '');
  if (request.subjects.some((subject) => holdsWords(type, subject))) return 'sought';
  return type === 'article' ? 'article' : 'none';
}

/** A number in the address, or a name after "by", is a code or a brand only once the page is known to show a product. */
function isCircumstantial({ family, synonym = '', target }: Candidate, claim: Claim): boolean {
  if (claim === 'sought') return false;
  if (family === 'label') return SMALL_WORD.test(synonym) && !target.synonyms.includes(synonym);
  return family === 'address' || (family === 'state' && claim === 'article');
}

/** A page is relevant when enough of the fields show on it. `accepted` are the values that were found. */
export function classify({ search, labels }: Gathering, accepted: readonly Choice[], threshold: number): Verdict {
  const { targets } = search.request;
  const claim = claimOf(search);
  const firm = accepted.filter(({ candidates }) => candidates.some((each) => !isCircumstantial(each, claim)));
  const filled = new Set(firm.map(({ candidates }) => candidates[0]!.target));
  const isLabelled = (target: Target): boolean =>
    labels.some((label) => label.target === target && label.strength === 1);
  const isTelling = (target: Target): boolean => !UNIVERSAL_KINDS.includes(target.kind) || isLabelled(target);
  const shown = targets.filter((target) => filled.has(target) || (claim !== 'article' && isLabelled(target)));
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
