import { Option, type Command } from 'commander';
import { openRun, type RunOptions } from '../../jobs/run.js';
import { pairs, wholeNumber } from '../flags.js';
import { addOutputOptions, addValueOptions, emit, emitText, formatOf } from '../output.js';
import type { OutputFlags, ValueFlags } from '../output.js';
import { addPageOptions, pageOptionsOf, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags extends OutputFlags, ValueFlags, PageFlags, Pick<RunOptions, 'jobs' | 'maxDepth'> {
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
    .argument('[page...]', "the pages to start from (default: the wrapper's own address)");
  addValueOptions(addOutputOptions(command));
  const crawling = [
    new Option('--param <name=value>', "a value for one of the wrapper's parameters").argParser(pairs),
    new Option('--params <file>', 'run once for each row of a table, whose columns are parameters'),
    new Option('--max-depth <number>', 'links between a start page and a further page').argParser(wholeNumber(0)),
    new Option('-j, --jobs <number>', 'threads (default: one for each core, in a large job)').argParser(wholeNumber(1)),
  ];
  for (const option of crawling) command.addOption(option.helpGroup('Crawling:'));
  addPageOptions(command).addHelpText('after', EXAMPLES).action(act);
}

async function act(wrapper: string, pages: string[], flags: Flags): Promise<void> {
  const { raw, provenance, locale, jobs, maxDepth, param: params, params: paramSets } = flags;
  const xml = formatOf(flags) === 'xml';
  const own = { raw, provenance, locale, jobs, maxDepth, params, paramSets, xml };
  const run = await openRun(wrapper, pages, { ...pageOptionsOf(flags), ...own });
  if (xml) await emitText(xmlDocument(run.elements()), flags);
  else await emit({ columns: run.columns, key: run.key, records: run.records() }, flags);
  await run.commit();
}

/** One root is the document element. Several need one around them. */
async function* xmlDocument(elements: AsyncIterable<string>): AsyncGenerator<string> {
  const declaration = '<?xml version="1.0" encoding="UTF-8"?>\n';
  let first = '';
  let count = 0;
  for await (const element of elements) {
    if (++count === 1) first = element;
    else yield `${count === 2 ? `${declaration}<documents>\n${first}\n` : ''}${element}\n`;
  }
  if (count === 0) terminal.fail({ code: 'nothing-found', cause: 'no records were found' });
  else yield count === 1 ? `${declaration}${first}\n` : '</documents>\n';
}
