// Which proxy an address is asked through. Plain HTTP and the browser both go by this.
import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { UsageError, WrapsmithError } from '../syntax/problem.js';
import { portOf } from './network.js';
import type { FetchOptions } from './options.js';

export interface Proxy {
  readonly url: URL;
  /** The flag or variable that names it. */
  readonly setting: string;
  readonly username: string;
  readonly password: string;
}

type Address = Pick<URL, 'protocol' | 'hostname' | 'port'>;

export class Proxies {
  readonly http?: Proxy;
  readonly https?: Proxy;
  /** The entries of NO_PROXY, which `--proxy` outranks. */
  readonly exceptions: readonly string[];

  constructor({ proxy }: Pick<FetchOptions, 'proxy'>, environment = process.env) {
    const named = (name: string): Proxy | undefined => {
      const setting = [name, name.toUpperCase()].find((spelling) => environment[spelling]?.trim());
      return setting ? parseProxy(environment[setting]!, setting) : undefined;
    };
    this.http = proxy ? parseProxy(proxy, '--proxy') : named('http_proxy');
    this.https = proxy ? this.http : (named('https_proxy') ?? this.http);
    const exceptions = proxy ? '' : environment.no_proxy || environment.NO_PROXY || '';
    this.exceptions = exceptions
      .toLowerCase()
      .split(/[,;\s]+/)
      .filter(Boolean);
  }

  get isEmpty(): boolean {
    return this.https === undefined;
  }

  /** Nothing means a direct connection. */
  for(address: Address): Proxy | undefined {
    const proxy = address.protocol === 'https:' ? this.https : this.http;
    return proxy && !this.exceptions.some((entry) => covers(entry, address)) ? proxy : undefined;
  }
}

function parseProxy(text: string, setting: string): Proxy {
  const written = text.trim().replace(/^socks(?:5h)?:\/\//i, 'socks5://');
  const url = URL.parse(written.includes('://') ? written : `http://${written}`);
  if (!url?.hostname || !/^(?:https?|socks5):$/.test(url.protocol)) {
    // The text is not quoted, since it may hold a password.
    throw new UsageError({
      code: 'bad-proxy',
      cause: `${setting} is not the address of an HTTP or SOCKS5 proxy`,
      remedy:
        'Write it as host:port or http://user:password@host:port, with any /, ? or # in the password percent-encoded',
    });
  }
  const [username, password] = [url.username, url.password].map((part) => unescape(part)) as [string, string];
  url.username = url.password = '';
  if (url.protocol === 'socks5:') url.port ||= '1080';
  return { url, setting, username, password };
}

/** An entry is `*`, a name with its subdomains, an IP address or a range. All but a range may have a port. */
function covers(entry: string, address: Address): boolean {
  const host = address.hostname.replace(/^\[|\]$|\.$/g, '');
  const [, written = entry, port] = (!isIP(entry) && /^(.+):(\d+)$/.exec(entry)) || [];
  if (port !== undefined && Number(port) !== portOf(address)) return false;
  const [name = '', bits] = written.replace(/[[\]]|^\*?\.|\.$/g, '').split('/');
  const version = isIP(name);
  if (!version) return name === '*' || (!isIP(host) && `.${host}`.endsWith(`.${name}`));
  const [family, width] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (isIP(host) !== version || !/^\d+$/.test(bits ?? '0') || Number(bits) > width) return false;
  const range = new BlockList();
  range.addSubnet(name, Number(bits ?? width), family);
  return range.check(host, family);
}

export function authorizationOf({ username, password }: Proxy): string | undefined {
  return username || password ? `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` : undefined;
}

export function proxyError({ url, setting }: Proxy, detail: string): WrapsmithError {
  const wantsLogin = /\b407\b|authenticat/i.test(detail);
  return new WrapsmithError({
    code: wantsLogin ? 'proxy-login' : 'proxy',
    cause: `the proxy ${url.host} ${wantsLogin ? 'wants a user name and a password that it knows' : `made no connection (${detail})`}`,
    remedy: wantsLogin
      ? `Give them in ${setting}, as in ${url.protocol}//user:password@${url.host}`
      : `Check ${setting}${setting === '--proxy' ? '' : ', or name the site in NO_PROXY'}`,
  });
}
