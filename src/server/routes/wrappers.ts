// The gateway: each wrapper of the folder makes its site look like a JSON or XML service.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { readWrapper } from '../../engine/load.js';
import { XML_DECLARATION } from '../../page/markup.js';
import { MOST_PAGES } from '../../pipes/service/gateway.js';
import type { Service } from '../../pipes/service/service.js';
import { problemOf } from '../../syntax/problem.js';
import type { Api, Call } from '../api.js';
import { notFound } from '../errors.js';
import * as shapes from '../shapes.js';
import { lookUpFor } from './lookup.js';

const WRAPPER_FILE = /^([^.].*)\.(?:elog|w4f|mdl)$/i;

const gatewayQuery = z
  .object({
    _page: z.string().optional().describe("An address, or a file in the folder. The default is the wrapper's own"),
    _maxPages: z.coerce.number().int().min(1).max(MOST_PAGES).optional(),
    _raw: z.stringbool().optional().describe('Give text as it stands, without types'),
  })
  .catchall(z.string());

export function addWrapperRoutes(api: Api, service: Service): void {
  const { folder } = service.catalog;
  api.add({
    method: 'GET',
    path: '/api/wrappers',
    summary: 'List the wrappers, with their fields and parameters',
    answer: z.array(
      z.object({
        name: z.string(),
        file: z.string(),
        columns: z.array(shapes.record).optional(),
        parameters: z.array(z.string()).optional(),
        problem: shapes.problem.optional(),
      }),
    ),
    async handle() {
      const describe = async ([name, file]: [string, string]): Promise<object> => {
        try {
          const { columns, parameters } = (await readWrapper(join(folder, file), service.runtime)).extractor;
          return { name, file, columns, parameters: [...parameters.keys()] };
        } catch (error) {
          return { name, file, problem: problemOf(error) };
        }
      };
      return Promise.all([...(await wrappersIn(folder))].map(describe));
    },
  });
  for (const format of ['json', 'xml'] as const) {
    api.add({
      method: 'GET',
      path: `/api/wrappers/:wrapper/${format}`,
      summary: `Run a wrapper, and give ${format.toUpperCase()}. Further query values are its parameters`,
      query: gatewayQuery,
      answer: format === 'json' ? z.array(shapes.record) : ['application/xml'],
      handle: (call) => extract(service, call, format),
    });
  }
}

async function wrappersIn(folder: string): Promise<Map<string, string>> {
  const files = (await readdir(folder)).filter((file) => WRAPPER_FILE.test(file)).sort();
  return new Map(files.map((file) => [WRAPPER_FILE.exec(file)![1]!, file]));
}

async function extract(
  service: Service,
  { params: { wrapper: name = '' }, query, reply }: Call<z.infer<typeof gatewayQuery>, unknown>,
  format: 'json' | 'xml',
): Promise<unknown> {
  const { folder } = service.catalog;
  const known = await wrappersIn(folder);
  if (!known.has(name)) throw notFound('wrapper', name, [...known.keys()]);
  const { _page: page, _maxPages: maxPages, _raw: raw, ...params } = query;
  const request = { folder, file: known.get(name)!, page, params, maxPages, raw, xml: format === 'xml' };
  const items = await lookUpFor(reply, service, 'runWrapper', request);
  if (format === 'json') return items;
  reply.type('application/xml').header('content-security-policy', 'sandbox');
  return `${XML_DECLARATION}${items.length === 1 ? items[0] : `<documents>\n${items.join('\n')}\n</documents>`}\n`;
}
