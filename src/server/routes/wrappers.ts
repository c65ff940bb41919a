// The gateway: each wrapper of the folder makes its site look like a JSON or XML service.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { isWebAddress } from '../../fetch/target.js';
import { Run } from '../../engine/run.js';
import { readWrapper } from '../../engine/load.js';
import { XML_DECLARATION } from '../../page/markup.js';
import { localPath, sharedFetchOptions } from '../../pipes/context.js';
import type { Service } from '../../pipes/service/service.js';
import { collect } from '../../records/record.js';
import { problemOf, type Problem } from '../../syntax/problem.js';
import type { Api, Call } from '../api.js';
import { HttpError, notFound, statusOf } from '../errors.js';
import * as shapes from '../shapes.js';

const WRAPPER_FILE = /^([^.].*)\.(?:elog|w4f|mdl)$/i;
/** The answer is held in memory, so that a failure can still be told by its status. */
const MOST_PAGES = 1000;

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
  { catalog: { folder }, runtime }: Service,
  { params: { wrapper: name = '' }, query, reply }: Call<z.infer<typeof gatewayQuery>, unknown>,
  format: 'json' | 'xml',
): Promise<unknown> {
  const known = await wrappersIn(folder);
  if (!known.has(name)) throw notFound('wrapper', name, [...known.keys()]);
  const wrapper = await readWrapper(join(folder, known.get(name)!), runtime);
  const { _page: page, _maxPages: maxPages, _raw: raw, ...params } = query;
  if (page !== undefined && JSON.stringify(wrapper.extractor.request ?? '').includes('${')) {
    const cause = 'this wrapper sends a secret, which must not go to a page that a request names';
    throw new HttpError(403, { code: 'forbidden', cause, remedy: 'Leave out _page' });
  }
  const pages = page === undefined ? [] : isWebAddress(page) ? page : localPath({ ...runtime, folder }, page);

  const caller = new AbortController();
  reply.raw.once('close', () => caller.abort());
  const failures: Problem[] = [];
  const fail = (problem: Problem): void => void failures.push(problem);
  const run = await Run.open(wrapper, pages, {
    ...sharedFetchOptions(runtime),
    ...{
      params,
      raw,
      xml: format === 'xml',
      maxPages: maxPages ?? MOST_PAGES,
      jobs: 1,
      resume: false,
      signal: caller.signal,
    },
    reporter: { fail, warn: (problem) => problem.code === 'page-limit' && !maxPages && fail(tooManyPages) },
  });
  const items = await collect<unknown>(format === 'xml' ? run.elements() : run.records());
  const [failure] = failures;
  if (failure) throw new HttpError(statusOf(failure) ?? 502, failure);
  if (format === 'json') return items;
  reply.type('application/xml').header('content-security-policy', 'sandbox');
  return `${XML_DECLARATION}${items.length === 1 ? items[0] : `<documents>\n${items.join('\n')}\n</documents>`}\n`;
}

const tooManyPages: Problem = {
  code: 'page-limit',
  cause: `the wrapper leads to more than ${MOST_PAGES} pages`,
  remedy: 'Ask for the first ones with _maxPages, or use a pipe',
};
