// One HTTP exchange: no redirects, retries or cookies.
import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate, inflateRaw } from 'node:zlib';
import { Agent, buildConnector, EnvHttpProxyAgent, type Dispatcher } from 'undici';
import { pageTooLarge } from '../../page/limits.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { readStream } from '../local.js';
import { assertAllowedHost, portOf, SYSTEM_NETWORK } from '../network.js';
import type { FetchOptions } from '../options.js';
import type { Content } from '../target.js';

export interface Message {
  readonly url: URL;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string;
}

export interface Reply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly bytes: Buffer;
  /** From a browser: where the tab has ended up, and what it captured in place of the page. */
  readonly url?: URL;
  readonly isPrivate?: boolean;
  readonly contents?: readonly (Content & { readonly bytes: Uint8Array })[];
}

const CONNECT_TIMEOUT_MS = 15_000;
/** As much as Chromium takes. Cookies and security policies outgrow the 16 kB of Node.js. */
const MAX_HEADER_BYTES = 256 * 1024;
const UNPACKED_CHUNK_BYTES = 128 * 1024;

/** A dispatcher that connects only where `access` allows. A proxy resolves names itself, so check those first. */
export function guardedDispatcher(options: Pick<FetchOptions, 'access' | 'network' | 'proxy'>): Dispatcher {
  const { access, network = SYSTEM_NETWORK, proxy } = options;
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
  const settings = { connect, headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES };
  if (!proxyOf(options)) return new Agent(settings);
  const chosen = proxy && { httpProxy: proxy, httpsProxy: proxy, noProxy: '' };
  return new EnvHttpProxyAgent({ ...settings, ...chosen, proxyTunnel: false });
}

export function proxyOf({ proxy }: Pick<FetchOptions, 'proxy'>): string | undefined {
  const { https_proxy, HTTPS_PROXY, http_proxy, HTTP_PROXY } = process.env;
  return proxy || https_proxy || HTTPS_PROXY || http_proxy || HTTP_PROXY || undefined;
}

/** The time limit is for the whole exchange, so that a body that trickles for ever ends too. */
export async function exchange(
  dispatcher: Dispatcher,
  { url, method, headers, body }: Message,
  limits: { seconds: number; maxBytes: number },
): Promise<Reply> {
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(timedOut(limits.seconds)), limits.seconds * 1000);
  try {
    const path = url.pathname + url.search;
    const response = await dispatcher.request({
      origin: url.origin,
      path,
      method,
      headers,
      body,
      signal: clock.signal,
    });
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

export function timedOut(seconds: number): WrapsmithError {
  const cause = `the page did not arrive within ${seconds} s`;
  return new WrapsmithError({ code: 'timeout', cause, remedy: 'Allow more time with --timeout' });
}

async function unpack(packed: Buffer, encodings: string, maxBytes: number): Promise<Buffer> {
  let bytes = packed;
  for (const encoding of encodings
    .toLowerCase()
    .split(/\s*,\s*/)
    .reverse()) {
    const undo = bytes.length > 0 && decoderOf(encoding, bytes);
    if (!undo) continue;
    bytes = await promisify(undo)(bytes, { maxOutputLength: maxBytes, chunkSize: UNPACKED_CHUNK_BYTES }).catch(
      (error: NodeJS.ErrnoException) => {
        if (error.code === 'ERR_BUFFER_TOO_LARGE') throw pageTooLarge(maxBytes);
        throw new WrapsmithError({ code: 'connection', cause: `the ${encoding} data that the site sent is damaged` });
      },
    );
  }
  return bytes;
}

function decoderOf(encoding: string, bytes: Buffer): typeof gunzip | undefined {
  if (encoding === 'gzip' || encoding === 'x-gzip') return gunzip;
  if (encoding === 'br') return brotliDecompress;
  // Servers disagree on whether deflate has zlib's header.
  if (encoding === 'deflate') return (bytes[0]! & 0x0f) === 8 ? inflate : inflateRaw;
  return undefined;
}
