import type { Tree } from '../../../page/tree.js';
import { textIndexOf, type TextIndex } from '../../../analysis/text-index.js';
import { headlinesOf, type Headline } from './prominence.js';
import { regionMarksOf, regionsOf, type RegionMark } from './regions.js';

/** How a page is laid out, whatever is sought in it. */
export interface Survey {
  readonly outline: TextIndex;
  readonly marks: readonly RegionMark[];
  /** The `Region` of each piece. */
  readonly regions: Uint8Array;
  readonly headlines: readonly Headline[];
  /** The piece at which the page names its subject. */
  readonly subject?: number;
}

function strongestPiece(headlines: readonly Headline[]): number | undefined {
  const sums = new Map<number, number>();
  for (const { span, strength } of headlines) sums.set(span.from, (sums.get(span.from) ?? 0) + strength);
  return [...sums].sort(([a, first], [b, second]) => second - first || a - b)[0]?.[0];
}

/** `subjects` are folded words for what the page describes. `siteNames` are those that it is known to go by itself. */
export function surveyOf(tree: Tree, subjects: readonly string[] = [], siteNames: readonly string[] = []): Survey {
  const outline = textIndexOf(tree);
  const marks = regionMarksOf(outline);
  const headlines = headlinesOf(outline, regionsOf(outline, marks), subjects, siteNames);
  const subject = strongestPiece(headlines);
  return { outline, marks, regions: regionsOf(outline, marks, subject), headlines, subject };
}

/** The same page, once its subject is known to be named at another piece. */
export function surveyAround(survey: Survey, subject: number): Survey {
  return subject === survey.subject
    ? survey
    : { ...survey, subject, regions: regionsOf(survey.outline, survey.marks, subject) };
}
