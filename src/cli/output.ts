// The flags and the last step that all commands with results share.
import { constants } from 'node:os';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { FORMATS, formatOf, outputOf, type Target } from '../formats/target.js';
import { writeRecords, writeTables, writeText } from '../formats/write.js';
import type { RecordStream, RecordTable } from '../records/record.js';
import { withoutPassword } from '../store/database.js';
import { counted } from '../syntax/counted.js';
import { isLocale } from '../values/locale.js';
import { caller } from './caller.js';
import { nameList } from './flags.js';
import { terminal } from './terminal.js';

export type OutputFlags = Omit<Target, 'stdout' | 'allowEmpty'>;

export interface ValueFlags {
  readonly raw?: boolean;
  readonly provenance?: boolean;
  readonly locale?: string;
}

const PREVIEW_LENGTH = 8;

export function addOutputOptions(command: Command): Command {
  return command
    .option('-o, --output <file>', 'write to a file, whose ending picks the format, or to postgres://...')
    .addOption(new Option('--format <format>', 'by default a table on a terminal, else JSON').choices(FORMATS))
    .option('--bom', 'start CSV with a byte order mark, so that Excel on Windows shows its accents')
    .option('--table <name>', 'the database table or sheet to write (default: records)')
    .option('--upsert <fields>', 'update database rows that agree in these fields, such as shop,sku', nameList);
}

export function addValueOptions(command: Command): Command {
  return command
    .option('--raw', 'give text as it stands, without types')
    .option('--provenance', 'add the origin of each value')
    .addOption(localeOption());
}

export function localeOption(): Option {
  return new Option('--locale <tag>', 'how numbers and dates are spelled, such as de-DE').argParser(localeTag);
}

function localeTag(text: string): string {
  if (isLocale(text)) return text;
  throw new InvalidArgumentError('Give a language and a country, such as de-DE or en-GB.');
}

/** For a command whose own output is XML: whether the flags leave it at that. */
export function prefersXml(flags: OutputFlags): boolean {
  return (flags.format === undefined && outputOf(flags) === undefined) || formatOf(flags) === 'xml';
}

/** Writes the records where the flags say, and gives their number. Finding none is a failure. */
export async function emit(stream: RecordStream, flags: OutputFlags): Promise<number> {
  return concluding(flags, () => writeRecords(stream, flags, terminal));
}

/** As `emit`, for several tables with columns of their own. */
export async function emitTables(
  tables: Iterable<RecordStream> | AsyncIterable<RecordStream>,
  flags: OutputFlags,
): Promise<number> {
  return concluding(flags, () => writeTables(tables, flags, terminal));
}

/** Writes ready-made text to the file of `-o`, or else to stdout. With no text at all, the file stays as it was. */
export async function emitText(
  pieces: string | Iterable<string> | AsyncIterable<string>,
  flags: Pick<OutputFlags, 'output' | 'verdict'>,
): Promise<void> {
  await exitingOnSignals(flags, () => writeText(typeof pieces === 'string' ? [pieces] : pieces, flags, terminal));
}

/** Shows the first records of a new wrapper among the messages. */
export async function preview({ columns, records }: RecordTable): Promise<void> {
  if (terminal.quiet) return;
  const shown = records.slice(0, PREVIEW_LENGTH);
  if (caller) caller.tell({ preview: shown });
  else await writeRecords({ columns, records: shown }, { format: 'table', stdout: process.stderr }, terminal);
  if (records.length > shown.length) terminal.inform(`… and ${records.length - shown.length} more records`);
}

async function concluding(flags: OutputFlags, write: () => Promise<number>): Promise<number> {
  const count = await exitingOnSignals(flags, write);
  const output = outputOf(flags);
  const place = output === undefined ? undefined : withoutPassword(output);
  if (count === 0) {
    terminal.fail({
      code: 'nothing-found',
      cause: `no records were found${place ? `, so ${place} was not written` : ''}`,
    });
  } else if (place && process.stderr.isTTY) {
    terminal.inform(`Wrote ${counted(count, 'record')} to ${place}.`);
  }
  return count;
}

/** A signal would end the process without its exit hooks, which remove a half-written draft. */
async function exitingOnSignals<T>(flags: OutputFlags, write: () => Promise<T>): Promise<T> {
  if (outputOf(flags) === undefined) return write();
  const exit = (signal: NodeJS.Signals): void => {
    const isHandledElsewhere = process.listenerCount(signal) > 1;
    if (!isHandledElsewhere) process.exit(128 + constants.signals[signal]);
  };
  process.on('SIGINT', exit).on('SIGTERM', exit);
  return write().finally(() => process.off('SIGINT', exit).off('SIGTERM', exit));
}
