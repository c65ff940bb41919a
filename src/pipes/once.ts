// A pipe outside a server, as cron, CI and the command line use it.
import { HostGate } from '../fetch/politeness.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';
import { withoutSecrets } from '../syntax/redact.js';
import { counted } from '../syntax/counted.js';
import type { Problem, Reporter } from '../syntax/problem.js';
import { readPipe, type Pipe } from './definition/pipe.js';
import { attemptDelivery } from './delivery/dispatcher.js';
import { missingSecrets } from './delivery/secrets.js';
import { runSources, type RunRequest, type RunResult } from './flow/run-sources.js';
import type { Runtime } from './context.js';
import { SharedPoliteness } from './shared/politeness.js';
import { pruneHistory } from './state/history.js';
import { dueMessages, hurryMessages, type QueuedMessage } from './state/outbox.js';
import { Presence } from './state/presence.js';
import { registerPipe } from './state/register.js';
import { openState, stateFileIn } from './state/tables.js';

export interface PipeOptions extends RunRequest, ReportOptions {
  /** An SQLite file or a `postgres://` address. The default is `.wrapsmith/state.db` beside the pipe. */
  readonly database?: string;
}

/** Runs a pipe once, and sends its messages, with any that earlier runs could not. */
export function pipe(file: string, options: PipeOptions = {}): Promise<RunResult> {
  const reporter = reporterOf(options);
  return withPipe(file, options, async (opened, runtime) => {
    for (const problem of missingSecrets(opened)) reporter.warn(problem);
    if (!options.dryRun) for (const problem of await registerPipe(runtime, opened)) reporter.warn(problem);
    if (opened.paused && !options.dryRun) {
      reporter.inform(`${opened.name} is paused. Let it run again with "wrapsmith pipe resume".`);
      const run = { pipe: opened.name, trigger: 'request', startedAt: new Date().toISOString(), seconds: 0 } as const;
      return { ...run, ok: true, nodes: [], changes: [], messages: [] };
    }
    const result = await runSources(runtime, opened, options);
    reportRun(result, reporter);
    if (options.dryRun) return result;
    await emptyOutbox(runtime, opened, reporter);
    await pruneHistory(runtime.state, opened.name, Date.now() - opened.keep);
    return result;
  });
}

export async function withPipe<Result>(
  file: string,
  { database }: Pick<PipeOptions, 'database'>,
  work: (pipe: Pipe, runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  const opened = await readPipe(file);
  const state = await openState(database ?? stateFileIn(opened.folder));
  let presence: Presence | undefined;
  try {
    presence = await Presence.join(state);
    const politeness = state.dialect === 'postgres' ? new SharedPoliteness(state, presence) : new HostGate();
    return await work(opened, { state, presence, politeness });
  } finally {
    await presence?.leave();
    await state.destroy();
  }
}

export function reportRun({ nodes }: RunResult, reporter: Reporter): void {
  for (const {
    node,
    outcome,
    records,
    problem,
    backup,
    warnings,
    ignored,
    ignoredSamples,
    unconfirmed,
  } of withoutSecrets(nodes)) {
    for (const warning of warnings) reporter.warn(warning);
    if (problem) reporter.fail({ ...problem, cause: `${node} is failing: ${problem.cause}` });
    if (backup) reporter.inform(`Repaired the wrapper of ${node}. The old version is ${backup}.`);
    if (ignored) reporter.inform(`Ignored ${counted(ignored, 'difference')} in ${node}, such as ${ignoredSamples![0]}`);
    if (unconfirmed) {
      reporter.inform(`${node} lacks ${counted(unconfirmed, 'record')}. The next reading must confirm the removal.`);
    }
    if (outcome !== 'baseline') continue;
    reporter.inform(`The baseline of ${node} has ${counted(records, 'record')}.`);
  }
}

/** Gives each waiting message one attempt. */
export async function emptyOutbox(runtime: Runtime, pipe: Pipe, reporter: Reporter): Promise<void> {
  await hurryMessages(runtime.state, { pipe: pipe.name });
  const tried = new Set<string>();
  for (;;) {
    const due = (await dueMessages(runtime.state)).filter((each) => each.pipe === pipe.name && !tried.has(each.id));
    if (due.length === 0) return;
    for (const { id } of due) {
      tried.add(id);
      const queued = await attemptDelivery(runtime, pipe, id);
      if (queued?.error) reporter.fail(deliveryProblem(queued));
    }
  }
}

function deliveryProblem({ delivery, state, error }: QueuedMessage): Problem {
  return {
    code: 'delivery-failed',
    cause: `the delivery "${delivery}" failed: ${error?.replace(/\.$/, '')}`,
    remedy: state === 'failed' ? 'Send it again with "wrapsmith pipe deliveries --retry"' : 'It will be tried again',
  };
}
