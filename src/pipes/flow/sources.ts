// Reads each kind of source. Nothing here throws: a failure is part of the reading.
import { isDeepStrictEqual } from 'node:util';
import type { CompiledWrapper } from '../../extract/compile.js';
import { isWebAddress } from '../../fetch/target.js';
import type { PageOptions } from '../../commands/pages.js';
import { collect } from '../../records/record.js';
import { problemOf, type Problem } from '../../syntax/problem.js';
import { listOf, type SourceDefinition } from '../definition/format.js';
import type { PipeSource } from '../definition/pipe.js';
import { withGrantRemedy } from '../grants.js';
import type { Snapshot } from '../state/snapshots.js';
import { linesOfPage, onlyPage } from './lines.js';
import { emptiedPages, withLastGood } from './partial.js';
import type { Reading } from './source-step.js';
import { untraced } from './step.js';
import { localPath, sharedFetchOptions, type Surroundings } from './surroundings.js';
import { readWrapperSource } from './wrapper-source.js';

export type Found = Omit<Reading, 'warnings' | 'readAt'>;

/** What a reader of one kind of source is given. */
export interface Errand {
  readonly source: PipeSource;
  readonly stored?: Snapshot;
  readonly surroundings: Surroundings;
  /** A repaired wrapper to try in place of the source's own. */
  readonly candidate?: CompiledWrapper;
  /** The source's fetch settings, with a reporter that notes warnings and failed pages. */
  readonly options: PageOptions & { locale?: string };
  /** The source's pages, with files named from the pipe's folder. */
  pagesOf(written: string | readonly string[] | undefined): string[];
}

const MOST_WARNINGS = 20;

export async function readSource(
  source: PipeSource,
  stored: Snapshot | undefined,
  surroundings: Surroundings,
  candidate?: CompiledWrapper,
): Promise<Reading> {
  const heard: Problem[] = [];
  const failures: Problem[] = [];
  const reporter = {
    warn: (problem: Problem) => void heard.push(problem),
    fail: (problem: Problem) => void failures.push(problem),
  };
  const pagesOf: Errand['pagesOf'] = (written) =>
    listOf(written).map((page) => {
      if (isWebAddress(page.replace(/^@/, ''))) return page;
      return page.startsWith('@') ? `@${localPath(surroundings, page.slice(1))}` : localPath(surroundings, page);
    });
  let found: Found = {};
  try {
    const options = { ...fetchOptionsOf(source.definition, surroundings), reporter };
    found = await read({ source, stored, surroundings, candidate, options, pagesOf });
  } catch (error) {
    failures.push(problemOf(error));
  }
  if (!source.definition.allowEmpty) failures.push(...emptiedPages(heard, stored));
  // The pipe has asked for its page limit.
  const warnings = heard.filter((each) => each.code !== 'page-limit' && !failures.includes(each));
  const reading = { ...found, warnings: warnings.slice(0, MOST_WARNINGS), readAt: Date.now() };
  if (failures.length === 0) return reading;
  const table = found.table && withLastGood(found.table, stored);
  return { ...reading, table, problem: { at: source.at, ...firstOf(failures) } };
}

export function firstOf([first, ...others]: readonly Problem[]): Problem {
  const more = others.length > 0 ? ` (and ${others.length} more failed)` : '';
  return withGrantRemedy({ ...first!, cause: first!.cause + more });
}

function fetchOptionsOf(definition: SourceDefinition, surroundings: Surroundings): Errand['options'] {
  if ('file' in definition) return {};
  const { locale, encoding, ignoreRobots, browser, rate, perHost, retries, timeout, headers, hosts, session } =
    definition;
  const own = {
    locale,
    encoding,
    ignoreRobots,
    browser,
    rate,
    perHost,
    retries,
    timeout,
    headers,
    hosts: listOf(hosts),
  };
  return { ...sharedFetchOptions(surroundings), ...own, session: session && localPath(surroundings, session) };
}

async function read(errand: Errand): Promise<Found> {
  const { definition } = errand.source;
  if ('wrapper' in definition) return readWrapperSource(definition, errand);
  if ('harvest' in definition) return readHarvest(definition, errand);
  if ('tables' in definition) return readTables(definition, errand);
  if ('text' in definition) return readText(definition, errand);
  const { readTable } = await import('../../formats/read-table.js');
  const reporter = { warn: (problem: Problem) => errand.options.reporter?.warn?.(problem) };
  const { columns, records } = await readTable(localPath(errand.surroundings, definition.file), { reporter });
  return { table: { columns, records }, recipe: definition.file };
}

async function readHarvest(definition: SourceDefinition<'harvest'>, errand: Errand): Promise<Found> {
  const { streamHarvest } = await import('../../commands/harvest.js');
  const { harvest: pages, domain } = definition;
  const [schema, ontology] = [definition.schema, definition.ontology].map(
    (file) => file && localPath(errand.surroundings, file),
  );
  const options = { ...errand.options, domain, schema, ontology, provenance: true };
  const { columns, key, records } = await streamHarvest(errand.pagesOf(pages), options);
  return {
    table: untraced({ columns, key, records: await collect(records) }),
    recipe: [pages, domain, definition.schema],
  };
}

async function readTables({ tables: pages, pick }: SourceDefinition<'tables'>, errand: Errand): Promise<Found> {
  const { tables } = await import('../../commands/tables.js');
  const { recordsOfTables } = await import('../../extract/tables/records.js');
  const found = await tables(errand.pagesOf(pages), { ...errand.options, pick, provenance: true });
  // The largest table is the one meant, and others with its columns continue it.
  const [largest] = found.toSorted((a, b) => b.rows.length - a.rows.length);
  const { columns, records } = recordsOfTables(
    found.filter((table) => isDeepStrictEqual(table.columns, largest!.columns)),
  );
  return { table: untraced({ columns, records: await collect(records) }), recipe: [pages, pick] };
}

async function readText(definition: SourceDefinition<'text'>, { options, pagesOf }: Errand): Promise<Found> {
  const { text, select, exclude, exact } = definition;
  const page = await onlyPage(pagesOf(text)[0]!, options);
  for (const problem of page.problems) options.reporter?.warn?.(problem);
  const { lines, layout } = linesOfPage(page, definition);
  const table = { columns: [{ name: 'line' }], key: ['line'], records: lines.map((line) => ({ line })) };
  return { table, layout, recipe: [text, select, exclude, exact] };
}
