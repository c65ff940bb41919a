// Watches over a tab's requests. The DevTools protocol is used directly, because it shows each step of a redirect.
import type { CDPSession, Page } from 'playwright-core';
import type { Message, Reply } from '../web/transport.js';

/** Throws if the tab may not ask for `url`. `isPage` is set where the tab itself goes there. */
export type Guard = (url: URL, isPage: boolean) => Promise<void>;

interface Paused {
  readonly requestId: string;
  readonly frameId: string;
  readonly resourceType: string;
  readonly request: { readonly url: string; readonly headers: Record<string, string> };
  readonly responseStatusCode?: number;
  readonly responseErrorReason?: string;
  readonly responseHeaders?: readonly { readonly name: string; readonly value: string }[];
}

/** The browser sets these for each request. */
const FIRST_REQUEST_ONLY = /^(content-type|referer|origin|accept)$/;

export class Traffic {
  /**
   * Gives a reply that is not for a browser to show: an error, a redirect of the first request, or anything but HTML.
   * It fails if the tab is kept from going to a page, and otherwise never settles.
   */
  readonly interruption: Promise<Reply>;
  private interrupt!: (outcome: { reply: Reply } | { error: unknown }) => void;
  private pagesAsked = 0;
  private mainFrame = '';

  private constructor(
    private readonly session: CDPSession,
    private readonly first: Message,
    private readonly guard: Guard,
  ) {
    this.interruption = new Promise((resolve, reject) => {
      this.interrupt = (outcome) => ('reply' in outcome ? resolve(outcome.reply) : reject(outcome.error));
    });
  }

  static async watch(page: Page, first: Message, guard: Guard): Promise<Traffic> {
    const session = await page.context().newCDPSession(page);
    const traffic = new Traffic(session, first, guard);
    traffic.mainFrame = (await session.send('Page.getFrameTree')).frameTree.frame.id;
    // A request may be cancelled, or its tab closed, while it is held here.
    session.on('Fetch.requestPaused', (paused) => void traffic.decide(paused).catch(() => undefined));
    await session.send('Fetch.enable', {
      patterns: [{ requestStage: 'Request' }, { requestStage: 'Response', resourceType: 'Document' }],
    });
    return traffic;
  }

  private async decide(paused: Paused): Promise<void> {
    const { requestId, responseStatusCode: status, responseErrorReason } = paused;
    const isPage = paused.resourceType === 'Document' && paused.frameId === this.mainFrame;
    if (status === undefined && !responseErrorReason) return this.send(paused, isPage);
    if (status !== undefined && isPage && (await this.takesReply(paused, status))) return this.drop(requestId);
    await this.session.send('Fetch.continueRequest', { requestId });
  }

  private async send({ requestId, request, resourceType }: Paused, isPage: boolean): Promise<void> {
    if (resourceType === 'Media') return this.drop(requestId);
    const url = new URL(request.url);
    const isFirst = isPage && ++this.pagesAsked === 1;
    try {
      if (!isFirst) await this.guard(url, isPage);
    } catch (error) {
      if (isPage) this.interrupt({ error });
      return this.drop(requestId);
    }
    const { method, body, headers: given, url: home } = this.first;
    const added = Object.entries(given).filter(([name]) => isFirst || !FIRST_REQUEST_ONLY.test(name));
    const own = Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value] as const);
    // Headers that are set here do not follow a redirect.
    const headers = [...new Map([...own, ...added])].map(([name, value]) => ({ name, value }));
    await this.session.send('Fetch.continueRequest', {
      requestId,
      ...(added.length > 0 && url.origin === home.origin && { headers }),
      ...(isFirst && method !== 'GET' && { method, postData: Buffer.from(body ?? '').toString('base64') }),
    });
  }

  private async takesReply({ requestId, responseHeaders = [] }: Paused, status: number): Promise<boolean> {
    const headers = Object.fromEntries(responseHeaders.map(({ name, value }) => [name.toLowerCase(), value]));
    const isRedirect = status >= 300 && status < 400;
    const isShown = isRedirect ? this.pagesAsked > 1 : status < 300 && /html|^$/i.test(headers['content-type'] ?? '');
    if (isShown) return false;
    const { body, base64Encoded } = isRedirect
      ? { body: '', base64Encoded: false }
      : await this.session.send('Fetch.getResponseBody', { requestId });
    this.interrupt({ reply: { status, headers, bytes: Buffer.from(body, base64Encoded ? 'base64' : 'utf8') } });
    return true;
  }

  private async drop(requestId: string): Promise<void> {
    await this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }
}
