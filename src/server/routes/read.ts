// Any page as a record or as Markdown.
import { z } from 'zod';
import { markdownDocumentOf } from '../../formats/page-files.js';
import type { Service } from '../../pipes/service/service.js';
import type { DataRecord } from '../../records/record.js';
import type { Api, Call } from '../api.js';
import * as shapes from '../shapes.js';
import { lookUpFor } from './lookup.js';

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

function readOne(service: Service, { query, reply }: Call<z.infer<typeof readQuery>, unknown>): Promise<DataRecord> {
  return lookUpFor(reply, service, 'readPage', { folder: service.catalog.folder, page: query.page });
}
