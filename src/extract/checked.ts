// One page's extraction, with the checks that keep an obstacle, a stump or an empty shell from passing for the page.
import { cutOffAt } from '../analysis/cut-off.js';
import { errorAnswerOf, obstacleOn, saysNoResults } from '../analysis/obstacle.js';
import type { Page } from '../page/page.js';
import { scriptsOf } from '../page/scripts.js';
import { textOf } from '../page/text.js';
import { problemOf, UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { isWrapper, type Extraction, type Extractor } from './extractor.js';

/** Room for a title and "Loading...". */
const MOST_TEXT_OF_A_SHELL = 100;

/** What extractors throw that need each page to give something. A search with no results need not. */
export const HAS_NOTHING: ReadonlySet<string> = new Set(['no-tables', 'empty-selection']);

/** Throws if the page is unsound. Gives nothing if it says itself that it has no results. */
export async function checkedExtraction(
  page: Page,
  extractor: Extractor,
  evaluate: () => Promise<Extraction>,
  pageChecks = true,
): Promise<Extraction | undefined> {
  const damage = pageChecks ? damageOn(page) : undefined;
  const extraction = await evaluate().catch((error: unknown) => {
    if (damage && !(error instanceof UsageError)) throw new WrapsmithError(damage);
    if (!HAS_NOTHING.has(problemOf(error).code) || !saysNoResults(page)) throw error;
    return undefined;
  });
  if (!extraction) return undefined;
  const failure =
    damage && !getsPast(damage, extraction) ? damage : pageChecks && whyBlank(page, extraction, extractor);
  if (failure) throw new WrapsmithError(failure);
  return { ...extraction, problems: [...page.problems, ...extraction.problems] };
}

export const damageOn = (page: Page): Problem | undefined => obstacleOn(page) ?? cutOffAt(page);

/** A wrapper may log in, or give its consent, by sending the page's form. */
function getsPast({ code }: Problem, { links }: Extraction): boolean {
  return (code === 'login-needed' || code === 'consent-needed') && links.some(({ request }) => request.body);
}

export const foundNothing = ({ outcomes }: Extraction): boolean => outcomes.every(({ matches }) => matches === 0);

/** Among pages that gave records, one that is an API's error or waits for its scripts would be lost without a word. */
export function whyBlank(page: Page, extraction: Extraction, extractor: Extractor): Problem | undefined {
  const { tree, source } = page;
  if (!foundNothing(extraction) || extraction.links.length > 0) return undefined;
  if (!isWrapper(extractor) && extractor.ownRecords(extraction, () => {}).length > 0) return undefined;
  if (tree.kind === 'json') return errorAnswerOf(page);
  if (tree.kind !== 'html' || scriptsOf(tree).length === 0) return undefined;
  if (textOf(tree, 0).length > MOST_TEXT_OF_A_SHELL || saysNoResults(page)) return undefined;
  return {
    code: 'built-by-scripts',
    at: { file: source },
    cause: 'nothing was found on this page, which has scripts and hardly any text',
    remedy: 'If they fill it, use --browser, with a "wait" step if they are slow',
  };
}
