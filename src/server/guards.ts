// Who may talk to the server. A web page that the user has open must not, even though it can reach the port.
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { quote } from '../syntax/problem.js';
import { HttpError } from './errors.js';
import { hasToken, isSameSecret, loginCookie } from './token.js';

export interface GuardOptions {
  /** The address that the server listens on. */
  readonly host: string;
  /** Further names under which it is reached, as through a proxy. */
  readonly allowHost?: readonly string[];
  /** By default `WRAPSMITH_TOKEN`, or else one that is made and kept in `.wrapsmith/token`. */
  readonly token: string;
}

const HEADERS = { 'x-content-type-options': 'nosniff', 'referrer-policy': 'same-origin', 'cache-control': 'no-store' };

export function addGuards(app: FastifyInstance, { host, allowHost = [], token }: GuardOptions): void {
  const proxies = allowHost.map((name) => name.toLowerCase().replace(/:\d+$/, ''));
  const names = ['localhost', host.toLowerCase(), ...proxies, hostname().toLowerCase()];
  app.addHook('onRequest', async (request, reply) => {
    reply.headers(HEADERS);
    checkHost(request, names);
    const { guard, route } = request.routeOptions.config;
    if (guard) return guard(request, reply);
    if (route?.admits?.(request)) return;
    checkOrigin(request, proxies);
    const linked = request.routeOptions.url === '/' && (request.query as { token?: unknown }).token;
    // The redirect takes the token out of the address bar. Browsers carry the fragment over.
    if (typeof linked === 'string' && isSameSecret(linked, token))
      return reply.header('set-cookie', loginCookie(token)).redirect('./');
    if (hasToken(request, token)) return;
    // The workbench's own requests get a message on the screen, and no box that asks for a password.
    if (request.headers['sec-fetch-dest'] !== 'empty') reply.header('www-authenticate', 'Basic realm="Wrapsmith"');
    const remedy =
      'Open the link that the server printed, or send "Authorization: Bearer TOKEN" with the token in WRAPSMITH_TOKEN or .wrapsmith/token';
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
