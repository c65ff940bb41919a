import { z } from 'zod';
import type { WrapperSource } from '../../../extract/compile.js';
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { openWrapper } from '../../../engine/load.js';
import { problemOf, WrapsmithError, type Problem } from '../../../syntax/problem.js';
import type { Api } from '../../api.js';
import { HttpError } from '../../errors.js';
import { Runs } from '../data/runs.js';
import type { WorkbenchContext } from '../context.js';
import { applyEdit } from '../edits/apply.js';
import { effectOf } from '../edits/effect.js';
import { draft, edit, type DraftRequest } from '../requests.js';
import { Draft, type DraftPage } from './draft.js';
import { readWrapperFile, saveWrapperFile } from './files.js';
import { OUTPUT_VIEWS, outputOf, previewOf } from './preview.js';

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
  const { folder } = context;
  const runs = new Runs(context);
  const pagesOf = ({ pages }: DraftRequest): DraftPage[] =>
    pages.map(({ id, pattern }) => ({ ...context.pages.get(id), pattern }));
  const rootsOf = (body: DraftRequest): DraftPage[] => pagesOf(body).filter(({ pattern }) => pattern === DOCUMENT);
  const sourceOf = async ({ file, text }: DraftRequest): Promise<WrapperSource> => {
    const source = { file: folder.pathOf(file), text };
    const namesFiles = /^\s*@concept\s+\S+\s+from\b/m.test(text);
    return namesFiles ? (await openWrapper(source, folder.fetching)).source : source;
  };
  const draftOf = async (body: DraftRequest): Promise<Draft> => new Draft(await sourceOf(body), pagesOf(body));

  api.add({
    method: 'POST',
    path: '/api/workbench/preview',
    body: draft.extend({ fetch: z.boolean().default(false) }),
    handle: ({ body }) => orError(async () => previewOf(context, await sourceOf(body), pagesOf(body), body.fetch)),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/effect',
    body: draft.extend({ edit }),
    handle: ({ body }) =>
      orError(async () => {
        const before = await draftOf(body);
        return effectOf(before, await applyEdit(before, body.edit, context.pages));
      }),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/output',
    body: draft.extend({ view: z.enum(OUTPUT_VIEWS) }),
    handle: async ({ body }) => ({ text: await outputOf(context, await sourceOf(body), pagesOf(body), body.view) }),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/edit',
    body: draft.extend({ edit }),
    handle: async ({ body }) => applyEdit(await draftOf(body), body.edit, context.pages),
  });
  api.add({
    method: 'GET',
    path: '/api/workbench/wrapper',
    query: z.object({ file: z.string() }),
    handle: ({ query }) => readWrapperFile(folder, query.file),
  });
  api.add({
    method: 'PUT',
    path: '/api/workbench/wrapper',
    body: draft.extend({ seen: z.string().optional(), overwrite: z.boolean().optional() }),
    handle: async ({ body }) => ({
      text: await saveWrapperFile(
        folder,
        body,
        rootsOf(body).map(({ page }) => page),
      ),
    }),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/runs',
    body: draft,
    handle: async ({ body }) =>
      runs.start(
        await sourceOf(body),
        rootsOf(body).map(({ page }) => page.source),
      ),
  });
  api.add({ method: 'GET', path: '/api/workbench/runs/:run', handle: ({ params }) => runs.stateOf(params.run!) });
  api.add({ method: 'DELETE', path: '/api/workbench/runs/:run', handle: ({ params }) => runs.stop(params.run!) });
}
