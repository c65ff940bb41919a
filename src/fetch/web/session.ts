// Cookies, from the file that `login` saves or from a Netscape cookie file.
import { isUtf8 } from 'node:buffer';
import { domainToASCII } from 'node:url';
import { Cookie, CookieJar } from 'tough-cookie';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { readTextFile } from '../../formats/text-file.js';
import { PRIVATE_FILE } from '../../store/state-folder.js';
import { problemOf, UsageError, WrapsmithError } from '../../syntax/problem.js';
import { newerVersion } from '../../syntax/version.js';
import { assertInFolder } from '../local.js';
import type { FetchOptions } from '../options.js';

export interface SavedCookie {
  readonly name: string;
  readonly value: string;
  /** Starts with a dot if subdomains get the cookie too. */
  readonly domain: string;
  readonly path: string;
  /** In seconds since 1970, or -1 for as long as the session. */
  readonly expires: number;
  readonly httpOnly: boolean;
  readonly secure: boolean;
  readonly sameSite: 'Strict' | 'Lax' | 'None';
  /** Set where the site sent bytes that are not UTF-8. Each character then stands for one. */
  readonly isLatin1?: boolean;
}

export interface Session {
  readonly loginUrl?: string;
  readonly cookies: SavedCookie[];
  readonly origins: { origin: string; localStorage: { name: string; value: string }[] }[];
}

const SESSION_VERSION = 1;
/** The end of the year 9999. A browser takes no later expiry. */
const LAST_SECOND = 253_402_300_799;
/** The start of 2008 in milliseconds. A smaller number is in seconds, however far off. */
const FIRST_MILLISECOND = 1.2e12;

export async function writeSession(path: string, session: Session): Promise<void> {
  await writeFileAtomically(
    path,
    `${JSON.stringify({ version: SESSION_VERSION, ...session }, null, 2)}\n`,
    PRIVATE_FILE,
  );
}

/** Unites the files of `--session` and `--cookies`. */
export async function readSession({ session, cookies, access }: FetchOptions): Promise<Session> {
  const read = (path: string): Promise<string> => {
    assertInFolder(path, access);
    return readTextFile(path).catch((error: unknown) => Promise.reject(new UsageError(problemOf(error, path))));
  };
  const saved = session === undefined ? { cookies: [], origins: [] } : parseSession(await read(session), session);
  const listed = cookies === undefined ? [] : parseNetscapeCookies(await read(cookies), cookies);
  if (cookies !== undefined && listed.length === 0) {
    const remedy = 'Export them again while you are logged in';
    throw new UsageError({ code: 'bad-cookies', at: { file: cookies }, cause: 'the file holds no cookies', remedy });
  }
  return {
    ...saved,
    cookies: [...saved.cookies, ...listed].map((cookie) => ({ ...cookie, expires: expiryOf(cookie.expires) })),
  };
}

/** Some exporters count milliseconds or microseconds. */
function expiryOf(written: number): number {
  let seconds = Number.isFinite(written) && written > 0 ? written : -1;
  while (seconds >= FIRST_MILLISECOND) seconds /= 1000;
  return Math.min(seconds, LAST_SECOND);
}

/** Node.js reads and writes a header with one character for each byte. Browsers send text in UTF-8. */
export function asHeaderBytes(text: string): string {
  const isBytesAlready = !/[^\0-\xff]/.test(text) && isUtf8(Buffer.from(text, 'latin1'));
  return isBytesAlready ? text : Buffer.from(text).toString('latin1');
}

export async function jarOf({ cookies }: Session): Promise<CookieJar> {
  const jar = new CookieJar(undefined, { looseMode: true });
  await putCookies(jar, cookies);
  return jar;
}

export async function putCookies(jar: CookieJar, cookies: readonly SavedCookie[]): Promise<void> {
  for (const { name, value, domain, path, expires, httpOnly, secure, isLatin1 } of cookies) {
    const written = domain.replace(/^\./, '').toLowerCase();
    const host = domainToASCII(written) || written;
    const bytesOf = isLatin1 ? String : asHeaderBytes;
    const expiry = expires > 0 ? new Date(expires * 1000) : 'Infinity';
    const hostOnly = !domain.startsWith('.');
    await jar.store.putCookie(
      new Cookie({
        key: bytesOf(name),
        value: bytesOf(value),
        domain: host,
        hostOnly,
        path,
        expires: expiry,
        httpOnly,
        secure,
      }),
    );
  }
}

