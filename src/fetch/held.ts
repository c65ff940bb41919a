// Pages that a program holds already: markup, bytes, a `Response` or a parsed page. This needs no module of Node.js.
import { pageTooLarge } from '../page/limits.js';
import type { Page } from '../page/page.js';
import { UsageError, WrapsmithError } from '../syntax/problem.js';
import { isWebAddress, shownAddress } from './request.js';

/** A page's content, with the address that its links are relative to. It is content whatever it looks like. */
export interface PageContent {
  readonly html: string | Uint8Array | ArrayBuffer;
  readonly url?: string | URL | undefined;
  /** The value of the Content-Type header, which may name the encoding of bytes. */
  readonly contentType?: string | undefined;
}

/** Markup, its bytes, either with an address, or what `loadPage` gave. */
export type PageInput = PageContent['html'] | PageContent | Page;

/** A page in hand, or a path, pattern or address as the command line takes it. */
export type PageSource = PageInput | Response | URL;
export type Pages = PageSource | readonly PageSource[];

/** What a page in hand comes to. */
export interface HeldContent {
  readonly body: string | Uint8Array | Page;
  readonly url?: string;
  readonly contentType?: string;
  readonly linkHeader?: string;
}

/** A pattern of files may open with a bracket too, but not as JSON does. */
const CONTENT_START = /^\s*(?:$|<|\{\s*["}]|\[\s*["{[\]])/;
const TAG = /<\/?[a-z][^<>]*>/i;
const FILE_ENDING = /\.\w{2,5}$/;

/** Whether a text is a page's content, as opposed to its path or address. */
export function isContent(text: string): boolean {
  if (CONTENT_START.test(text) || text.trim().includes('\n')) return true;
  return !isWebAddress(text) && TAG.test(text) && !FILE_ENDING.test(text.slice(-6));
}

const LONE_ADDRESS = /^(?:https?:\/\/\S+|[\w./\\-]{1,260}\.html?)$/i;

/** For calls that never fetch, to which every text is content. */
export function refuseAddress(input: unknown, remedy: string): void {
  if (typeof input !== 'string' || !LONE_ADDRESS.test(input)) return;
  const cause = 'the markup of a page was expected, and this is its address';
  throw new UsageError({ code: 'needs-fetching', cause, remedy });
}

// These go by shape, since a class may come from another realm or another copy of a library.
const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);
export const isResponse = (value: unknown): value is Response => kindOf(value) === 'Response';
export const isParsed = (value: unknown): value is Page => typeof (value as Page | undefined)?.tree === 'object';

function bodyOf(value: unknown): string | Uint8Array {
  if (typeof value === 'string' || kindOf(value) === 'Uint8Array') return value as string | Uint8Array;
  if (kindOf(value) === 'ArrayBuffer') return new Uint8Array(value as ArrayBuffer);
  throw new UsageError({
    code: 'not-a-page',
    cause: `a page was expected, and this is ${value == null ? value : `of the type ${kindOf(value)}`}`,
    remedy: kindOf(value) === 'Promise' ? 'Await it first' : 'Give its markup, its bytes, a Response or { html, url }',
  });
}

export function contentOf(input: PageInput): HeldContent {
  if (isParsed(input)) return { body: input, url: input.url };
  if (typeof input !== 'object' || input === null || !('html' in input)) return { body: bodyOf(input) };
  const { html, url, contentType } = input;
  if (url && !URL.canParse(url)) {
    const remedy = 'Give all of it, as in https://example.org/lamps';
    throw new UsageError({ code: 'bad-address', cause: `the url "${url}" is not a whole address`, remedy });
  }
  return { body: bodyOf(html), url: url ? String(url) : undefined, contentType };
}

/** A body can be read only once, and some commands go over their pages twice. */
const bodies = new WeakMap<Response, Promise<HeldContent>>();

async function readResponse(response: Response, maxBytes: number): Promise<HeldContent> {
  const { ok, status, statusText, headers, url } = response;
  if (response.bodyUsed) {
    const cause = 'the body of this Response has been read already';
    throw new UsageError({ code: 'body-used', cause, remedy: 'Give response.clone(), or { html, url }' });
  }
  if (!ok) {
    const code = status === 404 || status === 410 ? 'not-found' : 'http-error';
    throw new WrapsmithError({ code, cause: `the site answered ${status} ${statusText}`.trim() });
  }
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      if ((length += chunk.length) > maxBytes) throw pageTooLarge(maxBytes);
      stream.enqueue(chunk);
    },
  });
  const buffer = await new Response(response.body?.pipeThrough(limit)).arrayBuffer().catch((error: unknown) => {
    if (length > maxBytes) throw pageTooLarge(maxBytes);
    const cause = `the answer broke off (${(error as Error).message})`;
    throw new WrapsmithError({ code: 'connection', cause, remedy: 'Fetch it again' });
  });
  const [type, linkHeader] = ['content-type', 'link'].map((name) => headers.get(name) ?? undefined);
  // `new Response(html)` calls itself plain text.
  const contentType = url ? type : type?.replace(/^text\/plain(?=;charset=utf-8$)/i, '');
  return { body: new Uint8Array(buffer), url: url || undefined, contentType, linkHeader };
}

/** One of the pages of a call. Two with the same address are still two pages. */
export class HeldPage {
  /** `page`, or among several `page 2`. */
  readonly name: string;
  /** For `_source` and for messages. */
  readonly source: string;
  readonly url: string | undefined;
  readonly #given: HeldContent | Response;

  constructor(input: PageInput | Response, index: number, count: number) {
    this.#given = isResponse(input) ? input : contentOf(input);
    this.name = count === 1 ? 'page' : `page ${index + 1}`;
    this.url = this.#given.url || undefined;
    this.source = isParsed(input) ? input.source : shownAddress(this.url ?? this.name);
  }

  async content(maxBytes: number): Promise<HeldContent> {
    const given = this.#given;
    if (!isResponse(given)) return given;
    if (!bodies.has(given)) bodies.set(given, readResponse(given, maxBytes));
    return bodies.get(given)!;
  }
}
