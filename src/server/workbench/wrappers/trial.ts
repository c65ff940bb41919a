// A wrapper tried on the open pages, and on the first few pages that nest under them.
import { Run } from '../../../engine/run.js';
import type { Supply } from '../../../engine/visitor.js';
import type { CompiledWrapper } from '../../../extract/compile.js';
import { ROOT, type Extraction, type Follow, type Link, type WrapperExtractor } from '../../../extract/extractor.js';
import { withTimeLimit } from '../../../page/limits.js';
import { collect, type DataRecord } from '../../../records/record.js';
import type { Problem } from '../../../syntax/problem.js';
import { LIVE_SECONDS } from '../context.js';
import type { Loading, OpenPages } from '../pages/open-pages.js';
import type { DraftPage } from './draft.js';

export interface Trial {
  readonly run: Run;
  readonly problems: Problem[];
  /** Whether a linked page was left out that `fetches` would have brought. */
  canFetch: boolean;
}

interface TrialOptions {
  readonly loading: Loading;
  readonly fetches?: boolean;
  readonly xml?: boolean;
}

/** So many linked pages of each kind fill the live table. The rest wait for a whole run. */
const MOST_LINKS = { details: 12, lists: 3, inBrowser: 2 };

function mostLinksOf({ browser, listPatterns }: WrapperExtractor, pattern: string): number {
  if (browser !== undefined) return MOST_LINKS.inBrowser;
  return listPatterns?.has(pattern) ? MOST_LINKS.lists : MOST_LINKS.details;
}

export async function openTrial(
  wrapper: CompiledWrapper,
  pages: readonly DraftPage[],
  openPages: OpenPages,
  { loading, fetches, xml }: TrialOptions,
): Promise<Trial> {
  const roots = pages.filter(({ pattern }) => pattern === ROOT);
  // The server lacks the login of a recording.
  const mayFetch = roots.every(({ takenBy }) => takenBy !== 'recording');
  // The links of an open department count by themselves, or those of the departments before it would crowd them out.
  const linksOf = ({ page, pattern }: DraftPage): readonly Link[] =>
    withTimeLimit(LIVE_SECONDS, page.source, () => wrapper.extractor.evaluate(page, { pattern }).links);
  const lists = pages.filter(({ pattern }) => pattern !== ROOT && wrapper.extractor.listPatterns?.has(pattern));
  const near = new Set(lists.flatMap(linksOf).map(({ request }) => request.url));
  const counts = new Map<string, number>();
  const supply: Supply = async ({ target, pattern }) => {
    if (pattern === ROOT) return roots.find((open) => open.target.request === target.request) ?? null;
    const kind = `${pattern} ${near.has(target.request.url)}`;
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    const known = openPages.known(target, loading);
    // Trying a wrapper sends no form.
    const isWanted = count <= mostLinksOf(wrapper.extractor, pattern) && (target.request.method ?? 'GET') === 'GET';
    if (known || !isWanted || !mayFetch) return known ?? null;
    trial.canFetch ||= !fetches;
    return fetches ? openPages.load(target, loading) : null;
  };
  const problems: Problem[] = [];
  const note = (problem: Problem): void => void problems.push(problem);
  const run = await Run.open(
    wrapper,
    roots.map(({ target }) => target),
    {
      ...{ supply, xml, provenance: !xml, resume: false, pageChecks: false, jobs: 1, hosts: loading.reading?.hosts },
      limits: { maxSeconds: LIVE_SECONDS },
      reporter: { warn: note, fail: note },
    },
  );
  const trial: Trial = { run, problems, canFetch: false };
  return trial;
}

/** The records of open pages that no trial reaches, such as the answer to a form. Their links lead to open pages alone. */
export async function recordsOfUnreached(
  extractor: WrapperExtractor,
  pages: readonly DraftPage[],
  warn: (problem: Problem) => void,
): Promise<DataRecord[]> {
  const isList = (pattern: string): boolean => extractor.listPatterns?.has(pattern) ?? false;
  const read = ({ page, pattern }: DraftPage): Extraction =>
    withTimeLimit(LIVE_SECONDS, page.source, () => extractor.evaluate(page, { pattern, provenance: true }));
  const follow: Follow = async ({ request, pattern }) => {
    const open = pages.find((other) => other.pattern === pattern && other.page.url === request.url);
    return open && !isList(pattern) ? read(open) : undefined;
  };
  const lists = pages.filter(({ pattern }) => pattern !== ROOT && isList(pattern));
  return (await Promise.all(lists.map((open) => collect(extractor.records(read(open), follow, warn))))).flat();
}
