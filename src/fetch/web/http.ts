// A request from start to end: redirects, cookies, robots.txt, pacing and retries.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageVersion } from '../../formats/package-file.js';
import { problemOf, WrapsmithError } from '../../syntax/problem.js';
import { FETCH_DEFAULTS, maxBytesOf, type FetchOptions } from '../options.js';
import { HostGate, type Politeness } from '../politeness.js';
import { Robots } from '../robots.js';
import { Semaphore } from '../concurrency.js';
import type { SetCookie } from '../target.js';
import { backOff, mayPass, networkError, pauseAfter } from './failures.js';
import type { Jar } from './jars.js';
import { refreshTarget } from './refresh.js';
import type { Scope } from './scope.js';
import { asHeaderBytes } from './session.js';
import { Connections, exchange, headerOf, type Message, type Reply } from './transport.js';

/** What a chain of redirects must respect. */
export interface Route {
  readonly isFromPublic: boolean;
  readonly jar?: Jar;
  /** Throws if the address is barred, and may give further headers for it. */
  visit?(url: URL): Record<string, string> | undefined;
  readonly ignoresRobots?: boolean;
  /** Makes each exchange in place of plain HTTP. */
  readonly exchange?: (message: Message, isPrivate: boolean) => Promise<Reply>;
}

export interface Arrival extends Reply {
  readonly url: URL;
  readonly isPrivate: boolean;
  readonly cookies: readonly SetCookie[];
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Any other header may be a credential, so it does not follow a redirect to another origin. */
const HARMLESS_HEADER = /^(accept(-language)?|user-agent|content-type)$/;

export class Http {
  readonly userAgent: string;
  readonly signal: AbortSignal;
  private readonly closing = new AbortController();
  private readonly abort = (): void => {
    this.closing.abort();
    for (const each of this.connections.values()) void each.destroy();
  };
  /** One for private hosts, and one that cannot reach them, even if a name changes its address. */
  private readonly connections = new Map<boolean, Connections>();
  private readonly gate: Politeness;
  private readonly robots: Robots;
  private readonly underWay = new Semaphore();
  private readonly answeringHosts = new Set<string>();

  constructor(
    private readonly options: FetchOptions,
    private readonly scope: Scope,
  ) {
    this.userAgent = options.userAgent ?? `Wrapsmith/${packageVersion()}`;
    this.gate = options.politeness ?? new HostGate();
    this.robots = new Robots(this.userAgent, options.robotsCache, (message) => options.reporter?.inform?.(message));
    this.signal = this.closing.signal;
    setMaxListeners(0, this.signal);
    if (options.signal?.aborted) this.abort();
    options.signal?.addEventListener('abort', this.abort);
  }

  async send(first: Message, route: Route): Promise<Arrival> {
    const { maxRedirects = FETCH_DEFAULTS.maxRedirects } = this.options;
    let { isFromPublic } = route;
    const cookies: SetCookie[] = [];
    for (let message = first, count = 0; count <= maxRedirects; count++) {
      const { url } = message;
      const hop = { ...message, headers: { ...message.headers, ...route.visit?.(url) } };
      const isPrivate = await this.scope.checkPrivacy(url, isFromPublic);
      const reply = await this.politely(
        url,
        isPrivate,
        route,
        () => route.exchange?.(hop, isPrivate) ?? this.exchange(hop, isPrivate, route.jar),
      );
      cookies.push(...cookiesSetBy(reply, url));
      const location = locationOf(reply, url, route);
      if (location === undefined) return { url, isPrivate, cookies, ...reply };
      message = redirected(message, reply.status, location);
      isFromPublic = !isPrivate;
    }
    throw new WrapsmithError({
      code: 'too-many-redirects',
      cause: `the site redirected more than ${maxRedirects} times`,
      remedy: 'Unless it goes round in a loop, raise the limit with --max-redirects',
    });
  }

  close(): void {
    this.options.signal?.removeEventListener('abort', this.abort);
    this.abort();
  }

