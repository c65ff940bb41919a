import { z } from 'zod';
import { findTables } from '../../../extract/tables/find.js';
import { pageTableOf, recordsOfTables } from '../../../extract/tables/records.js';
import { readTable } from '../../../formats/read-table.js';
import { reporterOf } from '../../../syntax/reporter.js';
import { collect } from '../../../records/record.js';
import type { Problem } from '../../../syntax/problem.js';
import type { Api } from '../../api.js';
import { notFound } from '../../errors.js';
import type { WorkbenchContext } from '../context.js';
import { nodeAt } from '../pages/places.js';
import type { CellPlace } from '../protocol.js';
import type { Records } from './datasets.js';
import { EXPORT_FORMATS, exportOf } from './export.js';
import { fusionRequest, fusionResultOf } from './fusion.js';
import { keepRules, queryResultOf, suggestionsFor } from './queries.js';

/** Tables by the names that rules know them by. */
const namedTables = z.object({ tables: z.array(z.object({ id: z.string(), name: z.string() })) });
const program = namedTables.extend({ text: z.string() });

export function addDataRoutes(api: Api, context: WorkbenchContext): void {
  const { folder, pages, datasets } = context;
  const tablesOf = ({ tables }: z.infer<typeof namedTables>): Map<string, Records> =>
    new Map(tables.map(({ id, name }) => [name, datasets.get(id)]));

  api.add({
    method: 'POST',
    path: '/api/workbench/tables/from-file',
    body: z.object({ file: z.string() }),
    async handle({ body }) {
      const problems: Problem[] = [];
      const reporter = reporterOf({ reporter: { warn: (problem) => problems.push(problem) } });
      return datasets.add(await readTable(folder.pathOf(body.file), { reporter }), problems);
    },
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/tables/from-page',
    body: z.object({ page: z.string(), index: z.number() }),
    async handle({ body }) {
      const { page } = pages.get(body.page);
      const table = findTables(page)[body.index];
      if (!table) throw notFound('table', String(body.index + 1));
      const problems: Problem[] = [];
      const read = pageTableOf(page, table, { provenance: true }, (problem) => problems.push(problem));
      const { columns, records } = recordsOfTables([read]);
      return datasets.add({ columns, records: await collect(records) }, problems);
    },
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/tables/:table/keep',
    handle: ({ params }) => datasets.add(datasets.get(params.table!)),
  });
  api.add({
    method: 'GET',
    path: '/api/workbench/tables/:table/export',
    query: z.object({ format: z.enum(EXPORT_FORMATS) }),
    handle({ params, query, reply }) {
      const records = datasets.get(params.table!);
      reply.type('application/octet-stream').header('content-disposition', 'attachment');
      return exportOf(records, query.format);
    },
  });
  api.add({
    method: 'GET',
    path: '/api/workbench/tables/:table/place',
    query: z.object({ row: z.coerce.number().int(), column: z.string() }),
    async handle({ params, query }): Promise<CellPlace> {
      const origin = datasets.originOf(params.table!, query.row, query.column);
      if (origin?.xpath === undefined) return { origin };
      const open = await pages.named(origin.page);
      return { origin, page: pages.infoOf(open), node: nodeAt(open.page.tree, origin) };
    },
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/query',
    body: program,
    handle: ({ body }) => queryResultOf(context, body.text, tablesOf(body)),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/query/keep',
    body: program,
    handle: ({ body }) => keepRules(context, body.text, tablesOf(body)),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/query/suggestions',
    body: namedTables,
    handle: ({ body }) => suggestionsFor(context, tablesOf(body)),
  });
  api.add({
    method: 'POST',
    path: '/api/workbench/fusion',
    body: fusionRequest,
    handle: ({ body }) => fusionResultOf(context, body),
  });
}
