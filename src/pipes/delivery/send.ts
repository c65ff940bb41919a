import { stat } from 'node:fs/promises';
import { relative } from 'node:path';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import type { Target } from '../../formats/target.js';
import { writeRecords } from '../../formats/write.js';
import { reporterOf } from '../../syntax/reporter.js';
import { isPostgresUrl } from '../../store/database.js';
import { problemOf, WrapsmithError } from '../../syntax/problem.js';
import { digestOf } from '../changes/dataset.js';
import { isMessage, type DeliveryDefinition, type MessageDefinition } from '../definition/format.js';
import { renderTemplate } from '../definition/template.js';
import { localPath, type PipeContext } from '../context.js';
import { claimFile } from '../state/files.js';
import { listMessages } from '../state/outbox.js';
import { loadSnapshot, type Snapshot } from '../state/snapshots.js';
import { atomFeed, FEED_ENTRIES, htmlPage, xmlDocument } from './documents.js';
import type { Attempt } from './attempt.js';
import type { Secrets } from './secrets.js';
import { viewOf, withRedactedSource } from './wording.js';

/** Sends a message by the pipe's present settings, so that correcting an address also corrects what is waiting. */
export async function send(attempt: Attempt): Promise<void> {
  const { pipe, queued, context } = attempt;
  const delivery = pipe.deliveries.find(({ name }) => name === queued.delivery);
  if (!delivery || (queued.subscriber && !pipe.subscribers.has(queued.subscriber))) {
    const cause = `the pipe no longer has ${delivery ? `the subscriber "${queued.subscriber}"` : 'this delivery'}`;
    throw new WrapsmithError({ code: 'unknown-delivery', cause });
  }
  const { definition, from } = delivery;
  if (isMessage(definition)) return sendMessage(attempt, definition);
  const snapshot = await loadSnapshot(context.state, pipe.name, from);
  if (snapshot) await publish(attempt, definition, snapshot);
}

async function sendMessage(attempt: Attempt, definition: MessageDefinition): Promise<void> {
  const { pipe, queued, context } = attempt;
  if ('webhook' in definition) return (await import('./webhook.js')).postWebhook(definition, attempt);
  if ('mail' in definition) return (await import('./mail.js')).sendMail(definition, attempt);
  const sent = await listMessages(
    context.state,
    { pipe: pipe.name, delivery: queued.delivery, state: 'sent' },
    FEED_ENTRIES,
  );
  const views = [queued, ...sent]
    .filter(({ message }) => message.event !== 'records')
    .map((each) => viewOf(pipe, definition, each));
  await writeFileAtomically(
    await ownFile(attempt, definition.atom, definition),
    atomFeed(pipe, queued.delivery, views),
  );
}

/** The path of a delivery's file, unless somebody else has made one there. */
async function ownFile(
  { queued, context }: Attempt,
  file: string,
  { overwrite }: { overwrite?: boolean },
): Promise<string> {
  const path = localPath(context, file);
  const isFree = overwrite === true || !(await stat(path).catch(() => undefined))?.size;
  const owner = { pipe: queued.pipe, delivery: queued.delivery };
  if (await claimFile(context.state, owner, relative(context.folder, path), isFree)) return path;
  const remedy = 'Name another file, move this one away, or add "overwrite: true" to the delivery';
  throw new WrapsmithError({ code: 'file-exists', cause: `${file} is there already, and no pipe made it`, remedy });
}

async function publish(
  attempt: Attempt,
  definition: Exclude<DeliveryDefinition, MessageDefinition>,
  { records, ...rest }: Snapshot,
): Promise<void> {
  const { pipe, secrets, context } = attempt;
  const snapshot = { ...rest, records: records.map(withRedactedSource) };
  if ('html' in definition || 'xml' in definition) {
    const [file, text] =
      'html' in definition
        ? [definition.html, htmlPage(pipe, snapshot, definition.template)]
        : [definition.xml, xmlDocument(pipe, snapshot, definition.template)];
    return writeFileAtomically(await ownFile(attempt, file, definition), text);
  }
  // Without a key a table is replaced, so that removed records leave it too.
  const write = (target: Target): Promise<unknown> =>
    writeRecords(
      { columns: snapshot.columns, records: snapshot.records },
      { ...target, allowEmpty: true },
      reporterOf({}),
    );
  if ('file' in definition) return void (await write({ output: await ownFile(attempt, definition.file, definition) }));
  const output = await databaseOf(definition.database, secrets, context);
  await claimTable(attempt, output, definition);
  await write({ output, table: definition.table, format: 'sqlite' }).catch((error: unknown) => {
    const problem = problemOf(error);
    if (!problem.remedy?.includes('--table')) throw error;
    throw new WrapsmithError({ ...problem, remedy: 'Name another "table" in the delivery, or make this one fit' });
  });
}

/** Refuses a table that holds somebody else's rows. */
async function claimTable(
  { queued, context }: Attempt,
  location: string,
  { table, overwrite }: { table: string; overwrite?: boolean },
): Promise<void> {
  const { hasRows } = await import('../../formats/writers/database.js');
  // A new password does not make it another table, and no password is stored.
  const place = isPostgresUrl(location)
    ? digestOf(location.replace(/^.*@|\?.*/g, ''))
    : relative(context.folder, location);
  const isFree = overwrite === true || !(await hasRows(location, table));
  const owner = { pipe: queued.pipe, delivery: queued.delivery };
  if (await claimFile(context.state, owner, `${place}#${table}`, isFree)) return;
  const remedy = 'Name another table, empty this one, or add "overwrite: true" to the delivery';
  throw new WrapsmithError({ code: 'table-exists', cause: `the table "${table}" has rows that no pipe wrote`, remedy });
}

async function databaseOf(written: string, secrets: Secrets, context: PipeContext): Promise<string> {
  const address = renderTemplate(written, {}, { secret: secrets.read });
  if (!isPostgresUrl(address)) return localPath(context, address);
  // Such an address can name sockets and key files, so a server takes it from its operator alone.
  if (!context.access || /^\$\{\w+\}$/.test(written)) return address;
  const remedy = 'Put the whole address into a variable, and write ${PIPE_DATABASE}';
  throw new WrapsmithError({ code: 'forbidden', cause: 'a server takes no database address from a pipe', remedy });
}
