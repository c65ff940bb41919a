// The link from one page of a list to the next.
import { addressOf } from '../page/address.js';
import { TagSet } from '../page/tags.js';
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

const LINKS = new TagSet('a link');
const NEXT_WORDS =
  'next|older|weiter|nächste|suivante?|siguiente|próxim[ao]|seguinte|successiv[ao]|avanti|volgende|nästa|neste|næste|seuraava|następna|dalej|další|далее|следующая|sonraki|次へ|次のページ|下一页|下一頁|다음';
const PAGE_WORDS = 'page|results?|posts|entries|seite|página|pagina|strona|страница|\\d+';
const SAYS_NEXT = new RegExp(
  `^[^\\p{L}\\d]*(?:go to )?(?:(?:${PAGE_WORDS}) )?(?:${NEXT_WORDS})(?: (?:${PAGE_WORDS}))*[^\\p{L}\\d]*$`,
  'iu',
);
const NAMED_NEXT = /(?:^|[^a-z])next(?:$|[^a-z]|page|link)|[a-z]Next/i;
const PAGER = /pag(?:er|ing|inat|e-?n|es\b)/i;
const ARROW = /^[›>→»]$/;
const LABELS = ['aria-label', 'title'];
const PAGER_LEVELS = 4;
const CERTAINTY = { relation: 5, words: 4, name: 3, number: 2, arrow: 1 } as const;

function leadsElsewhere(view: View, link: NodeId): boolean {
  const href = view.tree.attribute(link, 'href')?.trim();
  return Boolean(href) && !/^(?:#|javascript:|mailto:)/i.test(href!) && addressOf(view.page, link) !== view.page.url;
}

function namesOf({ tree }: View, node: NodeId): string {
  return ['class', 'id', 'aria-label'].map((name) => tree.attribute(node, name) ?? '').join(' ');
}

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

/** How sure it is that a link leads to the next page, or 0. */
function certaintyOf(view: View, link: NodeId): number {
  const { tree } = view;
  if (relatesAsNext(view, link)) return CERTAINTY.relation + (tree.name(link) === 'a' ? 0.5 : 0);
  if (tree.name(link) !== 'a' || view.length(link) > 30) return 0;
  const around = [link, ...view.ancestors(link).slice(0, PAGER_LEVELS)];
  const isInPager = around.some((node) => PAGER.test(namesOf(view, node)));
  const texts = [view.text(link), ...LABELS.map((name) => tree.attribute(link, name) ?? '')];
  if (texts.some((text) => SAYS_NEXT.test(text))) return CERTAINTY.words + (isInPager ? 0.5 : 0);
  if (!isInPager) return 0;
  if (around.slice(0, 2).some((node) => NAMED_NEXT.test(namesOf(view, node)))) return CERTAINTY.name;
  if (/^\d+$/.test(texts[0]!) && currentPageBefore(view, link)) return CERTAINTY.number;
  return ARROW.test(texts[0]!) ? CERTAINTY.arrow : 0;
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
      .filter(([, label]) => SAYS_NEXT.test(label) && !/\d/.test(label))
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
  let best: { link: NodeId; merit: number } | undefined;
  const end = records.at(-1)?.last ?? 0;
  for (let link = 1; link < view.tree.size; link++) {
    if (!LINKS.has(view.tree.tag[link]!) || !leadsElsewhere(view, link)) continue;
    const certainty = certaintyOf(view, link);
    if (certainty === 0 || records.some((record) => regionHolds(record, link))) continue;
    // Of two lists' pagers, the nearer is this one's.
    const merit = certainty - Math.abs(link - end) / view.tree.size / 2;
    if (!best || merit > best.merit) best = { link, merit };
  }
  return best && routeToLink(view, best.link);
}
