// Each call is a process of its own, so that slow work never holds up the server, and can be ended at any point.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Progress } from '../engine/stats.js';
import { packageFile } from '../formats/package-file.js';
import type { Grants } from '../pipes/grants.js';
import type { DataRecord } from '../records/record.js';
import type { Problem } from '../syntax/problem.js';

/** What a command tells its caller, in place of writing to a terminal. */
export type CallMessage =
  | { readonly error: Problem }
  | { readonly warning: Problem }
  | { readonly note: string }
  | { readonly preview: readonly DataRecord[] }
  | { readonly progress: Pick<Progress, 'pages' | 'failed' | 'queued' | 'records'> };

export interface Call {
  readonly words: readonly string[];
  readonly folder: string;
  readonly grants: Grants;
  readonly signal: AbortSignal;
  onMessage(message: CallMessage): void;
  takeOutput(output: Readable): Promise<void>;
}

/** A command that is asked to end removes its half-written files, unless it is deep in a page. */
const MILLISECONDS_TO_END = 2000;

/** Whether the command succeeded. */
export async function callCommand({ words, folder, grants, signal, onMessage, takeOutput }: Call): Promise<boolean> {
  signal.throwIfAborted();
  const child = fork(packageFile('bin', 'wrapsmith.js'), words, {
    cwd: folder,
    env: { ...process.env, WRAPSMITH_DATABASE: undefined, WRAPSMITH_CALLER_GRANTS: JSON.stringify(grants) },
    execArgv: [],
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const end = (): void => {
    child.kill();
    setTimeout(() => child.kill('SIGKILL'), MILLISECONDS_TO_END).unref();
  };
  signal.addEventListener('abort', end);
  let hasToldWhy = false;
  child.on('message', (message: CallMessage) => {
    hasToldWhy ||= 'error' in message;
    onMessage(message);
  });
  try {
    const [[status], complaint] = await Promise.all([
      once(child, 'close'),
      text(child.stderr!),
      takeOutput(child.stdout!),
    ]);
    signal.throwIfAborted();
    if (status !== 0 && !hasToldWhy) {
      const cause = /^error: (.*?)\.?$/m.exec(complaint)?.[1] ?? 'the command ended before its work was done';
      onMessage({ error: { code: status === 2 ? 'bad-arguments' : 'unexpected', cause } });
    }
    return status === 0;
  } finally {
    signal.removeEventListener('abort', end);
    end();
  }
}
