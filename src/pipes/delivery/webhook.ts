import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertAllowedHost, portOf } from '../../fetch/network.js';
import { isWebAddress } from '../../fetch/request.js';
import { retryAfter } from '../../fetch/web/failures.js';
import { Connections, exchange, type Message, type Reply } from '../../fetch/web/transport.js';
import { escapeXml } from '../../page/markup.js';
import type { Value } from '../../records/record.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import type { DeliveryDefinition } from '../definition/format.js';
import { renderTemplate, renderValue } from '../definition/template.js';
import { RetryLater, type Attempt } from './attempt.js';
import { partsOf } from './parts.js';
import type { Secrets } from './secrets.js';
import { fits, serviceAt, SERVICES, WORKFLOW_HOST, type ServiceName } from './services.js';
import { mapTexts, viewOf, type View } from './wording.js';

type Webhook = DeliveryDefinition<'webhook'>;

const LIMITS = { seconds: 30, maxBytes: 1_000_000 };
/** Answers which say that this message is at fault, so that sending it again would not help. */
const REFUSALS = new Set([400, 410, 413, 415, 422]);
/** The parts of a long message may outrun a service's pace. So short a wait is sat out within the attempt. */
const SHORT_WAIT = 3000;

export async function postWebhook(definition: Webhook, attempt: Attempt): Promise<void> {
  const { pipe, queued, secrets, context } = attempt;
  const plain = viewOf(pipe, definition, queued);
  const url = addressOf(definition, plain, secrets);
  const name = definition.service === 'none' ? undefined : (definition.service ?? serviceAt(url));
  // Without it, Discord answers that all is well before it has stored the message.
  if (name === 'discord' && !url.searchParams.has('wait')) url.searchParams.set('wait', 'true');
  const service = name && SERVICES[name];
  const escape = service?.escape && ((text: string) => service.escape!(text, definition.body));
  const view = escape ? viewOf(pipe, definition, queued, escape) : plain;
  const requestFor = (part: View): Message => requestOf(definition, name, url, part, secrets);
  const parts = service ? partsOf(view, (part) => fits(service, String(requestFor(part).body))) : [view];

  const { access } = context;
  const connections = new Connections({ access });
  try {
    if (access && connections.proxies.for(url)) await assertAllowedHost(url.hostname, portOf(url), access);
    for (const [index, part] of parts.entries()) {
      const piece = `${part.id} ${part.text}`;
      if (attempt.isDone(piece)) continue;
      const post = async (): Promise<void> =>
        checkReply(await exchange(connections, requestFor(part), LIMITS), url, secrets);
      await post().catch(async (error: unknown) => {
        if (index === 0 || !(error instanceof RetryLater) || error.milliseconds > SHORT_WAIT) throw error;
        await sleep(error.milliseconds).then(post);
      });
      if (index < parts.length - 1) await attempt.markDone(piece);
    }
  } finally {
    await connections.destroy();
  }
}

function addressOf({ webhook }: Webhook, view: View, secrets: Secrets): URL {
  // What stands first is the address itself. All later values are parts of it. A Telegram token has a colon.
  const escape = (text: string, before: string): string =>
    !before ? text.trim() : before.endsWith('/bot') ? percentEncoded(text).replace('%3A', ':') : percentEncoded(text);
  const address = renderTemplate(webhook, view, { secret: secrets.read, escape });
  if (!isWebAddress(address) || !URL.canParse(address)) {
    const cause = `${quote(webhook)} is not a web address`;
    throw new WrapsmithError({ code: 'bad-address', cause, remedy: 'Start it with https://' });
  }
  secrets.add(address);
  return new URL(address);
}

function requestOf(
  definition: Webhook,
  name: ServiceName | undefined,
  url: URL,
  view: View,
  secrets: Secrets,
): Message {
  const secret = secrets.read;
  const own: Record<string, string> = name === 'ntfy' && !definition.body ? { title: headerText(view.subject) } : {};
  for (const [header, template] of Object.entries(definition.headers ?? {})) {
    own[header.toLowerCase()] = headerText(renderTemplate(template, view, { secret }));
    if (/auth|cookie|key|token|secret/i.test(header)) secrets.add(own[header.toLowerCase()]!);
  }
  const content = definition.body ?? (name ? SERVICES[name].body(view, url) : jsonOf(view, url, definition));
  const type = own['content-type'] ?? (typeof content === 'string' ? 'text/plain; charset=utf-8' : 'application/json');
  const ready = typeof content === 'string' ? content : undefined;
  const body = definition.body === undefined ? (ready ?? JSON.stringify(content)) : bodyOf(content, type, view, secret);
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  const headers = {
    'content-type': type,
    'user-agent': 'Wrapsmith',
    ...(login !== ':' && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
    ...own,
    'idempotency-key': view.id,
    ...(definition.secret && signature(renderTemplate(definition.secret, {}, { secret }), view.id, body)),
  };
  return { url, method: definition.method ?? 'POST', headers, body };
}

function jsonOf(view: View, url: URL, { service }: Webhook): Value {
  const { preamble, ...json } = view;
  if (service || !WORKFLOW_HOST.test(url.hostname)) return json;
  const cardOf = (part: View): object => SERVICES.teams.body(part, url) as object;
  const [shortened] = partsOf(view, (part) => fits(SERVICES.teams, JSON.stringify(cardOf(part))), 1);
  return { ...json, ...cardOf(shortened!) };
}

function checkReply(reply: Reply, { host }: URL, secrets: Secrets): void {
  const text = reply.bytes.toString();
  // A connector of Teams answers 200, and tells of a failure in the text.
  const status = Number(/Teams endpoint returned HTTP error (\d+)/.exec(text)?.[1] ?? reply.status);
  if (status >= 200 && status < 300) return;
  const answer = secrets.hide(text).trim();
  const cause = `${host} answered ${status}${answer && ` ${quote(answer, 200)}`}`;
  if (REFUSALS.has(status)) throw new WrapsmithError({ code: 'message-refused', cause });
  // Telegram gives the seconds in its JSON.
  const wait = retryAfter(reply) ?? 1000 * Number(/"retry_after":\s*([\d.]+)/.exec(text)?.[1]);
  throw wait >= 0 ? new RetryLater(cause, wait) : new WrapsmithError({ code: 'delivery-failed', cause });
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
