// The flags and the lifetime that the commands which keep running share.
import { Option, type Command } from 'commander';
import type { Grants } from '../pipes/grants.js';
import { LOG_LEVELS } from '../pipes/service/log.js';
import type { WorkerOptions } from '../pipes/worker.js';
import { repeated, wholeNumber } from './flags.js';
import { terminal } from './terminal.js';

export interface GrantFlags extends Omit<Grants, 'allowPrivate'> {
  readonly allowPrivate?: readonly string[];
}

export interface ServiceFlags extends Omit<WorkerOptions, 'allowPrivate'>, GrantFlags {}

export function databaseOption(): Option {
  const help = 'an SQLite file or postgres://... for the state (default: .wrapsmith/state.db beside the pipes)';
  return new Option('--database <place>', help).env('WRAPSMITH_DATABASE');
}

/** `confined` names what the flags give leave to. */
export function addGrantOptions(command: Command, confined: string): Command {
  return command
    .option('--allow-private <host>', `let ${confined} reach this private HOST, HOST:PORT or range, or "all"`, repeated)
    .option('--allow-env <name>', `let ${confined} read this variable, besides those that start with PIPE_`, repeated)
    .option('--allow-browser', `let ${confined} load pages in Chromium`);
}

export function grantsOf({ allowPrivate, allowEnv, allowBrowser }: GrantFlags): Grants {
  return { allowPrivate: allowPrivate?.includes('all') || allowPrivate, allowEnv, allowBrowser };
}

export function addServiceOptions(command: Command): Command {
  command
    .addOption(databaseOption())
    .option('--concurrency <number>', 'pipes, and pages of shared crawls, at once (default: 32)', wholeNumber(1));
  return addGrantOptions(command, 'pipes').addOption(
    new Option('--log-level <level>', 'the least that is logged (default: info)').choices(LOG_LEVELS),
  );
}

export function serviceOptionsOf<Flags extends ServiceFlags>(
  flags: Flags,
): Omit<Flags, 'allowPrivate'> & WorkerOptions {
  const logLevel = flags.logLevel ?? (terminal.quiet ? 'error' : undefined);
  return { ...flags, logLevel, ...grantsOf(flags) };
}

/** Waits for Ctrl-C or SIGTERM, and closes cleanly. A second signal ends the process at once. */
export async function keepRunning(starting: Promise<{ close(): Promise<void> }>): Promise<void> {
  const stopped = new Promise<void>((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
  const running = await starting;
  await stopped;
  await running.close();
}
