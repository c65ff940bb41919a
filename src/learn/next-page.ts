// The rule for the link from one page of a list to the next.
import { nextPagesOf } from '../analysis/paging/next-page.js';
import { saysNext } from '../analysis/paging/wording.js';
import { addressOf } from '../page/address.js';
import type { NodeId } from '../page/tree.js';
import { quote } from '../syntax/problem.js';
import { escapeRegex } from '../syntax/regex.js';
import { applyStages } from './plan/apply.js';
import type { Route, Selection } from './plan/plan.js';
import { attributeTest, tagSelector } from './selectors/marks.js';
import { costOfPath, pathsTo } from './selectors/paths.js';
import { regionAt, regionHolds, type PageRegion, type View } from './view.js';

export interface NextLink {
  readonly route: Route;
  readonly address: string;
}

const LABELS = ['aria-label', 'title'];
/** How much a pager's probability is lowered for standing a whole page away from the list. */
const DISTANCE_COST = 0.2;

const relatesAsNext = ({ tree }: View, link: NodeId): boolean => /\bnext\b/i.test(tree.attribute(link, 'rel') ?? '');

/** The page number just before a link to the following number, where that is no link itself or is marked as current. */
function currentPageBefore(view: View, link: NodeId): Selection | undefined {
  const { tree } = view;
  const item = view.length(tree.parent[link]!) === view.length(link) ? tree.parent[link]! : link;
  const current = view.elementChildren(tree.parent[item]!).findLast((sibling) => sibling < item);
  if (current === undefined || view.text(current) !== String(Number(view.text(link)) - 1)) return undefined;
  const state = /(?:^|\s)([a-z_-]*(?:current|active|selected)[a-z_-]*)(?:\s|$)/i.exec(
    tree.attribute(current, 'class') ?? '',
  );
  const isMarked = tree.attribute(current, 'aria-current') !== undefined;
  const isOtherTag = tree.tag[current] !== tree.tag[item];
  const mark = isMarked ? '[aria-current]' : state ? `.${state[1]}` : isOtherTag && tagSelector(view, current);
  if (!mark) return undefined;
  return { kind: 'select', css: `${mark} + ${item === link ? 'a' : `${tagSelector(view, item)} > a`}`, text: '\\d+' };
}

/** The most lasting route that leads where this link does, and nowhere else. */
export function routeToLink(view: View, link: NodeId): NextLink {
  const page = regionAt(view, 0);
  const address = addressOf(view.page, link) ?? '';
  const [tag, text] = [tagSelector(view, link), view.text(link)];
  const paths = pathsTo(page, link, ['next'])
    .filter(({ css }) => !css.includes('[href'))
    .sort((a, b) => costOfPath(a) - costOfPath(b));
  const route = (selection: Omit<Selection, 'kind'>, basis: string): Route => ({
    stages: [{ kind: 'select', ...selection }],
    basis,
  });
  const scopes = [tag, ...paths.map(({ css }) => css)];
  const current = /^\d+$/.test(text) ? currentPageBefore(view, link) : undefined;
  const labels = LABELS.map((name) => [name, view.tree.attribute(link, name) ?? ''] as const);
  // On later pages a link back joins it, with the same look. So words that say "next" come before other marks.
  const routes = [
    ...(relatesAsNext(view, link) ? [route({ css: `${tag}[rel~=next]` }, 'the attribute rel=next')] : []),
    ...paths.filter(({ css }) => /next/i.test(css)).map(({ css, basis }) => route({ css }, basis)),
    ...labels
      .filter(([, label]) => saysNext(label) && !/\d/.test(label))
      .map(([name, label]) => route({ css: tag + attributeTest(name, '=', label) }, `the label ${quote(label)}`)),
    ...(current ? [route(current, 'its place after the current page number')] : []),
    ...(text && !current ? scopes : []).map((css) =>
      route({ css, text: escapeRegex(text).replace(/\d+/g, '\\d+') }, `the text ${quote(text)}`),
    ),
    ...paths.map(({ css, basis }) => route({ css }, basis)),
  ];
  const leadsThere = ({ stages }: Route): boolean => {
    const found = applyStages(page, stages);
    return found.length > 0 && found.every(({ first }) => addressOf(view.page, first) === address);
  };
  return { route: routes.find(leadsThere) ?? routes.at(-1)!, address };
}

/** The next-page link of the list with these records, if the page has one. */
export function findNextLink(view: View, records: readonly PageRegion[]): NextLink | undefined {
  const end = records.at(-1)?.last ?? 0;
  const offers = nextPagesOf(view.page).flatMap(({ links, probability }) => {
    const outside = links.filter((link) => !records.some((record) => regionHolds(record, link)));
    // Of two lists' pagers, the nearer is this one's.
    const distance = outside.reduce((least, link) => Math.min(least, Math.abs(link - end)), Infinity);
    return outside.length > 0
      ? [{ link: outside[0]!, score: probability - (DISTANCE_COST * distance) / view.tree.size }]
      : [];
  });
  const [best] = offers.sort((a, b) => b.score - a.score);
  return best && routeToLink(view, best.link);
}
