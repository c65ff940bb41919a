// Which addresses are a site's front page. `/de` may be that of a language, and `/tv` or `/it` a department.
import { perView, type View } from '../view.js';
import { addressOfPage, linksOn, type GroupedLink } from './links.js';

const INDEX_FILE = /(?:index|default|home)\.\w+$/i;
/** On a language's front page, this share of the links to the site stay in its folder. */
const LEAST_INSIDE = 0.9;
const LANGUAGES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
const REGIONS = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });

/** A saved site has only the name of its file to tell by. */
function isRoot(address: string): boolean {
  const url = URL.parse(address);
  if (!url || url.search) return false;
  return url.protocol === 'file:' ? INDEX_FILE.test(url.pathname) : url.pathname.replace(INDEX_FILE, '') === '/';
}

/** The two letters of a language or a country, if the path is just such a code, as `/de` and `/en-gb/` are. */
function codeOf(address: string): string | undefined {
  const url = URL.parse(address);
  const path = url && !url.search ? url.pathname.replace(INDEX_FILE, '').toLowerCase() : '';
  const code = /^\/([a-z]{2})(?:-[a-z]{2})?\/?$/.exec(path)?.[1];
  return code && (LANGUAGES.of(code) ?? REGIONS.of(code.toUpperCase())) ? code : undefined;
}

/** Whether a link says that it chooses a language, or stands among links that may. */
function choosesLanguage({ view, node, address, group }: GroupedLink): boolean {
  const code = codeOf(address)!;
  if (view.tree.attribute(node, 'hreflang') ?? view.tree.attribute(node, 'lang')) return true;
  const names = [
    LANGUAGES.of(code),
    new Intl.DisplayNames([code, 'en'], { type: 'language', fallback: 'none' }).of(code),
  ];
  if (names.some((name) => name?.toLowerCase() === view.text(node).toLowerCase())) return true;
  if (group.length === 1) return names[0] !== undefined;
  return group.filter((link) => isRoot(link.address) || codeOf(link.address)).length > group.length / 2;
}

/** The codes that a page uses for its own language and country, or for its translations. */
const localesOn = perView((view): ReadonlySet<string> => {
  const codes = new Set(view.page.language?.toLowerCase().split(/[-_]/));
  const links = linksOn(view);
  const coded = links.filter(({ address }) => codeOf(address));
  const departments = new Set(coded.filter((link) => !choosesLanguage(link)).map(({ address }) => codeOf(address)));
  for (const { address } of coded) if (!departments.has(codeOf(address))) codes.add(codeOf(address)!);

  const [, origin, folder] = /^(https?:\/\/[^/]+)(\/[^/?]*)/.exec(addressOfPage(view)) ?? [];
  const own = origin && codeOf(origin + folder);
  const onSite = own ? links.filter(({ address }) => address.startsWith(`${origin}/`) && !isRoot(address)) : [];
  const inside = onSite.filter(({ address }) => `${address}/`.startsWith(`${origin}${folder}/`));
  if (own && inside.length >= LEAST_INSIDE * onSite.length) codes.add(own);
  return codes;
});

/** Whether an address, by default the page's own, is that of the site's front page in some language. */
export function isFrontPage(view: View, address = addressOfPage(view)): boolean {
  const code = codeOf(address);
  return isRoot(address) || (code !== undefined && localesOn(view).has(code));
}

/** In a saved site, an `index.html` further down is the page of its folder. */
export const leadsHome = (view: View, address: string): boolean =>
  isFrontPage(view, address) && new URL('.', address).href.length <= new URL('.', addressOfPage(view)).href.length;
