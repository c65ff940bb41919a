import type { Problem } from '../../src/server/workbench/protocol.js';

export type * from '../../src/server/workbench/protocol.js';
export type * from '../../src/server/workbench/requests.js';

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

const UNREACHABLE: Problem = {
  code: 'no-server',
  cause: 'the server does not answer',
  remedy: 'Start Wrapsmith again',
};

export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.cause);
  }
}

export function problemIn(error: unknown): Problem {
  return error instanceof Refusal ? error.problem : { code: 'unexpected', cause: String(error) };
}

/** The response, or a `Refusal` that says why there is no good one. */
export async function answerTo(request: Promise<Response>): Promise<Response> {
  const response = await request.catch(() => Promise.reject(new Refusal(UNREACHABLE)));
  if (response.ok) return response;
  throw new Refusal(((await response.json()) as { problem: Problem }).problem);
}

/** `path` starts below /api/. A file is sent as it is, and anything else as JSON. */
export function send(method: Method, path: string, body?: object): Promise<Response> {
  const isFile = body instanceof Blob;
  const headers = body && { 'content-type': isFile ? 'application/octet-stream' : 'application/json' };
  return answerTo(fetch(`/api/${path}`, { method, headers, body: isFile ? body : JSON.stringify(body) }));
}

export async function ask<Answer = undefined>(method: Method, path: string, body?: object): Promise<Answer> {
  const response = await send(method, path, body);
  return (response.status === 204 ? undefined : await response.json()) as Answer;
}
