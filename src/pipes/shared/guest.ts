// A command or a program joins the workers for the length of one crawl.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SharedVisitor, VisitOptions } from '../../engine/visitor.js';
import type { Compiled } from '../../extract/registry.js';
import { FETCH_DEFAULTS } from '../../fetch/options.js';
import { problemOf, UsageError } from '../../syntax/problem.js';
import { Presence } from '../state/presence.js';
import { openState } from '../state/tables.js';
import { POLL_MILLISECONDS } from './helper.js';
import { Team } from './team.js';

export async function joinFor(
  url: string,
  compiled: Compiled,
  options: VisitOptions,
): Promise<SharedVisitor | undefined> {
  const { access, network, concurrency = FETCH_DEFAULTS.concurrency } = options;
  const state = await openState(url).catch((error: unknown) => Promise.reject(new UsageError(problemOf(error))));
  const presence = await Presence.join(state);
  const leaving = new AbortController();
  const signal = AbortSignal.any([leaving.signal, options.signal ?? leaving.signal]);
  setMaxListeners(0, signal);
  signal.addEventListener('abort', () => presence.stopInsisting());
  let [team, shared]: [Team?, SharedVisitor?] = [];
  let helping = Promise.resolve();
  const close = async (): Promise<void> => {
    const closing = shared?.close();
    leaving.abort();
    await Promise.all([closing, helping]);
    await team?.leave();
    await presence.leave();
    await state.destroy();
  };
  try {
    const runtime = { state, presence, access, network, signal, robotsCache: new Map() };
    // The queue tries again by itself, and a crawl waits for a database that is away.
    team = await Team.join(url, runtime, concurrency, () => undefined);
    shared = await team.runtime.workers!.open(compiled, options);
  } finally {
    if (!shared) await close();
  }
  if (!shared) return undefined;
  if (presence.workers === 1) options.reporter?.inform?.('No worker is running yet. Any that starts will join in.');
  const { helper } = team;
  helping = (async () => {
    let isAway = false;
    do {
      const problem = await helper.work().then(() => undefined, problemOf);
      if (problem && !isAway && !signal.aborted)
        options.reporter?.inform?.(
          `The workers' database failed, and the run waits until it is back: ${problem.cause}.`,
        );
      isAway = problem !== undefined;
    } while (await sleep(POLL_MILLISECONDS, true, { signal }).catch(() => false));
  })();
  return { visit: shared.visit, concurrency: shared.concurrency, close };
}
