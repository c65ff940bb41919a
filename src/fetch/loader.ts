import { randomUUID } from 'node:crypto';
import { decodePage, type Page, type ParseOptions } from '../page/page.js';
import { readPage } from '../page/read-page.js';
import type { Value } from '../records/record.js';
import { TemporaryFolder } from '../store/temporary-folder.js';
import { quote, WrapsmithError } from '../syntax/problem.js';
import { isParsed, type HeldContent } from './held.js';
import { callHook, loadHooks, type Hooks } from './hooks.js';
import { assertAllowedFile, readSavedPage, readStream } from './local.js';
import { maxBytesOf, type FetchOptions } from './options.js';
import { isWebAddress, shownAddress } from './request.js';
import { pathOf, STANDARD_INPUT } from './target.js';
import type { Content, Download, SetCookie, Target } from './target.js';
import type { WebClient } from './web/client.js';

/** How bytes become a page. Plain data. */
export interface ReadOptions extends Pick<ParseOptions, 'encoding' | 'limits' | 'password' | 'pdfPages'> {
  /** The address that saved pages came from, for their relative links. */
  readonly baseUrl?: string;
}

/** Gets targets of every kind. The code for the web loads with the first target that needs it. */
export class Loader {
  private readonly hooks: Promise<Hooks>;
  private client?: Promise<WebClient>;
  private readonly temporaryFolder = new TemporaryFolder();
  private standardInput?: Promise<Uint8Array>;
  /** What the site sent, for the contents that a hook made of it. */
  private readonly originals = new WeakMap<Download['contents'], Download>();

  /** `browserSteps` are those of a wrapper's `@browser`. */
  constructor(
    private readonly options: FetchOptions & ReadOptions,
    private readonly browserSteps?: Value,
  ) {
    this.hooks = loadHooks(options.hooks);
    this.hooks.catch(() => undefined); // It is thrown where the hooks are needed.
  }

  get usesBrowser(): boolean {
    return Boolean(this.options.browser || this.options.cdp || this.browserSteps);
  }

  /** A target that a hook dropped has no contents. Nothing is cached until `keep` is called. */
  async load(target: Target): Promise<Download> {
    const { onPage } = await this.hooks;
    const download = await this.download(target);
    if (!onPage || target.isAttachment || download.contents[0]?.page) return download;
    const contents: Content[] = [];
    for (const given of download.contents) {
      const content = await unarchived(given, this.options);
      const bytes = await bytesOf(content, this.options);
      const { text, encoding } = decodePage(bytes, { ...this.options, ...content, source: target.source });
      const changed = await callHook(onPage, { ...content, bytes, text });
      const replacement = typeof changed === 'string' ? markedAsUtf8(changed) : changed;
      const originalEncoding = typeof changed === 'string' ? encoding : content.originalEncoding;
      if (replacement !== null) contents.push({ ...content, originalEncoding, bytes: replacement ?? bytes });
    }
    this.originals.set(contents, download);
    return { ...download, contents };
  }

  /**
   * Says that a download was the page itself, and not a bot check or the like. Only then is it written to the cache
   * and given to later requests for the same page. A copy will do, if it has the same `contents`.
   */
  async keep(download: Download): Promise<void> {
    await (await this.client?.catch(() => undefined))?.keep(this.originals.get(download.contents) ?? download);
  }

  /** Takes in the cookies that `target` set when an earlier run got it. */
  async recall(target: Target, cookies: readonly SetCookie[]): Promise<void> {
    (await this.web()).recall(target, cookies);
  }

  /** The path for a file that is removed on closing. */
  temporaryFile(): string {
    return this.temporaryFolder.pathOf(randomUUID());
  }

  async close(): Promise<void> {
    this.temporaryFolder.remove();
    await (await this.client?.catch(() => undefined))?.close();
  }

