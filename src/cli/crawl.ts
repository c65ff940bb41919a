// The flags and the last step of every command that gives the records of pages.
import { existsSync } from 'node:fs';
import { Option, type Command } from 'commander';
import type { CrawlOptions } from '../engine/options.js';
import type { Run } from '../engine/run.js';
import { formatOf, outputOf } from '../formats/target.js';
import { writeRecords } from '../formats/write.js';
import { workersAt } from '../pipes/shared/workers.js';
import type { DataRecord } from '../records/record.js';
import { DEFAULT_RUNS_FOLDER } from '../store/state-folder.js';
import { caller } from './caller.js';
import { wholeNumber } from './flags.js';
import { addOutputOptions, emit, type OutputFlags, type ValueFlags } from './output.js';
import { addPageOptions, pageOptionsOf, type PageFlags } from './page-options.js';
import { terminal } from './terminal.js';

export interface CrawlFlags
  extends
    OutputFlags,
    ValueFlags,
    PageFlags,
    Pick<CrawlOptions, 'jobs' | 'maxDepth' | 'resume' | 'newOnly' | 'state' | 'strict'> {
  readonly database?: string;
}

export function addCrawlOptions(command: Command): Command {
  const options = [
    new Option('--resume', 'go on from where the same command was stopped'),
    new Option('--new-only', 'give only the records that no earlier run with this flag gave'),
    new Option('--state <folder>', `where those two keep their files (default: ${DEFAULT_RUNS_FOLDER})`),
    new Option('--strict', 'take a run with any warning for incomplete'),
    new Option('--max-depth <number>', 'links between a start page and a further page').argParser(wholeNumber(0)),
    new Option('--database <url>', 'share the pages with the workers at this postgres:// address'),
    new Option('-j, --jobs <number>', 'threads (default: one for each core, in a large run)').argParser(wholeNumber(1)),
  ];
  addOutputOptions(command);
  for (const option of options) command.addOption(option.helpGroup('Crawling:'));
  return addPageOptions(command);
}

/** Refuses a format that cannot be written, before any page is read. */
export function crawlOptionsOf(flags: CrawlFlags): CrawlOptions {
  const { raw, provenance, locale, jobs, maxDepth, newOnly, state, strict } = flags;
  // A tool cannot be resumed, so it keeps no journal.
  const resume = caller ? false : flags.resume;
  const workers = flags.database === undefined ? undefined : workersAt(flags.database);
  formatOf(flags);
  return { ...pageOptionsOf(flags), workers, raw, provenance, locale, jobs, maxDepth, resume, newOnly, state, strict };
}

type Write = (records: AsyncIterable<DataRecord>, target: OutputFlags) => Promise<unknown>;

/** Writes a run's records, in the format of the flags unless the command has its own way to `write` them. */
export function emitRun(run: Run, flags: OutputFlags, write?: Write): Promise<void> {
  const { columns, key, stats } = run;
  return deliver(run, flags, async (target) => {
    const rest = run.records();
    const first = await rest.next();
    if (first.done && stats.known > 0) {
      // That is no failure, and the last run's file must not pass for this one's.
      await writeRecords({ columns, key, records: [] }, { ...target, allowEmpty: true }, terminal);
      return terminal.inform(stats.isComplete ? 'Nothing is new.' : 'Nothing is new on the pages that could be read.');
    }
    // A command's own way to write may have no word for that.
    if (first.done && stats.failed === 0) write = undefined;
    const records = (async function* () {
      if (!first.done) yield first.value;
      yield* rest;
    })();
    await (write ? write(records, target) : emit({ columns, key, records }, target));
  });
}

/** Has `write` take the run's results, and only then notes them as delivered. */
export async function deliver(
  run: Run,
  flags: OutputFlags,
  write: (target: OutputFlags) => Promise<void>,
): Promise<void> {
  const output = outputOf(flags);
  const setsAside = output !== undefined && formatOf(flags) !== 'sqlite' && existsSync(output);
  try {
    await write({ ...flags, verdict: run.stats });
    // What went to a partial file must come again in the output itself.
    await run.commit(run.stats.isComplete || !setsAside);
  } finally {
    await run.close();
  }
}
