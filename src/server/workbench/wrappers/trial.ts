// A wrapper tried on the open pages, and on the first few pages that nest under them.
import { Run } from '../../../engine/run.js';
import type { Supply } from '../../../engine/visitor.js';
import type { CompiledWrapper } from '../../../extract/compile.js';
import { ROOT } from '../../../extract/extractor.js';
import type { Problem } from '../../../syntax/problem.js';
import { LIVE_SECONDS } from '../context.js';
import type { OpenPages } from '../pages/open-pages.js';
import type { DraftPage } from './draft.js';

export interface Trial {
  readonly run: Run;
  readonly problems: Problem[];
  /** Whether a linked page was left out that `fetches` would have brought. */
  canFetch: boolean;
}

/** So many linked pages fill the live table. The rest wait for a whole run. */
const MOST_LINKS = 12;

export async function openTrial(
  wrapper: CompiledWrapper,
  pages: readonly DraftPage[],
  openPages: OpenPages,
  { fetches, xml }: { readonly fetches?: boolean; readonly xml?: boolean },
): Promise<Trial> {
  const roots = pages.filter(({ pattern }) => pattern === ROOT);
  let links = 0;
  const supply: Supply = async ({ target, pattern }) => {
    if (pattern === ROOT) return roots.find((open) => open.target.request === target.request) ?? null;
    const isWanted = links++ < MOST_LINKS;
    const known = openPages.known(target);
    // Trying a wrapper sends no form.
    if (known || !isWanted || (target.request.method ?? 'GET') !== 'GET') return known ?? null;
    trial.canFetch ||= !fetches;
    return fetches ? openPages.load(target) : null;
  };
  const problems: Problem[] = [];
  const note = (problem: Problem): void => void problems.push(problem);
  const run = await Run.open(
    wrapper,
    roots.map(({ target }) => target),
    {
      ...{ supply, xml, provenance: !xml, resume: false, pageChecks: false, jobs: 1 },
      limits: { maxSeconds: LIVE_SECONDS },
      reporter: { warn: note, fail: note },
    },
  );
  const trial: Trial = { run, problems, canFetch: false };
  return trial;
}
