import type { FastifyReply } from 'fastify';
import type { LookupName, LookupRequest, LookupResult } from '../../pipes/service/gateway.js';
import type { Service } from '../../pipes/service/service.js';
import { HttpError, statusOf } from '../errors.js';

/** Has pages read for one request, for as long as its caller waits. */
export async function lookUpFor<Name extends LookupName>(
  reply: FastifyReply,
  service: Service,
  name: Name,
  request: LookupRequest<Name>,
): Promise<LookupResult<Name>> {
  const caller = new AbortController();
  reply.raw.once('close', () => caller.abort());
  const answer = await service.lookUp(name, request, caller.signal);
  if ('failure' in answer) throw new HttpError(statusOf(answer.failure) ?? 502, answer.failure);
  return answer.result as LookupResult<Name>;
}
