import type { FastifyContextConfig, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { UsageError } from '../syntax/problem.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Replaces the checks of Origin and token for this route. It throws an `HttpError` to refuse. */
    guard?: (request: FastifyRequest, reply: FastifyReply) => void | Promise<void>;
    route?: Route;
  }
}

export interface Call<Query, Body> {
  /** The `:name` parts of the path. */
  readonly params: Readonly<Record<string, string>>;
  readonly query: Query;
  readonly body: Body;
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
}

export interface Route<Query = unknown, Body = unknown> extends Pick<FastifyContextConfig, 'guard'> {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  readonly path: string;
  /** A route without one is left out of the OpenAPI description. */
  readonly summary?: string;
  readonly query?: z.ZodType<Query>;
  readonly body?: z.ZodType<Body>;
  /** The JSON that it answers with, or else the media types. */
  readonly answer?: z.ZodType | readonly string[];
  readonly bodyLimit?: number;
  /** Lets a request in that lacks the token. */
  admits?(request: FastifyRequest): boolean;
  handle(call: Call<Query, Body>): unknown;
}

/** Routes whose input is checked, and which describe themselves. */
export class Api {
  private readonly app: FastifyInstance;

  constructor(app: FastifyInstance) {
    this.app = app;
  }

  add<Query = unknown, Body = unknown>(route: Route<Query, Body>): void {
    const { method, path, guard, bodyLimit } = route;
    this.app.route({
      method,
      url: path,
      bodyLimit,
      config: { guard, route },
      handler: async (request, reply) => {
        const params = request.params as Record<string, string>;
        const query = checked(route.query, request.query, 'query');
        const body = checked(route.body, request.body ?? {}, 'body');
        return (await route.handle({ params, query, body, request, reply })) ?? reply.status(204).send();
      },
    });
  }
}

function checked<T>(shape: z.ZodType<T> | undefined, value: unknown, part: string): T {
  const { data, error } = (shape ?? z.any()).safeParse(value);
  if (!error) return data as T;
  const { path, message } = error.issues[0]!;
  const cause = `${[part, ...path].join('.')}: ${message[0]!.toLowerCase()}${message.slice(1)}`;
  throw new UsageError({ code: 'bad-request', cause, remedy: 'See /api/openapi.json' });
}
