import { z } from 'zod';
import { findTables } from '../../../extract/tables/find.js';
import { valuesOf } from '../../../records/record.js';
import type { Api } from '../../api.js';
import { notFound } from '../../errors.js';
import type { WorkbenchContext } from '../context.js';
import { EXPORT_FORMATS, exportOf } from './export.js';
import { fusionRequest, fusionResultOf, pairsOf, pairsRequest } from './fusion.js';
import { placeOf } from './origins.js';
import { keepRules, queryResultOf, suggestionsFor } from './queries.js';
import { previewOf, tableFor, tableOnPages, tableRequest } from './sources.js';
import { datasetOf, type Table } from './table.js';

const name = z.string().min(1);
/** Tables by the names that rules know them by. */
const namedTables = z.object({ tables: z.array(z.object({ id: z.string(), name })) });
const program = namedTables.extend({ text: z.string() });
/** The order of a million rows, or some thousands of choices. */
const bodyLimit = 16 * 1024 * 1024;

function addTableRoutes(api: Api, context: WorkbenchContext): void {
  const { pages, datasets, tables } = context;
  const path = '/api/workbench/tables';
  api.add({
    method: 'POST',
    path,
    body: tableRequest.extend({ name }),
    async handle({ body }) {
      const replaced = 'table' in body.from ? body.from.table : undefined;
      return { id: await tables.keep(body.name, await tableFor(context, body), replaced) };
    },
  });
  api.add({
    method: 'POST',
    path: `${path}/preview`,
    body: tableRequest,
    handle: ({ body }) => previewOf(context, body),
  });
  api.add({
    method: 'POST',
    path: `${path}/from-page`,
    body: z.object({ page: z.string(), index: z.number() }),
    async handle({ body }) {
      const { page } = await pages.get(body.page);
      const table = findTables(page)[body.index];
      if (!table) throw notFound('table', String(body.index + 1));
      return datasets.add(tableOnPages([{ page, table }]));
    },
  });
  api.add({
    method: 'GET',
    path: `${path}/:table`,
    handle: async ({ params }) => datasetOf(params.table!, await tables.get(params.table!)),
  });
  api.add({
    method: 'PUT',
    path: `${path}/:table`,
    body: z.object({ name }),
    handle: ({ params, body }) => tables.rename(params.table!, body.name),
  });
  api.add({ method: 'DELETE', path: `${path}/:table`, handle: ({ params }) => tables.remove(params.table!) });
  api.add({
    method: 'POST',
    path: `${path}/:table/keep`,
    handle: ({ params }) => datasets.add(datasets.get(params.table!)),
  });
  api.add({
    method: 'POST',
    path: `${path}/:table/export`,
    body: z.object({ format: z.enum(EXPORT_FORMATS), rows: z.array(z.number()).optional() }),
    bodyLimit,
    async handle({ params, body: { format, rows }, reply }) {
      const { columns, key, records } = await tables.get(params.table!);
      const shown = rows?.map((row) => records[row]).filter((record) => record !== undefined) ?? records;
      const file = await exportOf({ columns, key, records: shown.map(valuesOf) }, format);
      reply.type('application/octet-stream').header('content-disposition', 'attachment');
      return file;
    },
  });
  api.add({
    method: 'GET',
    path: `${path}/:table/place`,
    query: z.object({ row: z.coerce.number().int(), column: z.string() }),
    handle: async ({ params, query }) => placeOf(context, await tables.get(params.table!), query.row, query.column),
  });
}

export function addDataRoutes(api: Api, context: WorkbenchContext): void {
  const tablesOf = async ({ tables }: z.infer<typeof namedTables>): Promise<Map<string, Table>> =>
    new Map(await Promise.all(tables.map(async ({ id, name }) => [name, await context.tables.get(id)] as const)));

  addTableRoutes(api, context);
  api.add({
    method: 'POST',
    path: '/api/workbench/query',
    body: program,
    handle: async ({ body }) => queryResultOf(context, body.text, await tablesOf(body)),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/query/keep',
    body: program,
    handle: async ({ body }) => keepRules(context, body.text, await tablesOf(body)),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/query/suggestions',
    body: namedTables,
    handle: async ({ body }) => suggestionsFor(context, await tablesOf(body)),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/fusion/pairs',
    body: pairsRequest,
    handle: ({ body }) => pairsOf(context, body),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/fusion',
    body: fusionRequest,
    bodyLimit,
    handle: ({ body }) => fusionResultOf(context, body),
  });
}
