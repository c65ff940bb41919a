import type { Socket } from 'node:net';
import { DEFAULT_LIMITS, type Limits } from '../page/limits.js';
import { DEFAULT_CACHE_FOLDER } from '../store/state-folder.js';
import type { Reporter } from '../syntax/problem.js';
import type { Exchange } from './browser/exchanges.js';
import type { Hooks } from './hooks.js';
import type { Politeness } from './politeness.js';
import type { RequestTemplate } from './request.js';
import type { RobotsCache } from './robots.js';

/** Confines a job that runs on someone else's behalf. What is not granted here is forbidden. */
export interface Access {
  /** Files may be read below this folder. */
  readonly folder?: string;
  /** All private addresses, or those listed as `host`, `host:port` or a range such as `10.0.0.0/8`. */
  readonly privateAddresses?: boolean | readonly string[];
  /** Gives the value of `${NAME}`. */
  readonly environment?: (name: string) => string | undefined;
  readonly browser?: boolean;
}

export interface Network {
  /** The IP addresses of a name. */
  resolve(host: string): Promise<string[]>;
  /** Starts connecting to any of the addresses. */
  connect(addresses: readonly string[], port: number): Socket;
}

/** How pages are got. Times are in seconds. */
export interface FetchOptions {
  /** Sent to the starting site. A value may hold `${NAME}`. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly userAgent?: string;
  /** By default HTTP_PROXY, HTTPS_PROXY and NO_PROXY decide. */
  readonly proxy?: string;
  /** A Netscape cookie file. */
  readonly cookies?: string;
  /** A file that `login` saved. */
  readonly session?: string;
  readonly timeout?: number;
  readonly retries?: number;
  readonly maxRedirects?: number;
  /** Requests under way at once, over all hosts. */
  readonly concurrency?: number;
  /** Requests under way at once to one host. */
  readonly perHost?: number;
  /** Requests a second to one host. */
  readonly rate?: number;
  readonly ignoreRobots?: boolean;
  /** Hosts besides the starting site that links may lead to, with their subdomains. `*` is any. */
  readonly hosts?: readonly string[];
  /** The folder of the page cache. */
  readonly cache?: string;
  readonly offline?: boolean;
  /** Load pages in Chromium. */
  readonly browser?: boolean;
  /** The address of a running browser to use. */
  readonly cdp?: string;
  /** The hooks, or the module that exports them. */
  readonly hooks?: Hooks | string;
  readonly limits?: Partial<Limits>;
  readonly signal?: AbortSignal;
  /** Hears why a site is read slowly. */
  readonly reporter?: Partial<Reporter>;
  readonly access?: Access;
  /** Paces requests in place of the job's own gate, so that several jobs or machines can share one. */
  readonly politeness?: Politeness;
  /** Lets several jobs share the robots.txt files that they have read. */
  readonly robotsCache?: RobotsCache;
  /** @internal Hears what the scripts of each page in a browser asked for. */
  readonly onExchanges?: (exchanges: readonly Exchange[]) => void;
  /** Replaces name resolution and connecting. */
  readonly network?: Network;
}

export const FETCH_DEFAULTS = {
  timeout: 60,
  retries: 3,
  maxRedirects: 20,
  concurrency: 16,
  tabs: 4,
  /** These two are for public hosts. A host on the user's own network is paced only on request. */
  perHost: 4,
  rate: 4,
  cache: DEFAULT_CACHE_FOLDER,
} as const;

export function maxBytesOf({ limits }: Pick<FetchOptions, 'limits'>): number {
  return limits?.maxPageBytes ?? DEFAULT_LIMITS.maxPageBytes;
}

/**
 * Whether the rows of `--params` are one visitor to a site, because they share a login or a browser. `wrapper` has the
 * wrapper's own `@request` and `@browser`. Many sites keep a visitor's last search, and answer `/results?page=2` from it.
 *
 * Where this holds and there are several rows, the engine must take one row at a time: it asks for no page of a row
 * until every page of the row before has arrived. Pages of one row may still be fetched at once. On resuming, a row
 * that lacks pages must be fetched again from its start, since the site has forgotten its search.
 */
export function sharesState(
  options: FetchOptions,
  wrapper: { readonly request?: RequestTemplate; readonly browser?: unknown } = {},
): boolean {
  const { session, cookies, browser, cdp } = options;
  const headers = Object.keys({ ...wrapper.request?.headers, ...options.headers });
  const sendsLogin = headers.some((name) => /^(cookie|authorization)$/i.test(name));
  return sendsLogin || Boolean(session || cookies || browser || cdp || wrapper.browser);
}
