import { setMaxListeners } from 'node:events';
import type { Access } from '../../fetch/options.js';
import type { Politeness } from '../../fetch/politeness.js';
import { problemOf } from '../../syntax/problem.js';
import type { Runtime } from '../context.js';
import { attemptDelivery } from '../delivery/dispatcher.js';
import { proposeWithExamples } from '../flow/repairs.js';
import { runDueSources, runSources } from '../flow/run-sources.js';
import type { Team } from '../shared/team.js';
import { Presence } from '../state/presence.js';
import { openState } from '../state/tables.js';
import type { Log } from './log.js';

/** All that a service does with a pipe, be it on its own thread or on another. */
export const JOBS = { runSources, runDueSources, attemptDelivery, proposeWithExamples };
export type JobName = keyof typeof JOBS;

export interface RuntimeOptions {
  readonly database: string;
  readonly concurrency: number;
  readonly access?: Access;
  /** For SQLite. With PostgreSQL, requests are paced through the database. */
  readonly politeness: Politeness;
  readonly log: Pick<Log, 'warn'>;
}

export interface OpenRuntime {
  readonly runtime: Runtime & { readonly signal: AbortSignal };
  readonly team?: Team;
  /** Breaks off the runs under way. */
  stop(): void;
  close(): Promise<void>;
}

/** Joins those who work on a database. */
export async function openRuntime({
  database,
  concurrency,
  access,
  politeness,
  log,
}: RuntimeOptions): Promise<OpenRuntime> {
  const state = await openState(database);
  const presence = await Presence.join(state);
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const alone = { state, presence, access, politeness, signal, robotsCache: new Map() };
  let team: Team | undefined;
  const close = async (): Promise<void> => {
    await team?.leave();
    await presence.leave();
    await state.destroy();
  };
  try {
    const shared = state.dialect === 'postgres' ? await import('../shared/team.js') : undefined;
    team = await shared?.Team.join(database, alone, concurrency, (error) =>
      log.warn({ problem: problemOf(error) }, 'queue failed'),
    );
  } catch (error) {
    await close();
    throw error;
  }
  const stop = (): void => {
    stopping.abort();
    presence.stopInsisting();
  };
  return { runtime: { ...(team?.runtime ?? alone), signal }, team, stop, close };
}
