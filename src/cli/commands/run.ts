import { Option, type Command } from 'commander';
import { readWrapper } from '../../engine/load.js';
import { Run } from '../../engine/run.js';
import { formatOf } from '../../formats/target.js';
import { XML_DECLARATION } from '../../page/markup.js';
import { addCrawlOptions, crawlOptionsOf, deliver, emitRun, type CrawlFlags } from '../crawl.js';
import { addValueOptions, emitText } from '../output.js';
import { terminal } from '../terminal.js';

interface Flags extends CrawlFlags {
  readonly files?: string;
}

const EXAMPLES = `
A page is a file, a folder, a glob, an address, a range such as 'https://example.org/?page={1..50}',
@list.txt, @table.csv#column, @https://example.org/sitemap.xml, or - for standard input.

Examples:
  wrapsmith run examples/shop.elog examples/shop/page-1.html
  wrapsmith run search.elog --params towns.csv -o results.xlsx`;

export function define(command: Command): void {
  const files = new Option('--files <folder>', 'save the images and documents that fields of the type file point to');
  command
    .argument('<wrapper>', 'an .elog, .w4f or .mdl file')
    .argument('[page...]', "the pages to start from (default: the wrapper's own address)")
    .addOption(files);
  addCrawlOptions(addValueOptions(command)).addHelpText('after', EXAMPLES).action(act);
}

async function act(wrapper: string, pages: string[], flags: Flags): Promise<void> {
  const options = { ...crawlOptionsOf(flags), files: flags.files, xml: formatOf(flags) === 'xml' };
  const run = await Run.open(await readWrapper(wrapper, options), pages, options);
  await (run.isXml
    ? deliver(run, flags, (target) => emitText(xmlDocument(run.elements()), target))
    : emitRun(run, flags));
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
