// Examples in the form that the learner works with: each value checked against its page.
import { isSomeValues, valuesOf, type Example, type ExampleRecord, type ExampleValue } from './example.js';
import { occurrencesInSource, occurrencesShown } from './fields/occurrences.js';
import { inAnySpelling, localReadingsOf, wantedOf, type Wanted } from './fields/wanted.js';
import { notOnPage } from './not-found.js';
import { regionAt, viewOf, type View } from './view.js';

/** What one example record says about a field. */
export interface Answer {
  readonly wanted: readonly Wanted[];
  /** Whether the field has no values but these. */
  readonly isComplete: boolean;
}

export type AnswerRecord = Readonly<Record<string, Answer>>;

export interface AnswerSheet extends Omit<Example, 'page' | 'records'> {
  readonly view: View;
  readonly records: readonly AnswerRecord[];
}

function onPage(view: View, field: string, value: ExampleValue): Wanted {
  const page = regionAt(view, 0);
  const written = wantedOf(view, value);
  const respelled = written.picked ? undefined : inAnySpelling(written);
  const parts = occurrencesShown(page, written);
  if (parts.some(({ kind }) => kind !== 'part')) return written;
  const spellings = respelled ? occurrencesShown(page, respelled) : [];
  // Text that stands on the page as it was typed is given back so, even where it is a number among words.
  const isVerbatim =
    typeof value === 'string' && spellings.some(({ node }) => parts.some((part) => part.node === node));
  if (respelled && spellings.length > 0 && !isVerbatim) return respelled;
  if (parts.length > 0 || occurrencesInSource(page, written).length > 0) return written;
  // Where the page has both 3 November and 11 March, `03/11/2026` is no example of either.
  const [reading, rival] = localReadingsOf(written).filter((one) => occurrencesShown(page, one).length > 0);
  if (reading && !rival) return reading;
  throw notOnPage(view, field, written);
}

/** Throws if a value is not on the page. */
export function answerOf(view: View, field: string, given: ExampleRecord[string]): Answer {
  const values = valuesOf(given).filter((value) => typeof value !== 'string' || value.trim());
  return { wanted: values.map((value) => onPage(view, field, value)), isComplete: !isSomeValues(given) };
}

export function answersOf({ page, records, ...rest }: Example): AnswerSheet {
  const view = viewOf(page);
  const answered = (record: ExampleRecord): AnswerRecord =>
    Object.fromEntries(Object.entries(record).map(([field, given]) => [field, answerOf(view, field, given)]));
  return { ...rest, view, records: records.map(answered) };
}

export const allWanted = (record: AnswerRecord): Wanted[] => Object.values(record).flatMap(({ wanted }) => wanted);
