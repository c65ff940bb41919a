// One exchange through a browser: a tab is opened, the steps are done, and the page is taken as it then stands.
import { dirname } from 'node:path';
import type { Page } from 'playwright-core';

import { pageTooLarge } from '../../page/limits.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import { isAllowedFile } from '../local.js';
import { FETCH_DEFAULTS, maxBytesOf, type FetchOptions } from '../options.js';
import { isWebAddress } from '../request.js';
import { textWithSecrets } from '../secrets.js';
import { Semaphore } from '../concurrency.js';
import { pathOf, type Referrer, type Target } from '../target.js';
import type { Jar } from '../web/jars.js';
import { siteOf, type Scope } from '../web/scope.js';
import { putCookies, type Session } from '../web/session.js';
import { timedOut, type Message, type Reply } from '../web/transport.js';
import { perform, type Stage } from './actions.js';
import { Activity } from './activity.js';
import { listen } from './exchanges.js';
import { Profiles, sessionAt } from './profiles.js';
import { Snapshot } from './snapshot.js';
import type { BrowserStep } from './steps.js';
import { Traffic, type Guard } from './traffic.js';

export interface RenderRequest {
  readonly message: Message;
  readonly isPrivate: boolean;
  readonly params: Target['params'];
  readonly jar: Jar;
  /** Throws if a script or a step may not take the tab to this page. */
  visit(url: URL): void;
}

/** A step's own time limit gives the better message, so the one for a frozen page comes later. */
const GRACE_SECONDS = 12;

/** Steps of the user's own may expect the dialog to be there. */
const DEFAULT_STEPS: readonly BrowserStep[] = [{ kind: 'consent', optional: true }];

export class Renderer {
  private readonly profiles: Profiles;
  private readonly tabs = new Semaphore();
  private readonly pages = new Set<Page>();
  private readonly seconds: number;

  constructor(
    private readonly options: FetchOptions,
    private readonly steps: readonly BrowserStep[],
    private readonly shared: { session: Session; scope: Scope; ownName: string; signal: AbortSignal },
  ) {
    this.profiles = new Profiles(options, shared.session, shared.ownName);
    this.seconds = options.timeout ?? FETCH_DEFAULTS.timeout;
    shared.signal.addEventListener('abort', () => void this.closeTabs());
  }

  render(request: RenderRequest): Promise<Reply> {
    return this.tabs.run(this.options.concurrency ?? FETCH_DEFAULTS.tabs, async () => {
      const { signal } = this.shared;
      signal.throwIfAborted();
      const { context, tunnel } = await this.profiles.get(request.isPrivate);
      const page = await context.newPage();
      this.pages.add(page.on('popup', (popup) => void popup.close().catch(() => undefined)));
      try {
        signal.throwIfAborted();
        const reply = await this.withinTime((goOn) => this.read(page, request, goOn));
        // Files are fetched without the browser, and may need a login that was made in it.
        if (isWebAddress(page.url())) await putCookies(request.jar.own(), await context.cookies(page.url()));
        return reply;
      } catch (error) {
        const isTunnelFailure = /net::ERR_/.test(String(error));
        throw (isTunnelFailure && tunnel?.failures.get(request.message.url.hostname)) || error;
      } finally {
        await page.close().catch(() => undefined);
        this.pages.delete(page);
      }
    });
  }

  /** The cookies and local storage that the tabs had gathered by the time of a page. */
  async storage({ isPrivate, start, url }: Referrer): Promise<Session> {
    const storage = await (await this.profiles.get(isPrivate)).context.storageState();
    return this.options.cdp ? sessionAt([start, url], storage) : storage;
  }

  async close(): Promise<void> {
    await this.closeTabs();
    await this.profiles.close();
  }

  private async closeTabs(): Promise<void> {
    await Promise.allSettled([...this.pages].map((page) => page.close()));
  }

  /** A script that never ends would hold up every question to its page. */
  private withinTime(work: (goOn: Stage['goOn']) => Promise<Reply>): Promise<Reply> {
    let timer: NodeJS.Timeout | undefined;
    return new Promise<Reply>((resolve, reject) => {
      const goOn = (extraSeconds = 0): void => {
        clearTimeout(timer);
        const limit = this.seconds + GRACE_SECONDS + extraSeconds;
        timer = setTimeout(() => reject(timedOut(this.seconds)), limit * 1000).unref();
      };
      goOn();
      work(goOn).then(resolve, reject);
    }).finally(() => clearTimeout(timer));
  }

