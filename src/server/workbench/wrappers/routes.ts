import { z } from 'zod';
import { openWrapper } from '../../../engine/load.js';
import { isWebAddress } from '../../../fetch/request.js';
import { problemOf, WrapsmithError, type Problem } from '../../../syntax/problem.js';
import type { Api } from '../../api.js';
import { HttpError } from '../../errors.js';
import { Runs } from '../data/runs.js';
import type { WorkbenchContext } from '../context.js';
import { applyEdit } from '../edits/apply.js';
import { effectOf } from '../edits/effect.js';
import { unreadPages } from '../edits/links.js';
import { rehearseClick } from '../edits/rehearsal.js';
import type { Loading } from '../pages/open-pages.js';
import { draft, edit, saving, type DraftRequest } from '../requests.js';
import { Draft, type DraftPage } from './draft.js';
import { readWrapperFile, saveWrapperFile } from './files.js';
import { draftSummaries } from './kept-drafts.js';
import { offersOf } from './offers.js';
import { elogDraftOf, OUTPUT_VIEWS, outputOf, previewOf, type Sent } from './preview.js';
import { startPagesOf } from './starts.js';

/** What is being typed is faulty most of the time, so its fault is an answer like any other. */
async function orError<Answer>(work: () => Promise<Answer>): Promise<Answer | { error: Problem }> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof WrapsmithError && !(error instanceof HttpError)) return { error: problemOf(error) };
    throw error;
  }
}

export function addDraftRoutes(api: Api, context: WorkbenchContext): void {
  const { folder, pages } = context;
  const runs = new Runs(context);
  const pagesOf = (body: DraftRequest): Promise<DraftPage[]> =>
    Promise.all(body.pages.map(async ({ id, pattern }) => ({ ...(await pages.get(id)), pattern })));
  const sentIn = async (body: DraftRequest): Promise<Sent> => {
    const written = { file: folder.pathOf(body.file), text: body.text };
    const namesFiles = /^\s*@concept\s+\S+\s+from\b/m.test(body.text);
    const source = namesFiles ? (await openWrapper(written, folder.fetching)).source : written;
    return { source, pages: await pagesOf(body), reading: body.reading };
  };
  const draftOf = async (body: DraftRequest): Promise<Draft> => {
    const sent = await sentIn(body);
    return new Draft(sent.source, sent.pages, sent.reading, pages.all());
  };
  /** A faulty text must not keep its page from opening. */
  const loadingOf = async (body: DraftRequest): Promise<Loading> => {
    const sound = await orError(async () => elogDraftOf(await sentIn({ ...body, pages: [] })));
    return sound instanceof Draft ? sound.loading : { reading: body.reading };
  };

  api.add({
    method: 'POST',
    path: '/api/workbench/pages',
    body: z.object({ address: z.string().min(1), known: z.string().default(''), draft: draft.optional() }),
    async handle({ body }) {
      const known = await pages.find(body.known);
      return pages.show(known ?? (await pages.open(body.address, body.draft && (await loadingOf(body.draft)))));
    },
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/preview',
    body: draft.extend({ fetch: z.boolean().default(false) }),
    handle: ({ body }) => orError(async () => previewOf(context, await sentIn(body), body.fetch)),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/offers',
    body: draft.extend({ page: z.string() }),
    async handle({ body, reply }) {
      const sound = await draftOf(body);
      const open = sound.pages.find(({ id }) => id === body.page);
      if (open && !sound.extractor) reply.raw.once('finish', () => rehearseClick(open));
      return open ? sound.live(() => offersOf(sound, open, pages)) : [];
    },
  });
  api.add({
    method: 'PUT',
    path: '/api/workbench/variables/:name',
    body: z.object({ value: z.string() }),
    handle: ({ params, body }) => void folder.variables.set(params.name!, body.value),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/effect',
    body: draft.extend({ edit }),
    handle: ({ body }) =>
      orError(async () => {
        const before = await draftOf(body);
        return effectOf(before, await applyEdit(before, body.edit, context));
      }),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/output',
    body: draft.extend({ view: z.enum(OUTPUT_VIEWS) }),
    handle: async ({ body }) => ({ text: await outputOf(context, await sentIn(body), body.view) }),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/edit',
    body: draft.extend({ edit }),
    handle: async ({ body }) => applyEdit(await draftOf(body), body.edit, context),
  });
  api.add({ method: 'GET', path: '/api/workbench/drafts', handle: () => draftSummaries(context.store) });
  api.add({
    method: 'GET',
    path: '/api/workbench/wrapper',
    query: z.object({ file: z.string() }),
    handle: ({ query }) => readWrapperFile(folder, query.file),
  });
  api.add({
    method: 'PUT',
    path: '/api/workbench/wrapper',
    body: saving,
    handle: async ({ body }) => saveWrapperFile(folder, body, await pagesOf(body)),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/runs',
    body: draft,
    async handle({ body }) {
      const sent = await sentIn(body);
      const elog = elogDraftOf(sent);
      const starts = elog ? elog.live(() => startPagesOf(elog)) : sent.pages;
      // The run is to fail on them, and not to pass for a whole one.
      const missing = (body.missing ?? []).map((address) => (isWebAddress(address) ? address : folder.pathOf(address)));
      const warnings = elog ? elog.live(() => unreadPages(elog)) : [];
      return runs.start(sent.source, [...starts.map(({ page }) => page.source), ...missing], body.reading, warnings);
    },
  });
  api.add({ method: 'GET', path: '/api/workbench/runs/:run', handle: ({ params }) => runs.stateOf(params.run!) });
  api.add({ method: 'DELETE', path: '/api/workbench/runs/:run', handle: ({ params }) => runs.stop(params.run!) });
}
