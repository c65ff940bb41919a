import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { createTransport } from 'nodemailer';
import parseAddresses from 'nodemailer/lib/addressparser/index.js';
import type SMTPTransport from 'nodemailer/lib/smtp-transport/index.js';
import { assertAllowedHost, isPrivateAddress } from '../../fetch/network.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { isAddress } from '../changes/keys.js';
import { listOf, type DeliveryDefinition } from '../definition/format.js';
import { renderTemplate } from '../definition/template.js';
import type { Attempt } from './attempt.js';
import { viewOf, type View } from './wording.js';

/** What nodemailer tells of a server's refusal. */
interface Refusal extends Error {
  readonly command?: string;
  readonly responseCode?: number;
  readonly response?: string;
  readonly recipient?: string;
  readonly rejectedErrors?: readonly Refusal[];
}

/** It speaks TLS from the first byte (RFC 8314), however the address is written. */
const TLS_PORT = 465;
const DEFAULT_PORTS: Readonly<Record<string, number>> = { 'smtp:': 587, 'smtps:': TLS_PORT };
const LOGIN_NEEDED = 530;
const PATIENCE = 30_000;
const MOST_LINKS = 20;

export async function sendMail(definition: DeliveryDefinition<'mail'>, attempt: Attempt): Promise<void> {
  const { pipe, queued, secrets, context } = attempt;
  const view = viewOf(pipe, definition, queued);
  const fill = (template: string): string => renderTemplate(template, view, { secret: secrets.read });
  const url = serverAt(fill(definition.smtp));
  const addresses = await assertAllowedHost(url.hostname, portOf(url), context.access);
  const host = addresses.find((address) => isIP(address) === 4) ?? addresses[0]!;

  const to = listOf(definition.mail).map(fill);
  const recipients = parseAddresses(to.join(), { flatten: true }).flatMap(({ address }) => address || []);
  if (recipients.length === 0) throw new WrapsmithError({ code: 'message-refused', cause: 'there is no recipient' });
  const waiting = recipients.filter((address) => !attempt.isDone(address));
  if (waiting.length === 0) return;
  const from = definition.sender ? fill(definition.sender) : defaultSender(url);
  const plain = definition.line ? view.text : withLinks(view);
  const mail = {
    from,
    to,
    envelope: { from, to: waiting },
    subject: view.subject,
    text: definition.body && view.event === 'changes' ? fill(definition.body) : plain,
    // Mail programs show a repeated Message-ID once.
    messageId: `<${view.id}@wrapsmith>`,
    date: new Date(view.at),
    headers: { 'Idempotency-Key': view.id, 'Auto-Submitted': 'auto-generated' },
  };
  const sent = await createTransport(connectionTo(url, host))
    .sendMail(mail)
    .catch((error: Refusal) => Promise.reject(failureOf(error.rejectedErrors ?? [error])));
  const { rejected, rejectedErrors = [] } = sent as Pick<Refusal, 'rejectedErrors'> & { rejected: unknown[] };
  if (rejected.length === 0) return;
  // The server's spelling of an address may differ, as for a domain with accents.
  const isAccepted = (index: number): boolean => !rejected.includes(sent.envelope.to[index]);
  for (const [index, address] of waiting.entries()) if (isAccepted(index)) await attempt.markDone(address);
  throw failureOf(rejectedErrors);
}

/** The address is taken apart here, since nodemailer would read from its query options that run a program. */
function serverAt(address: string): URL {
  const url = URL.parse(address);
  if (url?.hostname && url.protocol in DEFAULT_PORTS) return url;
  const remedy = 'Write it as smtp://user:password@host:587 or smtps://host, with signs in a password percent-encoded';
  throw new WrapsmithError({ code: 'bad-address', cause: '"smtp" is not the address of a mail server', remedy });
}

const portOf = (url: URL): number => Number(url.port) || DEFAULT_PORTS[url.protocol]!;

export function connectionTo(url: URL, host: string): SMTPTransport.Options {
  const [port, user] = [portOf(url), decodeURIComponent(url.username)];
  const isNearby = isPrivateAddress(host);
  const secure = url.protocol === 'smtps:' || port === TLS_PORT;
  return {
    host,
    port,
    secure,
    // A password never crosses the Internet unencrypted. A relay nearby rarely has a certificate for its name.
    requireTLS: user !== '' && !isNearby,
    tls: {
      servername: isHostName(url.hostname) ? url.hostname : undefined,
      rejectUnauthorized: url.protocol === 'smtps:' || user !== '' || !isNearby,
    },
    auth: user ? { user, pass: decodeURIComponent(url.password) } : undefined,
    connectionTimeout: PATIENCE,
    socketTimeout: PATIENCE,
  };
}

const isHostName = (host: string): boolean => !/^[\d.]+$|:/.test(host);

/** Never a recipient: that would be forgery, and fail the checks of their domain. */
function defaultSender(url: URL): string {
  const user = decodeURIComponent(url.username);
  const domain = isHostName(url.hostname) && url.hostname.includes('.') ? url.hostname : hostname();
  return url.searchParams.get('sender') ?? `Wrapsmith <${user.includes('@') ? user : `wrapsmith@${domain}`}>`;
}

/** 5xx to a mail is final and 4xx is not (RFC 5321). A refused login says nothing about this mail. */
function failureOf(refusals: readonly Refusal[]): WrapsmithError {
  const isFinal = ({ command = '', responseCode = 0 }: Refusal): boolean =>
    responseCode >= 500 && responseCode !== LOGIN_NEEDED && /^(?:MAIL FROM|RCPT TO|DATA)/.test(command);
  const told = refusals.map(({ recipient, response, message }) =>
    response ? `the mail server answered "${response}"${recipient ? ` for ${recipient}` : ''}` : message,
  );
  const code = refusals.every(isFinal) ? 'message-refused' : 'delivery-failed';
  const remedy = refusals[0]?.command === 'MAIL FROM' ? 'Set "sender" to an address that it accepts' : undefined;
  return new WrapsmithError({ code, cause: told.join(', and '), remedy });
}

/** The text, and below it the pages on which the changes can be seen. */
function withLinks({ text, changes }: View): string {
  const addresses = changes.flatMap(({ record }) => (isAddress(record._source) ? record._source : []));
  const links = [...new Set(addresses)].filter((address) => !text.includes(address)).slice(0, MOST_LINKS);
  return links.length > 0 ? `${text}\n\n${links.join('\n')}` : text;
}
