// The built front end.
import send from '@fastify/send';
import { packageFile } from '../../formats/package-file.js';
import type { Api, Call } from '../api.js';
import { notFound } from '../errors.js';

const POLICY = `default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'`;

async function handle({ params: { file = 'index.html' }, request, reply }: Call<unknown, unknown>): Promise<unknown> {
  const root = packageFile('dist/workbench');
  const { type, statusCode, headers, stream } = await send(request.raw, encodeURI(file), { root });
  if (type !== 'file') throw notFound('file', file);
  return reply.status(statusCode).headers(headers).header('content-security-policy', POLICY).send(stream);
}

export function addFrontEnd(api: Api): void {
  for (const path of ['/', '/workbench/:file']) api.add({ method: 'GET', path, handle });
}
