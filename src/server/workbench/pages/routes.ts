import { z } from 'zod';
import { compileRead } from '../../../commands/read.js';
import { Run } from '../../../engine/run.js';
import type { Supply } from '../../../engine/visitor.js';
import { markdownDocumentOf } from '../../../formats/page-files.js';
import { DEFAULT_LIMITS } from '../../../page/limits.js';
import type { Api } from '../../api.js';
import type { WorkbenchContext } from '../context.js';
import type { Article, Problem } from '../protocol.js';
import { Assets } from './assets.js';
import { factsOf } from './picks.js';
import { shownNodesOf } from './shown.js';

/** No script runs, no form is sent, and nothing loads but the page's own assets. The parent may reach in. */
function framePolicy(assets: string): string {
  const sources = `style-src 'unsafe-inline' data: ${assets}; img-src data: ${assets}; font-src data: ${assets}`;
  return `sandbox allow-same-origin; default-src 'none'; ${sources}; form-action 'none'; base-uri 'none'; frame-ancestors 'self'`;
}

export function addPageRoutes(api: Api, { folder, pages, datasets }: WorkbenchContext): void {
  const assets = new Assets(folder.fetching);
  api.add({ method: 'GET', path: '/api/workbench/folder', handle: () => folder.list() });
  api.add({
    method: 'POST',
    path: '/api/workbench/shop',
    handle: async () => ({ file: await folder.addShop() }),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/dropped',
    query: z.object({ name: z.string().min(1), changed: z.coerce.date().optional() }),
    body: z.instanceof(Uint8Array, { error: 'The file is empty' }),
    bodyLimit: DEFAULT_LIMITS.maxPageBytes,
    handle: async ({ query, body }) => ({ file: await folder.keep(query.name, body, query.changed) }),
  });
  api.add({
    method: 'GET',
    path: '/api/workbench/pages/:page/nodes',
    handle: async ({ params }) => shownNodesOf((await pages.get(params.page!)).page, params.page!),
  });
  api.add({
    method: 'GET',
    path: '/api/workbench/pages/:page/nodes/:node',
    handle: async ({ params }) => factsOf((await pages.get(params.page!)).page, Number(params.node)),
  });
  api.add({
    method: 'GET',
    path: '/api/workbench/pages/:page/article',
    async handle({ params }): Promise<Article> {
      const { target, page, referrer } = await pages.get(params.page!);
      const problems: Problem[] = [];
      const note = (problem: Problem): void => void problems.push(problem);
      const supply: Supply = async (step) => (step.target.request === target.request ? { page, referrer } : undefined);
      const options = { supply, provenance: true, resume: false, jobs: 1, reporter: { warn: note, fail: note } };
      const run = await Run.open(await compileRead({}), target, { ...folder.fetching, ...options });
      const records = await run.collect();
      const markdown = records.map(({ _provenance, ...record }) => markdownDocumentOf(record)).join('\n');
      return { markdown, table: datasets.addPassing({ columns: run.columns, records }, problems) };
    },
  });
  api.add({
    method: 'GET',
    path: '/shown/:page/frame',
    async handle({ params, request, reply }) {
      const { id } = await pages.get(params.page!);
      reply
        .type('text/html; charset=utf-8')
        .header('content-security-policy', framePolicy(`${request.host}/shown/${id}/asset`));
      return '<!doctype html>';
    },
  });
  api.add({
    method: 'GET',
    path: '/shown/:page/asset',
    query: z.object({ url: z.string() }),
    async handle({ params, query, reply }) {
      const asset = await assets.get(await pages.get(params.page!), query.url).catch(() => undefined);
      reply.header('content-security-policy', "sandbox; default-src 'none'; style-src 'unsafe-inline'");
      // What is missing is answered as empty: it is the page's loss, and no error of the workbench.
      reply.type(asset?.type ?? 'text/css').header('cache-control', 'private, max-age=3600');
      return asset?.bytes ?? '';
    },
  });
}
