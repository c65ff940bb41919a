// The built front end.
import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { FastifyReply } from 'fastify';
import { packageFile } from '../../formats/package-file.js';
import type { Api } from '../api.js';
import { notFound } from '../errors.js';

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};
const POLICY = `default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'`;

async function send(file: string, reply: FastifyReply): Promise<Buffer> {
  const folder = packageFile('dist/workbench');
  if (!(await readdir(folder)).includes(file)) throw notFound('file', file);
  reply.type(MEDIA_TYPES[extname(file)] ?? 'application/octet-stream').header('content-security-policy', POLICY);
  return readFile(join(folder, file));
}

export function addFrontEnd(api: Api): void {
  api.add({ method: 'GET', path: '/', handle: ({ reply }) => send('index.html', reply) });
  api.add({ method: 'GET', path: '/workbench/:file', handle: ({ params, reply }) => send(params.file!, reply) });
}
