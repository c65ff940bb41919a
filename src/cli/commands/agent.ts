import type { Command } from 'commander';
import { agentPlan, compileAgent } from '../../commands/agent.js';
import { Run } from '../../engine/run.js';
import { collect } from '../../records/record.js';
import { recordsToXml } from '../../records/schema/xml.js';
import { addCrawlOptions, crawlOptionsOf, emitRun, type CrawlFlags } from '../crawl.js';
import { addValueOptions, emit, emitText, prefersXml } from '../output.js';
import { PAGES_HELP } from '../page-options.js';

interface Flags extends CrawlFlags {
  readonly plan?: boolean;
  readonly primitives?: string;
}

export function define(command: Command): void {
  command
    .argument('<kb>', 'a knowledge base')
    .argument('[page...]', PAGES_HELP)
    .option('--plan', 'print the conditional plan instead of running it')
    .option('--primitives <file>', 'a JavaScript module with procedures of your own');
  addCrawlOptions(addValueOptions(command))
    .addHelpText('after', '\nThe output is XML unless you ask for another format.')
    .addHelpText('after', "\nExample:\n  wrapsmith agent examples/stocks/stocks.kb 'examples/stocks/*.html'")
    .action(async (file: string, pages: string[], flags: Flags) => {
      if (flags.plan) return emitText(await agentPlan(file), flags);
      if (pages.length === 0) command.error('error: name the pages to read, or add --plan');
      await extract(file, pages, flags);
    });
}

async function extract(file: string, pages: string[], flags: Flags): Promise<void> {
  const options = { ...crawlOptionsOf(flags), primitives: flags.primitives };
  const { schema, ...compiled } = await compileAgent(file, options);
  const run = await Run.open(compiled, pages, options);
  if (!prefersXml(flags)) return emitRun(run, flags);
  await emitRun(run, flags, async (found, target) => {
    const records = await collect(found);
    if (records.length > 0) await emitText(recordsToXml(schema, records), target);
    // An empty list may break the DTD, so nothing is printed, and the usual message is given.
    else await emit({ columns: run.columns, records }, { ...target, format: 'jsonl' });
  });
}