  /** Makes a request when robots.txt and the host's pace allow, and again while it fails in a way that may pass. */
  private async politely(url: URL, isPrivate: boolean, route: Route, request: () => Promise<Reply>): Promise<Reply> {
    const { options, signal } = this;
    const { retries = FETCH_DEFAULTS.retries, concurrency = FETCH_DEFAULTS.concurrency } = options;
    const readRobots = (address: string): Promise<Reply> => {
      const message = { url: new URL(address), method: 'GET', headers: {} };
      const plainly = { isFromPublic: !isPrivate, ignoresRobots: true };
      return this.send(message, plainly).catch((error: unknown) => {
        // A site whose replies only a browser can read sends its robots.txt in the same way.
        if (!route.exchange || problemOf(error).code !== 'bad-reply') throw error;
        return this.send(message, { ...plainly, exchange: route.exchange });
      });
    };
    const crawlDelay = options.ignoreRobots || route.ignoresRobots ? 0 : await this.robots.check(url, readRobots);
    const pace = {
      delayMs: Math.max(crawlDelay, 1000 / (options.rate ?? (isPrivate ? Infinity : FETCH_DEFAULTS.rate))),
      perHost: options.perHost ?? (isPrivate ? concurrency : FETCH_DEFAULTS.perHost),
    };
    for (let attempt = 0; ; attempt++) {
      const endTurn = await this.gate.turn(url.host, pace, signal);
      let wait: number | undefined;
      try {
        const reply = await this.underWay.run(concurrency, request);
        this.answeringHosts.add(url.host);
        wait = pauseAfter(reply, attempt);
        // A host that is overloaded gets a rest from every request, not only this one.
        if (wait !== undefined && [429, 503].includes(reply.status)) await this.gate.pause(url.host, wait);
        if (wait === undefined || attempt >= retries) return reply;
      } catch (error) {
        signal.throwIfAborted();
        const failure = networkError(error);
        if (attempt >= retries || !mayPass(failure, this.answeringHosts.has(url.host))) throw failure;
        wait = backOff(attempt);
      } finally {
        endTurn();
      }
      await sleep(wait, undefined, { signal });
    }
  }

  private async exchange(message: Message, isPrivate: boolean, jar?: Jar): Promise<Reply> {
    this.signal.throwIfAborted();
    const { options, connections } = this;
    if (!connections.has(isPrivate))
      connections.set(isPrivate, new Connections(isPrivate ? options : { ...options, access: {} }));
    const given = Object.fromEntries(
      Object.entries(message.headers).map(([name, value]) => [
        name,
        /[^\0-\xff]/.test(value) ? asHeaderBytes(value) : value,
      ]),
    );
    const cookie = [given.cookie, jar?.cookies.getCookieStringSync(message.url.href)].filter(Boolean).join('; ');
    const headers = {
      'user-agent': this.userAgent,
      accept: 'text/html,application/xhtml+xml,application/json;q=0.9,application/xml;q=0.9,*/*;q=0.8',
      'accept-encoding': 'gzip, deflate, br',
      ...given,
      ...(cookie && { cookie }),
    };
    const limits = { seconds: options.timeout ?? FETCH_DEFAULTS.timeout, maxBytes: maxBytesOf(options) };
    const reply = await exchange(connections.get(isPrivate)!, { ...message, headers }, limits);
    for (const each of cookiesSetBy(reply, message.url)) jar?.set(each);
    return reply;
  }
}

function cookiesSetBy({ headers }: Reply, { origin, pathname }: URL): SetCookie[] {
  return [headers['set-cookie'] ?? []].flat().map((line) => ({ url: origin + pathname, line }));
}

function locationOf(reply: Reply, url: URL, route: Route): string | undefined {
  if (REDIRECTS.has(reply.status)) return headerOf(reply, 'location');
  // A browser follows a refresh by itself.
  return route.exchange ? undefined : refreshTarget(reply, url);
}

function redirected(message: Message, status: number, location: string): Message {
  // A header arrives with a character for each byte. Escaping those keeps an address right in any encoding.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const url = URL.parse(escaped, message.url.href);
  const keepsBody = status >= 307;
  const isSameOrigin = url?.origin === message.url.origin;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new WrapsmithError({
      code: 'bad-redirect',
      cause: 'the site redirects to something that is not a web address',
    });
  if (keepsBody && message.body !== undefined && !isSameOrigin) {
    const cause = `the site asks that the request's body be sent on to ${url.origin}`;
    throw new WrapsmithError({ code: 'bad-redirect', cause, remedy: 'If you trust that, send the request there' });
  }
  url.hash ||= message.url.hash;
  const headers = Object.entries(message.headers).filter(
    ([name]) => (isSameOrigin || HARMLESS_HEADER.test(name)) && (keepsBody || name !== 'content-type'),
  );
  return { ...(keepsBody ? message : { method: 'GET' }), url, headers: Object.fromEntries(headers) };
}
