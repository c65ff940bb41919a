// Reads each kind of source. Nothing here throws: a failure is part of the reading.
import { resolve } from 'node:path';
import type { CompiledWrapper } from '../../extract/compile.js';
import { assertInFolder } from '../../fetch/local.js';
import type { PageOptions } from '../../engine/options.js';
import { isWebAddress } from '../../fetch/request.js';
import { problemOf, type Problem } from '../../syntax/problem.js';
import { listOf, type SourceDefinition } from '../definition/format.js';
import type { PipeSource } from '../definition/pipe.js';
import type { Snapshot } from '../state/snapshots.js';
import { LINE_COLUMNS, linesOfPage, linesReadAnew, onlyPage } from './lines.js';
import type { Reading } from './source-step.js';
import { localPath, sharedFetchOptions, type PipeContext } from '../context.js';
import { firstOf, readPageSource, type SourceResult, type SourceContext } from './page-source.js';
import { isOnePerPage } from '../changes/dataset.js';
import type { NodeTable } from './step.js';

const MOST_WARNINGS = 20;

export async function readSource(
  source: PipeSource,
  stored: Snapshot | undefined,
  context: PipeContext,
  candidate?: CompiledWrapper,
): Promise<Reading> {
  const heard: Problem[] = [];
  const failures: Problem[] = [];
  const reporter = {
    warn: (problem: Problem) => void heard.push(problem),
    fail: (problem: Problem) => void failures.push(problem),
  };
  const pagesOf: SourceContext['pagesOf'] = (written) =>
    listOf(written).map((page) => {
      if (isWebAddress(page.replace(/^@/, ''))) return page;
      return page.startsWith('@') ? `@${localPath(context, page.slice(1))}` : localPath(context, page);
    });
  let found: SourceResult = {};
  try {
    const options = { ...fetchOptionsOf(source.definition, context), reporter };
    found = await read({ source, stored, context, candidate, options, pagesOf });
  } catch (error) {
    failures.push(problemOf(error));
  }
  if (!source.definition.allowEmpty) failures.push(...emptiedPages(heard, stored));
  // The pipe has asked for its page limit.
  const warnings = heard.filter((each) => each.code !== 'page-limit' && !failures.includes(each));
  const reading = { ...found, warnings: warnings.slice(0, MOST_WARNINGS), readAt: Date.now() };
  if (failures.length === 0) return reading;
  const table = found.table && withLastGood(found.table, stored);
  const all = [...(found.failures ?? []), ...failures];
  return { ...reading, table, failures: all, problem: { at: source.at, ...firstOf(failures) } };
}

function fetchOptionsOf(definition: SourceDefinition, context: PipeContext): PageOptions & { locale?: string } {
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
    pageChecks: definition.pageChecks,
  };
  const sessionFile = session && resolve(context.folder, session);
  if (sessionFile) assertInFolder(sessionFile, context.access);
  return { ...sharedFetchOptions(context), ...own, session: sessionFile };
}

async function read(reading: SourceContext): Promise<SourceResult> {
  const { definition } = reading.source;
  if ('text' in definition) return readText(definition, reading);
  if (!('file' in definition)) return readPageSource(definition, reading);
  const { readTable } = await import('../../formats/read-table.js');
  const { reporter } = reading.options;
  const { columns, records } = await readTable(localPath(reading.context, definition.file), { reporter });
  return { table: { columns, records }, recipe: definition.file, starts: [definition.file] };
}

async function readText(
  definition: SourceDefinition<'text'>,
  { options, pagesOf, stored }: SourceContext,
): Promise<SourceResult> {
  const { text, select, exclude, exact } = definition;
  const page = await onlyPage(pagesOf(text)[0]!, options);
  const { records, layout, leftOut } = linesOfPage(page, definition);
  const table = { columns: LINE_COLUMNS, key: ['line'], records };
  const isReadAnew = stored && stored.leftOut === undefined ? linesReadAnew(page, definition) : undefined;
  return { table, layout, leftOut, isReadAnew, recipe: [text, select, exclude, exact], starts: [text] };
}

const EMPTY_PAGE = new Set(['irrelevant-page', 'no-values']);

/** The pages that had records, and in which `harvest` now finds none, as when a consent form stands in their place. */
function emptiedPages(warnings: readonly Problem[], stored: Snapshot | undefined): Problem[] {
  const sources = new Set(stored?.records.map(({ _source }) => _source));
  return warnings.filter(({ code, at }) => EMPTY_PAGE.has(code) && sources.has(at?.file));
}

/**
 * Where each page is one record, a page that fails keeps its last good one and does not hold up the others.
 * Records of longer lists move between pages.
 */
function withLastGood(table: NodeTable, stored: Snapshot | undefined): NodeTable | undefined {
  const read = new Set(table.records.map(({ _source }) => _source));
  const earlier = stored?.records ?? [];
  const records = [...table.records, ...earlier.filter(({ _source }) => !read.has(_source))];
  return read.size > 0 && isOnePerPage(records) && isOnePerPage(stored ? earlier : records)
    ? { ...table, records }
    : undefined;
}
