// A quick first look at all candidates, because weighing one in full is dear and a page has thousands.
import { mean } from '../../values/statistics.js';
import type { Find } from '../fingerprint/parts.js';
import { headlineOf, stepOf } from '../fingerprint/place.js';
import { captionOf, textNodeBefore } from '../fingerprint/surroundings.js';
import { LONGEST_SAMPLE } from '../fingerprint/values.js';
import { wordsOfName } from '../selectors/marks.js';
import { lettersOf, spread } from '../view.js';
import type { Candidate, Sought } from './candidates.js';
import { lengthGap } from './looks.js';

const MOST_WEIGHED = { inAPage: 60, inRecords: 25 } as const;
const MOST_FINDS_READ = 4;
const STRONG_SIGN = 2;

function promiseFor({ name, print, many }: Sought): (candidate: Candidate) => number {
  const place = print.place!;
  const samples = new Set(print.samples.map(lettersOf));
  const labels = new Set([place.label, place.header, place.before].flatMap((text) => (text ? lettersOf(text) : [])));
  const lastStep = place.path.at(-1)!;
  const words = [...wordsOfName(name), ...wordsOfName(lastStep.replace(/^\S+/, ''))];

  function promiseOf(find: Find): number {
    const { view, first, value } = find;
    const start = value.slice(0, LONGEST_SAMPLE);
    const letters = lettersOf(start);
    const step = stepOf(view, first);
    const label = lettersOf(captionOf(view, textNodeBefore(view, first)));
    const around = `${stepOf(view, view.tree.parent[first]!)} ${step} ${label}`.toLowerCase();
    const signs = [
      samples.has(letters),
      labels.has(label) || view.text(first) !== value,
      words.some((word) => around.includes(word)),
    ];
    const digitGap = Math.abs(print.digits - letters.replace(/\D/g, '').length / (letters.length || 1));
    const hasOldTag = step.split(' ')[0] === lastStep.split(' ')[0];
    const headline = place.headline > 0 ? 2 * headlineOf(find) : 0;
    return (
      STRONG_SIGN * (signs.filter(Boolean).length + headline - digitGap) + Number(hasOldTag) - lengthGap(print, value)
    );
  }

  return (candidate) => {
    const finds = candidate.flatMap((finding) => finding.finds);
    const expected = candidate.length * print.fill * (many ? print.count : 1);
    return mean(spread(finds, MOST_FINDS_READ).map(promiseOf)) - Math.abs(Math.log2(finds.length / expected)) / 2;
  };
}

export function shortlist(sought: Sought, candidates: readonly Candidate[]): Candidate[] {
  const promiseOf = promiseFor(sought);
  return candidates
    .map((candidate) => ({ candidate, promise: promiseOf(candidate) }))
    .sort((a, b) => b.promise - a.promise)
    .slice(0, candidates[0]?.length === 1 ? MOST_WEIGHED.inAPage : MOST_WEIGHED.inRecords)
    .map(({ candidate }) => candidate);
}