  private async read(page: Page, request: RenderRequest, goOn: Stage['goOn']): Promise<Reply> {
    const trust = { isPrivate: request.isPrivate };
    const traffic = await Traffic.watch(page, request.message, this.guardOf(request, trust));
    const reply = await Promise.race([traffic.interruption, this.play(page, request, goOn)]);
    const maxBytes = maxBytesOf(this.options);
    if ((reply.contents ?? [reply]).some(({ bytes }) => bytes.length > maxBytes)) throw pageTooLarge(maxBytes);
    return { ...reply, ...trust };
  }

  private async play(page: Page, { message: { url }, params }: RenderRequest, goOn: Stage['goOn']): Promise<Reply> {
    const isRobots = url.pathname === '/robots.txt';
    const given = this.steps.length > 0 ? this.steps : DEFAULT_STEPS;
    const steps = isRobots ? [] : given.filter(({ on }) => on === undefined || url.href.includes(on));
    const { onExchanges } = this.options;
    const exchanges = onExchanges && !isRobots ? listen(page, maxBytesOf(this.options)) : undefined;
    const captured = steps.flatMap((step) => (step.kind === 'capture' ? step.address : []));
    const rowSelector = steps.flatMap((step) => (step.kind === 'keep' ? step.selector : [])).join(', ') || undefined;
    const stage: Stage = {
      page,
      activity: new Activity(page, captured),
      snapshot: new Snapshot(page.mainFrame(), rowSelector, (address) => mayRead(address, url)),
      textOf: (text) => textWithSecrets(text, params, this.options.access),
      goOn,
    };
    page.setDefaultTimeout(this.seconds * 1000);
    await page.goto(url.href, { waitUntil: 'domcontentloaded' }).catch((error: Error) => {
      throw error.name === 'TimeoutError' ? timedOut(this.seconds) : error;
    });
    await stage.snapshot.loadLazyFrames();
    await stage.activity.settle();
    for (const step of steps) if (!this.isTurnedAway(stage, url)) await perform(step, stage);
    if (this.isTurnedAway(stage, url)) return { status: 401, headers: {}, bytes: Buffer.alloc(0) };
    if (page.url().startsWith('chrome-error:')) throw new Error('the page led to another that could not be loaded');
    if (exchanges) onExchanges!(await exchanges());
    return replyOf(stage, captured);
  }

  private guardOf({ message, visit }: RenderRequest, trust: { isPrivate: boolean }): Guard {
    return async (url, isPage) => {
      if (!mayRead(url.href, message.url))
        throw new WrapsmithError({
          code: 'forbidden-file',
          cause: 'the page leads to a local file that is not its own',
        });
      if (!isWebAddress(url.href)) return;
      if (isPage) visit(url);
      const isPrivate = await this.shared.scope.checkPrivacy(url, !trust.isPrivate);
      if (isPage) trust.isPrivate = isPrivate;
    };
  }

  /** A page that builds itself from an API looks merely empty when that API refuses the session. */
  private isTurnedAway({ activity }: Stage, url: URL): boolean {
    const isRefusal = ([address, status]: [string, number]): boolean =>
      status === 401 && siteOf(new URL(address)) === siteOf(url);
    return this.options.session !== undefined && [...activity.statuses].some(isRefusal);
  }
}

/** A saved page may read the files of its own folder, and no other page any file. */
function mayRead(address: string, page: URL): boolean {
  if (!address.startsWith('file:')) return !address.startsWith('chrome');
  const [path, own] = [pathOf(address), pathOf(page.href)];
  return path !== undefined && own !== undefined && isAllowedFile(path, { folder: dirname(own) });
}

async function replyOf({ page, activity, snapshot }: Stage, captured: readonly string[]): Promise<Reply> {
  const bytes = Buffer.from(await snapshot.html());
  const reply = {
    status: 200,
    headers: { 'content-type': 'text/html; charset=utf-8' },
    bytes,
    url: new URL(page.url()),
    originalEncoding: await snapshot.encoding(),
  };
  if (captured.length === 0) return reply;
  const lost = [...activity.statuses].find(
    ([url, status]) => status >= 400 && status !== 404 && captured.some((part) => url.includes(part)),
  );
  const contents = await activity.captured();
  if (contents.length > 0 && !lost) return { ...reply, contents };
  throw new WrapsmithError({
    code: 'browser-step',
    ...(lost
      ? { cause: `a request that was to be captured was answered with ${lost[1]}`, remedy: 'Try again later' }
      : {
          cause: `the page asked for no address that holds ${captured.map((part) => quote(part)).join(' or ')}`,
          remedy: "Look it up in the Network panel of your browser's developer tools",
        }),
  });
}
