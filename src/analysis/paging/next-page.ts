// A page's next page: the addresses that its links offer, each judged by all the links that lead there.
import weights from '../../../data/models/next-page.json' with { type: 'json' };
import { resolveAddress } from '../../page/address.js';
import type { Page } from '../../page/page.js';
import type { NodeId } from '../../page/tree.js';
import { perPage, rank, type Candidate, type DraftFeatures, type Ranked } from '../choice.js';
import { declaredOf } from '../metadata/declared.js';
import { Model } from '../model.js';
import { isSameList, pagedOf, stepBetween, type Paged } from './addresses.js';
import { pagerLinksOf, type PagerLink } from './links.js';

export interface NextPage extends Candidate {
  readonly address: string;
  /** The links that lead there. The first is the likeliest to look the same on later pages. */
  readonly links: readonly NodeId[];
  /** Whether it is the same document's next numbered page, and not a neighbouring one such as the next chapter, or more comments. */
  readonly isSameDocument: boolean;
}

export const nextPageModel = new Model('next-page', weights);

/** Stands in for the address of a page that has none, so that its relative links can be compared. */
const NO_ADDRESS = 'https://page.invalid/page';
const LEAST_PROBABILITY = 0.4;
/** The features of a link, the most lasting first. */
const LASTING = ['relatedAsNext', 'relatedInHead', 'says next', 'says older', 'named next', 'followsCurrent'];

const LEADING_ON = ['relatedAsNext', 'relatedInHead', 'says next', 'says older', 'says more'];

/** The features that mean less where other addresses have them too. */
const RIVALLED = [
  'followsCurrent',
  'says next',
  'says more',
  'singleArrow',
  'doubleArrow',
  'relatedAsNext',
  'named next',
];

function lastingRank({ features }: PagerLink): number {
  const place = LASTING.findIndex((name) => features[name]);
  return place < 0 ? LASTING.length : place;
}

/** A saved page's links are relative to the address that it came from, which it may name itself. */
function ownAddressOf(page: Page): URL {
  const isWeb = /^https?:/.test(page.url ?? '');
  return (isWeb ? undefined : declaredOf(page.tree).address) ?? URL.parse(page.url ?? '') ?? new URL(NO_ADDRESS);
}

/** A rough bound for candidates, which needs no list of public suffixes. The crawl decides what is on the site. */
const lastLabelsOf = ({ hostname }: URL): string => hostname.split('.').slice(-2).join('.');
const isKnown = (own: URL): boolean => own.protocol !== 'file:' && own.href !== NO_ADDRESS;
const folderOf = ({ pathname }: URL): string => pathname.replace(/[^/]*\/?$/, '');

/** Whether an address has a page number in it, counted from 0 or 1, or the offset of that page. */
function holdsNumber({ pathname, search }: URL, page: number): boolean {
  const numbers = (pathname + search).match(/\d+/g)?.map(Number) ?? [];
  return numbers.some(
    (number) =>
      number === page || number === page - 1 || (number > 0 && number <= 100 * page && number % (5 * (page - 1)) === 0),
  );
}

interface Target {
  readonly url: URL;
  readonly paged: Paged;

  readonly links: PagerLink[];
}

function targetsOf(page: Page, own: URL): Target[] {
  const targets = new Map<string, Target>();
  const base = page.baseUrl === page.url ? own.href : page.baseUrl;
  const keyOf = ({ host, pathname, search }: URL): string => host + pathname.replace(/\/$/, '') + search;
  for (const link of pagerLinksOf(page.tree)) {
    const url = URL.parse(link.href, base);
    if (!url || !/^(?:https?|file):$/.test(url.protocol) || keyOf(url) === keyOf(own)) continue;
    if (isKnown(own) && lastLabelsOf(url) !== lastLabelsOf(own) && !pagedOf(url).by) continue;
    const known = targets.get(keyOf(url));
    if (known) known.links.push(link);
    else targets.set(keyOf(url), { url, paged: pagedOf(url), links: [link] });
  }
  return [...targets.values()];
}

/** Each feature of the links to one address, at its highest. */
function featuresOf(links: readonly PagerLink[]): DraftFeatures {
  const features: DraftFeatures = {};
  for (const link of links)
    for (const name in link.features)
      features[name] = Math.max(Number(features[name] ?? 0), Number(link.features[name]));
  return features;
}

function isSameDocument({ url, paged }: Target, step: number | undefined, own: URL, features: DraftFeatures): boolean {
  if (/comment/i.test(url.pathname + url.search) && !/comment/i.test(own.pathname)) return false;
  // From `/chapter/3`, the way to `/chapter/4` leads to another document, unless the page calls it a page.
  const isNumbered = paged.by === 'page' || pagedOf(own).by === undefined || features['says page'];
  return Boolean(features.followsCurrent || (step === 1 && isNumbered));
}

export function nextPageCandidates(page: Page): NextPage[] {
  const own = ownAddressOf(page);
  const ownPaged = pagedOf(own);
  const { works, ogType } = declaredOf(page.tree);
  const targets = targetsOf(page, own);
  const countsFromZero = targets.some(
    ({ paged, links }) => paged.by === 'page' && links.some(({ number }) => number === paged.number! + 1),
  );
  const steps = targets.map(({ paged }) => stepBetween(ownPaged, paged, countsFromZero ? 0 : 1));
  const leastStep = steps.reduce<number>((least, step = 0) => (step > 0 ? Math.min(least, step) : least), Infinity);
  const looks = targets.map(({ links }) => featuresOf(links));
  const counts = RIVALLED.map((name) => [name, looks.filter((features) => features[name]).length] as const);

  return targets.map((target, place) => {
    const { url, paged, links } = target;
    const [features, step, isSame] = [looks[place]!, steps[place], isSameList(ownPaged, paged)];
    const holdsShownNumber = links.some(({ number }) => number !== undefined && holdsNumber(url, number));
    for (const [name, count] of counts) features[`others ${name}`] = count - Number(features[name] ?? 0);
    Object.assign(features, {
      knowsAddress: isKnown(own),
      onArticle: works.length > 0 || ogType === 'article',
      isSameList: isSame,
      isSibling: folderOf(url) === folderOf(own),
      [`by ${paged.by ?? 'nothing'}`]: true,
      holdsShownNumber,
      isNumberedNext: Boolean(features.followsCurrent && holdsShownNumber && paged.by),
      leadsOnByNumber: paged.by !== undefined && paged.by !== 'bare' && LEADING_ON.some((name) => features[name]),
      isFirstOrSecond: isSame && !ownPaged.by && paged.number === 1,
      isOneAhead: step === 1,
      isLeastAhead: step === leastStep,
      isFurtherAhead: step !== undefined && step > leastStep,
      isBehind: step !== undefined ? step < 0 : isSame && !paged.by && ownPaged.by === 'page',
      othersAhead: leastStep < Infinity && step !== leastStep,
      addedParameters: isSame ? paged.parameters.length - ownPaged.parameters.length : 0,
    });
    links.sort((a, b) => lastingRank(a) - lastingRank(b));
    return {
      address: resolveAddress(page, links[0]!.href),
      links: links.map(({ node }) => node),
      isSameDocument: isSameDocument(target, step, own, features),
      features,
    };
  });
}

export const chooseNextPages = (candidates: readonly NextPage[]): Ranked<NextPage>[] =>
  rank(nextPageModel, candidates).filter(({ probability }) => probability >= LEAST_PROBABILITY);

/** The page's next page, if it has one. A page with several lists may have several, the likeliest first. */
export const nextPagesOf = perPage((page) => chooseNextPages(nextPageCandidates(page)));
