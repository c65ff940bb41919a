// A login by hand, in a browser's window.
import { UsageError } from '../../syntax/problem.js';
import type { FetchOptions } from '../options.js';
import { networkError } from '../web/failures.js';
import type { Session } from '../web/session.js';
import { openBrowser, sessionAt } from './profiles.js';
import { Tunnel } from './tunnel.js';

/** Shows `url`, and gives the session once the user closes the tab or `untilDone` resolves. */
export async function sessionFromWindow(
  url: string,
  options: FetchOptions,
  untilDone?: () => Promise<unknown>,
): Promise<Session> {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'linux' && !options.cdp && !DISPLAY && !WAYLAND_DISPLAY) {
    throw new UsageError({
      code: 'no-display',
      cause: 'there is no screen on which to open a window',
      remedy: "Log in with --field name='${VARIABLE}', or on another machine and copy the session file",
    });
  }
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
    const visited: string[] = [];
    page.on('request', (request) => {
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) visited.push(request.url());
    });
    const closed = new Promise((resolve) => page.once('close', resolve));
    await page.goto(url, { waitUntil: 'commit' }).catch((error: unknown) => Promise.reject(networkError(error)));
    await Promise.race([closed, untilDone?.() ?? closed]);
    const storage = await context.storageState().catch(() => {
      const cause = 'the browser quit before the session could be read';
      throw new UsageError({ code: 'login-failed', cause, remedy: 'Close only the tab, or press Enter here' });
    });
    await page.close();
    return options.cdp ? sessionAt(visited, storage) : storage;
  } finally {
    await browser.close();
    tunnel.close();
  }
}
