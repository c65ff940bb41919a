// A unit of work in its place in a crawl, and the steps that its links lead to.
import { ROOT, type Link } from '../extract/extractor.js';
import type { Start } from '../fetch/inputs.js';
import { savedFileOf } from '../fetch/local.js';
import { isWebAddress, shownAddress } from '../fetch/request.js';
import {
  digestOf,
  fileTarget,
  isNamedHost,
  linkTarget,
  pathOf,
  requestIdentity,
  type Target,
} from '../fetch/target.js';
import type { Problem } from '../syntax/problem.js';
import type { Site } from './site.js';
import type { Unit, Visit } from './visitor.js';

/** One input page and all that is reached from it. */
export interface Trail {
  readonly start: Start;
  /** The content of its roots so far. The pages of a range with no end share this. */
  readonly digests: Set<string>;
  /** Set where the whole site below the start is read. */
  readonly site?: Site;
  isOver: boolean;
}

export interface CrawlStep extends Unit {
  /** Names the request, with its parameters. */
  readonly page: string;
  /** Names the unit of work. */
  readonly key: string;
  readonly trail: Trail;
  /** The links between the start and this page. Those to detail pages do not count. */
  readonly depth: number;
  /** The `page` that links to it. */
  readonly linkedFrom?: string;
  /** The page that it nests under. A root has none. */
  readonly parent?: CrawlStep;
  /** Whether it nests under another page of its own pattern. */
  readonly isRecursive?: boolean;
  /** Why it is not to be visited. */
  readonly barred?: 'not-saved' | 'too-deep' | 'loop';
}

export interface LinkRules {
  readonly maxDepth?: number;
  readonly hosts?: readonly string[];
  readonly listPatterns?: ReadonlySet<string>;
}

export function pageNameOf({ request, params, held }: Pick<Target, 'request' | 'params' | 'held'>): string {
  return digestOf([requestIdentity(request), params, ...(held ? [held.name] : [])]);
}

export function startStep(trail: Trail, isCompared: boolean): CrawlStep {
  const { series: _series, continues: _continues, archive: _archive, ...target } = trail.start;
  const page = pageNameOf(target);
  return { target, pattern: ROOT, isCompared, page, key: page, trail, depth: 0 };
}

/** The step for each link of a visit, in document order. */
export function stepsFrom(from: CrawlStep, { extractions, referrer }: Visit, rules: LinkRules): Map<Link, CrawlStep> {
  const steps = new Map<Link, CrawlStep>();
  const { site } = from.trail;
  if (from.depth === 0 && from.pattern === ROOT && referrer) site?.startAt(referrer);
  for (const link of extractions.flatMap(({ links }) => links)) {
    if (site && link.pattern === ROOT && (site.known.has(link.request.url) || !site.admits(link.request.url))) continue;
    const linked = linkTarget(link.request, from.target, referrer);
    const target = referrer ? linked : fromSavedPage(linked, from, rules);
    const step = linkStep(target ?? linked, link.pattern, from, rules);
    const barred = !target ? 'not-saved' : step.depth > (rules.maxDepth ?? Infinity) ? 'too-deep' : undefined;
    steps.set(link, { ...step, barred: step.barred ?? barred });
  }
  return steps;
}

export function linkStep(target: Target, pattern: string, from: CrawlStep, rules: LinkRules): CrawlStep {
  const page = pageNameOf(target);
  const { trail, depth } = from;
  if (pattern === ROOT)
    return { target, pattern, isCompared: true, page, key: page, trail, depth: depth + 1, linkedFrom: from.page };
  let [isRecursive, isLoop] = [false, false];
  for (let above: CrawlStep | undefined = from; above; above = above.parent) {
    isRecursive ||= above.pattern === pattern;
    isLoop ||= above.page === page;
  }
  const isCompared = rules.listPatterns?.has(pattern) || undefined;
  const nesting = {
    isCompared,
    linkedFrom: from.page,
    parent: from,
    isRecursive,
    depth: isRecursive ? depth + 1 : depth,
  };
  return { target, pattern, page, key: `${page} ${pattern}`, trail, ...nesting, barred: isLoop ? 'loop' : undefined };
}

/**
 * A saved page leads to other saved pages, and to the web only where the user names the host. To give a page in hand
 * its address is to name that origin.
 */
function fromSavedPage(target: Target, from: CrawlStep, { hosts = [] }: LinkRules): Target | undefined {
  const { url, body } = target.request;
  const { archive } = from.trail.start;
  const archived = body ? undefined : archive?.pageAt(url);
  if (archived) return { ...archived, params: target.params };
  if (isWebAddress(url)) {
    const address = URL.parse(url);
    const isOwn = address?.origin === URL.parse(from.target.held?.url ?? '')?.origin;
    return address && (isOwn || hosts.includes('*') || isNamedHost(address, hosts)) ? target : undefined;
  }
  const linked = archive ? undefined : pathOf(url);
  const file = linked && savedFileOf(linked, from.trail.start);
  if (!file) return undefined;
  return file === linked ? target : linkTarget(fileTarget(file).request, from.target, undefined);
}

/** The PAGE with which to read a page again: its root. The answer to a form has no address of its own. */
export function retryOf(step: CrawlStep): string {
  let root = step;
  while (root.parent) root = root.parent;
  const { target, trail } = root;
  return target.archived?.name ?? (target.request.body ? trail.start : target).source;
}

export function routeWithoutBrowser(url: string): Problem {
  const cause = 'only the scripts of the linking page can show this page';
  return { code: 'built-by-scripts', at: { file: shownAddress(url) }, cause, remedy: 'Add --browser' };
}

export function notSaved(file: string): Problem {
  const remedy = isWebAddress(file) ? `To fetch such pages, add --hosts ${URL.parse(file)?.hostname}` : undefined;
  return { code: 'not-saved', at: { file }, cause: 'a saved page links here, but this page is not saved', remedy };
}
