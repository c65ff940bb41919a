import { DEFAULT_LIMITS, type Limits } from '../page/limits.js';
import type { Page } from '../page/page.js';
import type { Extractor } from './extractor.js';

const LONGEST_ORDINARY_PAGE = 1_000_000;
const MOST_ORDINARY_DESCENDANTS = 1_000_000;

/** Whether a page is short and shallow enough that walking every subtree of it takes no time to speak of. */
function isOrdinary({ tree, length = Infinity }: Page): boolean {
  const { end } = tree;
  let descendants = 0;
  for (let node = 0; node < end.length; node++) descendants += end[node]! - node;
  return length <= LONGEST_ORDINARY_PAGE && descendants <= MOST_ORDINARY_DESCENDANTS;
}

/**
 * The seconds after which extraction must be stopped. Keeping that watch takes a thread and a fifth of a usual
 * page's time, so there is none where the default limit is far out of reach.
 */
export function secondsFor(extractor: Extractor, pages: readonly Page[], limits?: Partial<Limits>): number {
  const seconds = limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds;
  const endsSoon = extractor.onlyWalks && seconds >= DEFAULT_LIMITS.maxSeconds && pages.every(isOrdinary);
  return endsSoon || extractor.isTimed ? Infinity : seconds;
}
