// robots.txt, as RFC 9309 has it.
import { createRequire } from 'node:module';
import { WrapsmithError } from '../syntax/problem.js';

/** The text of each origin's robots.txt, and when it was read. */
export type RobotsCache = Map<string, { readonly text: string; readonly readAt: number }>;

interface Rules {
  isDisallowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
}

const parseRules = createRequire(import.meta.url)('robots-parser') as (url: string, text: string) => Rules;

const VALID_MS = 24 * 60 * 60 * 1000;
/** A file that could not be read is asked for again after this time. */
const FAILURE_VALID_MS = 30 * 1000;
const BYTES_READ = 512 * 1024;
const LONGEST_UNMENTIONED_DELAY_SECONDS = 3;
/** At a slower pace a site is taken to allow one page a run. */
const LONGEST_DELAY_SECONDS = 600;
const REMEDY = 'If the site is yours or its owner agrees, add --ignore-robots';

export class Robots {
  private readonly origins = new Map<string, { rules: Promise<Rules>; expires: number }>();
  /** How many pages each origin with a long delay was asked for. */
  private readonly slowOrigins = new Map<string, number>();
  private readonly agent: string;

  constructor(
    userAgent: string,
    private readonly shared?: RobotsCache,
    private readonly inform?: (message: string) => void,
  ) {
    this.agent = /wrapsmith/i.test(userAgent) ? 'wrapsmith' : userAgent;
  }

  /** Throws if `url` is disallowed, and otherwise gives the crawl delay in milliseconds. `get` follows redirects. */
  async check(url: URL, get: (url: string) => Promise<{ status: number; bytes: Buffer }>): Promise<number> {
    if (url.pathname === '/robots.txt') return 0;
    let known = this.origins.get(url.origin);
    if (!known || known.expires < Date.now()) {
      const fresh = { rules: this.read(`${url.origin}/robots.txt`, get), expires: Date.now() + VALID_MS };
      fresh.rules.catch(() => (fresh.expires = Date.now() + FAILURE_VALID_MS));
      this.origins.set(url.origin, (known = fresh));
    }
    const rules = await known.rules;
    if (rules.isDisallowed(url.origin + comparablePath(url), this.agent))
      throw new WrapsmithError({ code: 'robots', cause: "the site's robots.txt disallows this page", remedy: REMEDY });
    const seconds = rules.getCrawlDelay(this.agent) ?? 0;
    if (seconds > LONGEST_UNMENTIONED_DELAY_SECONDS) this.explainDelay(url, seconds);
    return Math.min(seconds, LONGEST_DELAY_SECONDS) * 1000;
  }

  /** The first page needs no wait. From the second on, a long one would look like a hang. */
  private explainDelay({ origin, host }: URL, seconds: number): void {
    const count = (this.slowOrigins.get(origin) ?? 0) + 1;
    this.slowOrigins.set(origin, count);
    const demand = `the robots.txt of ${host} asks for ${seconds} s between pages`;
    if (count > 1 && seconds > LONGEST_DELAY_SECONDS)
      throw new WrapsmithError({ code: 'robots', cause: `${demand}, which is too long to wait`, remedy: REMEDY });
    if (count === 2) this.inform?.(`Waiting, since ${demand}. ${REMEDY}.`);
  }

  private async read(url: string, get: Parameters<Robots['check']>[1]): Promise<Rules> {
    const kept = this.shared?.get(url);
    if (kept && kept.readAt + VALID_MS > Date.now()) return parseRules(url, comparableRules(kept.text));
    // Section 2.3.1: a file that is missing or lost in redirects allows everything, and a server error nothing.
    const { status, bytes } = await get(url).catch((error: unknown) => {
      if (!(error instanceof WrapsmithError && error.problem.code === 'too-many-redirects')) throw error;
      return { status: 404, bytes: Buffer.alloc(0) };
    });
    if (status >= 500) {
      const cause = `the site answers ${status} for its robots.txt, which forbids all its pages for now`;
      throw new WrapsmithError({ code: 'robots', cause, remedy: `Try again later. ${REMEDY}` });
    }
    const text = status < 300 ? new TextDecoder().decode(bytes.subarray(0, BYTES_READ)) : '';
    this.shared?.set(url, { text, readAt: Date.now() });
    return parseRules(url, comparableRules(text));
  }
}

// Section 2.2.2 compares paths with their escapes made alike. The parser escapes rules as `encodeURI` does, and leaves
// the rest to these functions.

function withPlainEscapes(text: string): string {
  const plain = (escape: string, hex: string): string =>
    /[\w.~-]/.exec(String.fromCharCode(parseInt(hex, 16)))?.[0] ?? escape;
  return text.replace(/%([\da-f]{2})/gi, plain).replaceAll("'", '%27');
}

/** Only at the end of a rule does `$` mean the end. */
function comparableRules(text: string): string {
  return withPlainEscapes(text).replace(/\$(?=[^\s#])/g, '%24');
}

function comparablePath({ pathname, search }: URL): string {
  const escaped = encodeURI(withPlainEscapes(pathname + search)).replaceAll('%25', '%');
  return escaped.replaceAll('*', '%2A').replaceAll('$', '%24');
}
