import { writeFileAtomically } from '../../formats/atomic-file.js';
import { writeRecords } from '../../formats/write.js';
import { reporterOf } from '../../syntax/reporter.js';
import { isPostgresUrl } from '../../store/database.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { isMessage, type DeliveryDefinition, type MessageDefinition } from '../definition/format.js';
import { renderTemplate } from '../definition/template.js';
import { localPath, type PipeContext } from '../context.js';
import { listMessages } from '../state/outbox.js';
import { loadSnapshot, type Snapshot } from '../state/snapshots.js';
import { atomFeed, FEED_ENTRIES, htmlPage, xmlDocument } from './documents.js';
import type { Attempt } from './attempt.js';
import type { Secrets } from './secrets.js';
import { viewOf } from './wording.js';

/** Sends a message by the pipe's present settings, so that correcting an address also corrects what is waiting. */
export async function send(attempt: Attempt): Promise<void> {
  const { pipe, parcel, state } = attempt;
  const delivery = pipe.deliveries.find(({ name }) => name === parcel.delivery);
  if (!delivery || (parcel.subscriber && !pipe.subscribers.has(parcel.subscriber))) {
    const cause = `the pipe no longer has ${delivery ? `the subscriber "${parcel.subscriber}"` : 'this delivery'}`;
    throw new WrapsmithError({ code: 'unknown-delivery', cause });
  }
  const { definition, from } = delivery;
  if (isMessage(definition)) return sendMessage(attempt, definition);
  const snapshot = await loadSnapshot(state, pipe.name, from);
  if (snapshot) await publish(attempt, definition, snapshot);
}

async function sendMessage(attempt: Attempt, definition: MessageDefinition): Promise<void> {
  const { pipe, parcel, state, context } = attempt;
  const view = viewOf(pipe, definition, parcel);
  if ('webhook' in definition) return (await import('./webhook.js')).postWebhook(definition, view, attempt);
  if ('mail' in definition) return (await import('./mail.js')).sendMail(definition, view, attempt);
  const sent = await listMessages(state, { pipe: pipe.name, delivery: parcel.delivery, state: 'sent' }, FEED_ENTRIES);
  const views = [parcel, ...sent]
    .filter(({ message }) => message.event !== 'records')
    .map((each) => viewOf(pipe, definition, each));
  await writeFileAtomically(localPath(context, definition.atom), atomFeed(pipe, parcel.delivery, views));
}

async function publish(
  { pipe, secrets, context }: Attempt,
  definition: Exclude<DeliveryDefinition, MessageDefinition>,
  snapshot: Snapshot,
): Promise<void> {
  const write = async (file: string, text: string): Promise<void> =>
    writeFileAtomically(localPath(context, file), text);
  if ('html' in definition) return write(definition.html, htmlPage(pipe, snapshot, definition.template));
  if ('xml' in definition) return write(definition.xml, xmlDocument(pipe, snapshot, definition.template));
  const target =
    'file' in definition
      ? { output: localPath(context, definition.file) }
      : {
          output: await databaseOf(definition.database, secrets, context),
          table: definition.table,
          format: 'sqlite' as const,
        };
  // Without a key the table is replaced, so that removed records leave it too.
  const { columns, records } = snapshot;
  await writeRecords({ columns, records }, { ...target, allowEmpty: true }, reporterOf({}));
}

async function databaseOf(written: string, secrets: Secrets, context: PipeContext): Promise<string> {
  const address = renderTemplate(written, {}, { secret: secrets.read });
  if (!isPostgresUrl(address)) return localPath(context, address);
  // Such an address can name sockets and key files, so a server takes it from its operator alone.
  if (!context.access || /^\$\{\w+\}$/.test(written)) return address;
  const remedy = 'Put the whole address into a variable, and write ${PIPE_DATABASE}';
  throw new WrapsmithError({ code: 'forbidden', cause: 'a server takes no database address from a pipe', remedy });
}
