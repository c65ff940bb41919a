import type { Command } from 'commander';
import { auto, type AutoResult } from '../../commands/auto.js';
import { quote } from '../../syntax/problem.js';
import { wholeNumber } from '../flags.js';
import { addOutputOptions, addValueOptions, emit, formatOf, type OutputFlags, type ValueFlags } from '../output.js';
import { addPageOptions, pageOptionsOf, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface AutoFlags extends OutputFlags, ValueFlags, PageFlags {
  readonly list?: number;
  readonly save?: string;
}

export function define(command: Command): void {
  command
    .argument('<page>', 'a file or an address')
    .option('--list <number>', 'take another of the lists that were found', wholeNumber(1))
    .option('--save <file>', 'save the wrapper, to edit it or to run it on more pages')
    .addHelpText('after', '\nExample:\n  wrapsmith auto examples/shop/page-1.html --save shop.elog');
  addPageOptions(addValueOptions(addOutputOptions(command))).action(async (page: string, flags: AutoFlags) => {
    const { list = 1, save, raw, provenance, locale } = flags;
    formatOf(flags);
    const result = await auto(page, { ...pageOptionsOf(flags), list, save, raw, provenance, locale });
    await emit(result, flags);
    offerOtherLists(result, list);
    if (save !== undefined) terminal.inform(`Saved ${save}. Run it with: wrapsmith run ${save} [PAGE...]`);
  });
}

function offerOtherLists({ lists }: AutoResult, taken: number): void {
  const offers = lists
    .map(({ count, sample }, index) => `  --list ${index + 1}  ${count} records, such as ${quote(sample)}`)
    .toSpliced(taken - 1, 1);
  if (offers.length > 0) terminal.inform(['Other lists on this page:', ...offers].join('\n'));
}
