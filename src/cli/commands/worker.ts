import type { Command } from 'commander';
import { worker } from '../../pipes/worker.js';
import { addServiceOptions, keepRunning, serviceOptionsOf, type ServiceFlags } from '../service-options.js';

export function define(command: Command): void {
  addServiceOptions(command.argument('[dir]', 'the folder of pipes and wrappers, the same for all workers', '.'))
    .addHelpText('after', '\nExample:\n  wrapsmith worker pipes --database postgres://db.example.org/wrapsmith')
    .action((folder: string, flags: ServiceFlags) => keepRunning(worker(folder, serviceOptionsOf(flags))));
}
