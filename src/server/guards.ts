// Who may talk to the server. A web page that the user has open must not, even though it can reach the port.
import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { quote, UsageError } from '../syntax/problem.js';
import { HttpError } from './errors.js';

export interface GuardOptions {
  /** The address that the server listens on. */
  readonly host: string;
  /** Further names under which it is reached, as through a proxy. */
  readonly allowHost?: readonly string[];
  readonly token?: string;
}

const SHORTEST_TOKEN = 16;
const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|::1)$/i;
const HEADERS = { 'x-content-type-options': 'nosniff', 'referrer-policy': 'same-origin', 'cache-control': 'no-store' };

export function assertProtected({ host, allowHost = [], token }: GuardOptions): void {
  const remedy = 'Set one, as in: export WRAPSMITH_TOKEN=$(openssl rand -hex 24)';
  if (token && token.length < SHORTEST_TOKEN) {
    const cause = `the token is shorter than ${SHORTEST_TOKEN} characters`;
    throw new UsageError({ code: 'weak-token', cause, remedy });
  }
  const exposed = [host, ...allowHost].find((name) => !LOOPBACK.test(name));
  if (token || exposed === undefined) return;
  throw new UsageError({ code: 'missing-token', cause: `a server on ${exposed} needs a token`, remedy });
}

export function addGuards(app: FastifyInstance, { host, allowHost = [], token }: GuardOptions): void {
  const proxies = allowHost.map((name) => name.toLowerCase().replace(/:\d+$/, ''));
  const names = ['localhost', host.toLowerCase(), ...proxies, ...(token ? [hostname().toLowerCase()] : [])];
  app.addHook('onRequest', async (request, reply) => {
    reply.headers(HEADERS);
    checkHost(request, names);
    const { guard } = request.routeOptions.config;
    if (guard) return guard(request, reply);
    checkOrigin(request, proxies);
    if (!token || isSameSecret(tokenOf(request), token)) return;
    reply.header('www-authenticate', 'Basic realm="Wrapsmith"');
    const remedy = 'Send it as "Authorization: Bearer TOKEN", or as the password of any user';
    throw new HttpError(401, { code: 'bad-token', cause: 'the token is missing or wrong', remedy });
  });
}

/** Another's name can be pointed at this machine (DNS rebinding). A plain address cannot. */
function checkHost({ headers: { host = '' } }: FastifyRequest, names: readonly string[]): void {
  const name = host.toLowerCase().replace(/:\d+$/, '');
  if (names.includes(name) || isIP(name.replace(/^\[|\]$/g, ''))) return;
  const cause = `this server does not answer to the name ${quote(name)}`;
  throw new HttpError(403, { code: 'forbidden-host', cause, remedy: 'Start it with --allow-host NAME' });
}

function checkOrigin({ headers, routeOptions }: FastifyRequest, proxies: readonly string[]): void {
  const origin = headers.origin === undefined ? undefined : URL.parse(headers.origin);
  const isOwn = origin && (origin.host === headers.host?.toLowerCase() || proxies.includes(origin.hostname));
  // An image or a link sends no Origin. A link may lead to a page of the server, but must not make it work.
  const isLinkToPage = headers['sec-fetch-dest'] === 'document' && !routeOptions.url?.startsWith('/api/');
  const isForeign = ['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']));
  if (origin === undefined ? !isForeign || isLinkToPage : isOwn) return;
  throw new HttpError(403, { code: 'forbidden-origin', cause: 'pages of other sites may not use this server' });
}

/** The bearer token of a request, or its password. */
export function tokenOf({ headers: { authorization = '' } }: FastifyRequest): string {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(.*)$/i.exec(authorization) ?? [];
  if (scheme.toLowerCase() !== 'basic') return value;
  const login = Buffer.from(value, 'base64').toString();
  return login.slice(login.indexOf(':') + 1);
}

/** Takes the same time wherever the two differ. */
export function isSameSecret(given: string, secret: string): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(given), hash(secret));
}
