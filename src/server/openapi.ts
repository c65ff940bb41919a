import swagger from '@fastify/swagger';
import type { FastifyInstance, FastifySchema } from 'fastify';
import { z } from 'zod';
import { problem } from './shapes.js';
import type { Route } from './api.js';

function schemaOf(shape: z.ZodType): object {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io: 'input' });
  return schema;
}

function described({ summary, query, body, answer, guard }: Route): FastifySchema {
  const content = Array.isArray(answer) && Object.fromEntries(answer.map((type: string) => [type, { schema: {} }]));
  const done = {
    description: 'Done',
    ...(answer instanceof z.ZodType ? schemaOf(answer) : content ? { content } : { type: 'null' }),
  };
  return {
    summary,
    ...(query && { querystring: schemaOf(query) }),
    ...(body && { body: schemaOf(body) }),
    ...(guard && { security: [] }),
    response: {
      [answer ? 200 : 204]: done,
      default: { description: 'What went wrong', ...schemaOf(z.object({ problem })) },
    },
  };
}

/** Makes `app.swagger()` describe the routes that are added afterwards and have a summary. */
export async function addOpenApi(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Wrapsmith', version: '1' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
    transform({ url, route }) {
      const own = route.config?.route;
      return { url, schema: own?.summary ? described(own) : { hide: true } };
    },
  });
}
