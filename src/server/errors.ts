import type { FastifyInstance } from 'fastify';
import type { Log } from '../pipes/service/log.js';
import { withGrantRemedy } from '../pipes/grants.js';
import { problemOf, quote, UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { closestName } from '../syntax/suggest.js';

export class HttpError extends WrapsmithError {
  readonly status: number;

  constructor(status: number, problem: Problem) {
    super(problem);
    this.status = status;
  }
}

const STATUSES: Readonly<Record<string, number>> = {
  forbidden: 403,
  'forbidden-file': 403,
  'private-address': 403,
  'missing-file': 404,
  'stale-repair': 409,
  'drops-fields': 409,
  'claim-lost': 409,
  paused: 409,
  'no-content': 422,
  'built-by-scripts': 422,
  'not-a-document': 422,
};

export function notFound(what: string, name: string, known: readonly string[] = []): HttpError {
  const closest = closestName(name, known);
  const remedy = closest && `Did you mean "${closest}"?`;
  return new HttpError(404, { code: 'not-found', cause: `there is no ${what} ${quote(name)}`, remedy });
}

/** The status for a problem, where its kind settles one. */
export function statusOf({ code }: Problem): number | undefined {
  return STATUSES[code];
}

/** Answers every failure with `{ problem }`. */
export function answerErrors(app: FastifyInstance, log: Log): void {
  app.setNotFoundHandler(({ method, url }) => {
    const cause = `there is no route ${quote(`${method} ${url.split('?')[0]}`)}`;
    throw new HttpError(404, { code: 'not-found', cause, remedy: 'See /api/openapi.json' });
  });
  app.setErrorHandler((error: Error & { statusCode?: number }, request, reply) => {
    // Fastify's own errors, such as for a body that is too large, come with a status.
    const problem = error.statusCode ? { code: 'bad-request', cause: error.message } : problemOf(error);
    const general = error instanceof UsageError ? 400 : error instanceof WrapsmithError ? 422 : 500;
    const status = error instanceof HttpError ? error.status : (error.statusCode ?? statusOf(problem) ?? general);
    if (status === 500) log.error({ route: request.routeOptions.url, problem }, 'request failed');
    return reply
      .status(status)
      .type('application/json')
      .send({ problem: withGrantRemedy(problem) });
  });
}
