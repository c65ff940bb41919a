import { z } from 'zod';
import { DEFAULT_LIMITS, withTimeLimit } from '../../../page/limits.js';
import type { Api } from '../../api.js';
import { LIVE_SECONDS, type WorkbenchContext } from '../context.js';
import { rehearseClick } from '../edits/rehearsal.js';
import { Assets } from './assets.js';
import { offersOf } from './offers.js';
import { factsOf } from './picks.js';
import { shownNodesOf } from './shown.js';

/** No script runs, no form is sent, and nothing loads but the page's own assets. The parent may reach in. */
function framePolicy(assets: string): string {
  const sources = `style-src 'unsafe-inline' data: ${assets}; img-src data: ${assets}; font-src data: ${assets}`;
  return `sandbox allow-same-origin; default-src 'none'; ${sources}; form-action 'none'; base-uri 'none'; frame-ancestors 'self'`;
}

export function addPageRoutes(api: Api, { folder, pages }: WorkbenchContext): void {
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
    method: 'POST',
    path: '/api/workbench/pages',
    body: z.object({ address: z.string().min(1), browser: z.boolean().optional(), known: z.string().optional() }),
    async handle({ body: { address, browser, known = '' } }) {
      return pages.infoOf(pages.find(known) ?? (await pages.open(address, browser)));
    },
  });
  api.add({
    method: 'GET',
    path: '/api/workbench/pages/:page/nodes',
    handle: ({ params }) => shownNodesOf(pages.get(params.page!).page, params.page!),
  });
  api.add({
    method: 'GET',
    path: '/api/workbench/pages/:page/nodes/:node',
    handle: ({ params }) => factsOf(pages.get(params.page!).page, Number(params.node)),
  });
  api.add({
    method: 'GET',
    path: '/api/workbench/pages/:page/offers',
    handle({ params, reply }) {
      const open = pages.get(params.page!);
      const { page } = open;
      reply.raw.once('finish', () => rehearseClick(open));
      return withTimeLimit(LIVE_SECONDS, page.source, () => offersOf(page));
    },
  });
  api.add({
    method: 'GET',
    path: '/shown/:page/frame',
    handle({ params, request, reply }) {
      const { id } = pages.get(params.page!);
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
      const asset = await assets.get(pages.get(params.page!), query.url).catch(() => undefined);
      reply.header('content-security-policy', "sandbox; default-src 'none'; style-src 'unsafe-inline'");
      // What is missing is answered as empty: it is the page's loss, and no error of the workbench.
      reply.type(asset?.type ?? 'text/css').header('cache-control', 'private, max-age=3600');
      return asset?.bytes ?? '';
    },
  });
}
