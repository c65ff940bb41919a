// What a server reads for a single request, outside any pipe. All that goes in and comes out is plain data.
import { readWrapper } from '../../engine/load.js';
import { Run } from '../../engine/run.js';
import { isWebAddress } from '../../fetch/request.js';
import { fileTarget, webTarget } from '../../fetch/target.js';
import { collect, type DataRecord } from '../../records/record.js';
import { WrapsmithError, type Problem } from '../../syntax/problem.js';
import { localPath, sharedFetchOptions, type Runtime } from '../context.js';

/** The answer is held in memory, so that a failure can still be told by its status. */
export const MOST_PAGES = 1000;

const TOO_MANY_PAGES: Problem = {
  code: 'page-limit',
  cause: `the wrapper leads to more than ${MOST_PAGES} pages`,
  remedy: 'Ask for the first ones with _maxPages, or use a pipe',
};

export interface WrapperRequest {
  readonly folder: string;
  readonly file: string;
  readonly page?: string;
  readonly params: Readonly<Record<string, string>>;
  readonly maxPages?: number;
  readonly raw?: boolean;
  /** Give XML elements in place of records. */
  readonly xml: boolean;
}

type Answer<Result> = { readonly result: Result } | { readonly failure: Problem };

async function runWrapper(runtime: Runtime, request: WrapperRequest): Promise<Answer<unknown[]>> {
  const { folder, file, page, maxPages, ...settings } = request;
  const wrapper = await readWrapper(localPath({ ...runtime, folder }, file), runtime);
  if (page !== undefined && JSON.stringify(wrapper.extractor.request ?? '').includes('${')) {
    const cause = 'this wrapper sends a secret, which must not go to a page that a request names';
    throw new WrapsmithError({ code: 'forbidden', cause, remedy: 'Leave out _page' });
  }
  const pages = page === undefined ? [] : isWebAddress(page) ? page : localPath({ ...runtime, folder }, page);
  const failures: Problem[] = [];
  const fail = (problem: Problem): void => void failures.push(problem);
  const run = await Run.open(wrapper, pages, {
    ...sharedFetchOptions(runtime),
    ...{ ...settings, maxPages: maxPages ?? MOST_PAGES, jobs: 1, resume: false },
    reporter: { fail, warn: (problem) => problem.code === 'page-limit' && !maxPages && fail(TOO_MANY_PAGES) },
  });
  const result = await collect<unknown>(settings.xml ? run.elements() : run.records());
  return failures[0] ? { failure: failures[0] } : { result };
}

async function readPage(
  runtime: Runtime,
  { folder, page }: { folder: string; page: string },
): Promise<Answer<DataRecord>> {
  const { compileRead } = await import('../../commands/read.js');
  // A target is one page, where a PAGE could be a folder or a range with no end.
  const target = isWebAddress(page)
    ? webTarget({ url: page })
    : { ...fileTarget(localPath({ ...runtime, folder }, page)), source: page };
  const options = { ...sharedFetchOptions(runtime), jobs: 1, resume: false, reporter: { warn() {}, fail() {} } };
  const records = await (await Run.open(await compileRead({}), target, options)).collect();
  const [failure = records[0] ? undefined : { code: 'no-content', cause: 'the page gave nothing' }] =
    records.verdict.failures;
  return failure ? { failure } : { result: records[0]! };
}

const LOOKUPS = { runWrapper, readPage };
export type LookupName = keyof typeof LOOKUPS;
export type LookupRequest<Name extends LookupName> = Parameters<(typeof LOOKUPS)[Name]>[1];
export type LookupResult<Name extends LookupName> = Extract<
  Awaited<ReturnType<(typeof LOOKUPS)[Name]>>,
  { result: unknown }
>['result'];
export type LookupAnswer = Answer<unknown>;

/** `caller` is aborted when nobody waits for the answer any more. */
export function lookUp(
  runtime: Runtime,
  name: LookupName,
  request: object,
  caller: AbortSignal,
): Promise<LookupAnswer> {
  return LOOKUPS[name]({ ...runtime, signal: caller }, request as never);
}
