import { isWebAddress } from '../../fetch/request.js';
import { quote, UsageError } from '../../syntax/problem.js';
import type { DeliveryDefinition } from '../definition/format.js';
import { renderTemplate } from '../definition/template.js';
import { Secrets } from '../delivery/secrets.js';
import { serviceAt } from '../delivery/services.js';

const MAIL_ADDRESS = /^(?:mailto:)?([^\s@:/]+@[^\s@/]+)$/i;

/** The delivery for a TARGET of `watch --notify`. */
export function deliveryTo(target: string): [name: string, definition: DeliveryDefinition] {
  const { read: secret } = new Secrets();
  const [, mail] = MAIL_ADDRESS.exec(target) ?? [];
  if (mail) {
    // Its absence should show now, and not with the first alert.
    if (!process.env.PIPE_SMTP) throw noMailServer();
    return ['mail', { mail, smtp: '${PIPE_SMTP}' }];
  }
  const address = renderTemplate(target, {}, { secret });
  const url = isWebAddress(address) && URL.parse(address);
  if (url) return [serviceAt(url) ?? 'webhook', { webhook: target }];
  if (/\.(atom|xml)$/i.test(target)) return ['feed', { atom: target }];
  const remedy = 'Give a web address, a mail address, or a file ending in .atom';
  throw new UsageError({ code: 'bad-target', cause: `alerts cannot be sent to ${quote(target)}`, remedy });
}

function noMailServer(): UsageError {
  return new UsageError({
    code: 'missing-secret',
    cause: 'mail needs a server, and the environment variable PIPE_SMTP names none',
    remedy: 'Set it first, as in: export PIPE_SMTP=smtp://user:password@mail.example.org:587',
  });
}
