import { Command, CommanderError } from 'commander';
import { packageVersion } from '../formats/package-file.js';
import { problemOf, UsageError } from '../syntax/problem.js';
import { terminal } from './terminal.js';

/** Each has a file of its name in commands/, which is loaded only when it is called. */
const COMMANDS: Readonly<Record<string, string>> = {
  read: "give a page's or a site's content as Markdown, with title, authors and date",
  learn: 'write a wrapper from a few example values',
  auto: "find a page's main list, with no examples",
  record: 'write a wrapper from what you do in a browser',
  tables: 'read every data table in HTML, aligned text or PDF',
  harvest: 'fill a schema from sites never seen before',
  run: 'extract records with a wrapper',
  select: 'try a CSS, XPath or HEL query on a page',
  explain: 'show what each rule of a wrapper matched, and why',
  check: 'tell whether a wrapper still reads a site correctly',
  repair: 'repair a wrapper after a redesign, or decline',
  test: 'measure accuracy against expected records',
  schema: "print the shape of a wrapper's records",
  agent: 'plan an extraction from a knowledge base, and run it',
  query: 'run Datalog over tables, or XML-QL over documents',
  fuse: 'clean, match and merge the records of several sources',
  login: 'log in with a browser and save the session',
  watch: 'get an alert when a page really changes',
  pipe: 'run a pipe once, or look at its history',
  serve: 'run scheduled pipes, the HTTP API and the workbench',
  worker: 'share pipes and crawls with other machines',
  mcp: 'offer the commands to a coding agent, over the Model Context Protocol',
  open: 'open the workbench in a browser',
};

async function main(words: readonly string[]): Promise<void> {
  const program = new Command('wrapsmith')
    .description('Turns web pages into clean, typed, traceable data.')
    .addHelpText('after', '\nExample:\n  wrapsmith auto https://example.org/products -o products.csv')
    .showHelpAfterError('Add --help for the usage and an example.')
    .exitOverride();
  program.option('-V, --version', 'print the version').on('option:version', () => {
    console.log(packageVersion());
    throw new CommanderError(0, 'commander.version', '');
  });
  const called = words[0] === 'help' ? words[1] : words[0];
  if (/^\w.*[./]/.test(called ?? '')) {
    const remedy = 'Put a command first, such as auto for a list, tables for tables, or run for a wrapper';
    throw new UsageError({ code: 'no-command', cause: 'a page or a file stands where a command should', remedy });
  }
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name !== called) continue;
    const { define } = (await import(`./commands/${name}.js`)) as { define(command: Command): void };
    define(command);
    command.option('-q, --quiet', 'show errors only').on('option:quiet', () => (terminal.quiet = true));
  }
  await program.parseAsync(words, { from: 'user' });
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
