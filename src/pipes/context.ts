import { resolve } from 'node:path';
import type { Workers } from '../engine/visitor.js';
import { assertAllowedFile } from '../fetch/local.js';
import type { FetchOptions } from '../fetch/options.js';
import type { Pipe } from './definition/pipe.js';
import type { Presence } from './state/presence.js';
import type { State } from './state/tables.js';

/** What all the runs of one process share. Without `access`, nothing is forbidden. */
export interface Runtime extends Pick<FetchOptions, 'access' | 'politeness' | 'robotsCache' | 'signal'> {
  readonly state: State;
  readonly presence: Presence;
  /** Present where workers share the pages of large crawls. */
  readonly workers?: Workers;
}

/** The runtime as one pipe sees it. */
export interface PipeContext extends Runtime {
  readonly pipe: string;
  readonly folder: string;
  readonly subscribers: Pipe['subscribers'];
  readonly dryRun?: boolean;
}

export function contextOf(runtime: Runtime, { name, folder, subscribers }: Pipe): PipeContext {
  return { ...runtime, pipe: name, folder, subscribers };
}

export function sharedFetchOptions({ access, politeness, robotsCache, signal }: Runtime): FetchOptions {
  return { access, politeness, robotsCache, signal };
}

/** The path of a file named from `folder`. Under `access` it must lie in the granted folder, and not be hidden. */
export function localPath({ folder, access }: Pick<PipeContext, 'folder' | 'access'>, written: string): string {
  const path = resolve(folder, written);
  assertAllowedFile(path, access);
  return path;
}
