// What went wrong with a request, in words for the user, and whether trying again can help.
import { STATUS_CODES } from 'node:http';
import { WrapsmithError, type Problem } from '../../syntax/problem.js';
import { badReply, headerOf, type Reply } from './transport.js';

const PASSING_STATUSES = new Set([408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524]);
const BUSY_STATUSES = new Set([429, 502, 503, 504]);
const PASSING_CODES = new Set(['connection', 'timeout']);
const FIRST_BACK_OFF_MS = 400;
const LONGEST_BACK_OFF_MS = 30_000;
/** A site that asks for a longer pause is taken to have refused. */
const LONGEST_PAUSE_MS = 600_000;

const NETWORK_PROBLEMS: readonly (readonly [pattern: RegExp, problem: Problem])[] = [
  [
    /ENOTFOUND|EAI_|NAME_NOT_RESOLVED/,
    { code: 'unknown-host', cause: 'the host was not found', remedy: 'Check its spelling and your connection' },
  ],
  [
    /ECONNREFUSED|PROXY_CONNECTION|CONNECTION_REFUSED/,
    { code: 'refused', cause: 'the connection was refused', remedy: 'Check the host, the port and any proxy' },
  ],
  [
    /CERT|SIGNATURE|ERR_SSL|ERR_TLS/,
    {
      code: 'tls',
      cause: 'no trusted connection could be made',
      remedy: 'For a site with its own certificate, name that file in NODE_EXTRA_CA_CERTS',
    },
  ],
  [
    /ERR_RESPONSE_HEADERS|ERR_INVALID_(HTTP_)?RESPONSE|ERR_INVALID_CHUNKED/,
    {
      code: 'bad-reply',
      cause: "the site's reply breaks the rules of HTTP",
      remedy: 'Check the port, and whether the address should start with https',
    },
  ],
  [
    /UND_ERR_INVALID_ARG|ERR_INVALID/,
    { code: 'bad-request', cause: 'the request cannot be sent', remedy: 'Check its address and headers' },
  ],
  [/TOO_MANY_REDIRECTS/, { code: 'too-many-redirects', cause: 'the site redirects without end' }],
];

export function networkError(error: unknown): WrapsmithError {
  if (error instanceof WrapsmithError) return error;
  const { name, code = '', message = '' } = Object(error) as Partial<NodeJS.ErrnoException>;
  // A reply that merely ends early is a lost connection.
  if (name === 'HTTPParserError' && !/EOF/.test(`${code} ${message}`))
    return badReply(/\((.+)\)$/.exec(message)?.[1] ?? message);
  const detail = /net::(\w+)/.exec(message)?.[1] ?? (/^UND_|^$/.test(code) ? message.split('\n')[0]! : code);
  const [, known] = NETWORK_PROBLEMS.find(([pattern]) => pattern.test(`${code} ${detail}`)) ?? [];
  const problem = known ?? { code: 'connection', cause: 'the connection failed', remedy: 'Try again later' };
  return new WrapsmithError({ ...problem, cause: `${problem.cause} (${detail})` });
}

export function statusError(status: number): WrapsmithError {
  const cause = `the site answered ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status === 404 || status === 410)
    return new WrapsmithError({ code: 'not-found', cause, remedy: 'Check the address' });
  const remedy =
    status === 401 || status === 403
      ? 'If it needs a login, see wrapsmith login --help'
      : status === 429
        ? 'Ask more slowly with --rate, or try again later'
        : undefined;
  return new WrapsmithError({ code: BUSY_STATUSES.has(status) ? 'site-busy' : 'http-error', cause, remedy });
}

/** A refused connection passes only at a host that has answered before. Otherwise the address is wrong. */
export function mayPass({ problem }: WrapsmithError, hasAnswered: boolean): boolean {
  return (
    PASSING_CODES.has(problem.code) || (hasAnswered && ['refused', 'unknown-host', 'proxy'].includes(problem.code))
  );
}

export function backOff(attempt: number): number {
  return Math.min(FIRST_BACK_OFF_MS * 2 ** attempt, LONGEST_BACK_OFF_MS) * (1 + Math.random() / 4);
}

/** How long to wait before asking again, or nothing if this reply is the last word. */
export function pauseAfter(reply: Pick<Reply, 'status' | 'headers'>, attempt: number): number | undefined {
  if (!PASSING_STATUSES.has(reply.status)) return undefined;
  const wait = retryAfter(reply);
  if (wait === undefined) return backOff(attempt);
  return wait > LONGEST_PAUSE_MS ? undefined : wait;
}

/** The milliseconds that a reply's `Retry-After` asks for. */
export function retryAfter(reply: Pick<Reply, 'headers'>): number | undefined {
  const asked = headerOf(reply, 'retry-after') ?? '';
  const wait = /^[\d.]+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}
