import { stat } from 'node:fs/promises';
import { byRows, readColumns } from '../formats/read-table.js';
import { tableOfRecords } from '../formats/readers/column-types.js';
import { readTextFile } from '../formats/text-file.js';
import { fuseRecords, type Fusion, type FusionOptions, type FusionSource } from '../integrate/fuse/fuse.js';
import { parseTrace, type FusionTrace } from '../integrate/fuse/trace.js';
import { plainOf } from '../records/record.js';
import type { Schema } from '../records/schema/schema.js';
import { recordValidator } from '../records/schema/validate.js';
import { UsageError, type Reporter } from '../syntax/problem.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';
import { readOntology, readSchema } from '../engine/load.js';

export interface FuseOptions extends ReportOptions, Omit<FusionOptions, 'schema' | 'ontology' | 'since'> {
  /** An XSD or DTD file. */
  readonly schema?: string;
  /** A Turtle or RDF/XML file. */
  readonly ontology?: string;
  /** An earlier run's trace, or its file, to be told what has changed. */
  readonly since?: string | FusionTrace;
  /** Leave the files' numbers and dates as text. A schema still types its fields. */
  readonly raw?: boolean;
  readonly encoding?: string;
}

/** A data file, or records at hand, whose columns are by default the fields that they have. */
export type FuseInput = string | (Omit<FusionSource, 'columns'> & Partial<Pick<FusionSource, 'columns'>>);

export interface FuseResult extends Omit<Fusion, 'problems'> {
  readonly schema?: Schema;
}

/** Cleans, matches and merges the records of several sources, each a data file or records at hand. */
export async function fuse(inputs: readonly FuseInput[], options: FuseOptions = {}): Promise<FuseResult> {
  const reporter = reporterOf(options);
  refuseRepeats(inputs.map((input) => (typeof input === 'string' ? input : input.name)));
  const schema = options.schema === undefined ? undefined : await readSchema(options.schema);
  const ontology = options.ontology === undefined ? undefined : await readOntology(options.ontology);
  const since =
    typeof options.since === 'string'
      ? parseTrace({ file: options.since, text: await readTextFile(options.since) })
      : options.since;
  const sources: FusionSource[] = [];
  for (const input of inputs) {
    if (typeof input === 'string') sources.push(await readDataFile(input, options, reporter));
    else {
      const records = input.records.map(plainOf);
      sources.push({ ...input, records, columns: input.columns ?? tableOfRecords(records).columns });
    }
  }

  const validate = schema && (await recordValidator(schema));
  const { problems, ...fusion } = fuseRecords(sources, { ...options, schema, ontology, since }, validate);
  for (const problem of problems) reporter.warn(problem);
  for (const { rows, reason } of fusion.trace.rejected) {
    reporter.warn({ code: 'rejected-record', at: { file: rows.join(', ') }, cause: `rejected, because ${reason}` });
  }
  return { ...fusion, schema };
}

function refuseRepeats(names: readonly string[]): void {
  const repeated = names.find((name, at) => names.indexOf(name) < at);
  if (repeated === undefined) return;
  throw new UsageError({
    code: 'repeated-source',
    at: { file: repeated },
    cause: 'this source is named twice, and would vote twice',
    remedy: 'Name it once, and give it more weight with --trust',
  });
}

async function readDataFile(
  path: string,
  { raw, locale, encoding }: FuseOptions,
  reporter: Reporter,
): Promise<FusionSource> {
  const table = await readColumns(path, { raw, locale, encoding, reporter });
  // The path may name a sheet, as in `prices.xlsx#March`.
  const file = await stat(path).catch(() => stat(path.slice(0, path.lastIndexOf('#'))));
  const isTyped = table.values.some((column, at) => column.some((value, row) => value !== table.written[at]![row]));
  const written = isTyped ? byRows({ ...table, values: table.written }).records : undefined;
  return { ...byRows(table), name: path, written, time: file.mtime.toISOString() };
}
