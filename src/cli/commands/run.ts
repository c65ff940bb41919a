import { Option, type Command } from 'commander';
import { writeRecords } from '../../formats/write.js';
import { openRun, type RunOptions } from '../../commands/run.js';
import { XML_DECLARATION } from '../../page/markup.js';
import type { DataRecord } from '../../records/record.js';
import type { MemoryOptions } from '../../engine/memory.js';
import type { Run } from '../../engine/run.js';
import { DEFAULT_STATE_FOLDER } from '../../engine/state.js';
import { wholeNumber } from '../flags.js';
import {
  addOutputOptions,
  addValueOptions,
  emit,
  emitText,
  formatOf,
  type OutputFlags,
  type ValueFlags,
} from '../output.js';
import { addPageOptions, pageOptionsOf, paramOption, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags
  extends
    OutputFlags,
    ValueFlags,
    PageFlags,
    Pick<RunOptions, 'jobs' | 'maxDepth' | 'files' | 'strict' | keyof MemoryOptions> {
  readonly param?: Record<string, string>;
  readonly params?: string;
}

const EXAMPLES = `
A page is a file, a folder, a glob, an address, a range such as 'https://example.org/?page={1..50}',
@list.txt, @table.csv#column, @https://example.org/sitemap.xml, or - for standard input.

Examples:
  wrapsmith run examples/shop.elog examples/shop/page-1.html
  wrapsmith run search.elog --params towns.csv --resume -o results.xlsx`;

export function define(command: Command): void {
  command
    .argument('<wrapper>', 'an .elog, .w4f or .mdl file')
    .argument('[page...]', "the pages to start from (default: the wrapper's own address)")
    .option('--strict', "fail, and replace no file, if the pages no longer fit the wrapper's fingerprint");
  addValueOptions(addOutputOptions(command));
  const crawling = [
    paramOption(),
    new Option('--params <file>', 'run once for each row of a table, whose columns are parameters'),
    new Option('--files <folder>', 'save the images and documents that fields of the type file point to'),
    new Option('--resume', 'keep the progress, and go on from where the same command was stopped'),
    new Option('--new-only', 'give only records whose @key no earlier run gave'),
    new Option('--state <folder>', `where those two keep their files (default: ${DEFAULT_STATE_FOLDER})`),
    new Option('--max-depth <number>', 'links between a start page and a further page').argParser(wholeNumber(0)),
    new Option('-j, --jobs <number>', 'threads (default: one for each core, in a large job)').argParser(wholeNumber(1)),
  ];
  for (const option of crawling) command.addOption(option.helpGroup('Crawling:'));
  addPageOptions(command).addHelpText('after', EXAMPLES).action(act);
}

async function act(wrapper: string, pages: string[], flags: Flags): Promise<void> {
  const { raw, provenance, locale, jobs, maxDepth, files, resume, newOnly, state, strict } = flags;
  const run = await openRun(wrapper, pages, {
    ...pageOptionsOf(flags),
    ...{ raw, provenance, locale, jobs, maxDepth, files, resume, newOnly, state, strict },
    params: flags.param,
    paramSets: flags.params,
    xml: formatOf(flags) === 'xml',
  });
  await (run.isXml ? emitText(xmlDocument(run.elements()), flags) : emitRecords(run, flags));
  await run.commit();
}

async function emitRecords(run: Run, flags: OutputFlags): Promise<void> {
  const { columns, key, progress } = run;
  const rest = run.records();
  const first = await rest.next();
  if (first.done && progress.known > 0) {
    // That is no failure, and the last run's file must not pass for this one's.
    await writeRecords({ columns, key, records: [] }, { ...flags, allowEmpty: true }, terminal);
    return terminal.inform('Nothing is new.');
  }
  async function* records(): AsyncGenerator<DataRecord> {
    if (!first.done) yield first.value;
    yield* rest;
  }
  await emit({ columns, key, records: records() }, flags).finally(() => rest.return(undefined));
}

/** One root is the document element, and several get one around them. Empty roots alone are no result. */
async function* xmlDocument(elements: AsyncIterable<string>): AsyncGenerator<string> {
  const held: string[] = [];
  let hasContent = false;
  let isOpen = false;
  for await (const element of elements) {
    hasContent ||= !/^<[^\s>]+( page="[^"]*")?\/>$/.test(element);
    held.push(`${element}\n`);
    if (!hasContent || (!isOpen && held.length === 1)) continue;
    yield (isOpen ? '' : `${XML_DECLARATION}<documents>\n`) + held.splice(0).join('');
    isOpen = true;
  }
  if (hasContent) yield isOpen ? '</documents>\n' : XML_DECLARATION + held.join('');
  else terminal.fail({ code: 'nothing-found', cause: 'no records were found' });
}
