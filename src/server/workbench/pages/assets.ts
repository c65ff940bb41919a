// The styles, images and fonts of a shown page. They come through the server, so the page itself can load nothing.
import { extname } from 'node:path';
import { bytesOf, Loader } from '../../../fetch/loader.js';
import type { FetchOptions } from '../../../fetch/options.js';
import { isWebAddress } from '../../../fetch/request.js';
import type { Referrer } from '../../../fetch/target.js';
import type { OpenPage } from './open-page.js';

export interface Asset {
  readonly type: string;
  readonly bytes: Buffer;
}

const STYLE_SHEET = 'text/css';
const TYPES_BY_ENDING: Readonly<Record<string, string>> = {
  '.css': STYLE_SHEET,
  '.svg': 'image/svg+xml',
  '.jpg': 'image/jpeg',
  ...Object.fromEntries(['png', 'jpeg', 'gif', 'webp', 'avif'].map((name) => [`.${name}`, `image/${name}`])),
  ...Object.fromEntries(['woff', 'woff2', 'ttf', 'otf'].map((name) => [`.${name}`, `font/${name}`])),
};
const SHOWABLE_TYPE = /^(?:text\/css|(?:image|font)\/[\w.+-]+)/i;
const CSS_ADDRESS = /url\(\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'()]*))\s*\)|(@import\s*)["']([^"'\n]*)["']/gi;
const HOVER = /(?<!\\):hover\b/gi;
/** A browser asks for all of a page's parts at once, and does not try again. */
const LIKE_A_BROWSER = { rate: 100, perHost: 6, retries: 0, timeout: 10, ignoreRobots: true, politeness: undefined };
const LIMITS = { maxPageBytes: 10_000_000 };
const NOWHERE: Referrer = { url: 'a saved page', start: 'https://saved.invalid', site: '', isPrivate: false };

export function assetLink(pageId: string, address: string): string {
  if (address.startsWith('data:')) return address;
  return `/shown/${pageId}/asset?${new URLSearchParams({ url: address })}`;
}

/** Styles that load their assets through the server, and do not change under the pointer what is to be picked. */
export function shownStyles(css: string, pageId: string, base: string | undefined): string {
  return css.replace(HOVER, ':not(*)').replace(CSS_ADDRESS, (written, ...groups: (string | undefined)[]) => {
    const [doubleQuoted, singleQuoted, bare, importing = '', imported] = groups;
    const address = doubleQuoted ?? singleQuoted ?? bare ?? imported!;
    if (/^(?:data:|#|$)/.test(address)) return written;
    return `${importing}url("${assetLink(pageId, URL.parse(address, base)?.href ?? address)}")`;
  });
}

export class Assets {
  private readonly loader: Loader;

  constructor(fetching: FetchOptions) {
    this.loader = new Loader({ ...fetching, ...LIKE_A_BROWSER, limits: LIMITS });
    fetching.signal?.addEventListener('abort', () => void this.loader.close());
  }

  /** Gives nothing for what is no style, image or font. Throws where a run of a wrapper would be refused too. */
  async get({ id, referrer }: OpenPage, url: string): Promise<Asset | undefined> {
    const from = referrer ?? (isWebAddress(url) ? NOWHERE : undefined);
    const download = await this.loader.load({ request: { url }, source: url, from, isAttachment: true });
    await this.loader.keep(download);
    const [content] = download.contents;
    const declared = SHOWABLE_TYPE.exec(content?.contentType ?? '')?.[0].toLowerCase();
    const type = declared ?? TYPES_BY_ENDING[extname(new URL(url).pathname).toLowerCase()];
    if (!content || !type) return undefined;
    const bytes = Buffer.from(await bytesOf(content, { limits: LIMITS }));
    if (type !== STYLE_SHEET) return { type, bytes };
    return {
      type: `${type}; charset=utf-8`,
      bytes: Buffer.from(shownStyles(bytes.toString(), id, content.url ?? url)),
    };
  }
}
