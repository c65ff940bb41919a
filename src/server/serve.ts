import { readdir } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { fastify, type FastifyInstance } from 'fastify';
import type { Service } from '../pipes/service/service.js';
import { startConfined, type WorkerOptions } from '../pipes/worker.js';
import { WrapsmithError } from '../syntax/problem.js';
import { withoutSecrets } from '../syntax/redact.js';
import { Api } from './api.js';
import { answerErrors } from './errors.js';
import { addGuards, type GuardOptions } from './guards.js';
import { addOpenApi } from './openapi.js';
import { addHistoryRoutes } from './routes/history.js';
import { addMonitoringRoutes } from './routes/monitoring.js';
import { addPipeRoutes } from './routes/pipes.js';
import { addPublishedRoutes } from './routes/published.js';
import { addReadRoutes } from './routes/read.js';
import { addRepairRoutes } from './routes/repairs.js';
import { addWrapperRoutes } from './routes/wrappers.js';
import { record } from './shapes.js';
import { assertStrong, keptToken } from './token.js';
import { addWorkbench } from './workbench/workbench.js';

export interface ServeOptions extends WorkerOptions, Partial<GuardOptions> {
  /** 0 takes any free port. */
  readonly port?: number;
}

export interface Server {
  readonly url: string;
  /** What requests send as `Authorization: Bearer TOKEN`. */
  readonly token: string;
  /** The address with the token in it, which lets a browser in. */
  readonly link: string;
  close(): Promise<void>;
}

/** Adds one part's routes. `app` is for those that `api` cannot express, such as static files. */
type Part = (api: Api, service: Service, app: FastifyInstance) => void | Promise<void>;

const PARTS: readonly Part[] = [
  addPipeRoutes,
  addHistoryRoutes,
  addRepairRoutes,
  addWrapperRoutes,
  addReadRoutes,
  addMonitoringRoutes,
  addWorkbench,
];
const PIPE_ROUTE = /^\/api\/(?:pipes|deliveries|repairs)\b/;
const DEFAULT_PORT = 4780;
const LONGEST_NAME = 1000;

/** Runs the pipes of a folder on their schedules, and answers over HTTP. */
export async function serve(folder = '.', options: ServeOptions = {}): Promise<Server> {
  const { host = '127.0.0.1', port = DEFAULT_PORT, allowHost, token: given = process.env.WRAPSMITH_TOKEN } = options;
  if (given) assertStrong(given);
  await readdir(folder); // A misspelt folder is refused, not made.
  const token = given || (await keptToken(folder));
  const service = await startConfined(folder, options, true);
  const app = fastify({ forceCloseConnections: true, routerOptions: { maxParamLength: LONGEST_NAME } });
  const close = async (): Promise<void> => {
    await app.close();
    await service.close();
  };
  try {
    addGuards(app, { host, allowHost, token });
    await addRoutes(app, service, token);
    await app.listen({ host, port });
  } catch (error) {
    await close();
    if ((error as NodeJS.ErrnoException).syscall !== 'listen') throw error;
    const why = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'is in use' : 'cannot be listened on';
    const remedy = 'Choose another with --port or --host';
    throw new WrapsmithError({ code: 'bad-port', cause: `port ${port} of ${host} ${why}`, remedy });
  }
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
  service.log.info({ url, pipes: service.catalog.list().length }, 'listening');
  // Browsers refuse the address that stands for all.
  const reached = url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:');
  return { url, token, link: `${reached}/?token=${encodeURIComponent(token)}`, close };
}

async function addRoutes(app: FastifyInstance, service: Service, token: string): Promise<void> {
  answerErrors(app, service.log);
  app.addHook('onResponse', async ({ method, routeOptions }, { statusCode: status, elapsedTime }) => {
    if (method === 'GET' && status < 400) return;
    // The route and not the address, whose query may hold a secret.
    service.log.info({ method, route: routeOptions.url, status, seconds: Math.round(elapsedTime) / 1000 }, 'request');
  });
  app.addHook('preSerialization', async ({ routeOptions }, _reply, answer) =>
    PIPE_ROUTE.test(routeOptions.url ?? '') ? withoutSecrets(answer) : answer,
  );
  await addOpenApi(app);
  const api = new Api(app);
  for (const addPart of PARTS) await addPart(api, service, app);
  addPublishedRoutes(api, service, token);
  api.add({
    method: 'GET',
    path: '/api/openapi.json',
    summary: 'This description',
    answer: record,
    handle: () => app.swagger(),
  });
}
