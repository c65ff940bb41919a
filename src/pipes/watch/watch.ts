import { existsSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { stringify } from 'yaml';
import { isWebAddress, shownAddress } from '../../fetch/request.js';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { readTextFile } from '../../formats/text-file.js';
import { loadPage } from '../../engine/samples.js';
import { PRIVATE_FILE } from '../../store/state-folder.js';
import { redacted } from '../../syntax/redact.js';
import { reporterOf } from '../../syntax/reporter.js';
import { saveWrapper } from '../../learn/save.js';
import { UsageError, type Problem, type Reporter } from '../../syntax/problem.js';
import { checkFields } from '../changes/dataset.js';
import { compileCondition } from '../definition/condition.js';
import { listOf, PIPE_VERSION, type DeliveryDefinition, type SourceDefinition } from '../definition/format.js';
import { pipeNameOf } from '../definition/pipe.js';
import { parseInterval } from '../definition/schedule.js';
import { linesOfPage, onlyPage } from '../flow/lines.js';
import type { RunResult } from '../flow/run-sources.js';
import { pipe, reportRun, type PipeOptions } from '../once.js';
import type { Log } from '../service/log.js';
import { Service } from '../service/service.js';
import { domainWith, wrapperCovering } from './draft.js';
import { deliveryTo } from './targets.js';

export interface WatchOptions extends Pick<PipeOptions, 'database' | 'reporter'> {
  /** A CSS selector for the part to watch. */
  readonly select?: string;
  /** An interval, by default `1h`. */
  readonly every?: string;
  /** Web addresses, mail addresses or Atom files. */
  readonly notify?: string | readonly string[];
  /** A condition on each change, such as `price fell by over 5%`. */
  readonly when?: string;
  /** Watch lines of text, even where the page has records. */
  readonly text?: boolean;
  readonly browser?: boolean;
  /** The pipe file to write. By default it is named after the page. */
  readonly output?: string;
  /** Run once, and leave later runs to cron or a server. */
  readonly once?: boolean;
  readonly onChanges?: (changes: RunResult['changes']) => void;
}

export interface Watch {
  readonly file: string;
  close(): Promise<void>;
}

const DEFAULT_INTERVAL = '1h';
const MOST_PAGES = 10;
const LONGEST_NAME = 60;

/** Writes a pipe for one page, and runs it on its schedule. The same call again goes on where it stopped. */
export async function watch(page: string, options: WatchOptions = {}): Promise<Watch> {
  const { database, onChanges, output: file = `${nameFor(page)}.pipe.yaml` } = options;
  const reporter = reporterOf(options);
  await writePipe(page, file, options, reporter);
  if (options.once) {
    const { changes } = await pipe(file, { database, reporter });
    onChanges?.(changes);
    return { file, close: () => Promise.resolve() };
  }
  const service = await Service.start({
    folder: dirname(file),
    only: basename(file),
    database,
    log: logTo(reporter),
    onRun(result) {
      reportRun(result, { ...reporter, fail: reporter.warn });
      onChanges?.(result.changes);
    },
  });
  return { file, close: () => service.close() };
}

function nameFor(page: string): string {
  const words = (isWebAddress(page) ? page.replace(/^\w+:\/\/([^/@]*@)?(www\.)?/, '') : basename(page))
    .replace(/\.html?$/i, '')
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join('-').toLowerCase().slice(0, LONGEST_NAME) ?? 'watch';
}

async function writePipe(page: string, file: string, options: WatchOptions, reporter: Reporter): Promise<void> {
  const { select, every = DEFAULT_INTERVAL, when, text, browser } = options;
  const notify = listOf(options.notify);
  if (!/\.ya?ml$/i.test(file)) {
    throw new UsageError({ code: 'bad-name', at: { file }, cause: 'a pipe is a YAML file', remedy: 'End it in .yaml' });
  }
  const shown = shownInput(page);
  const heading = `# Written by wrapsmith watch for ${JSON.stringify({ page: shown, select, every, notify, when, text, browser })}\n`;
  if (existsSync(file)) {
    const [first = ''] = (await readTextFile(file)).split(/(?<=\n)/, 1);
    if (first.replace(/(?<="page":"@?\w+:\/\/)[^/?#"]*@/, '') !== heading) throw alreadyThere(file);
    // Version 0.1.0 wrote the login into the pipe.
    await (first === heading ? keepLogin(page, file) : chmod(file, PRIVATE_FILE));
    return reporter.inform(`Going on with ${file}.`);
  }
  parseInterval(every);
  if (when) compileCondition(when);
  const deliver: Record<string, DeliveryDefinition> = {};
  for (const [index, [name, definition]] of notify.map(deliveryTo).entries()) {
    const placed = 'atom' in definition ? { atom: relative(dirname(file), definition.atom) } : definition;
    deliver[name in deliver ? `${name}${index + 1}` : name] = { ...placed, when };
  }
  const source = { ...(await sourceFor(page, file, options, reporter)), browser };
  const definition = {
    version: PIPE_VERSION,
    title: shown.replace(/^@/, ''),
    every,
    sources: { page: source },
    deliver,
  };
  if (await keepLogin(page, file))
    reporter.inform(`The login is kept in ${loginFileOf(file)}, which only you may read.`);
  // Whoever knows a webhook's address can post to it, and a page's address may hold a key.
  const address = hasLogin(page) ? shown : page;
  const isPrivate = notify.some(isWebAddress) || redacted(address) !== address;
  const yaml = heading + stringify(definition, { lineWidth: 0 });
  await writeFileAtomically(file, yaml, isPrivate ? PRIVATE_FILE : undefined);
  reporter.inform(`Wrote ${file}.`);
}

async function sourceFor(
  input: string,
  file: string,
  options: WatchOptions,
  reporter: Reporter,
): Promise<SourceDefinition> {
  const { select, when, browser } = options;
  const page = await loadPage(input, { browser, reporter });
  const address = hasLogin(input) ? `@${basename(loginFileOf(file))}` : addressFrom(dirname(file), input);
  const lines = linesOfPage(page, { select }).records.map(({ line }) => line);
  const draft = options.text ? undefined : wrapperCovering(page, lines, select !== undefined);
  const needed = when ? compileCondition(when).fields : [];
  const mayHarvest = !draft && !options.text && !select && needed.some((field) => field !== 'line');
  const domain = mayHarvest && (await domainWith(needed, hasLogin(input) ? input : page.source, { browser }));
  if (domain) {
    reporter.inform(`Watching the ${domain} on each page.`);
    return { harvest: address, domain };
  }
  checkFields(needed, draft?.columns ?? [{ name: 'line' }], { file: shownInput(input) });
  if (!draft) {
    if (page.source !== shownInput(input)) await onlyPage(input, { browser, reporter });
    reporter.inform('Watching lines of text.');
    return { text: address, select };
  }
  const wrapper = `${pipeNameOf(file)}.elog`;
  const path = join(dirname(file), wrapper);
  if (existsSync(path)) throw alreadyThere(path);
  const { extractor } = await saveWrapper(draft.elog, [page], path, reporter);
  const fields = extractor.columns.map(({ name }) => name).join(', ');
  reporter.inform(`Watching records with the fields ${fields}. For all of the page's text instead, add --text.`);
  return { wrapper, pages: address, maxPages: extractor.follows.roots ? MOST_PAGES : undefined };
}

const shownInput = (input: string): string => input.replace(/[^@].*/s, (address) => shownAddress(address));
const hasLogin = (input: string): boolean => shownAddress(input) !== input;
const loginFileOf = (file: string): string => join(dirname(file), `${pipeNameOf(file)}.private.txt`);

/** A pipe's file is shown and shared. So an address with a password goes into a list of pages that only its owner reads. */
async function keepLogin(input: string, file: string): Promise<boolean> {
  if (hasLogin(input)) await writeFileAtomically(loginFileOf(file), `${input}\n`, PRIVATE_FILE);
  return hasLogin(input);
}

/** The page, or the list after an `@`, as a pipe in `folder` names it. */
function addressFrom(folder: string, input: string): string {
  const place = input.replace(/^@/, '');
  return isWebAddress(place) ? input : input.replace(place, () => relative(folder, place));
}

function alreadyThere(file: string): UsageError {
  const remedy = 'Edit it, delete it, or name another pipe with -o';
  return new UsageError({ code: 'file-exists', at: { file }, cause: 'this file exists, from other settings', remedy });
}

/** Passes on what a service logs of failures besides runs. */
function logTo({ warn }: Reporter): Log {
  const write = ({ problem, error }: { problem?: Problem; error?: string }, message: string): void => {
    if (problem) warn(problem);
    else if (error) warn({ code: 'delivery-failed', cause: `${message}: ${error.replace(/\.$/, '')}` });
  };
  return { info: () => undefined, warn: write, error: write };
}
