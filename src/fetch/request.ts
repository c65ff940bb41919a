/** A request for a page. Plain data, so that a crawl can store it. */
export interface PageRequest {
  /** Absolute. A link between saved pages is a `file:` address. */
  readonly url: string;
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  /** The encoding of a form that is not sent in UTF-8. It is for the body, and for secrets when they are filled in. */
  readonly encoding?: string;
  /** Set where a browser loads it, so that a `#/route` in its address names a page of its own. */
  readonly isRendered?: boolean;
  /**
   * If set, `${NAME}` in the address, headers and body stands for an environment variable and `$$` for `$`.
   * They are filled in at the moment of sending, so that no secret is ever stored or shown.
   */
  readonly usesEnvironment?: boolean;
  /** Set where it was got by counting on. A site that refuses it then only says that its list has ended. */
  readonly mayBePastEnd?: boolean;
}

/** A request as a wrapper writes it, with `{Variable}`, `{parameter}` and `${ENVIRONMENT}` still in it. */
export interface RequestTemplate {
  readonly url?: string;
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Text, or JSON whose strings are templates. */
  readonly body?: unknown;
}

/** A request that follows from the one for the page at hand. `from` stands for a number that this one left out. */
export type Continuation =
  | { readonly rel: string }
  | { readonly change: string; readonly to: string }
  | { readonly change: string; readonly by: number | string; readonly from?: number };

export const isContinuation = (request: object): request is Continuation => 'rel' in request || 'change' in request;

export const isWebAddress = (text: string): boolean => /^https?:\/\//i.test(text);

export const withoutFragment = (url: string): string => url.replace(/#.*/s, '');

/** Scripts show another page for `#/items/3`, `#!items` or `#page=2`. A plain `#name` is a place in the same page. */
const ROUTE = /^#(?!:~:|!?\/?$)(?:!|.*[/=])/s;

/** The fragment of an address, if it is a route. */
export function routeIn(url: string): string {
  const hash = url.includes('#') ? (URL.parse(url)?.hash ?? '') : '';
  return ROUTE.test(hash) ? hash : '';
}

export const withoutAnchor = (url: string): string => withoutFragment(url) + routeIn(url);

/** Whether a request names a page that only a browser can show, and has none. */
export const needsRendering = ({ url, isRendered }: PageRequest): boolean => !isRendered && routeIn(url) !== '';

/** An address without its user and password. */
export function shownAddress(url: string): string {
  return url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1');
}
