// The files that deliveries write. Each has a key of its own, so that a feed reader need not be given the token.
import { readFile } from 'node:fs/promises';
import { extname, relative } from 'node:path';
import { z } from 'zod';
import { contextOf, localPath } from '../../pipes/context.js';
import type { PipeDelivery } from '../../pipes/definition/pipe.js';
import { fileOf } from '../../pipes/delivery/routing.js';
import type { Service } from '../../pipes/service/service.js';
import { claimFile } from '../../pipes/state/files.js';
import type { Api } from '../api.js';
import { notFound } from '../errors.js';
import { isSameSecret, keyFor } from '../token.js';
import { entryNamed, pipeNamed } from './pipes.js';

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.htm': 'text/html; charset=utf-8',
  '.atom': 'application/atom+xml',
  '.rss': 'application/rss+xml',
  '.xml': 'application/xml',
  '.json': 'application/json',
  '.csv': 'text/csv; charset=utf-8',
};

const publishedFile = ({ definition }: PipeDelivery): string | undefined =>
  'database' in definition ? undefined : fileOf(definition);
const pathOf = (pipe: string, delivery: string): string =>
  `/published/${encodeURIComponent(pipe)}/${encodeURIComponent(delivery)}`;

export function addPublishedRoutes(api: Api, service: Service, token: string): void {
  api.add({
    method: 'GET',
    path: '/api/pipes/:pipe/published',
    summary: 'For each delivery that writes a file, the path and key that open that file alone',
    answer: z.record(z.string(), z.string()),
    handle({ params }) {
      const { name, pipe } = entryNamed(service, params.pipe);
      const paths = (pipe?.deliveries ?? [])
        .filter(publishedFile)
        .map((each) => [each.name, pathOf(name, each.name)] as const);
      return Object.fromEntries(paths.map(([delivery, path]) => [delivery, `${path}?key=${keyFor(token, path)}`]));
    },
  });
  api.add({
    method: 'GET',
    path: '/published/:pipe/:delivery',
    summary: 'The page, feed or file that a delivery has written. It needs its key or the token',
    query: z.object({ key: z.string().optional() }),
    answer: ['text/html', 'application/atom+xml', 'application/xml', 'application/json', 'text/csv'],
    admits(request) {
      const { pipe, delivery } = request.params as { pipe: string; delivery: string };
      return isSameSecret(String((request.query as { key?: string }).key), keyFor(token, pathOf(pipe, delivery)));
    },
    async handle({ params: { pipe: name, delivery = '' }, reply }) {
      const pipe = pipeNamed(service, name);
      const found = pipe.deliveries.find((each) => each.name === delivery);
      const file = found && publishedFile(found);
      if (!file) throw notFound('published delivery', delivery);
      // A delivery may name a file of the user's, which it then neither replaces nor gives away.
      const path = localPath(contextOf(service.runtime, pipe), file);
      if (!(await claimFile(service.state, { pipe: pipe.name, delivery }, relative(pipe.folder, path), false)))
        throw notFound('published file', file);
      const content = await readFile(path);
      // The sandbox gives the document an origin of its own, without scripts, so that it cannot use the API.
      reply.header('content-security-policy', 'sandbox allow-popups allow-popups-to-escape-sandbox');
      reply.type(MEDIA_TYPES[extname(file).toLowerCase()] ?? 'application/octet-stream');
      return content;
    },
  });
}
