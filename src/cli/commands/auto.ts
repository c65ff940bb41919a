import type { Command } from 'commander';
import { openAuto } from '../../commands/auto.js';
import { describeList, type AutoResult } from '../../core/auto.js';
import { wholeNumber } from '../flags.js';
import { addCrawlOptions, crawlOptionsOf, emitRun, type CrawlFlags } from '../crawl.js';
import { collectGarbageSooner } from '../heap.js';
import { addValueOptions } from '../output.js';
import { terminal } from '../terminal.js';

interface AutoFlags extends CrawlFlags {
  readonly list?: number;
  readonly save?: string;
  readonly follow?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<page...>', 'the page to find a list on, and any others that are built like it')
    .option('--follow', 'read the list to its end, and join each record with its linked page')
    .option('--list <number>', 'take one of the lists that were found, however unlikely it is', wholeNumber(1))
    .option('--save <file>', 'save the wrapper, to edit it or to run it on more pages')
    .addHelpText('after', '\nExample:\n  wrapsmith auto examples/shop/page-1.html --save shop.elog');
  addCrawlOptions(addValueOptions(command)).action(async (pages: string[], flags: AutoFlags) => {
    collectGarbageSooner();
    const { list, save, follow } = flags;
    const { run, lists } = await openAuto(pages, { ...crawlOptionsOf(flags), list, save, follow });
    await emitRun(run, flags);
    offerOtherLists(lists, list ?? 1);
    if (save !== undefined) terminal.inform(`Saved ${save}. Run it with: wrapsmith run ${save} [PAGE...]`);
  });
}

function offerOtherLists(lists: AutoResult['lists'], taken: number): void {
  const offers = lists.map((list, index) => `  --list ${index + 1}  ${describeList(list)}`).toSpliced(taken - 1, 1);
  if (offers.length > 0) terminal.inform(['Other lists on this page:', ...offers].join('\n'));
}
