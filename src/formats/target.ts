import { extname } from 'node:path';
import type { Writable } from 'node:stream';
import type { WriteStream } from 'node:tty';
import type { Verdict } from '../records/record.js';
import { isPostgresUrl, withoutPassword } from '../store/database.js';
import { UsageError } from '../syntax/problem.js';

export const FORMATS = ['table', 'json', 'jsonl', 'csv', 'tsv', 'xml', 'xlsx', 'sqlite'] as const;
export type Format = (typeof FORMATS)[number] | 'postgres';

/** Where records go. */
export interface Target {
  /** A file or a `postgres://` address. Without it, or with `-`, they go to `stdout`. */
  readonly output?: string;
  /** By default the file's ending decides. On `stdout` it is a table for a terminal, else JSON. */
  readonly format?: Format;
  /** The database table or the sheet. By default `records`. */
  readonly table?: string;
  /** The fields by which database rows are updated, instead of the stream's own key. */
  readonly upsert?: readonly string[];
  /** Start CSV or TSV with a byte order mark, without which Excel on Windows garbles accents. */
  readonly bom?: boolean;
  /** The records are only the new ones, so a database keeps its rows and gains these. */
  readonly newOnly?: boolean;
  /** Write an empty result too, where it would otherwise leave the old one in place. */
  readonly allowEmpty?: boolean;
  /** Of the run that gives the records. An incomplete one replaces nothing. */
  readonly verdict?: Verdict;
  readonly stdout?: Writable;
}

const FORMAT_BY_ENDING: Readonly<Record<string, Format>> = {
  '.json': 'json',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.csv': 'csv',
  '.tsv': 'tsv',
  '.xml': 'xml',
  '.xlsx': 'xlsx',
  '.sqlite': 'sqlite',
  '.sqlite3': 'sqlite',
  '.db': 'sqlite',
  '.txt': 'table',
};

export function formatByEnding(path: string): Format | undefined {
  return FORMAT_BY_ENDING[extname(path).toLowerCase()];
}

/** The file or database of a target, if it has one. */
export function outputOf({ output }: Target): string | undefined {
  return output === '-' ? undefined : output;
}

/** The format that a target asks for. Refuses one that cannot be written, so call it before any long work. */
export function formatOf(target: Target): Format {
  const format = askedFormat(target);
  if (!target.bom || format === 'csv' || format === 'tsv') return format;
  const remedy = 'Leave it out, or add -o records.csv';
  throw new UsageError({ code: 'needs-csv', cause: `--bom is for CSV and TSV, and the format is ${format}`, remedy });
}

function askedFormat(target: Target): Format {
  const { format, stdout = process.stdout } = target;
  const output = outputOf(target);
  if (output === undefined) {
    if (format !== 'xlsx' && format !== 'sqlite') return format ?? ((stdout as WriteStream).isTTY ? 'table' : 'json');
    const remedy = `Add -o records.${format}`;
    throw new UsageError({ code: 'needs-file', cause: `the format ${format} needs a file to write to`, remedy });
  }
  if (isPostgresUrl(output)) return 'postgres';
  const at = { file: withoutPassword(output) };
  if (/^[a-z][a-z\d+]+:\/\//i.test(output)) {
    const remedy = 'Name a file or a postgres:// address';
    throw new UsageError({ code: 'unknown-format', at, cause: 'records cannot be written to this address', remedy });
  }
  const found = format ?? formatByEnding(output);
  if (found) return found;
  const remedy = /\.elog$/i.test(output)
    ? 'Here -o is for the records. auto and harvest save their wrapper with --save'
    : `End it in one of ${Object.keys(FORMAT_BY_ENDING).join(' ')}, or add --format`;
  throw new UsageError({ code: 'unknown-format', at, cause: "this file's ending names no known format", remedy });
}
