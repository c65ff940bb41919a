// A browser's window, in which a person logs in or is recorded.
import type { BrowserContext, Page } from 'playwright-core';
import { UsageError } from '../../syntax/problem.js';
import type { FetchOptions } from '../options.js';
import { networkError } from '../web/failures.js';
import type { Session } from '../web/session.js';
import { openBrowser, sessionAt } from './profiles.js';
import { Tunnel } from './tunnel.js';

export interface BrowserWindow {
  readonly context: BrowserContext;
  readonly page: Page;
  /** Goes to `url`, and waits until the person closes the tab or `untilDone` resolves. */
  show(url: string, untilDone?: () => Promise<unknown>): Promise<void>;
}

/** `remedy` says what to do where there is no screen. */
export async function withWindow<Result>(
  options: FetchOptions,
  remedy: string,
  work: (window: BrowserWindow) => Promise<Result>,
): Promise<Result> {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'linux' && !options.cdp && !DISPLAY && !WAYLAND_DISPLAY)
    throw new UsageError({ code: 'no-display', cause: 'there is no screen on which to open a window', remedy });
  const tunnel = new Tunnel(options);
  const browser = await openBrowser(options, true);
  try {
    const context = options.cdp
      ? browser.contexts()[0]!
      : await browser.newContext({
          viewport: null,
          proxy: tunnel.proxies.isEmpty ? undefined : { server: await tunnel.listen() },
        });
    const page = await context.newPage();
    const closed = new Promise((resolve) => page.once('close', resolve));
    const show: BrowserWindow['show'] = async (url, untilDone) => {
      await page.goto(url, { waitUntil: 'commit' }).catch((error: unknown) => Promise.reject(networkError(error)));
      await Promise.race([closed, untilDone?.() ?? closed]);
    };
    return await work({ context, page, show }).finally(() => page.close().catch(() => undefined));
  } finally {
    await browser.close();
    tunnel.close();
  }
}

/** Shows `url`, and gives the session once the person is done. */
export function sessionFromWindow(
  url: string,
  options: FetchOptions,
  untilDone?: () => Promise<unknown>,
): Promise<Session> {
  const remedy = "Log in with --field name='${VARIABLE}', or on another machine and copy the session file";
  return withWindow(options, remedy, async ({ context, page, show }) => {
    const visited: string[] = [];
    page.on('request', (request) => {
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) visited.push(request.url());
    });
    await show(url, untilDone);
    const storage = await context.storageState().catch(() => {
      const cause = 'the browser quit before the session could be read';
      throw new UsageError({ code: 'login-failed', cause, remedy: 'Close only the tab, or press Enter here' });
    });
    return options.cdp ? sessionAt(visited, storage) : storage;
  });
}
