import type { Command } from 'commander';
import { repair, type Repair } from '../../commands/repair.js';
import { quote } from '../../syntax/problem.js';
import { pairs } from '../flags.js';
import { emitText } from '../output.js';
import { addPageOptions, pageOptionsOf, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags extends PageFlags {
  readonly output?: string;
  readonly example?: Record<string, string>;
}

const EXAMPLES = `
It prints the changes, and saves them only with -o. In doubt it changes nothing and exits with 1.

Examples:
  wrapsmith repair shop.elog https://example.org/products -o repaired.elog
  wrapsmith repair shop.elog new.html --example price='$49.90' -o shop.elog`;

export function define(command: Command): void {
  command
    .argument('<wrapper>', 'an .elog file with a fingerprint')
    .argument('[page...]', "pages in the new layout (default: the wrapper's own address)")
    .option('-o, --output <file>', 'save the repaired wrapper here; - prints it in place of the changes')
    .option('--example <field=value>', 'a value that the pages show, for a field that it cannot find', pairs);
  addPageOptions(command).addHelpText('after', EXAMPLES).action(act);
}

async function act(wrapper: string, pages: string[], flags: Flags): Promise<void> {
  const { example: examples } = flags;
  const output = flags.output === '-' ? undefined : flags.output;
  const result = await repair(wrapper, pages, {
    ...pageOptionsOf(flags),
    output,
    examples,
  });
  await emitText(flags.output === '-' ? result.elog : result.diff, {});
  if (result.outcome === 'unchanged')
    return terminal.inform(`The rules of ${wrapper} still fit the layout, so nothing was changed.`);
  terminal.inform(summaryOf(result));
  if (flags.output === undefined) terminal.inform('Nothing was saved. To keep the repair, add -o FILE.');
  else if (output !== undefined) terminal.inform(`Saved ${output}.`);
}

function summaryOf({ fields }: Repair): string {
  const width = Math.max(...fields.map(({ name }) => name.length));
  const lines = fields.map(({ name, confidence, values }) => {
    const samples = values.map((value) => quote(value, 30)).join(', ');
    return `${name.padEnd(width)}  confidence ${confidence.toFixed(2)}  ${samples}`;
  });
  return lines.join('\n');
}