export async function cookiesIn(jar: CookieJar): Promise<SavedCookie[]> {
  const cookies = (await jar.store.getAllCookies()).filter((cookie) => cookie.TTL() > 0);
  return cookies.map((cookie) => ({
    ...textsOf(cookie),
    domain: `${cookie.hostOnly ? '' : '.'}${cookie.domain}`,
    path: cookie.path ?? '/',
    expires: cookie.isPersistent() ? Math.floor(cookie.expiryTime()! / 1000) : -1,
    httpOnly: cookie.httpOnly,
    secure: cookie.secure,
    sameSite: cookie.sameSite === 'strict' ? 'Strict' : cookie.sameSite === 'none' && cookie.secure ? 'None' : 'Lax',
  }));
}

function textsOf({ key, value }: Cookie): Pick<SavedCookie, 'name' | 'value' | 'isLatin1'> {
  const [nameBytes, valueBytes] = [Buffer.from(key, 'latin1'), Buffer.from(value, 'latin1')];
  if (!isUtf8(nameBytes) || !isUtf8(valueBytes)) return { name: key, value, isLatin1: true };
  return { name: nameBytes.toString(), value: valueBytes.toString() };
}

export function sessionExpired(options: Pick<FetchOptions, 'session' | 'cookies'>): WrapsmithError {
  const otherwise = options.cookies
    ? 'Export fresh cookies'
    : 'Check the user name and the password. With --resume, also delete the state of this crawl';
  return new WrapsmithError({
    code: 'session-expired',
    cause: 'the site asks for a login, so the session has expired or was refused',
    remedy: options.session ? `Log in again with wrapsmith login URL -o ${options.session}` : otherwise,
  });
}

function parseSession(text: string, file: string): Session {
  const refuse = (code: string, cause: string, remedy: string): never => {
    throw new UsageError({ code, at: { file }, cause, remedy });
  };
  let saved: Partial<Session> & { version?: number } = {};
  try {
    saved = Object(JSON.parse(text)) as typeof saved;
  } catch {
    // The parser's message would quote the file, which holds secrets.
  }
  const { version = 0 } = saved;
  if (version > SESSION_VERSION) throw new UsageError(newerVersion('the session', version, SESSION_VERSION, { file }));
  if (!Array.isArray(saved.cookies) || !saved.cookies.every(isCookie))
    refuse(
      'bad-session',
      'this is not a saved session',
      'Make one with wrapsmith login, or give a cookie file with --cookies',
    );
  return { loginUrl: saved.loginUrl, cookies: saved.cookies!, origins: saved.origins ?? [] };
}

function isCookie(cookie: Partial<SavedCookie> | null): boolean {
  return [cookie?.name, cookie?.value, cookie?.domain, cookie?.path].every((part) => typeof part === 'string');
}

function parseNetscapeCookies(text: string, file: string): SavedCookie[] {
  return text.split(/\r\n?|\n/).flatMap((written, index) => {
    const line = written.trim().replace(/^#HttpOnly_/, '');
    if (!line || line.startsWith('#')) return [];
    const fields = /^(\S+)\s+(true|false)\s+(\S+)\s+(true|false)\s+(-?[\d.]*(?:e\+?\d+)?)\s+(\S*)\s*(.*)$/i.exec(line);
    if (!fields) {
      throw new UsageError({
        code: 'bad-cookies',
        at: { file, line: index + 1 },
        cause: 'this is not a line of a Netscape cookie file',
        remedy: 'Export the cookies in that format: domain, subdomains, path, secure, expiry, name and value',
      });
    }
    const [, domain = '', subdomains = '', path = '', secure = '', expires, name = '', value = ''] = fields;
    return {
      name,
      value,
      domain: domain.replace(/^\.?/, /true/i.test(subdomains) ? '.' : ''),
      path,
      expires: Number(expires) || -1,
      httpOnly: line !== written.trim(),
      secure: /true/i.test(secure),
      sameSite: 'Lax',
    };
  });
}
