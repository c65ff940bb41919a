import type { Command } from 'commander';
import { open, type OpenOptions } from '../../server/open.js';
import { addServiceOptions, keepRunning, serviceOptionsOf, type ServiceFlags } from '../service-options.js';
import { terminal } from '../terminal.js';
import { portNumber } from './serve.js';

type Flags = ServiceFlags & Pick<OpenOptions, 'dir' | 'port' | 'launch'>;

export function define(command: Command): void {
  command
    .argument('[page]', 'a web address, a saved page, a wrapper or a data file to start with')
    .option('--dir <folder>', 'where wrappers and pipes are kept (default: the current folder)')
    .option('--port <number>', 'the port (default: 4780, or any free one if that is taken)', portNumber)
    .option('--no-launch', 'only print the address, and start no browser');
  addServiceOptions(command)
    .addHelpText('after', '\nExample:\n  wrapsmith open https://example.org/products')
    .action((page: string | undefined, flags: Flags) => keepRunning(announced(page, flags)));
}

async function announced(page: string | undefined, flags: Flags): ReturnType<typeof open> {
  const server = await open(page, serviceOptionsOf(flags));
  console.log(server.url);
  terminal.inform('The workbench is at this address. Press Ctrl-C to stop it.');
  return server;
}
