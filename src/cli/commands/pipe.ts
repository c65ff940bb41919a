import type { Command } from 'commander';
import { formatOf } from '../../formats/target.js';
import { writeRecords } from '../../formats/write.js';
import { describeChange } from '../../pipes/changes/describe.js';
import { pipeJsonSchema } from '../../pipes/definition/format.js';
import { setPaused } from '../../pipes/definition/pause.js';
import type { Pipe } from '../../pipes/definition/pipe.js';
import { applyRepair } from '../../pipes/flow/repairs.js';
import { contextOf, type Runtime } from '../../pipes/context.js';
import { emptyOutbox, pipe, withPipe, type PipeOptions } from '../../pipes/once.js';
import { changeRows, deliveryRows, historyRows, runRows, statusRows } from '../../pipes/reports.js';
import { reviveMessages } from '../../pipes/state/outbox.js';
import { asRegistered, registerPipe } from '../../pipes/state/register.js';
import { listRepairs } from '../../pipes/state/repairs.js';
import type { State } from '../../pipes/state/tables.js';
import type { RecordStream } from '../../records/record.js';
import { repeated, wholeNumber } from '../flags.js';
import { addOutputOptions, emitText, type OutputFlags } from '../output.js';
import { databaseOption } from '../service-options.js';
import { terminal } from '../terminal.js';

interface Flags extends OutputFlags, PipeOptions {
  readonly source?: string[];
  readonly node?: string;
  readonly key?: string;
  readonly limit: number;
  readonly retry?: boolean;
  readonly drop?: boolean;
}

const DEFAULT_LIMIT = 100;

export function define(command: Command): void {
  const subcommand = (name: string, summary: string, flags = ''): Command =>
    command
      .command(name)
      .description(summary)
      .argument('<pipe>', 'a pipe file')
      .addOption(databaseOption())
      .addHelpText('after', `\nExample:\n  wrapsmith pipe ${name} prices.pipe.yaml${flags}`);
  const listing = (...about: Parameters<typeof subcommand>): Command =>
    addOutputOptions(subcommand(...about)).option('--limit <number>', 'the most rows', wholeNumber(1), DEFAULT_LIMIT);

  addOutputOptions(subcommand('run', 'run a pipe once, deliver, and print the changes', ' --dry-run'))
    .option('--dry-run', 'store and deliver nothing')
    .option('--source <name>', 'read only this source', repeated)
    .option('--accept', 'take sources that look broken as the new baseline')
    .action(runOnce);
  addOutputOptions(subcommand('status', 'show the health of each source and stage')).action(
    showing((opened, state) => statusRows(state, opened)),
  );
  listing('runs', 'list the runs, the latest first').action(
    showing((opened, state, { limit }) => runRows(state, opened, limit)),
  );
  listing('history', 'list every version of the records, the latest first', ' --key LL-1001 -o lamp.csv')
    .option('--node <name>', 'the source or stage (default: the last)')
    .option('--key <value>', 'only the record with this key or name')
    .action(showing((opened, state, flags) => historyRows(state, opened, flags)));
  listing('deliveries', 'list what was sent, is waiting or gave up', ' --retry')
    .option('--retry', 'first send again those that gave up')
    .action(async (file: string, flags: Flags) => {
      if (flags.retry) await withPipe(file, flags, retry);
      await showing((opened, state) => deliveryRows(state, opened, flags.limit))(file, flags);
    });
  for (const [name, summary, paused] of [
    ['pause', 'stop reading and sending for now', true],
    ['resume', 'let a paused pipe run again', false],
  ] as const) {
    subcommand(name, summary).action(async (file: string) => {
      await setPaused(file, paused);
      terminal.inform(`${file} ${paused ? 'is paused' : 'runs again'}.`);
    });
  }
  subcommand('repairs', 'show the proposed repairs of wrappers', ' --accept')
    .option('--accept', 'apply them, and keep the old wrappers beside the new')
    .option('--drop', 'with --accept: do without the fields that were not found again')
    .action((file: string, flags: Flags) => withPipe(file, flags, (...opened) => repairs(...opened, flags)));
  command
    .command('schema')
    .description('print the JSON Schema of pipe files, for editors')
    .addHelpText('after', '\nExample:\n  wrapsmith pipe schema > pipe.schema.json')
    .action(() => emitText(`${JSON.stringify(pipeJsonSchema(), null, 2)}\n`, {}));
  command.addHelpText('after', '\nExample:\n  wrapsmith pipe run prices.pipe.yaml');
}

/** Unlike an extraction, a listing may well be empty. */
async function show(rows: RecordStream, flags: Flags): Promise<void> {
  await writeRecords(rows, { ...flags, allowEmpty: true }, terminal);
}

function showing(rowsOf: (pipe: Pipe, state: State, flags: Flags) => Promise<RecordStream>) {
  return (file: string, flags: Flags): Promise<void> =>
    withPipe(file, flags, async (opened, runtime) =>
      show(await asRegistered(runtime, opened, (state) => rowsOf(opened, state, flags)), flags),
    );
}

async function runOnce(file: string, flags: Flags): Promise<void> {
  const isForReading = formatOf(flags) === 'table';
  const { changes, messages, nodes } = await pipe(file, { ...flags, sources: flags.source, reporter: terminal });
  if (isForReading)
    await emitText(
      changes.map((change) => `${describeChange(change)}\n`),
      flags,
    );
  else await show(changeRows(changes), flags);
  if (nodes.length > 0 && nodes.every(({ outcome, unconfirmed }) => outcome === 'unchanged' && !unconfirmed))
    terminal.inform('Nothing has changed.');
  const recipients = messages.map(({ delivery, subscriber }) =>
    subscriber ? `${delivery} (${subscriber})` : delivery,
  );
  if (flags.dryRun) terminal.inform(`A real run would deliver to ${[...new Set(recipients)].join(', ') || 'nobody'}.`);
}

async function retry(opened: Pipe, runtime: Runtime): Promise<void> {
  await registerPipe(runtime, opened);
  await reviveMessages(runtime.state, { pipe: opened.name });
  await emptyOutbox(runtime, opened, terminal);
}

async function repairs(opened: Pipe, runtime: Runtime, { accept, drop }: Flags): Promise<void> {
  if (accept) for (const problem of await registerPipe(runtime, opened)) terminal.warn(problem);
  const filter = { pipe: opened.name, state: 'proposed' } as const;
  const proposed = await asRegistered(runtime, opened, (state) => listRepairs(state, filter));
  if (proposed.length === 0) terminal.inform('No repair is proposed.');
  for (const repair of proposed) {
    if (accept) {
      const { backup } = await applyRepair(repair, contextOf(runtime, opened), { drop });
      terminal.inform(`Repaired ${repair.wrapper}. The old version is ${backup}.`);
      continue;
    }
    const samples = repair.samples.map((record) => `${JSON.stringify(record)}\n`).join('');
    await emitText(
      `${repair.diff.trimEnd()}\nWith confidence ${repair.confidence.toFixed(2)}, it reads:\n${samples}`,
      {},
    );
    if (repair.dropped) terminal.inform(`It does without ${repair.dropped.join(', ')}. Apply it with --accept --drop.`);
  }
}
