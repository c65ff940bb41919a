import { CommanderError } from 'commander';
import { problemOf, UsageError } from '../syntax/problem.js';
import { programFor } from './program.js';
import { terminal } from './terminal.js';

async function main(words: readonly string[]): Promise<void> {
  if (words[0] === '__complete') {
    const { completionsOf } = await import('./complete.js');
    return void process.stdout.write(await completionsOf(words.slice(1)));
  }
  const called = words[0] === 'help' ? words[1] : words[0];
  if (/^\w.*[./]/.test(called ?? '')) {
    const remedy = 'Put a command first, such as auto for a list, tables for tables, or run for a wrapper';
    throw new UsageError({ code: 'no-command', cause: 'a page or a file stands where a command should', remedy });
  }
  await (await programFor(called)).parseAsync(words, { from: 'user' });
}

function report(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  // The reader has what it wants, as in `| head`.
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'EPIPE') process.exit(0);
  if (process.env.WRAPSMITH_DEBUG) console.error(error);
  terminal.fail(problemOf(error));
  if (error instanceof UsageError) process.exitCode = 2;
}

process.on('uncaughtException', (error) => {
  report(error);
  process.exit();
});
await main(process.argv.slice(2)).catch(report);
terminal.close();
