// A wrapper from example values. The command of this name builds on these steps.
import type { PageInput } from '../fetch/held.js';
import { learnFromState } from '../learn/api/state.js';
import type { NestedExample } from '../learn/example.js';
import type { PageExample } from '../learn/examples-file.js';
import { finishWrapper, isOnTheWeb, webStartOf, withinLearningTime, type FinishedWrapper } from '../learn/finish.js';
import { noExamples } from '../learn/learn.js';
import { learnNested } from '../learn/nested/examples.js';
import type { Plan } from '../learn/plan/plan.js';
import { printPlan } from '../learn/plan/print.js';
import { misfitsOf, twinsOf, weakRulesOf } from '../learn/verify.js';
import type { Page } from '../page/page.js';
import type { DataRecord, RecordTable } from '../records/record.js';
import { problemOf, UsageError, type Problem } from '../syntax/problem.js';
import { reporterOf } from '../syntax/reporter.js';
import { heldPagesOf, samplePageOf, type PageOptions } from './pages.js';

export interface LearnOptions extends Omit<PageOptions, 'raw' | 'provenance'> {
  /** More pages of the same kind, with no examples. */
  readonly also?: readonly (PageInput | Response)[];
  /** Whether a page has many records, where the examples leave that open. */
  readonly list?: boolean;
}

/** Its records are what the wrapper finds on the pages that it was learned from. */
export interface LearnedWrapper extends RecordTable {
  readonly elog: string;
}

/** What there is to learn from. */
export interface Lesson {
  readonly examples: readonly NestedExample[];
  readonly also: readonly Page[];
  readonly locale?: string;
  readonly canFollow: (address: string, from: Page) => boolean;
}

/** Further pages add little evidence, and would only cost time. */
export const MOST_UNLABELLED_PAGES = 25;

export function exampleOn(page: Page, example: PageExample<unknown>, list?: boolean): NestedExample {
  if ('records' in example) return { page, records: example.records, isList: true };
  if ('record' in example) return { page, records: [example.record], isList: false };
  return { page, records: [example.values], isList: list };
}

export const pagesOfLesson = ({ examples, also }: Lesson): Page[] => [...examples.map(({ page }) => page), ...also];

/** The plan, and what is doubtful about it. `fromState` is the plan for the page's embedded data, if that has the values. */
export function planOfLesson(
  lesson: Lesson,
  fromState: Plan | undefined,
  options: Pick<PageOptions, 'limits'>,
): { plan: Plan; warnings: Problem[] } {
  const ambiguities: Problem[] = [];
  const onAmbiguity = (problem: Problem): unknown => ambiguities.push(problem);
  const plan =
    fromState ?? withinLearningTime(pagesOfLesson(lesson), options, () => learnNested({ ...lesson, onAmbiguity }));
  // Two fields with one rule are ambiguous too, and one further example settles both.
  const twins = twinsOf(plan);
  return {
    plan,
    warnings: [...(twins.length > 0 ? twins : ambiguities), ...(lesson.also.length === 0 ? weakRulesOf(plan) : [])],
  };
}

export function recordsLearned(
  { extractor }: FinishedWrapper,
  page: Page,
  { also }: Lesson,
  warn: (problem: Problem) => void,
): DataRecord[] {
  const found = extractor.ownRecords(extractor.evaluate(page, {}), warn);
  if (found.length === 0 && also.includes(page)) {
    const [cause, remedy] = ['the wrapper finds nothing on this page', 'If it has records, add an example from it'];
    warn({ code: 'nothing-found', at: { file: page.source }, cause, remedy });
  }
  return found;
}

/** Learns a wrapper from examples. Each value must stand on its own page, since no link is followed. */
export async function learn(
  given: readonly PageExample<PageInput | Response>[],
  options: LearnOptions = {},
): Promise<LearnedWrapper> {
  if (given.length === 0) throw noExamples();
  const { warn, fail } = reporterOf(options);
  const labelled = [...new Set(given.map(({ page }) => page))];
  const held = heldPagesOf([...new Set([...labelled, ...(options.also ?? [])])]);
  const parsed = await Promise.all(held.slice(0, labelled.length).map((page) => samplePageOf(page, options)));
  const examples = given.map((example) => exampleOn(parsed[labelled.indexOf(example.page)]!, example, options.list));
  const also: Page[] = [];
  for (const page of held.slice(labelled.length, labelled.length + MOST_UNLABELLED_PAGES)) {
    try {
      also.push(await samplePageOf(page, options));
    } catch (error) {
      if (error instanceof UsageError) throw error;
      fail(problemOf(error));
    }
  }
  const lesson = { examples, also, locale: options.locale, canFollow: isOnTheWeb };
  const pages = pagesOfLesson(lesson);
  const fromState = learnFromState(lesson);
  const { plan, warnings } = planOfLesson(lesson, fromState?.plan, options);
  const start = examples.length === 1 ? webStartOf(pages[0]!) : undefined;
  const wrapper = finishWrapper(printPlan({ ...plan, start }), pages);
  for (const problem of [...misfitsOf(wrapper, fromState?.examples ?? examples), ...warnings]) warn(problem);
  const records = pages.flatMap((page) => recordsLearned(wrapper, page, lesson, warn));
  return { elog: wrapper.text, columns: wrapper.extractor.columns, records };
}
