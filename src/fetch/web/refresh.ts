// Some sites redirect with a page that only says <meta http-equiv=refresh>, or with the header of that name.
import { compileCss } from '../../page/css.js';
import { parseHtml } from '../../page/html/parse.js';
import { isWebAddress, withoutFragment } from '../request.js';
import { headerOf, type Reply } from './transport.js';

/** A page that is larger, or stays for longer, is there to be read. */
const LARGEST_STUB_BYTES = 4096;
const LONGEST_DELAY_SECONDS = 5;
const REFRESH = /^([\d.]+)[;,\s]+(?:url\s*=\s*)?(["']?)(.+)\2$/is;

const findRefreshes = compileCss('meta[http-equiv="refresh" i]:not(noscript meta)');

function refreshIn(reply: Reply): string | undefined {
  const isHtml = /html/i.test(headerOf(reply, 'content-type') ?? '');
  if (!isHtml || !/refresh/i.test(reply.bytes.toString('latin1'))) return undefined;
  const tree = parseHtml(reply.bytes, Infinity);
  const [meta] = findRefreshes(tree, 0);
  return meta === undefined ? undefined : tree.attribute(meta, 'content');
}

/** The other address that the page at `url` at once passes its reader on to. */
export function refreshTarget(reply: Reply, url: URL): string | undefined {
  if (reply.status !== 200 || reply.bytes.length > LARGEST_STUB_BYTES) return undefined;
  const refresh = headerOf(reply, 'refresh') ?? refreshIn(reply) ?? '';
  const [, delay, , address] = REFRESH.exec(refresh.trim()) ?? [];
  if (address === undefined || Number(delay) > LONGEST_DELAY_SECONDS) return undefined;
  const target = URL.parse(address, url.href)?.href;
  return target && isWebAddress(target) && withoutFragment(target) !== withoutFragment(url.href) ? target : undefined;
}
