// The links by which a crawl goes from one page of a site to the others.
import { canonicalLinkOf } from '../../analysis/metadata/declared.js';
import { pagedOf, VISITOR_KEY } from '../../analysis/paging/addresses.js';
import type { Page } from '../../page/page.js';
import { TagSet } from '../../page/tags.js';

const LINKS = new TagSet('a area frame');
/** Following one of these would end the user's session. */
const LOGS_OUT = /(?:^|[/?&=_-])(?:log|sign)[-_]?(?:out|off)(?:$|[/?&=.])/i;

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
  /** The address that the page declares as its own, or else the one that it has. */
  readonly canonical: string | undefined;
}

export function siteLinksOf(page: Page, next: string | null): SiteLinks {
  const { tree } = page;
  const own = URL.parse(page.url ?? '');
  if (!own) return { addresses: [], canonical: undefined };
  const declared = ownAddress(page, canonicalLinkOf(tree), own);
  // Many lists name their first page as the canonical one of all.
  const canonical =
    declared && pagedOf(declared).number === pagedOf(own).number ? declared : ownAddress(page, own.href, own);
  const hrefs = new Set<string | undefined>([canonical?.href]);
  for (let node = 1; node < tree.size; node++) {
    if (!LINKS.has(tree.tag[node]!) || /\bnofollow\b/i.test(tree.attribute(node, 'rel') ?? '')) continue;
    if (!tree.hasAttribute(node, 'download')) hrefs.add(tree.attribute(node, 'href') ?? tree.attribute(node, 'src'));
  }
  const addresses = [...hrefs.add(next ?? undefined)]
    .flatMap((href) => ownAddress(page, href, own) ?? [])
    .filter(({ pathname, search }) => !LOGS_OUT.test(pathname + search));
  return { addresses: [...new Set(addresses.map(({ href }) => href))], canonical: canonical?.href };
}
