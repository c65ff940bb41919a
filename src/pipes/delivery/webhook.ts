import { createHmac } from 'node:crypto';
import { assertAllowedHost, portOf } from '../../fetch/network.js';
import { isWebAddress } from '../../fetch/target.js';
import { Connections, exchange } from '../../fetch/web/transport.js';
import { escapeXml } from '../../page/markup.js';
import { isFields, type Value } from '../../records/record.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import type { DeliveryDefinition } from '../definition/format.js';
import { renderTemplate, renderValue } from '../definition/template.js';
import type { Attempt } from './attempt.js';
import type { View } from './wording.js';

const LIMITS = { seconds: 30, maxBytes: 1_000_000 };
/** Answers which say that this message is at fault, so that sending it again would not help. */
const REFUSALS = new Set([400, 410, 413, 415, 422]);

export async function postWebhook(
  definition: DeliveryDefinition<'webhook'>,
  view: View,
  { secrets, context }: Attempt,
): Promise<void> {
  const { access, network } = context;
  const secret = secrets.read;
  // What stands first is the address itself. All later values are parts of it.
  const escape = (text: string, before: string): string => (before ? percentEncoded(text) : text);
  const address = renderTemplate(definition.webhook, view, { secret, escape });
  if (!isWebAddress(address) || !URL.canParse(address)) {
    const cause = `${quote(definition.webhook)} is not a web address`;
    throw new WrapsmithError({ code: 'bad-address', cause, remedy: 'Start it with https://' });
  }
  const url = new URL(address);
  const written = Object.entries(definition.headers ?? {});
  const own = Object.fromEntries(
    written.map(([name, value]) => [name.toLowerCase(), headerText(renderTemplate(value, view, { secret }))]),
  );
  const type =
    own['content-type'] ?? (typeof definition.body === 'string' ? 'text/plain; charset=utf-8' : 'application/json');
  const shown = url.hostname === 'hooks.slack.com' ? (withoutSlackMarkup(view) as View) : view;
  const body = definition.body === undefined ? JSON.stringify(view) : bodyOf(definition.body, type, shown, secret);
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  const headers = {
    'content-type': type,
    'user-agent': 'Wrapsmith',
    ...(login !== ':' && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
    ...own,
    'idempotency-key': view.id,
    ...(definition.secret && signature(renderTemplate(definition.secret, {}, { secret }), view.id, body)),
  };

  const connections = new Connections({ access, network });
  if (access && connections.proxies.for(url)) await assertAllowedHost(url.hostname, portOf(url), access, network);
  const message = { url, method: definition.method ?? 'POST', headers, body };
  const { status, bytes } = await exchange(connections, message, LIMITS).finally(() => connections.destroy());
  if (status >= 200 && status < 300) return;
  const answer = secrets.hide(bytes.toString()).trim();
  const cause = `${url.host} answered ${status}${answer && ` ${quote(answer, 200)}`}`;
  throw new WrapsmithError({ code: REFUSALS.has(status) ? 'message-refused' : 'delivery-failed', cause });
}

/** The headers of the Standard Webhooks specification, which its libraries verify. */
function signature(secret: string, id: string, body: string): Record<string, string> {
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const mac = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${mac}` };
}

/** One line of ASCII. Other text becomes an encoded word (RFC 2047), which ntfy reads. */
function headerText(text: string): string {
  const line = text.replace(/\p{Cc}+/gu, ' ');
  return /^[ -~]*$/.test(line) ? line : `=?UTF-8?B?${Buffer.from(line).toString('base64')}?=`;
}

/** Fills a body, encoding each value as its content type needs. */
function bodyOf(template: Value, type: string, view: View, secret: (name: string) => string): string {
  const isForm = type.includes('x-www-form-urlencoded');
  if (typeof template === 'string') {
    const escape = (text: string): string => {
      if (isForm) return percentEncoded(text);
      if (type.includes('json')) return JSON.stringify(text).slice(1, -1);
      return /xml|html/.test(type) ? escapeXml(text) : text;
    };
    return renderTemplate(template, view, { secret, escape });
  }
  const filled = mapTexts(template, (text) => (isForm ? renderTemplate : renderValue)(text, view, { secret }));
  return isForm ? new URLSearchParams(filled as Record<string, string>).toString() : JSON.stringify(filled);
}

/** The trip through bytes corrects half a surrogate pair, on which `encodeURIComponent` would throw. */
function percentEncoded(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString());
}

/** Slack would read `<!channel>` in a page's text as a call to everyone. */
function withoutSlackMarkup(value: Value): Value {
  return mapTexts(value, (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'));
}

function mapTexts(value: Value, change: (text: string) => Value): Value {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, mapTexts(inner, change)]));
}
