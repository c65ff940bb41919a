import { z } from 'zod';
import type { Route } from './api.js';
import { problem } from './shapes.js';

function schemaOf(shape: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io: 'input' });
  return schema;
}

const jsonContent = (shape: z.ZodType): object => ({ 'application/json': { schema: schemaOf(shape) } });

function operationOf({ path, summary, query, body, answer, guard }: Route): object {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => name);
  const { properties = {}, required = [] } = query ? schemaOf(query) : {};
  const content =
    answer instanceof z.ZodType ? jsonContent(answer) : Object.fromEntries((answer ?? []).map((type) => [type, {}]));
  return {
    summary,
    parameters: [
      ...inPath.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
      ...Object.entries(properties).map(([name, schema]) => ({
        name,
        in: 'query',
        required: required.includes(name),
        schema,
      })),
    ],
    requestBody: body && { content: jsonContent(body) },
    responses: {
      ...(answer ? { 200: { description: 'Done', content } } : { 204: { description: 'Done' } }),
      default: { $ref: '#/components/responses/problem' },
    },
    security: guard && [],
  };
}

export function openApiDocument(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes.filter(({ summary }) => summary)) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    (paths[path] ??= {})[route.method.toLowerCase()] = operationOf(route);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Wrapsmith', version: '1' },
    paths,
    components: {
      responses: { problem: { description: 'What went wrong', content: jsonContent(z.object({ problem })) } },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
    security: [{ token: [] }],
  };
}
