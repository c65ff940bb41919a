import { readSteps } from '../engine/load.js';
import { learnFromState } from '../learn/api/state.js';
import type { NestedExample } from '../learn/example.js';
import { finishWrapper } from '../learn/finish.js';
import { noExamples } from '../learn/learn.js';
import { learnNested } from '../learn/nested/examples.js';
import { printPlan } from '../learn/plan/print.js';
import { misfitsOf, twinsOf, weakRulesOf } from '../learn/verify.js';
import type { Page } from '../page/page.js';
import type { RecordTable } from '../records/record.js';
import type { Problem } from '../syntax/problem.js';
import { readExamples, type PageExample } from '../learn/examples-file.js';
import { lostLinksOf } from '../learn/lost-links.js';
import type { PageOptions } from '../engine/options.js';
import { inputsOf, type Input } from '../engine/params.js';
import type { PageSource } from '../fetch/held.js';
import { firstPage, openPages } from '../engine/samples.js';
import { reporterOf } from '../syntax/reporter.js';
import { canFollow, checkWrapperPath, startAddressOf, withinLearningTime, writeWrapper } from '../learn/save.js';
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

/** Its records are what the wrapper finds on the pages that it was learned from. */
export interface LearnedWrapper extends RecordTable {
  readonly elog: string;
}

/** Further pages add little evidence, and would only cost time. */
const MOST_UNLABELLED_PAGES = 25;

async function loadExample(example: PageExample, input: Input, options: LearnOptions): Promise<NestedExample> {
  const { page } = await firstPage(input, options);
  if ('records' in example) return { page, records: example.records, isList: true };
  if ('record' in example) return { page, records: [example.record], isList: false };
  return { page, records: [example.values], isList: options.list };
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

function nothingOn({ source }: Page): Problem {
  const remedy = 'If it has records, add an example from it';
  return { code: 'nothing-found', at: { file: source }, cause: 'the wrapper finds nothing on this page', remedy };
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
  for (const example of listed) examples.push(await loadExample(example, inputOf(example.page), options));
  if (examples.length === 0) throw noExamples();
  const also = await loadUnlabelled((options.also ?? []).map(inputOf), examples, options);
  const pages = [...examples.map(({ page }) => page), ...also];
  const browser = steps === undefined ? options.browser : await readSteps(steps, options);

  const request = { examples, also, locale, canFollow };
  const fromState = withinLearningTime(pages, options, () => learnFromState(request));
  if (!fromState && withinLearningTime(pages, options, () => liesBehindLinks(examples, options))) {
    const names = listed.map(({ page }) => inputOf(page));
    return learnThroughLinks(names, examples, options);
  }
  const ambiguities: Problem[] = [];
  const onAmbiguity = (problem: Problem): unknown => ambiguities.push(problem);
  const plan = fromState?.plan ?? withinLearningTime(pages, options, () => learnNested({ ...request, onAmbiguity }));
  const start = examples.length === 1 ? startAddressOf(pages[0]!, output) : undefined;
  const shown = { plan: { ...plan, start, browser }, page: pages[0]! };
  const draft = await withScripts(shown, { ...options, isForOnePage: pages.length === 1, keepsFields: true });
  pages[0] = draft.page;
  const wrapper = finishWrapper(printPlan(draft.plan), pages, output);
  // Two fields with one rule are ambiguous too, and one further example settles both.
  const twins = twinsOf(plan);
  // A wrapper that asks an API has been compared with the whole page already.
  [
    ...misfitsOf(wrapper, draft.page === shown.page ? (fromState?.examples ?? examples) : []),
    ...(twins.length > 0 ? twins : ambiguities),
    ...(also.length === 0 ? weakRulesOf(plan) : []),
  ].forEach(reporter.warn);
  const { extractor, text } = wrapper;
  const records = pages.flatMap((page) => {
    const found = extractor.ownRecords(extractor.evaluate(page, {}), reporter.warn);
    if (found.length === 0 && also.includes(page)) reporter.warn(nothingOn(page));
    if (page === pages[0]) lostLinksOf(page, found).forEach(reporter.warn);
    return found;
  });
  if (output !== undefined) await writeWrapper(output, text, reporter);
  return { elog: text, columns: extractor.columns, records };
}