  private async download(target: Target): Promise<Download> {
    if (target.held) return downloadOf(await target.held.content(maxBytesOf(this.options)));
    const { url } = target.request;
    if (isWebAddress(url)) {
      const { onRequest } = await this.hooks;
      // The hook gets a copy, which it may change in place.
      const request = onRequest ? { ...target.request, headers: { ...target.request.headers } } : target.request;
      const changed = await callHook(onRequest, request);
      if (changed === null) return { contents: [] };
      const download = await (await this.web()).get({ ...target, request: changed ?? request });
      return { ...download, request: { ...target.request, url: shownAddress(url), mayBePastEnd: undefined } };
    }
    const path = pathOf(url);
    if (target.from || (path === undefined && target.source !== STANDARD_INPUT.source)) throw unusableLink(target);
    if (path === undefined) {
      if (this.options.access) assertAllowedFile(target.source, {});
      this.standardInput ??= readStream(process.stdin, maxBytesOf(this.options));
      return { contents: [{ bytes: await this.standardInput }] };
    }
    assertAllowedFile(path, this.options.access);
    const { archived } = target;
    if (archived) return { contents: [{ archived }], request: { url: target.source } };
    const isRendered = (this.options.browser || this.options.cdp) && !target.isAttachment;
    return isRendered ? (await this.web()).get(target) : { contents: [{ url }] };
  }

  private web(): Promise<WebClient> {
    return (this.client ??= import('./web/client.js').then(({ WebClient }) =>
      WebClient.open(this.options, this.browserSteps),
    ));
  }
}

function downloadOf({ body, ...about }: HeldContent): Download {
  if (isParsed(body)) return { contents: [{ page: body }] };
  const request = about.url !== undefined && isWebAddress(about.url) ? { url: shownAddress(about.url) } : undefined;
  return { contents: [{ ...about, bytes: typeof body === 'string' ? markedAsUtf8(body) : body }], request };
}

/** The byte order mark outranks any encoding that the text was said to have before it was decoded. */
const markedAsUtf8 = (text: string): Buffer => Buffer.from(`\uFEFF${text.replace(/^\uFEFF/, '')}`);

async function unarchived(content: Content, options: ReadOptions): Promise<Content> {
  if (!content.archived) return content;
  return (await import('./warc/content.js')).readArchived(content.archived, maxBytesOf(options));
}

export async function bytesOf({ bytes, url }: Content, options: ReadOptions): Promise<Uint8Array> {
  return bytes ?? readSavedPage(pathOf(url!)!, maxBytesOf(options));
}

/** The pages of a download. A response that a browser captured is named by its own address. */
export async function pagesOf(download: Download, source: string, options: ReadOptions): Promise<Page[]> {
  const { baseUrl, encoding, limits, password, pdfPages } = options;
  const { contents, referrer, request } = download;
  const pages: Page[] = [];
  for (const given of contents) {
    const content = await unarchived(given, options);
    const url = referrer || content.fetchedAt !== undefined ? content.url : (baseUrl ?? content.url);
    const name = referrer && content.url !== referrer.url ? content.url : source;
    const { contentType, originalEncoding, fetchedAt = download.fetchedAt } = content;
    const about = { source: name, url, contentType, originalEncoding, fetchedAt };
    const page =
      content.page ??
      (await readPage(await bytesOf(content, options), { ...about, encoding, limits, password, pdfPages }));
    pages.push(
      request && name === source ? { ...page, request, linkHeader: content.linkHeader, total: content.total } : page,
    );
  }
  return pages;
}

function unusableLink({ request: { url }, from }: Target): WrapsmithError {
  if (from && url.startsWith('file:'))
    return new WrapsmithError({
      code: 'forbidden-file',
      cause: `${from.url} is on the web, and may not lead to a local file`,
    });
  if (URL.canParse(url))
    return new WrapsmithError({ code: 'not-a-page', cause: 'only http and https links are followed' });
  return new WrapsmithError({
    code: 'bad-address',
    cause: `${quote(url)} is not a whole address`,
    remedy: from ? undefined : 'Say where the page came from with --base-url',
  });
}
