import type { Command } from 'commander';
import type { PageTable } from '../../extract/tables/records.js';
import { formatOf } from '../../formats/target.js';
import { collect, type Column } from '../../records/record.js';
import { compileTables, streamsOf } from '../../commands/tables.js';
import { Run } from '../../engine/run.js';
import type { TablesSettings } from '../../extract/tables/extractor.js';
import { addCrawlOptions, crawlOptionsOf, emitRun, type CrawlFlags } from '../crawl.js';
import { addValueOptions, emitTables, emitText } from '../output.js';
import { PAGES_HELP } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags extends CrawlFlags, TablesSettings {}

const EXAMPLES = `
Examples:
  wrapsmith tables https://example.org/statistics -o statistics.xlsx
  wrapsmith tables report.pdf --pages 3-7 --pick Exports -o exports.csv
  wrapsmith tables staff.html --within ul.people`;

export function define(command: Command): void {
  command
    .argument('<page...>', PAGES_HELP)
    .option('--pick <number|text>', 'only the table of this number, or those that mention this text', numberOrText)
    .option('--within <selector>', 'turn what a CSS selector selects into a table, whatever its markup')
    .option('--grid', 'give every row, headers too, as text')
    .addHelpText('after', EXAMPLES);
  addCrawlOptions(addValueOptions(command)).action(act);
}

/** Four digits are a year to search for. */
function numberOrText(text: string): number | string {
  return /^\d{1,3}$/.test(text) ? Number(text) : text;
}

async function act(pages: string[], flags: Flags): Promise<void> {
  const { pick, within, grid } = flags;
  const options = { ...crawlOptionsOf(flags), pick, within, grid };
  const run = await Run.open(await compileTables(options), pages, options);
  await emitRun(run, flags, (found, target) => write(found as AsyncIterable<PageTable>, run.inputs.columns, target));
}

async function write(found: AsyncIterable<PageTable>, inputs: readonly Column[], flags: Flags): Promise<void> {
  const format = formatOf(flags);
  if (format === 'json' || format === 'jsonl') return emitText(jsonText(found, format), flags);
  const tables = await collect(found);
  if (tables.length === 0) return; // Each page has been told why.
  const streams = streamsOf(tables, inputs, { ...flags, format });
  if (streams.length > 1 && (format === 'csv' || format === 'tsv')) {
    terminal.warn({
      code: 'several-tables',
      cause: `${streams.length} tables with different columns follow one another, parted by empty lines`,
      remedy: 'Choose one with --pick, or write xlsx for a sheet each',
    });
  }
  await emitTables(streams, flags);
}

async function* jsonText(tables: AsyncIterable<PageTable>, format: 'json' | 'jsonl'): AsyncGenerator<string> {
  let isFirst = true;
  for await (const table of tables) {
    yield format === 'jsonl' ? `${JSON.stringify(table)}\n` : `${isFirst ? '[' : ','}\n  ${JSON.stringify(table)}`;
    isFirst = false;
  }
  if (format === 'json' && !isFirst) yield '\n]\n';
}
