import { statSync } from 'node:fs';
import type { Command, Option } from 'commander';
import { compileRead } from '../../commands/read.js';
import { Run } from '../../engine/run.js';
import type { ReadSettings } from '../../extract/read/extractor.js';
import { mapAhead } from '../../fetch/concurrency.js';
import { markdownDocumentOf, PageFiles } from '../../formats/page-files.js';
import { writeResultFile } from '../../formats/result-file.js';
import { FORMATS, outputOf } from '../../formats/target.js';
import { collect, type DataRecord } from '../../records/record.js';
import { counted } from '../../syntax/counted.js';
import { UsageError } from '../../syntax/problem.js';
import { addCrawlOptions, crawlOptionsOf, emitRun, type CrawlFlags } from '../crawl.js';
import { repeated } from '../flags.js';
import { emitText, type OutputFlags } from '../output.js';
import { PAGES_HELP } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags extends Omit<CrawlFlags, 'format'>, ReadSettings {
  readonly format?: CrawlFlags['format'] | 'markdown';
}

const EXAMPLES = `
Examples:
  wrapsmith read https://example.org/news/harbour --format markdown
  wrapsmith read saved/ -o articles.jsonl
  wrapsmith read https://example.org/docs/ --crawl --exclude /v1/ -o manual/`;

/** Each file waits for the disk before it replaces the old one. */
const FILES_AT_ONCE = 8;

export function define(command: Command): void {
  command
    .argument('<page...>', PAGES_HELP)
    .option('--crawl', 'read the whole site below each address, by its sitemap and its links')
    .option('--include <pattern>', 'crawl only addresses that hold this text, in which * is anything', repeated)
    .option('--exclude <pattern>', 'do not crawl addresses that hold this text', repeated)
    .option('--provenance', 'add the origin of the title, the authors, the date and the next page');
  addCrawlOptions(command).addHelpText('after', EXAMPLES).action(act);
  const option = (name: string): Option => command.options.find(({ long }) => long === name)!;
  option('--format').choices(['markdown', ...FORMATS]).description = 'by default Markdown on a terminal, else JSON';
  option('--output').description = 'write to a file, whose ending picks the format, or Markdown files to a folder/';
}

async function act(pages: string[], { format, crawl, include, exclude, ...flags }: Flags): Promise<void> {
  const output = outputOf(flags);
  const isFolder =
    output !== undefined && (/[/\\]$/.test(output) || statSync(output, { throwIfNoEntry: false })?.isDirectory());
  const impliesMarkdown = output === undefined ? process.stdout.isTTY : isFolder || /\.(?:md|markdown)$/i.test(output);
  const asked = format ?? (impliesMarkdown ? 'markdown' : undefined);
  if (isFolder) checkFolder(output, asked);
  if (asked === 'markdown' && flags.bom)
    throw new UsageError({
      code: 'needs-csv',
      cause: '--bom is for CSV and TSV, and not for Markdown',
      remedy: 'Leave it out',
    });
  // Markdown is written as ready-made text, for which any format of text stands in.
  const target = { ...flags, format: asked === 'markdown' ? 'jsonl' : asked } as const;
  const options = { ...crawlOptionsOf(target), crawl, include, exclude };
  const run = await Run.open(await compileRead(options), pages, options);
  if (isFolder) await writeFolder(run, new PageFiles(output, pages, Boolean(crawl)), output);
  else await emitRun(run, target, asked === 'markdown' ? writeDocuments : undefined);
  if (crawl && run.stats.pages === 1 && run.stats.isComplete && !run.stats.cutShort && flags.maxDepth !== 0) {
    const remedy = 'Start further up, check --include and --exclude, or use --browser if scripts make the links';
    terminal.warn({ code: 'one-page', cause: 'the crawl found no other page below its start', remedy });
  }
}

function checkFolder(folder: string, format: Flags['format']): void {
  const at = { file: folder };
  if (format !== 'markdown') {
    const remedy = `Leave out --format, or name a file, as in -o pages.${format}`;
    throw new UsageError({ code: 'needs-file', at, cause: `a folder takes Markdown files, and not ${format}`, remedy });
  }
  if (statSync(folder.replace(/(?<=.)[/\\]+$/, ''), { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UsageError({ code: 'not-a-folder', at, cause: 'a file has this name already', remedy: 'Choose another' });
}

async function writeDocuments(records: AsyncIterable<DataRecord>, target: OutputFlags): Promise<void> {
  let count = 0;
  async function* documents(): AsyncGenerator<string> {
    for await (const record of records) yield (count++ > 0 ? '\n' : '') + markdownDocumentOf(record);
  }
  await emitText(documents(), target);
  if (count === 0) terminal.fail({ code: 'nothing-found', cause: 'no page had content to read' });
}

/** Each file is whole by itself, so a page that fails leaves only its own file as it was. */
async function writeFolder(run: Run, files: PageFiles, folder: string): Promise<void> {
  const { stats } = run;
  try {
    const written = mapAhead(run.records(), FILES_AT_ONCE, (record) => {
      const path = files.pathOf(String(record._source));
      return writeResultFile(
        path,
        markdownDocumentOf(record),
        () => ({ isComplete: !stats.hasGaps(record) }),
        terminal,
      );
    });
    await collect(written);
    await run.commit();
  } finally {
    await run.close();
  }
  if (stats.records > 0) terminal.inform(`Wrote ${counted(stats.records, 'page')} to ${folder}`);
  else if (stats.known > 0) terminal.inform('Nothing is new.');
  else
    terminal.fail({ code: 'nothing-found', cause: `no page had content to read, so nothing was written to ${folder}` });
}
