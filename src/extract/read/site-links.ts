// The links by which a crawl goes from one page of a site to the others.
import { isActionAddress, isActionLink } from '../../analysis/action-links.js';
import { canonicalLinkOf } from '../../analysis/metadata/declared.js';
import { pagedOf, VISITOR_KEY } from '../../analysis/paging/addresses.js';
import type { Page } from '../../page/page.js';
import { TagSet } from '../../page/tags.js';

const LINKS = new TagSet('a area frame');

/** An address on the page's own host, without its fragment and its tracking parameters. */
function ownAddress(page: Page, href: string | undefined, own: URL): URL | undefined {
  const url = href === undefined ? null : URL.parse(href.trim(), page.baseUrl ?? page.url);
  if (!url || url.host !== own.host || (url.protocol === 'file:') !== (own.protocol === 'file:')) return undefined;
  if (url.href.includes('#')) url.hash = '';
  if (!url.href.includes('?')) return url;
  const kept = url.search
    .slice(1)
    .split('&')
    .filter((parameter) => !VISITOR_KEY.test(parameter.split('=')[0]!));
  url.search = url.protocol === 'file:' ? '' : kept.join('&');
  return url;
}

export interface SiteLinks {
  /** Each once, in document order, after the canonical one. */
  readonly addresses: string[];
  /** Those that are not to be followed, because they look as if they did something. */
  readonly actions: string[];
  /** The address that the page declares as its own, or else the one that it has. */
  readonly canonical: string | undefined;
}

export function siteLinksOf(page: Page, next: string | null): SiteLinks {
  const { tree } = page;
  const own = URL.parse(page.url ?? '');
  if (!own) return { addresses: [], actions: [], canonical: undefined };
  const declared = ownAddress(page, canonicalLinkOf(tree), own);
  // Many lists name their first page as the canonical one of all.
  const canonical =
    declared && pagedOf(declared).number === pagedOf(own).number ? declared : ownAddress(page, own.href, own);
  // To open a saved file does nothing, whatever its name.
  const mayAct = own.protocol !== 'file:';
  /** Whether each address acts. One link that says so is enough. */
  const acts = new Map<string, boolean>(canonical ? [[canonical.href, false]] : []);
  const linked = new Set<string>();
  for (let node = 1; node < tree.size; node++) {
    if (!LINKS.has(tree.tag[node]!) || /\bnofollow\b/i.test(tree.attribute(node, 'rel') ?? '')) continue;
    const url = ownAddress(page, tree.attribute(node, 'href') ?? tree.attribute(node, 'src'), own)?.href;
    if (url === undefined || tree.hasAttribute(node, 'download')) continue;
    linked.add(url);
    if (!acts.get(url)) acts.set(url, mayAct && isActionLink(tree, node));
  }
  for (const url of [canonical, ownAddress(page, next ?? undefined, own)])
    if (url && !linked.has(url.href)) acts.set(url.href, mayAct && isActionAddress(url.href));
  const those = (isAction: boolean): string[] => [...acts.keys()].filter((url) => acts.get(url) === isAction);
  return { addresses: those(false), actions: those(true), canonical: canonical?.href };
}
