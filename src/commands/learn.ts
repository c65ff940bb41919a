import {
  exampleOn,
  MOST_UNLABELLED_PAGES,
  pagesOfLesson,
  planOfLesson,
  recordsLearned,
  type LearnedWrapper,
} from '../core/learn.js';
import { readSteps } from '../engine/load.js';
import type { PageOptions } from '../engine/options.js';
import { inputsOf, type Input } from '../engine/params.js';
import { firstPage, openPages } from '../engine/samples.js';
import type { PageSource } from '../fetch/held.js';
import { learnFromState } from '../learn/api/state.js';
import type { NestedExample } from '../learn/example.js';
import { readExamples, type PageExample } from '../learn/examples-file.js';
import { finishWrapper, withinLearningTime } from '../learn/finish.js';
import { noExamples } from '../learn/learn.js';
import { lostLinksOf } from '../learn/lost-links.js';
import { printPlan } from '../learn/plan/print.js';
import { canFollow, checkWrapperPath, startAddressOf, writeWrapper } from '../learn/save.js';
import { misfitsOf } from '../learn/verify.js';
import type { Page } from '../page/page.js';
import { reporterOf } from '../syntax/reporter.js';
import { learnThroughLinks, liesBehindLinks } from './learn-site.js';
import { withScripts } from './scripted.js';

export interface LearnOptions extends PageOptions {
  /** The file to save the wrapper in. */
  readonly output?: string;
  /** More pages of the same kind, with no examples. */
  readonly also?: readonly PageSource[];
  readonly locale?: string;
  /** Whether a page has many records, where the examples leave that open. */
  readonly list?: boolean;
}

async function loadUnlabelled(
  inputs: readonly Input[],
  examples: readonly NestedExample[],
  options: LearnOptions,
): Promise<Page[]> {
  const maxPages = Math.min(options.maxPages ?? Infinity, MOST_UNLABELLED_PAGES);
  const pages: Page[] = [];
  for await (const { page } of openPages(inputs, options)) {
    const isExample = examples.some((example) => example.page.source === page.source);
    if (!isExample && pages.push(page) >= maxPages) break;
  }
  return pages;
}

/** Learns a wrapper from examples, or from the file that holds them. */
export async function learn(
  given: string | readonly PageExample[],
  options: LearnOptions = {},
): Promise<LearnedWrapper> {
  const { output, locale, steps } = options;
  const reporter = reporterOf(options);
  checkWrapperPath(output);
  const listed = typeof given === 'string' ? await readExamples(given, { ...options, reporter }) : given;
  const examples: NestedExample[] = [];
  // Examples that share a page share its name too.
  const distinct = [...new Set([...listed.map(({ page }) => page), ...(options.also ?? [])])];
  const inputs = inputsOf(distinct);
  const inputOf = (page: PageSource): Input => inputs[distinct.indexOf(page)]!;
  for (const example of listed) {
    const { page } = await firstPage(inputOf(example.page), options);
    examples.push(exampleOn(page, example, options.list));
  }
  if (examples.length === 0) throw noExamples();
  const also = await loadUnlabelled((options.also ?? []).map(inputOf), examples, options);
  const lesson = { examples, also, locale, canFollow };
  const pages = pagesOfLesson(lesson);
  const browser = steps === undefined ? options.browser : await readSteps(steps, options);

  const fromState = withinLearningTime(pages, options, () => learnFromState(lesson));
  if (!fromState && withinLearningTime(pages, options, () => liesBehindLinks(examples, options))) {
    const names = listed.map(({ page }) => inputOf(page));
    return learnThroughLinks(names, examples, options);
  }
  const { plan, warnings } = planOfLesson(lesson, fromState?.plan, options);
  const start = examples.length === 1 ? startAddressOf(pages[0]!, output) : undefined;
  const shown = { plan: { ...plan, start, browser }, page: pages[0]! };
  const draft = await withScripts(shown, { ...options, isForOnePage: pages.length === 1, keepsFields: true });
  pages[0] = draft.page;
  const wrapper = finishWrapper(printPlan({ ...draft.plan, encoding: options.encoding }), pages, output);
  // A wrapper that asks an API has been compared with the whole page already.
  const misfits = misfitsOf(wrapper, draft.page === shown.page ? (fromState?.examples ?? examples) : []);
  [...misfits, ...warnings].forEach(reporter.warn);
  const { extractor, text } = wrapper;
  const records = pages.flatMap((page) => {
    const found = recordsLearned(wrapper, page, lesson, reporter.warn);
    if (page === pages[0]) lostLinksOf(page, () => found).forEach(reporter.warn);
    return found;
  });
  if (output !== undefined) await writeWrapper(output, text, reporter);
  return { elog: text, columns: extractor.columns, records };
}
