import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A site on a free local port, closed when the test ends. `routes` is a function of the request, or maps paths to
 * replies or to such functions, and may be changed while the site runs. A reply is HTML text, nothing for 404, or
 * `{ status, headers, body }` or `{ json }`. A function that writes to `request.response` itself gives `false`.
 *
 * A request is `{ url, path, query, method, headers, body, bytes, count, response }`; `count` is 1 the first time that its
 * address is asked for. `site.requests` lists them, leaving out robots.txt and the favicon.
 */
export async function startSite(routes) {
  const requests = [];
  const counts = new Map();
  const server = createServer(async (incoming, response) => {
    const { url, method, headers } = incoming;
    const { pathname: path, searchParams } = new URL(url, 'http://site');
    counts.set(url, (counts.get(url) ?? 0) + 1);
    const bytes = await buffer(incoming).catch(() => Buffer.alloc(0));
    const body = String(bytes);
    const request = { url, path, query: Object.fromEntries(searchParams), method, headers, body, bytes, response };
    request.count = counts.get(url);
    const isRoutine = path === '/robots.txt' || path === '/favicon.ico';
    if (!isRoutine) requests.push(request);
    const route = typeof routes === 'function' ? (isRoutine ? undefined : routes) : routes[path];
    const reply = typeof route === 'function' ? await route(request) : route;
    if (reply !== false) send(response, reply ?? { status: 404, body: 'Not found' });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  const { port } = server.address();
  const origin = `http://127.0.0.1:${port}`;
  return { origin, port, requests, close, url: (path = '/') => origin + path };
}

function send(response, reply) {
  const { status = 200, headers = {}, json, body = '' } = typeof reply === 'string' ? { body: reply } : reply;
  const type = json === undefined ? 'text/html; charset=utf-8' : 'application/json';
  response.writeHead(status, { 'content-type': type, ...headers });
  response.end(json === undefined ? body : JSON.stringify(json));
}

export const redirect = (location, status = 302) => ({ status, headers: { location } });
