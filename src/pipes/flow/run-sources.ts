import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError, WrapsmithError } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import type { Change } from '../changes/compare.js';
import type { Pipe } from '../definition/pipe.js';
import { claimSources, releaseSources, type Claim } from '../state/claims.js';
import type { PipeRun } from '../state/history.js';
import type { Outgoing } from '../state/outbox.js';
import { asRegistered, checkRegistered } from '../state/register.js';
import { loadPipeState, type PipeState } from '../state/snapshots.js';
import type { State } from '../state/tables.js';
import { commitRun } from './commit.js';
import { readAndRepair } from './repairs.js';
import { planRun, type Plan } from './plan.js';
import { contextOf, type Runtime } from '../context.js';

export interface RunRequest {
  /** The sources to read. The default is all. */
  readonly sources?: readonly string[];
  /** Store and deliver nothing. */
  readonly dryRun?: boolean;
  /** Take sources that look broken as the new baseline. */
  readonly accept?: boolean;
}

export interface RunResult extends PipeRun {
  /** The changes at the pipe's ends: in the sources and stages that no stage reads. */
  readonly changes: readonly (Change & { node: string })[];
  /** What the run put into the outbox, or in a dry run would have. */
  readonly messages: readonly Outgoing[];
}

const WAIT_MILLISECONDS = 100;

/** Reads the sources that are due and that nobody else is reading. Gives nothing if there are none. */
export async function runDueSources(runtime: Runtime, pipe: Pipe): Promise<RunResult | undefined> {
  if (pipe.paused) return undefined;
  const names = pipe.sources.map(({ name }) => name);
  return withClaims(runtime, pipe, names, true, async (claims) =>
    claims.length > 0 ? runClaimed(runtime, pipe, claims, 'schedule', {}) : undefined,
  );
}

/** Reads sources now. If another run is reading one of them, it waits for that run to end. */
export async function runSources(runtime: Runtime, pipe: Pipe, request: RunRequest): Promise<RunResult> {
  const known = pipe.sources.map(({ name }) => name);
  const names = [...new Set(request.sources?.length ? request.sources : known)];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const cause = `${pipe.name} has no source "${unknown}"`;
    throw new UsageError({ code: 'unknown-node', cause, remedy: suggest(unknown, known) });
  }
  if (request.dryRun) {
    const unclaimed = names.map((node) => ({ node, dueAt: null }));
    return runClaimed(runtime, pipe, unclaimed, 'request', request);
  }
  if (pipe.paused) {
    const remedy = 'Let it run again with "wrapsmith pipe resume"';
    throw new WrapsmithError({ code: 'paused', cause: `${pipe.name} is paused`, remedy });
  }
  for (;;) {
    const result = await withClaims(runtime, pipe, names, false, async (claims) =>
      claims.length === names.length ? runClaimed(runtime, pipe, claims, 'request', request) : undefined,
    );
    if (result) return result;
    await checkRegistered(runtime.state, pipe);
    await sleep(WAIT_MILLISECONDS * (1 + Math.random()), undefined, { signal: runtime.signal });
  }
}

/** `work` gives a result if it has committed, which releases the claims. */
async function withClaims(
  { state, presence }: Runtime,
  pipe: Pipe,
  names: readonly string[],
  onlyDue: boolean,
  work: (claims: readonly Claim[]) => Promise<RunResult | undefined>,
): Promise<RunResult | undefined> {
  // If the answer to the claim is lost, any of the sources may have been claimed.
  let held = names;
  try {
    const claims = await claimSources(state, presence.id, pipe.name, names, onlyDue);
    held = claims.map(({ node }) => node);
    const result = await work(claims);
    if (result) held = [];
    return result;
  } finally {
    if (held.length > 0) await presence.insist(() => releaseSources(state, presence.id, pipe.name, held));
  }
}

async function runClaimed(
  runtime: Runtime,
  pipe: Pipe,
  claims: readonly Claim[],
  trigger: PipeRun['trigger'],
  { dryRun, accept }: RunRequest,
): Promise<RunResult> {
  const start = Date.now();
  const secondsLate =
    trigger === 'schedule' ? (start - Math.min(...claims.map(({ dueAt }) => dueAt!))) / 1000 : undefined;
  const context = { ...contextOf(runtime, pipe), dryRun };
  const load = (database: State): Promise<PipeState> => loadPipeState(database, pipe.name);
  let state = await (dryRun ? asRegistered(runtime, pipe, load) : load(runtime.state));
  const readings = new Map(
    await Promise.all(
      pipe.sources
        .filter(({ name }) => claims.some(({ node }) => node === name))
        .map(async (source) => {
          const reading = await readAndRepair(source, state, context, { trigger, accept });
          return [source.name, reading] as const;
        }),
    ),
  );
  // A reading that was broken off by a shutdown says nothing about its source.
  runtime.signal?.throwIfAborted();
  for (;;) {
    const now = Date.now();
    const plan = await planRun(pipe, state, readings, { context, accept, now });
    const nodes = plan.nodes.map(({ run }) => run);
    const times = { startedAt: new Date(start).toISOString(), seconds: (now - start) / 1000, secondsLate };
    const run = { pipe: pipe.name, trigger, ...times, ok: nodes.every(({ problem }) => !problem), nodes };
    const commit = { pipe, plan, run, revision: state.revision, owner: runtime.presence.id, claims };
    if (dryRun || (await commitRun(runtime.state, commit))) {
      return { ...run, changes: changesAtEnds(pipe, plan), messages: plan.outgoing };
    }
    state = await load(runtime.state);
  }
}

function changesAtEnds({ ends }: Pipe, { nodes }: Plan): RunResult['changes'] {
  return nodes
    .flatMap(({ messages }) => messages)
    .filter(({ event, node }) => event === 'changes' && ends.includes(node))
    .flatMap(({ node, changes }) => changes.map((change) => ({ node, ...change })));
}
