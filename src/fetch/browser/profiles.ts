// The browser of a job, and the profiles in which its tabs open.
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright-core';
import { UsageError } from '../../syntax/problem.js';
import { launchChromium } from '../chromium.js';
import { assertAllowedHost, portOf } from '../network.js';
import type { FetchOptions } from '../options.js';
import { Proxies } from '../proxy.js';
import { isWebAddress } from '../request.js';
import { siteOf } from '../web/scope.js';
import type { Session } from '../web/session.js';
import { Tunnel } from './tunnel.js';

export interface Profile {
  readonly context: BrowserContext;
  /** Absent where the connections are not ours to make, in a browser that was already running. */
  readonly tunnel?: Tunnel;
}

/** Nothing goes round the proxy. */
const FLAGS = ['--disable-quic', '--force-webrtc-ip-handling-policy=disable_non_proxied_udp'];
/** The tunnel looks up names and chooses proxies for the pages, so these silence only the browser's own calls home. */
const NO_CALLS_HOME = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server'];

export class Profiles {
  private browser?: Promise<Browser>;
  /** One for private hosts, and one that cannot reach them. */
  private readonly profiles = new Map<boolean, Promise<Profile>>();
  private readonly tunnels: Tunnel[] = [];

  constructor(
    private readonly options: FetchOptions,
    private readonly session: Session,
    private readonly ownName: string,
  ) {}

  get(isPrivate: boolean): Promise<Profile> {
    if (!this.profiles.has(isPrivate)) this.profiles.set(isPrivate, this.open(isPrivate));
    return this.profiles.get(isPrivate)!;
  }

  /** A browser that was already running stays open. */
  async close(): Promise<void> {
    await Promise.allSettled(this.profiles.values());
    await (await this.browser?.catch(() => undefined))?.close();
    for (const tunnel of this.tunnels) tunnel.close();
  }

  private async open(isPrivate: boolean): Promise<Profile> {
    const { options } = this;
    const { cookies, origins } = this.session;
    const browser = await (this.browser ??= openBrowser(options));
    // People connect to their own browser for the sake of its logins.
    if (options.cdp && cookies.length + origins.length === 0) return { context: browser.contexts()[0]! };
    const tunnel = options.cdp ? undefined : new Tunnel(isPrivate ? options : { ...options, access: {} });
    if (tunnel) this.tunnels.push(tunnel);
    const { userAgent } = await (await browser.newBrowserCDPSession()).send('Browser.getVersion');
    const context = await browser.newContext({
      storageState: { cookies, origins },
      proxy: tunnel ? { server: await tunnel.listen() } : remoteProxyOf(options),
      userAgent: options.userAgent ?? `${userAgent} ${this.ownName}`,
      serviceWorkers: 'block',
      acceptDownloads: false,
    });
    return { context, tunnel };
  }
}

export async function openBrowser(options: FetchOptions, hasWindow = false): Promise<Browser> {
  const { cdp, access } = options;
  if (access && !access.browser)
    throw new UsageError({ code: 'forbidden-browser', cause: 'a browser may not be used here' });
  if (cdp === undefined)
    return launchChromium({ headless: !hasWindow, args: hasWindow ? FLAGS : [...FLAGS, ...NO_CALLS_HOME] });
  const address = URL.parse(cdp);
  if (address && access) await assertAllowedHost(address.hostname, portOf(address), access);
  const { chromium } = await import('playwright-core');
  return chromium.connectOverCDP(cdp).catch(() => {
    throw new UsageError({
      code: 'no-browser',
      // The rest of the address may be a key.
      cause: `no browser answers at ${address?.origin ?? 'the address of --cdp'}`,
      remedy: 'Start one with --remote-debugging-port=9222 and its own --user-data-dir, and give http://localhost:9222',
    });
  });
}

/** The user's own browser holds the logins of every other site as well, and those are left out. */
export function sessionAt(addresses: readonly string[], { cookies, origins }: Session): Session {
  // Cookies know no ports.
  const siteOfHost = (host: string): string => siteOf(new URL(`http://${host.replace(/^\./, '')}`));
  const sites = addresses.filter(isWebAddress).map((address) => siteOfHost(new URL(address).hostname));
  return {
    cookies: cookies.filter(({ domain }) => sites.includes(siteOfHost(domain))),
    origins: origins.filter(
      ({ origin }) => isWebAddress(origin) && sites.includes(siteOfHost(new URL(origin).hostname)),
    ),
  };
}

/** A running browser may be on another machine, where it cannot reach a tunnel. Its profile takes one proxy for all. */
function remoteProxyOf(options: FetchOptions): BrowserContextOptions['proxy'] {
  const { https: proxy, exceptions } = new Proxies(options);
  if (!proxy) return undefined;
  const withSubdomains = (entry: string): string[] => {
    const name = entry.replace(/^\*?\./, '');
    return /^[a-z][\w.-]*(:\d+)?$/.test(name) ? [name, `*.${name}`] : [name];
  };
  return {
    server: `${proxy.url.protocol}//${proxy.url.host}`,
    username: proxy.username || undefined,
    password: proxy.password || undefined,
    bypass: exceptions.flatMap(withSubdomains).join(',') || undefined,
  };
}
