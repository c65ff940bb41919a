import type { PageOptions } from '../engine/options.js';
import { Run } from '../engine/run.js';
import { compileWrapper } from '../extract/compile.js';
import { compileElog } from '../extract/elog/compile.js';
import { recordIn } from '../fetch/browser/recorder.js';
import { withWindow } from '../fetch/browser/window.js';
import { shownAddress } from '../fetch/request.js';
import { withFingerprint } from '../learn/fingerprint/fingerprint.js';
import { partsOf } from '../learn/fingerprint/parts.js';
import { recordFingerprint } from '../learn/fingerprint/record.js';
import type { Plan } from '../learn/plan/plan.js';
import { printPlan } from '../learn/plan/print.js';
import { recordingOf, type Recording } from '../learn/recording/actions.js';
import { replaysOf, type Replays } from '../learn/recording/plans.js';
import { checkWrapperPath, writeWrapper } from '../learn/save.js';
import { parsePage, type Page } from '../page/page.js';
import { getField, type DataRecord, type RecordTable } from '../records/record.js';
import { counted } from '../syntax/counted.js';
import { formatProblem, WrapsmithError, type Problem } from '../syntax/problem.js';
import { reporterOf } from '../syntax/reporter.js';

export interface RecordOptions extends Pick<
  PageOptions,
  'reporter' | 'cdp' | 'proxy' | 'userAgent' | 'timeout' | 'ignoreRobots' | 'hosts'
> {
  /** The file to save the wrapper in. */
  readonly output?: string;
  readonly locale?: string;
  /** Ends the recording, as the button "Done" and closing the tab do. */
  readonly untilDone?: () => Promise<unknown>;
  /** @internal Hears of the pages on which values were pointed at: the list's, and then a linked one. */
  readonly onPointed?: (pages: readonly Page[]) => void;
}

/** Its records are those of the trial run. */
export interface RecordedWrapper extends RecordTable {
  readonly elog: string;
  readonly usesBrowser: boolean;
  /** What was typed, which is the default of each parameter. */
  readonly params: Readonly<Record<string, string>>;
  /** The environment variables that stand for passwords. */
  readonly variables: readonly string[];
}

/** Opens a window at `url`, and writes a wrapper that does again what the person does there. */
export async function record(url: string, options: RecordOptions = {}): Promise<RecordedWrapper> {
  const { output, locale, untilDone } = options;
  const reporter = reporterOf(options);
  checkWrapperPath(output);
  const events = await withWindow(
    options,
    'Record on a machine with a screen, or name a browser with --cdp',
    async (window) => {
      const { events, done } = await recordIn(window.page);
      reporter.inform('Go to the page with your data, press "Point at values", click each value, and press "Done".');
      await window.show(url, () => Promise.race([done, untilDone?.() ?? done]));
      return events;
    },
  );
  const recording = recordingOf(events);
  options.onPointed?.([recording.example.page, ...(recording.detail ? [recording.detail.example.page] : [])]);
  const replays = replaysOf(recording, shownAddress(url).replace(/[{}]/g, encodeURIComponent), locale);
  let why = 'no selector keeps the rows of its further pages';
  for (const plan of replays.plans) {
    reporter.inform(`Trying it ${plan.browser ? 'in a browser' : 'by plain requests'}.`);
    const trial = await tryOut(plan, replays, recording, options);
    if (typeof trial === 'string') why = trial;
    else {
      if (output !== undefined) await writeWrapper(output, trial.elog, reporter);
      return {
        ...trial,
        usesBrowser: Boolean(plan.browser),
        params: recording.params,
        variables: Object.keys(recording.secrets),
      };
    }
  }
  // The person's work is not lost, but nothing that failed its trial passes for a wrapper.
  const draft = output?.replace(/\.elog$/i, '.draft.elog');
  const last = replays.plans.at(-1);
  if (draft && last) await writeWrapper(draft, printPlan(last), reporter);
  throw new WrapsmithError({
    code: 'not-repeatable',
    cause: `doing it again did not give what you saw, because ${why}`,
    remedy: `Record it again from a page that needs no earlier login, using only links and forms${draft && last ? `, or correct ${draft}` : ''}`,
  });
}

/** The finished wrapper, or why it does not give what the person saw. */
async function tryOut(
  plan: Plan,
  { shown, pagesTurned }: Replays,
  { example, detail, secrets }: Recording,
  options: RecordOptions,
): Promise<(RecordTable & { readonly elog: string }) | string> {
  const source = { file: options.output ?? 'wrapper.elog', text: printPlan(plan) };
  const reader = compileElog({ ...source, text: printPlan(shown) });
  const seen = reader.ownRecords(reader.evaluate(example.page, {}), () => undefined);
  const pages = new Map<string, string>();
  const failures: Problem[] = [];
  const run = await Run.open(compileWrapper(source), [], {
    ...options,
    // The person's own browser is logged in already, and would prove nothing.
    cdp: undefined,
    resume: false,
    maxPages: 2 + (plan.approach?.length ?? 0) + (pagesTurned + 1) * (1 + (detail ? seen.length : 0)),
    access: { environment: (name) => secrets[name], privateAddresses: true, browser: true },
    hooks: { onPage: ({ url = '', text }) => void pages.set(url, text) },
    reporter: { warn() {}, fail: (problem) => void failures.push(problem) },
  });
  const records = await run.collect();
  if (failures[0]) return formatProblem(failures[0]).replace(/\.$/, '');
  const names = shown.fields.map(({ name }) => name);
  const [wanted, found] = [seen, records].map((some) =>
    some.map((each) => JSON.stringify(names.map((name) => getField(each, name)))),
  );
  // A click that was left out may have been a filter, so the records must not only be there, but be a whole page.
  const endsPage = (at: number): boolean => Boolean(plan.browser) || records[at]?._source !== records[at - 1]?._source;
  const start = found!.findIndex(
    (_, at) =>
      (at === 0 || pagesTurned > 0) &&
      wanted!.every((line, index) => found![at + index] === line) &&
      endsPage(at + wanted!.length),
  );
  if (start < 0) return `it found ${counted(records.length, 'record')}, and not the ${seen.length} on your page`;
  const hasDetail = (each: DataRecord): boolean =>
    plan.detail!.fields.some(({ name }) => getField(each, name) !== null);
  if (detail && !records.some(hasDetail)) return 'it found nothing on the linked pages';

  const url = String(records[start]!._source);
  const text = pages.get(url) ?? (detail ? undefined : [...pages.values()].at(-1));
  const listPage = text === undefined ? example.page : parsePage(text, { source: url, url });
  const elog = fingerprinted(source, detail ? [listPage, detail.example.page] : [listPage]);
  return { elog, columns: run.columns, records };
}

/** `pages` has one of each kind that holds fields, in the order of their rules. */
function fingerprinted(source: { file: string; text: string }, pages: readonly Page[]): string {
  const extractor = compileElog(source);
  const patterns = new Set(partsOf(extractor).flatMap(({ kind, page }) => (kind === 'field' ? page.name : [])));
  const kinds = [...patterns].map((pattern, at) => ({ pattern, pages: pages.slice(at, at + 1) }));
  return withFingerprint(extractor, recordFingerprint(extractor, kinds));
}
