// What a server or worker lets its pipes and requests do. Whoever can reach the API can write a pipe.
import { isIP } from 'node:net';
import { resolve } from 'node:path';
import type { Access } from '../fetch/options.js';
import { quote, UsageError, type Problem } from '../syntax/problem.js';

export interface Grants {
  /** Private addresses that may be reached: all, or those listed as `host`, `host:port` or `10.0.0.0/8`. */
  readonly allowPrivate?: boolean | readonly string[];
  /** Variables that `${NAME}` may read, besides those that start with `PIPE_`. */
  readonly allowEnv?: readonly string[];
  /** Whether pages may be loaded in Chromium. */
  readonly allowBrowser?: boolean;
}

const REMEDIES: readonly (readonly [code: string, cause: RegExp, remedy: string])[] = [
  ['private-address', /not allowed here/, 'Allow it by starting Wrapsmith with --allow-private HOST'],
  ['missing-secret', /may not be used here/, 'Set it, and start its name with PIPE_ or give it to --allow-env'],
  ['forbidden-browser', /browser/, 'Allow it by starting Wrapsmith with --allow-browser'],
];

export function accessOf(folder: string, { allowPrivate, allowEnv = [], allowBrowser }: Grants): Access {
  for (const range of typeof allowPrivate === 'object' ? allowPrivate : []) checkRange(range);
  return {
    folder: resolve(folder),
    privateAddresses: allowPrivate,
    environment: (name) => (name.startsWith('PIPE_') || allowEnv.includes(name) ? process.env[name] : undefined),
    browser: allowBrowser,
  };
}

function checkRange(range: string): void {
  const [address = '', bits] = range.split('/');
  const mostBits = { 4: 32, 6: 128 }[isIP(address)] ?? NaN;
  if (bits === undefined || (/^\d+$/.test(bits) && Number(bits) <= mostBits)) return;
  const remedy = 'Write it like intranet.example, 127.0.0.1:8080 or 10.0.0.0/8';
  throw new UsageError({ code: 'bad-range', cause: `${quote(range)} is not a host or a range`, remedy });
}

/** Names the flag that would allow what was refused. */
export function withGrantRemedy(problem: Problem): Problem {
  const [, , remedy] = REMEDIES.find(([code, cause]) => code === problem.code && cause.test(problem.cause)) ?? [];
  return remedy ? { ...problem, remedy } : problem;
}
