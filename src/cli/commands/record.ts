import { once } from 'node:events';
import type { Command } from 'commander';
import { record } from '../../commands/record.js';
import { localeOption, preview } from '../output.js';
import { addPageOptions, pageOptionsOf, webAddress, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags extends PageFlags {
  readonly output: string;
  readonly locale?: string;
}

const CONNECTION_FLAGS = ['--user-agent', '--proxy', '--cdp', '--timeout', '--hosts', '--ignore-robots'];

const EXAMPLES = `
A window opens. Log in, search, filter and turn pages there, and then point at the values.

Examples:
  wrapsmith record https://example.org/ -o register.elog
  PASSWORD=... wrapsmith run register.elog --params towns.csv -o register.xlsx`;

export function define(command: Command): void {
  command
    .argument('<url>', 'the page to start from', webAddress)
    .option('-o, --output <file>', 'where to save the wrapper', 'recorded.elog')
    .addOption(localeOption());
  addPageOptions(command, CONNECTION_FLAGS).addHelpText('after', EXAMPLES).action(act);
}

async function act(url: string, flags: Flags): Promise<void> {
  const { stdin } = process;
  const { output, locale } = flags;
  const untilDone = stdin.isTTY ? () => once(stdin, 'data') : undefined;
  const options = { ...pageOptionsOf(flags), monitor: undefined, output, locale, untilDone };
  const wrapper = await record(url, options).finally(() => stdin.pause());
  await preview(wrapper);
  const variables = wrapper.variables.map((name) => `${name}=... `).join('');
  const params = Object.keys(wrapper.params).map((name) => ` [--param ${name}=...]`);
  terminal.inform(`Saved ${output}, which needs ${wrapper.usesBrowser ? 'a' : 'no'} browser.`);
  terminal.inform(`Run it with: ${variables}wrapsmith run ${output}${params.join('')}`);
}
