// The commands, in the groups that `--help` shows.
import { Command, CommanderError } from 'commander';
import { packageVersion } from '../formats/package-file.js';
import { terminal } from './terminal.js';

/** Each has a file of its name in commands/, which is loaded only when it is called. */
const COMMANDS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'Get data from pages:': {
    read: "give a page's or a site's content as Markdown",
    auto: "find a page's main list, with no examples",
    tables: 'read every data table in HTML, aligned text or PDF',
    harvest: 'fill a schema from sites never seen before',
  },
  'Make a wrapper for a site, and run it:': {
    learn: 'write a wrapper from a few example values',
    run: 'extract records with a wrapper',
    open: 'build a wrapper by pointing and clicking, in the workbench',
    record: 'write a wrapper from what you do in a browser',
    login: 'log in with a browser and save the session',
  },
  'Keep a wrapper right:': {
    check: 'tell whether a wrapper still reads a site correctly',
    repair: 'repair a wrapper after a redesign, or decline',
    test: 'measure accuracy against expected records',
    explain: 'show what each rule of a wrapper matched, and why',
    select: 'try a CSS, XPath or HEL query on a page',
  },
  'Combine and query:': {
    fuse: 'clean, match and merge the records of several sources',
    query: 'run Datalog over tables, or XML-QL over documents',
    agent: 'plan an extraction from a knowledge base, and run it',
  },
  'Watch and schedule:': {
    watch: 'get an alert when a page really changes',
    pipe: 'run a pipe once, or look at its history',
    serve: 'run scheduled pipes, the HTTP API and the workbench',
    worker: 'share pipes and crawls with other machines',
  },
  'Work with other tools:': {
    mcp: 'offer the commands to a coding agent, as an MCP server',
    types: "declare wrappers' records for TypeScript",
    schema: "print the shape of a wrapper's records",
    completion: 'print the script that completes commands in bash or zsh',
  },
};

/** Only the command that is `called` has its arguments and flags. */
export async function programFor(called: string | undefined): Promise<Command> {
  const program = new Command('wrapsmith')
    .description('Turns web pages into clean, typed, traceable data.')
    .addHelpText('after', '\nExample:\n  wrapsmith auto https://example.org/products -o products.csv')
    .showHelpAfterError('Add --help for the usage and an example.')
    .exitOverride();
  program.option('-V, --version', 'print the version').on('option:version', () => {
    console.log(packageVersion());
    throw new CommanderError(0, 'commander.version', '');
  });
  for (const [heading, summaries] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const [name, summary] of Object.entries(summaries)) {
      const command = program.command(name).description(summary);
      if (name !== called) continue;
      const { define } = (await import(`./commands/${name}.js`)) as { define(command: Command): void };
      define(command);
      command.option('-q, --quiet', 'show errors only').on('option:quiet', () => (terminal.quiet = true));
    }
  }
  return program.helpCommand('help [command]', "show a command's flags, with an example");
}
