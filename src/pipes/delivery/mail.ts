import { isIP } from 'node:net';
import { createTransport } from 'nodemailer';
import { assertAllowedHost, isPrivateAddress } from '../../fetch/network.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { isAddress } from '../changes/describe.js';
import { listOf, type DeliveryDefinition } from '../definition/format.js';
import { renderTemplate } from '../definition/template.js';
import type { Attempt } from './attempt.js';
import type { View } from './wording.js';

const DEFAULT_PORTS: Readonly<Record<string, number>> = { 'smtp:': 587, 'smtps:': 465 };
const PATIENCE = 30_000;
const MOST_LINKS = 20;

/** The text, and below it the pages on which the changes can be seen. */
function withLinks({ text, changes }: View): string {
  const addresses = changes.flatMap(({ record }) => (isAddress(record._source) ? record._source : []));
  const links = [...new Set(addresses)].filter((address) => !text.includes(address)).slice(0, MOST_LINKS);
  return links.length > 0 ? `${text}\n\n${links.join('\n')}` : text;
}

export async function sendMail(
  definition: DeliveryDefinition<'mail'>,
  view: View,
  { secrets, context }: Attempt,
): Promise<void> {
  const fill = (template: string): string => renderTemplate(template, view, { secret: secrets.read });
  // The address is taken apart here, since nodemailer would read from its query options that run a program.
  const url = URL.parse(fill(definition.smtp));
  const defaultPort = url && DEFAULT_PORTS[url.protocol];
  if (!url?.hostname || !defaultPort) {
    const remedy =
      'Write it as smtp://user:password@host:587 or smtps://host, with signs in a password percent-encoded';
    throw new WrapsmithError({ code: 'bad-address', cause: '"smtp" is not the address of a mail server', remedy });
  }
  const port = Number(url.port) || defaultPort;
  const addresses = await assertAllowedHost(url.hostname, port, context.access, context.network);
  const host = addresses.find((address) => isIP(address) === 4) ?? addresses[0]!;
  const user = decodeURIComponent(url.username);
  const isNearby = isPrivateAddress(host);
  const secure = url.protocol === 'smtps:';
  const transport = createTransport({
    host,
    port,
    secure,
    // A password never crosses the Internet unencrypted. A relay nearby rarely has a certificate for its name.
    requireTLS: user !== '' && !isNearby,
    tls: {
      servername: /^[\d.]+$|:/.test(url.hostname) ? undefined : url.hostname,
      rejectUnauthorized: secure || user !== '' || !isNearby,
    },
    auth: user ? { user, pass: decodeURIComponent(url.password) } : undefined,
    connectionTimeout: PATIENCE,
    socketTimeout: PATIENCE,
  });
  const to = listOf(definition.mail).map(fill);
  const plain = definition.line ? view.text : withLinks(view);
  const { rejected } = await transport.sendMail({
    from: definition.sender
      ? fill(definition.sender)
      : { name: 'Wrapsmith', address: user.includes('@') ? user : to[0]! },
    to,
    subject: view.subject,
    text: definition.body && view.event === 'changes' ? fill(definition.body) : plain,
    // Mail programs show a repeated Message-ID once.
    messageId: `<${view.id}@wrapsmith>`,
    date: new Date(view.at),
    headers: { 'Idempotency-Key': view.id, 'Auto-Submitted': 'auto-generated' },
  });
  if (rejected.length === 0) return;
  throw new WrapsmithError({ code: 'message-refused', cause: `the mail server refused ${rejected.join(', ')}` });
}
