import { InvalidArgumentError, type Command } from 'commander';
import { serve, type ServeOptions } from '../../server/serve.js';
import { repeated, wholeNumber } from '../flags.js';
import { addServiceOptions, keepRunning, serviceOptionsOf, type ServiceFlags } from '../service-options.js';

type Flags = ServiceFlags & Pick<ServeOptions, 'port' | 'host' | 'allowHost'>;

const HIGHEST_PORT = 65_535;

export function portNumber(text: string): number {
  const port = wholeNumber(0)(text);
  if (port > HIGHEST_PORT) throw new InvalidArgumentError(`Give a number up to ${HIGHEST_PORT}.`);
  return port;
}

export function define(command: Command): void {
  command
    .argument('[dir]', 'the folder of pipes and wrappers', '.')
    .option('--port <number>', 'the port, or 0 for any free one (default: 4780)', portNumber)
    .option('--host <address>', 'where to listen (default: 127.0.0.1)')
    .option('--allow-host <name>', 'a name under which the server is reached, as through a proxy', repeated);
  addServiceOptions(command)
    .addHelpText('after', '\nExample:\n  wrapsmith serve pipes --port 8080')
    .action((folder: string, flags: Flags) => keepRunning(announced(folder, flags)));
}

async function announced(folder: string, flags: Flags): ReturnType<typeof serve> {
  const server = await serve(folder, serviceOptionsOf(flags));
  // Whoever set the token knows it, and would not want it in a service's log.
  if (!process.env.WRAPSMITH_TOKEN || process.stdout.isTTY) console.log(server.link);
  return server;
}
