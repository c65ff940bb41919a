// Sitemaps, in the forms that sitemaps.org allows: XML, an index, RSS, Atom and plain text. Sites write them by joining
// strings, so they are read token by token, where a strict parser would refuse all for one bare `&`.
import { gunzipSync } from 'node:zlib';
import { decodeHTMLStrict } from 'entities/decode';
import { decode } from '../page/encoding.js';
import { HtmlSource, References } from '../page/html/source.js';
import { Token } from '../page/html/tokens/tokenizer.js';
import { XhtmlTokenizer } from '../page/html/tokens/xhtml.js';
import { pageTooLarge } from '../page/limits.js';
import type { Bytes } from '../syntax/platform.js';
import { WrapsmithError, type Problem } from '../syntax/problem.js';
import { isWebAddress } from './request.js';

export interface Sitemap {
  readonly pages: string[];
  readonly sitemaps: string[];
  /** Why there may be more than these. */
  readonly problem?: Problem;
}

/** Twice what the sitemap protocol allows. */
export const LARGEST_SITEMAP = 100 * 2 ** 20;
const ROOTS = new Set(['urlset', 'sitemapindex', 'rss', 'rdf', 'feed']);
const ENTRIES = new Set(['url', 'sitemap', 'item', 'entry']);

/** Also reads a robots.txt, for the sitemaps that it names. `url` is what relative addresses are relative to. */
export function parseSitemap(stored: Uint8Array, contentType?: string, url?: string): Sitemap {
  const { content } = decode(unpacked(stored), contentType);
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  if (/^\s*</.test(bytes.toString('utf8', 0, 1024))) return parseMarkup(bytes, url);
  const lines = bytes
    .toString()
    .split(/[\r\n]+/)
    .map((line) => line.trim().replace(/^"(.*)"$/, '$1'));
  return {
    pages: lines.filter(isWebAddress),
    sitemaps: lines.flatMap((line) => /^sitemap\s*:\s*(\S+)/i.exec(line)?.[1] ?? []).map((text) => resolved(text, url)),
  };
}

function unpacked(stored: Uint8Array): Uint8Array {
  if (stored[0] !== 0x1f || stored[1] !== 0x8b) return stored;
  try {
    return gunzipSync(stored, { maxOutputLength: LARGEST_SITEMAP });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw pageTooLarge(LARGEST_SITEMAP);
    throw new WrapsmithError({ code: 'bad-sitemap', cause: 'its gzip data is damaged', remedy: 'Fetch it again' });
  }
}

function resolved(address: string, base: string | undefined): string {
  return isWebAddress(address) || !base || !isWebAddress(base) ? address : (URL.parse(address, base)?.href ?? address);
}

interface Entry {
  readonly name: string;
  /** That of its own children. Those of extensions, such as `image:loc`, have another. */
  readonly prefix: string;
  readonly base?: string;
  address?: string;
  permalink?: string;
}

function parseMarkup(bytes: Bytes, url: string | undefined): Sitemap {
  const tokens = new XhtmlTokenizer(new HtmlSource(bytes));
  const found: Sitemap = { pages: [], sitemaps: [] };
  let [root, base, text, isPermalink, isInSource] = ['', url, '', false, false];
  let entry: Entry | undefined;
  const baseOf = (outer?: string): string | undefined =>
    URL.parse(tokens.attribute('xml:base') ?? '', outer)?.href ?? outer;
  const endEntry = (): void => {
    const address = entry?.address || entry?.permalink;
    if (address) found[entry!.name === 'sitemap' ? 'sitemaps' : 'pages'].push(resolved(address, entry!.base));
    entry = undefined;
  };

  for (let token = tokens.next(); token !== Token.EndOfPage; token = tokens.next()) {
    if (entry && (token === Token.Text || token === Token.Cdata)) text += textOfToken(tokens);
    if (token !== Token.StartTag && token !== Token.EndTag) continue;
    const qualified = tokens.names.nameOf(tokens.tag);
    const name = qualified.slice(qualified.indexOf(':') + 1);
    const prefix = qualified.slice(0, -name.length);
    if (!root) {
      if (!ROOTS.has(name)) throw notSitemap(name);
      [root, base] = [name, baseOf(url)];
    } else if (token === Token.EndTag && name === root) {
      endEntry();
      return found;
    } else if (ENTRIES.has(name) && (!entry || (name === entry.name && prefix === entry.prefix))) {
      endEntry();
      if (token === Token.StartTag) entry = { name, prefix, base: baseOf(base) };
      isInSource = false;
    } else if (entry && prefix === entry.prefix) {
      // An Atom entry may describe the feed that it was copied from.
      if (name === 'source') isInSource = token === Token.StartTag;
      if (token === Token.StartTag) {
        text = '';
        isPermalink = tokens.attribute('ispermalink') !== 'false';
        const isPage =
          name === 'link' && entry.name === 'entry' && (tokens.attribute('rel') ?? 'alternate') === 'alternate';
        if (isPage && !isInSource) entry.address ||= tokens.attribute('href')?.trim();
      } else if (name === (entry.name === 'item' ? 'link' : 'loc')) {
        entry.address ||= text.trim();
      } else if (name === 'guid' && isPermalink && isWebAddress(text.trim())) {
        entry.permalink = text.trim();
      }
    }
  }
  if (!root) throw notSitemap('');
  endEntry();
  return {
    ...found,
    problem: { code: 'cut-off', cause: 'the sitemap breaks off, so pages may be missing', remedy: 'Fetch it again' },
  };
}

function textOfToken({ token, source, start, end }: XhtmlTokenizer): string {
  const written = source.decode(start, end, References.Literal);
  return token === Token.Cdata ? written.slice('<![CDATA['.length, -']]>'.length) : decodeHTMLStrict(written);
}

function notSitemap(root: string): WrapsmithError {
  return new WrapsmithError({
    code: 'bad-sitemap',
    cause: `this is not a sitemap or a feed${root && `, since it starts with <${root}>`}`,
    remedy: "Name the site's robots.txt to find its sitemaps, or leave out the @ to read this as a page",
  });
}
