import { constants } from 'node:os';
import type { Command } from 'commander';
import { serveTools } from '../../mcp/server.js';
import { addGrantOptions, grantsOf, type GrantFlags } from '../service-options.js';
import { describeTools } from '../tools.js';

export function define(command: Command): void {
  addGrantOptions(command.argument('[dir]', 'the only folder in which the tools may read and write', '.'), 'tools')
    .addHelpText('after', '\nExample:\n  wrapsmith mcp scraping --allow-browser')
    .action((folder: string, flags: GrantFlags) => {
      // A signal would end the process without its exit hooks, which remove the results that are kept.
      for (const signal of ['SIGINT', 'SIGTERM'] as const)
        process.on(signal, () => process.exit(128 + constants.signals[signal]));
      serveTools(describeTools(), folder, grantsOf(flags));
    });
}
