import { once } from 'node:events';
import { Option, type Command } from 'commander';
import { login } from '../../commands/login.js';
import { pairs } from '../flags.js';
import { addPageOptions, pageOptionsOf, webAddress, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags extends PageFlags {
  readonly output: string;
  readonly field?: Record<string, string>;
  readonly steps?: string;
}

const CONNECTION_FLAGS = ['--header', '--user-agent', '--proxy', '--browser', '--cdp', '--timeout'];

const EXAMPLES = `
With neither --field nor --steps, a window opens in which you log in yourself.

Examples:
  wrapsmith login https://example.org/login
  wrapsmith login https://example.org/login --field user=ada --field 'password=\${PASSWORD}'
  wrapsmith run register.elog --session session.json`;

export function define(command: Command): void {
  command
    .argument('<url>', 'the login page', webAddress)
    .option('-o, --output <file>', 'where to save the session', 'session.json')
    .option('--field <name=value>', 'fill in and send the form, where ${NAME} is an environment variable', pairs)
    .addOption(new Option('--steps <file>', 'log in by the browser steps in a JSON file').conflicts('field'));
  addPageOptions(command, CONNECTION_FLAGS).addHelpText('after', EXAMPLES).action(act);
}

async function act(url: string, flags: Flags): Promise<void> {
  const { stdin } = process;
  const untilDone = stdin.isTTY ? () => once(stdin, 'data') : undefined;
  const options = { ...pageOptionsOf(flags), fields: flags.field, steps: flags.steps, untilDone };
  await login(url, flags.output, options).finally(() => stdin.pause());
  terminal.inform(`Saved the session. Use it with --session ${flags.output}, and keep the file as safe as a password.`);
}
