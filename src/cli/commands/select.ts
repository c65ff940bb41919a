import { Option, type Command } from 'commander';
import { openSelect } from '../../commands/select.js';
import { QUERY_LANGUAGES, type SelectSettings } from '../../extract/select.js';
import { addCrawlOptions, crawlOptionsOf, emitRun, type CrawlFlags } from '../crawl.js';
import { PAGES_HELP } from '../page-options.js';

interface Flags extends CrawlFlags, SelectSettings {}

const EXAMPLES = `
Examples:
  wrapsmith select '.product h2' examples/shop/page-1.html
  wrapsmith select '//a[@rel="next"]/@href' examples/shop/page-1.html
  wrapsmith select 'html->h2[*].txt' examples/shop/page-1.html`;

export function define(command: Command): void {
  command
    .argument('<query>', 'a CSS selector, an XPath 1.0 expression or a HEL rule')
    .argument('<page...>', PAGES_HELP)
    .addOption(new Option('--as <language>', "the query's language, where its look misleads").choices(QUERY_LANGUAGES))
    .option('--html', "add each node's markup")
    .option('--paths', "add each node's HEL paths, by hierarchy and by flow");
  addCrawlOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (query: string, pages: string[], flags: Flags) => {
      const { as, html, paths } = flags;
      await emitRun(await openSelect(query, pages, { ...crawlOptionsOf(flags), as, html, paths }), flags);
    });
}
