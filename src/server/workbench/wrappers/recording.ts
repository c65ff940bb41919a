// `record`, started from the workbench. There is one at a time, and it goes on while the tab is reloaded.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { record } from '../../../commands/record.js';
import { readElogWrapper } from '../../../engine/load.js';
import { partsOf } from '../../../learn/fingerprint/parts.js';
import type { Page } from '../../../page/page.js';
import { problemOf, UsageError } from '../../../syntax/problem.js';
import type { Api } from '../../api.js';
import { HttpError } from '../../errors.js';
import type { WorkbenchContext } from '../context.js';
import type { RecordingState } from '../protocol.js';

const start = z.object({
  address: z.url({ protocol: /^https?$/, error: 'A recording starts at a web address' }),
  file: z.string().regex(/\.elog$/),
  /** The address of a browser that is running already. */
  cdp: z.string().optional(),
});

/** The pages on which values were pointed at, each with the pattern that the wrapper reads it as. */
async function resultOf(
  { folder, pages }: WorkbenchContext,
  file: string,
  pointed: readonly Page[],
): Promise<RecordingState['result']> {
  if (!existsSync(folder.pathOf(file))) return undefined;
  const { extractor } = await readElogWrapper(folder.pathOf(file), folder.fetching);
  const patterns = [...new Set(partsOf(extractor).flatMap(({ kind, page }) => (kind === 'field' ? page.name : [])))];
  const shown = pointed.map(async (page, at) => ({
    ...(await pages.show(pages.take(page, 'recording'))),
    pattern: patterns[at]!,
  }));
  return { file, pages: await Promise.all(shown) };
}

export function addRecordingRoutes(api: Api, context: WorkbenchContext): void {
  const { folder } = context;
  const path = '/api/workbench/recording';
  let state: RecordingState = {};
  let finish = (): void => undefined;

  async function run({ address, file, cdp }: z.infer<typeof start>): Promise<RecordingState> {
    let pointed: readonly Page[] = [];
    const done = new Promise<void>((resolve) => (finish = resolve));
    const problem = await record(address, {
      ...{ ...folder.fetching, cdp, output: folder.pathOf(file) },
      untilDone: () => done,
      onPointed: (pages) => (pointed = pages),
      reporter: { inform: (activity) => (state = { activity }), warn() {} },
    }).then(() => undefined, problemOf);
    // What failed its trial is saved under another name, to be corrected.
    const written = problem?.code === 'not-repeatable' ? file.replace(/\.elog$/, '.draft.elog') : file;
    return { problem, result: await resultOf(context, written, pointed) };
  }

  folder.fetching.signal?.addEventListener('abort', () => finish());
  api.add({ method: 'GET', path, handle: () => state });
  api.add({
    method: 'POST',
    path,
    body: start,
    handle({ body }) {
      const { access } = folder.fetching;
      // The person steers the window, so no list of addresses can bound it.
      if (access && !(access.browser && access.privateAddresses === true)) {
        const cause = 'this server may not open a window that can reach any address';
        throw new UsageError({ code: 'forbidden-recording', cause, remedy: 'Record in a workbench of your own' });
      }
      if (state.activity) throw new HttpError(409, { code: 'recording', cause: 'another recording is under way' });
      if (existsSync(folder.pathOf(body.file)))
        throw new HttpError(409, { code: 'file-exists', at: { file: body.file }, cause: 'this file exists already' });
      state = { activity: 'Opening a window.' };
      void run(body)
        .catch((error: unknown) => ({ problem: problemOf(error) }))
        .then((ended) => (state = ended));
    },
  });
  api.add({
    method: 'DELETE',
    path,
    handle() {
      if (state.activity) finish();
      else state = {};
    },
  });
}
