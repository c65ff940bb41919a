// One HTTP exchange: no redirects, retries or cookies.
import { Agent, buildConnector, ProxyAgent, type Dispatcher } from 'undici';
import { WrapsmithError } from '../../syntax/problem.js';
import { readStream } from '../local.js';
import { assertAllowedHost, portOf, SYSTEM_NETWORK } from '../network.js';
import type { FetchOptions } from '../options.js';
import { authorizationOf, Proxies, proxyError, type Proxy } from '../proxy.js';
import type { Content } from '../target.js';
import { unpack } from './unpack.js';

export interface Message {
  readonly url: URL;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Buffer;
}

export interface Reply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly bytes: Buffer;
  /** From a browser: where the tab has ended up, the page's own encoding, and what it captured in place of the page. */
  readonly url?: URL;
  readonly isPrivate?: boolean;
  readonly originalEncoding?: string;
  readonly contents?: readonly (Content & { readonly bytes: Uint8Array })[];
}

const CONNECT_TIMEOUT_MS = 15_000;
/** As much as Chromium takes. Cookies and security policies outgrow the 16 kB of Node.js. */
export const MAX_HEADER_BYTES = 256 * 1024;
const SETTINGS = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES };
/** Behind a proxy no site is connected to, so these failures are the proxy's. */
const PROXY_FAILURE =
  /ECONNREFUSED|ENOTFOUND|EAI_|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|UND_ERR_PRX|SOCKS|Proxy (response|Authentication)/i;

/** Connects only where `access` allows. A proxy resolves names itself, so check those first. */
export class Connections {
  readonly proxies: Proxies;
  private readonly dispatchers = new Map<Proxy | undefined, Dispatcher>();

  constructor(private readonly options: Pick<FetchOptions, 'access' | 'network' | 'proxy'>) {
    this.proxies = new Proxies(options);
  }

  async request(
    url: URL,
    request: Omit<Dispatcher.RequestOptions, 'origin' | 'path'>,
  ): Promise<Dispatcher.ResponseData> {
    const proxy = this.proxies.for(url);
    if (!this.dispatchers.has(proxy))
      this.dispatchers.set(proxy, proxy ? proxyAgent(proxy) : guardedAgent(this.options));
    try {
      const response = await this.dispatchers
        .get(proxy)!
        .request({ ...request, origin: url.origin, path: url.pathname + url.search });
      if (!proxy || response.statusCode !== 407) return response;
      await response.body.dump();
      throw proxyError(proxy, 'it answered 407');
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      // This is how undici reports any fault of a head that has a Content-Length.
      if (code === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH')
        throw badReply('a doubled Content-Length, or a malformed header after it');
      if (!proxy || error instanceof WrapsmithError || !PROXY_FAILURE.test(`${code} ${message}`)) throw error;
      const status = /\((\d{3})\)/.exec(message)?.[1];
      throw proxyError(proxy, status ? `it answered ${status}` : /^E/.test(code) ? code : message);
    }
  }

  async destroy(): Promise<void> {
    await Promise.allSettled([...this.dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }
}

function proxyAgent(proxy: Proxy): Dispatcher {
  const { url, username, password } = proxy;
  const login = url.protocol === 'socks5:' ? { username, password } : { token: authorizationOf(proxy) };
  return new ProxyAgent({ ...SETTINGS, ...login, uri: url.href, proxyTunnel: false });
}

function guardedAgent({ access, network = SYSTEM_NETWORK }: Pick<FetchOptions, 'access' | 'network'>): Dispatcher {
  const startTls = buildConnector({ timeout: CONNECT_TIMEOUT_MS });
  const connect: buildConnector.connector = (target, connected) => {
    const fail = (error: Error): void => connected(error, null);
    assertAllowedHost(target.hostname, portOf(target), access, network)
      .then((addresses) => {
        const socket = network.connect(addresses, portOf(target));
        const giveUp = (): void => void socket.destroy(Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' }));
        const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS).unref();
        socket.once('error', fail).once('connect', () => {
          clearTimeout(timer);
          socket.off('error', fail);
          if (target.protocol === 'https:') startTls({ ...target, httpSocket: socket }, connected);
          else connected(null, socket);
        });
      })
      .catch(fail);
  };
  return new Agent({ ...SETTINGS, connect });
}

/** The time limit is for the whole exchange, so that a body that trickles for ever ends too. */
export async function exchange(
  connections: Connections,
  { url, method, headers, body }: Message,
  limits: { seconds: number; maxBytes: number },
): Promise<Reply> {
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(timedOut(limits.seconds)), limits.seconds * 1000);
  try {
    const response = await connections.request(url, { method, headers, body, signal: clock.signal });
    const packed = await readStream(response.body, limits.maxBytes);
    const bytes = await unpack(packed, headerOf(response, 'content-encoding') ?? '', limits.maxBytes);
    return { status: response.statusCode, headers: response.headers, bytes };
  } finally {
    clearTimeout(timer);
  }
}

export function headerOf({ headers }: Pick<Reply, 'headers'>, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.at(-1) : value;
}

/** undici's parser has no lenient mode. */
export function badReply(fault: string): WrapsmithError {
  const cause = `the site's reply breaks the rules of HTTP (${fault})`;
  return new WrapsmithError({ code: 'bad-reply', cause, remedy: 'A browser is more lenient, so try --browser' });
}

export function timedOut(seconds: number): WrapsmithError {
  const cause = `the page did not arrive within ${seconds} s`;
  return new WrapsmithError({ code: 'timeout', cause, remedy: 'Allow more time with --timeout' });
}
