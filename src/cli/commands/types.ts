import type { Command } from 'commander';
import { types, type TypesOptions } from '../../commands/types.js';
import { terminal } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('[paths...]', 'wrappers, or folders that hold them', ['.'])
    .option('--check', 'write nothing, and exit with 1 unless all declarations are current')
    .addHelpText('after', '\nExamples:\n  wrapsmith types wrappers/shop.elog\n  wrapsmith types --check')
    .action(async (paths: string[], flags: TypesOptions) => {
      const written = await types(paths, flags);
      terminal.inform(written.length > 0 ? `Wrote ${written.join(', ')}.` : 'All declarations are current.');
    });
}
