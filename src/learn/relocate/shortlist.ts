// A quick first look at all candidates, because the features of one are dear and a page has thousands.
import { spread } from '../../values/groups.js';
import { mean } from '../../values/statistics.js';
import { findsOf, type Find } from '../fingerprint/parts.js';
import { headlineOf, stepOf, wasHeadline } from '../fingerprint/place.js';
import { captionOf, REWORDED, textNodeBefore, titleLikenessOf } from '../fingerprint/context.js';
import { LONGEST_SAMPLE } from '../fingerprint/values.js';
import { wordsOfName } from '../selectors/marks.js';
import { lettersOf } from '../view.js';
import { withoutSubheadings, type Candidate, type Sought } from './candidates.js';
import { lengthGap } from './likeness.js';

const MOST_KEPT = { inAPage: 36, inRecords: 20, ofOneText: 2 } as const;
const MOST_FINDS_READ = 4;
const STRONG_MATCH = 2;

function promiseFor({ name, print, many }: Sought): (candidate: Candidate) => number {
  const place = print.place!;
  const samples = new Set(print.samples.map(lettersOf));
  const labels = new Set([place.label, place.header, place.before].flatMap((text) => (text ? lettersOf(text) : [])));
  const isHeadline = wasHeadline(place);
  const lastStep = place.path.at(-1)!;
  const words = [...wordsOfName(name), ...wordsOfName(lastStep.replace(/^\S+/, ''))];

  function promiseOf(find: Find): number {
    const { view, first, value } = find;
    const start = value.slice(0, LONGEST_SAMPLE);
    const letters = lettersOf(start);
    const step = stepOf(view, first);
    const label = lettersOf(captionOf(view, textNodeBefore(view, first)));
    const around = `${stepOf(view, view.tree.parent[first]!)} ${step} ${label}`.toLowerCase();
    const matches = [
      samples.has(letters),
      labels.has(label) || view.text(first) !== value,
      words.some((word) => around.includes(word)),
    ];
    const digitGap = Math.abs(print.digits - letters.replace(/\D/g, '').length / (letters.length || 1));
    const hasOldTag = step.split(' ')[0] === lastStep.split(' ')[0];
    const headline = isHeadline ? headlineOf(find) + Number(titleLikenessOf(view, first) >= REWORDED) : 0;
    return (
      STRONG_MATCH * (matches.filter(Boolean).length + headline - digitGap) +
      Number(hasOldTag) -
      lengthGap(print, value)
    );
  }

  return (candidate) => {
    const finds = candidate.flatMap((finding) => finding.finds);
    const expected = candidate.length * print.fill * (many ? print.count : 1);
    return mean(spread(finds, MOST_FINDS_READ).map(promiseOf)) - Math.abs(Math.log2(finds.length / expected)) / 2;
  };
}

/** The same for candidates that read the same stretches of text, as an element and the one around it may. */
function textKeyOf(candidate: Candidate): string {
  return findsOf(candidate)
    .map(({ view, first, value }) => `${view.start(first)} ${value.length}`)
    .join();
}

export function shortlist(sought: Sought, candidates: readonly Candidate[]): Candidate[] {
  const promiseOf = promiseFor(sought);
  const most = candidates[0]?.length === 1 ? MOST_KEPT.inAPage : MOST_KEPT.inRecords;
  const ranked = candidates
    .map((candidate) => ({ candidate, promise: promiseOf(candidate) }))
    .sort((a, b) => b.promise - a.promise);
  const kept: Candidate[] = [];
  const counts = new Map<string, number>();
  for (const { candidate } of ranked) {
    const key = textKeyOf(candidate);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    if (counts.get(key)! <= MOST_KEPT.ofOneText && kept.push(candidate) === most) break;
  }
  return kept.flatMap((candidate) => [candidate, ...(sought.many ? withoutSubheadings(candidate) : [])]);
}
