// Any page as a record or as Markdown.
import { z } from 'zod';
import { Run } from '../../engine/run.js';
import { fileTarget, isWebAddress, webTarget } from '../../fetch/target.js';
import { markdownDocumentOf } from '../../formats/page-files.js';
import { localPath, sharedFetchOptions } from '../../pipes/context.js';
import type { Service } from '../../pipes/service/service.js';
import type { DataRecord } from '../../records/record.js';
import type { Api, Call } from '../api.js';
import { HttpError, statusOf } from '../errors.js';
import * as shapes from '../shapes.js';

const readQuery = z.strictObject({ page: z.string().min(1).describe('An address, or a file in the folder') });

export function addReadRoutes(api: Api, service: Service): void {
  api.add({
    method: 'GET',
    path: '/api/read',
    summary: "Give a page's content, title, authors and date",
    query: readQuery,
    answer: shapes.record,
    handle: (call) => readOne(service, call),
  });
  api.add({
    method: 'GET',
    path: '/api/read/markdown',
    summary: 'Give the same as Markdown under YAML front matter',
    query: readQuery,
    answer: ['text/markdown'],
    async handle(call) {
      const record = await readOne(service, call);
      call.reply.type('text/markdown; charset=utf-8').header('content-security-policy', 'sandbox');
      return markdownDocumentOf(record);
    },
  });
}

async function readOne(
  { catalog: { folder }, runtime }: Service,
  { query: { page }, reply }: Call<z.infer<typeof readQuery>, unknown>,
): Promise<DataRecord> {
  const { compileRead } = await import('../../commands/read.js');
  const caller = new AbortController();
  reply.raw.once('close', () => caller.abort());
  // A target is one page, where a PAGE could be a folder or a range with no end.
  const target = isWebAddress(page)
    ? webTarget({ url: page })
    : { ...fileTarget(localPath({ ...runtime, folder }, page)), source: page };
  const options = {
    ...sharedFetchOptions(runtime),
    jobs: 1,
    resume: false,
    signal: caller.signal,
    reporter: { warn() {}, fail() {} },
  };
  const records = await (await Run.open(await compileRead({}), target, options)).collect();
  const [failure = records[0] ? undefined : { code: 'no-content', cause: 'the page gave nothing' }] =
    records.verdict.failures;
  if (failure) throw new HttpError(statusOf(failure) ?? 502, failure);
  return records[0]!;
}
