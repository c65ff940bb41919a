// Keeps connections away from private addresses. The check is made on the very addresses that are then connected to.
import { lookup } from 'node:dns/promises';
import { BlockList, connect, isIP } from 'node:net';
import { WrapsmithError } from '../syntax/problem.js';
import type { Access, Network } from './options.js';

export const SYSTEM_NETWORK: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  connect: (addresses, port) =>
    connect({
      host: 'resolved',
      port,
      noDelay: true,
      autoSelectFamily: true,
      lookup: (_host, _options, found) =>
        process.nextTick(
          found,
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
    }),
};

/** What is not reachable from the Internet at large, and the IPv6 ranges that can carry such an IPv4 address. */
const PRIVATE_RANGES = blockListOf(
  `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15
   224.0.0.0/3 ::/96 64:ff9b:1::/48 2001::/32 2002::/16 fc00::/7 fe80::/9 ff00::/8`.split(/\s+/),
);
const NAT64 = /^64:ff9b::/i;

export function isPrivateAddress(address: string): boolean {
  return holds(PRIVATE_RANGES, address.replace(NAT64, '::ffff:'));
}

export async function addressesOf(host: string, network = SYSTEM_NETWORK): Promise<string[]> {
  const bare = host.replace(/^\[|\]$/g, '');
  return isIP(bare) ? [bare] : network.resolve(bare);
}

export function isAllowedAddress(address: string, host: string, port: number, access: Access | undefined): boolean {
  const granted = access ? (access.privateAddresses ?? false) : true;
  if (granted === true || !isPrivateAddress(address)) return true;
  if (granted === false) return false;
  const names = [host, address].flatMap((name) => [name, `${name}:${port}`]);
  const ranges = blockListOf(granted.filter((entry) => entry.includes('/')));
  return granted.some((entry) => names.includes(entry.toLowerCase())) || holds(ranges, address);
}

/** Gives the addresses of `host`, or throws if `access` forbids any of them. */
export async function assertAllowedHost(
  host: string,
  port: number,
  access: Access | undefined,
  network?: Network,
): Promise<string[]> {
  const addresses = await addressesOf(host, network);
  if (addresses.every((address) => isAllowedAddress(address, host, port, access))) return addresses;
  throw privateAddressError(host, 'which is not allowed here');
}

export function privateAddressError(host: string, why: string): WrapsmithError {
  return new WrapsmithError({ code: 'private-address', cause: `${host} is a private address, ${why}` });
}

export function portOf(url: { port: string; protocol: string }): number {
  return Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
}

function blockListOf(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const [address = '', bits] of ranges.map((range) => range.split('/')))
    list.addSubnet(address, Number(bits), familyOf(address));
  return list;
}

function holds(list: BlockList, address: string): boolean {
  return list.check(address, familyOf(address));
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return address.includes(':') ? 'ipv6' : 'ipv4';
}
