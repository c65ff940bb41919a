import { createHash } from 'node:crypto';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Page } from '../page/page.js';
import type { HeldPage } from './held.js';
import { isWebAddress, routeIn, shownAddress, withoutFragment, type PageRequest } from './request.js';

/** The fetched page that a link stands on. It decides where the link may lead. */
export interface Referrer {
  readonly url: string;
  /** The origin that the user named. Only its site gets the user's headers. */
  readonly start: string;
  /** The site that the crawl stays on, which is another where the start redirected. */
  readonly site: string;
  /** Whether the page came from a private address, and so may link to one. */
  readonly isPrivate: boolean;
}

/** Where a page lies in a WARC file. */
export interface ArchivePlace {
  /** The PAGE that names it alone. */
  readonly name: string;
  /** The archive, or the temporary file that a part of it was unpacked to. */
  readonly path: string;
  readonly start: number;
  readonly end: number;
  readonly url: string;
}

/** A page to get. Plain data, unless it is held. */
export interface Target {
  readonly request: PageRequest;
  /** The name for `_source` and for messages. */
  readonly source: string;
  /** Absent for what the user named and for the links of saved pages. */
  readonly from?: Referrer;
  readonly params?: Readonly<Record<string, string>>;
  /** An image or a document to save. It may be on any site, and needs no browser. */
  readonly isAttachment?: boolean;
  /** The page itself, where the calling program holds it. */
  readonly held?: HeldPage;
  /** With this, the request names the archive's file, since the page is a saved one. */
  readonly archived?: ArchivePlace;
}

export interface Content {
  readonly url?: string;
  readonly contentType?: string;
  /** The encoding that it had at its site, if a browser or a hook has turned it into UTF-8. */
  readonly originalEncoding?: string;
  /** The name under which the site offers it for download. */
  readonly fileName?: string;
  readonly linkHeader?: string;
  /** For a page of an archive, which has its own date and address. */
  readonly fetchedAt?: string;
  /** The records of the whole list, where a header such as `X-Total-Count` gives them. */
  readonly total?: number;
  /** Absent for a saved page, which the thread that parses it reads from `url`. */
  readonly bytes?: Uint8Array;
  /** In place of bytes, where the calling program has parsed them. */
  readonly page?: Page;
  /** In place of all else, for the thread that parses it to read. */
  readonly archived?: ArchivePlace;
}

/** A Set-Cookie header, and the address that sent it. */
export interface SetCookie {
  readonly url: string;
  readonly line: string;
}

/** What a target gave. */
export interface Download {
  /** One, except where a browser captured several responses. */
  readonly contents: readonly Content[];
  /** For the links on the page. Absent for a saved page. */
  readonly referrer?: Referrer;
  /** What was asked of the web, with no secret filled in. */
  readonly request?: PageRequest;
  readonly fetchedAt?: string;
  readonly cookies?: readonly SetCookie[];
}

export const STANDARD_INPUT: Target = { request: { url: 'stdin:' }, source: '-' };

const routeOf = ({ url, isRendered }: PageRequest): string => (isRendered ? routeIn(url) : '');

export function fileTarget(path: string): Target {
  return { request: { url: pathToFileURL(path).href }, source: path };
}

export function heldTarget(held: HeldPage): Target {
  return { request: { url: held.url ?? 'held:' }, source: held.source, held };
}

export function webTarget(request: PageRequest): Target {
  return { request, source: shownAddress(request.url) };
}

/** Where a link on `page` leads. A saved page is named from the page that links to it, as the user would name it. */
export function linkTarget(link: PageRequest, page: Target, from: Referrer | undefined): Target {
  const rendering = page.request.isRendered && { isRendered: true };
  const request = { ...link, ...rendering };
  const route = routeOf(request);
  const target = { request, source: withoutFragment(shownAddress(request.url)) + route, from, params: page.params };
  const path = from ? undefined : pathOf(request.url);
  if (path === undefined) return target;
  const folder = dirname(page.source.slice(0, page.source.length - routeOf(page.request).length));
  const source = isAbsolute(folder) || isWebAddress(folder) ? path : join(folder, relative(resolve(folder), path));
  return {
    ...target,
    request: { url: pathToFileURL(path).href + route, ...rendering },
    source: page.source.startsWith('file:') ? request.url : source + route,
  };
}

/** The file that an address names, if it names one on this machine. */
export function pathOf(url: string): string | undefined {
  try {
    return url.startsWith('file:') ? fileURLToPath(url) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether `url` is at one of `hosts`, or at a subdomain of one. */
export function isNamedHost({ host, hostname }: URL, hosts: readonly string[] = []): boolean {
  const names = hosts.map((name) => name.toLowerCase().replace(/^\*\./, ''));
  return names.some((name) => name === host || `.${hostname}`.endsWith(`.${name}`));
}

/** What makes two requests the same: the address less any fragment that is no route, and the body. */
export function requestIdentity(request: PageRequest): unknown[] {
  const { url, method, body } = request;
  return [withoutFragment(URL.parse(url)?.href ?? url) + routeOf(request), method ?? 'GET', body ?? ''];
}

/** A short name for any plain data, safe in a file name. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest().toString('hex', 0, 12);
}
