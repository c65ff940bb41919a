// Where a link may lead, and who gets the user's headers.
import { isIP } from 'node:net';
import { getPublicSuffix } from 'tough-cookie';
import { WrapsmithError } from '../../syntax/problem.js';
import { addressesOf, isAllowedAddress, isPrivateAddress, portOf, privateAddressError } from '../network.js';
import type { FetchOptions } from '../options.js';
import { isNamedHost, type Referrer, type Target } from '../target.js';

const LOOKUP_VALID_MS = 60_000;

/** The registered domain, such as example.co.uk. Where there is none, each port is a site of its own. */
export function siteOf({ hostname, host }: URL): string {
  if (isIP(hostname) || !hostname.includes('.')) return host;
  return getPublicSuffix(hostname, { allowSpecialUseDomain: true, ignoreError: true }) ?? host;
}

export class Scope {
  private readonly lookups = new Map<string, { addresses: Promise<string[]>; expires: number }>();

  constructor(private readonly options: FetchOptions) {}

  assertOnSite(url: URL, { from, isAttachment }: Target): void {
    if (!from || isAttachment || siteOf(url) === from.site) return;
    if (isNamedHost(url, this.options.hosts) || this.options.hosts?.includes('*')) return;
    throw new WrapsmithError({
      code: 'off-site',
      cause: `the link was not followed, because it leaves ${from.site}`,
      remedy: `Allow it with --hosts ${url.hostname}`,
    });
  }

  /** Tells whether `url` is private, and throws if it then may not be asked. */
  async checkPrivacy(url: URL, isFromPublic: boolean): Promise<boolean> {
    const addresses = await this.lookUp(url.hostname);
    if (!addresses.some(isPrivateAddress)) return false;
    if (isFromPublic) throw privateAddressError(url.host, 'to which a public site may not lead');
    if (addresses.every((address) => isAllowedAddress(address, url.hostname, portOf(url), this.options.access)))
      return true;
    throw privateAddressError(url.host, 'which is not allowed here');
  }

  /** The user's headers go to the site that the user named, and never from HTTPS down to HTTP. */
  getsUserHeaders(url: URL, from: Referrer | undefined): boolean {
    if (!from || from.start === url.origin) return true;
    const start = new URL(from.start);
    if (start.protocol === 'https:' && url.protocol !== 'https:') return false;
    return siteOf(url) === siteOf(start) || isNamedHost(url, this.options.hosts);
  }

  /** A name that does not resolve here counts as public: a proxy may know it, and a direct connection checks again. */
  private lookUp(host: string): Promise<string[]> {
    const known = this.lookups.get(host);
    if (known && known.expires > Date.now()) return known.addresses;
    const addresses = addressesOf(host, this.options.network).catch(() => []);
    this.lookups.set(host, { addresses, expires: Date.now() + LOOKUP_VALID_MS });
    return addresses;
  }
}
