// Tells when a page has come to rest, and keeps the answers that its scripts were given.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, Request } from 'playwright-core';
import { isWebAddress } from '../request.js';
import type { Content } from '../target.js';
import { siteOf } from '../web/scope.js';

export const QUIET_MS = 500;
const POLL_MS = 25;
/** Some pages never rest: a clock ticks, or a request is held open for news. */
const LONGEST_CHANGING_MS = 2000;
const LONGEST_REQUEST_MS = 10_000;
const AWAITED = new Set(['document', 'script', 'xhr', 'fetch']);

type Captured = Content & { readonly bytes: Uint8Array };

export class Activity {
  /** The last status of each address that a script asked for. */
  readonly statuses = new Map<string, number>();
  /** The statuses with which the site has refused its own page's scripts, in order. */
  readonly refusals: number[] = [];
  private readonly underWay = new Map<Request, number>();
  /** In the order of asking, each request once. */
  private readonly captures = new Map<string, Promise<Captured | undefined>>();
  private lastAnswer = 0;

  /** `captured` are parts of the addresses whose answers are to be kept. */
  constructor(
    private readonly page: Page,
    captured: readonly string[],
  ) {
    const end = (request: Request): void => {
      if (this.underWay.delete(request)) this.lastAnswer = performance.now();
    };
    page.on('requestfinished', end).on('requestfailed', end);
    page.on('response', (response) => {
      const [url, status] = [response.url(), response.status()];
      if (!isByScript(response.request())) return;
      this.statuses.set(url, status);
      if (isRefusal(status) && isWebAddress(page.url()) && siteOf(new URL(url)) === siteOf(new URL(page.url())))
        this.refusals.push(status);
    });
    page.on('request', (request) => {
      if (AWAITED.has(request.resourceType())) this.underWay.set(request, performance.now());
      if (!isByScript(request) || !captured.some((part) => request.url().includes(part))) return;
      const key = `${request.url()} ${request.postData()}`;
      const [earlier, fresh] = [this.captures.get(key), contentOf(request).catch(() => undefined)];
      this.captures.set(key, earlier?.then((content) => content ?? fresh) ?? fresh);
    });
  }

  /** Waits until no request has been under way, and the page has not changed, for `quietMs`. */
  async settle(quietMs = QUIET_MS): Promise<void> {
    let busyAt = performance.now();
    let answeredAt = busyAt;
    const lastAllowed = busyAt + LONGEST_REQUEST_MS;
    for (let size = await this.size(), now = busyAt; now - busyAt < quietMs && now < lastAllowed;) {
      if (this.page.isClosed()) return;
      await sleep(POLL_MS);
      const sizeBefore = size;
      size = await this.size();
      now = performance.now();
      const isWaiting = [...this.underWay.values()].some((start) => now - start < LONGEST_REQUEST_MS);
      answeredAt = isWaiting ? now : Math.max(answeredAt, this.lastAnswer);
      const isChanging = size !== sizeBefore && now - answeredAt < LONGEST_CHANGING_MS;
      busyAt = Math.max(busyAt, isChanging ? now : answeredAt);
    }
  }

  async captured(): Promise<Captured[]> {
    return (await Promise.all(this.captures.values())).filter((content) => content !== undefined);
  }

  /** Unknown while the tab is between two pages. */
  private size(): Promise<number> {
    const measure = (): number => document.getElementsByTagName('*').length + (document.body?.textContent?.length ?? 0);
    return this.page.evaluate(measure).catch(() => NaN);
  }
}

/** A 400 or a 404 is how some lists end. */
const isRefusal = (status: number): boolean => status >= 500 || [401, 403, 408, 429].includes(status);

function isByScript(request: Request): boolean {
  return ['xhr', 'fetch'].includes(request.resourceType());
}

async function contentOf(request: Request): Promise<Captured | undefined> {
  const response = await request.response();
  if (!response?.ok()) return undefined;
  const bytes = await response.body();
  return bytes.length > 0 ? { url: response.url(), contentType: response.headers()['content-type'], bytes } : undefined;
}
