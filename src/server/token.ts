// The secret that every request must show.
import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FastifyRequest } from 'fastify';
import { writeFileAtomically } from '../formats/atomic-file.js';
import { makeStateFolder, PRIVATE_FILE, STATE_FOLDER } from '../store/state-folder.js';
import { UsageError } from '../syntax/problem.js';

const SHORTEST_TOKEN = 16;
/** The longest that browsers keep a cookie. */
const COOKIE_SECONDS = 400 * 86_400;

export function assertStrong(token: string): void {
  if (token.length >= SHORTEST_TOKEN) return;
  const remedy = 'Set a longer one, as in: export WRAPSMITH_TOKEN=$(openssl rand -hex 24)';
  throw new UsageError({ code: 'weak-token', cause: `the token is shorter than ${SHORTEST_TOKEN} characters`, remedy });
}

/** The token in the folder's state, which is made on first use. */
export async function keptToken(folder: string): Promise<string> {
  const file = join(makeStateFolder(join(folder, STATE_FOLDER)), 'token');
  const kept = (await readFile(file, 'utf8').catch(() => '')).trim();
  if (kept.length >= SHORTEST_TOKEN) return kept;
  const token = randomBytes(24).toString('hex');
  await writeFileAtomically(file, `${token}\n`, PRIVATE_FILE);
  return token;
}

/** A secret for one purpose, from which the token cannot be worked out. */
export function keyFor(token: string, purpose: string): string {
  return createHmac('sha256', token).update(purpose).digest('base64url');
}

/** Browsers share cookies among a host's ports, so the servers of two folders need two names. */
const cookieName = (token: string): string => `wrapsmith-${keyFor(token, 'cookie name').slice(0, 8)}`;

/** The `Set-Cookie` header that lets a browser in. */
export function loginCookie(token: string): string {
  return `${cookieName(token)}=${keyFor(token, 'cookie')}; Path=/; Max-Age=${COOKIE_SECONDS}; HttpOnly; SameSite=Lax`;
}

export function hasToken(request: FastifyRequest, token: string): boolean {
  const [, cookie = ''] = new RegExp(`(?:^|; *)${cookieName(token)}=([^;]*)`).exec(request.headers.cookie ?? '') ?? [];
  return isSameSecret(tokenOf(request), token) || isSameSecret(cookie, keyFor(token, 'cookie'));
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
