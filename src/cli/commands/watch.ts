import type { Command } from 'commander';
import { describeChange } from '../../pipes/changes/describe.js';
import type { RunResult } from '../../pipes/flow/run-sources.js';
import { watch, type WatchOptions } from '../../pipes/watch/watch.js';
import { repeated } from '../flags.js';
import { databaseOption, keepRunning } from '../service-options.js';
import { terminal } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('<url>', 'the page to watch, or @FILE for a list of pages')
    .option('--select <css>', 'watch only this part of the page')
    .option('--every <interval>', 'how often to look, such as 15m or 1d (default: 1h)')
    .option('--notify <target>', 'a webhook, a mail address (through $PIPE_SMTP) or a file ending in .atom', repeated)
    .option('--when <condition>', 'alert only on such changes, as in "price fell by over 5%"')
    .option('--text', 'watch lines of text, even where the page has records')
    .option('--browser', 'load the page in Chromium')
    .option('-o, --output <file>', 'the pipe file to write (default: named after the page)')
    .option('--once', 'look once and exit, as under cron')
    .addOption(databaseOption())
    .addHelpText(
      'after',
      '\nExamples:\n  wrapsmith watch https://example.org/jobs --every 1h --notify https://ntfy.sh/my-jobs\n' +
        '  wrapsmith watch @products.txt --when "price fell" --notify me@example.org',
    )
    .action(action);
}

async function action(url: string, flags: WatchOptions): Promise<void> {
  const onChanges = (changes: RunResult['changes']): void => {
    for (const change of changes) console.log(describeChange(change));
  };
  const watching = watch(url, { ...flags, onChanges, reporter: terminal });
  await watching;
  if (flags.once) return;
  terminal.inform('Press Ctrl-C to stop.');
  await keepRunning(watching);
}
