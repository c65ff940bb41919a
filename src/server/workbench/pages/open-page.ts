// A page that the builder shows, and what the user should know of it.
import type { Referrer, Target } from '../../../fetch/target.js';
import { isBuiltByScripts } from '../../../learn/not-found.js';
import { viewOf } from '../../../learn/view.js';
import { compileCss } from '../../../page/css.js';
import type { Page } from '../../../page/page.js';
import type { Problem } from '../../../syntax/problem.js';
import type { PageInfo } from '../protocol.js';

export interface OpenPage extends Pick<PageInfo, 'id' | 'takenBy' | 'browser'> {
  readonly page: Page;
  readonly target: Target;
  /** Absent for a saved page. */
  readonly referrer?: Referrer;
}

/** A page with more letters than this has a subject of its own, and its frames are likely to be videos or advertisements. */
const LETTERS_AROUND_A_FRAME = 1000;
const findFrames = compileCss('frame[src], iframe:is([src], [srcdoc]):not([hidden], [width="0"], noscript *)');
const findShadowRoots = compileCss('template[shadowrootmode]');

function whatNeedsBrowser(page: Page): string | undefined {
  const view = viewOf(page);
  if (findFrames(page.tree, 0).length > 0 && view.length(0) < LETTERS_AROUND_A_FRAME)
    return 'a part of this page is in a frame';
  if (findShadowRoots(page.tree, 0).length > 0 || page.markup?.toString().includes('attachShadow'))
    return 'a part of this page is in shadow DOM';
  return isBuiltByScripts(view) ? 'this page seems to be built by scripts' : undefined;
}

export function problemsOf({ page, referrer, browser, takenBy }: OpenPage): Problem[] {
  const isAsSent = referrer && !browser && !takenBy && page.tree.kind === 'html';
  const cause = isAsSent ? whatNeedsBrowser(page) : undefined;
  return cause ? [...page.problems, { code: 'built-by-scripts', cause }] : page.problems;
}
