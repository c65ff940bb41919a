import { z } from 'zod';
import { applyRepair } from '../../pipes/flow/repairs.js';
import { contextOf } from '../../pipes/context.js';
import type { Service } from '../../pipes/service/service.js';
import { listRepairs, saveRepair, type Repair } from '../../pipes/state/repairs.js';
import type { Api } from '../api.js';
import { notFound } from '../errors.js';
import * as shapes from '../shapes.js';
import { pipeNamed } from './pipes.js';

export function addRepairRoutes(api: Api, service: Service): void {
  const { state } = service;
  const proposed = async (id = ''): Promise<Repair> => {
    const [repair] = await listRepairs(state, { id, state: 'proposed' });
    if (repair) return repair;
    throw notFound('proposed repair', id);
  };

  api.add({
    method: 'GET',
    path: '/api/repairs',
    summary: 'Repairs of wrappers, the latest first',
    query: z.strictObject({ pipe: z.string().optional(), state: shapes.repair.shape.state.optional() }),
    answer: z.array(shapes.repair),
    handle: ({ query }) => listRepairs(state, query),
  });
  api.add({
    method: 'POST',
    path: '/api/repairs/:id/accept',
    summary: 'Apply a proposed repair, keep the old wrapper beside it, and read the source again',
    answer: z.object({ repair: shapes.repair, run: shapes.run }),
    async handle({ params }) {
      const proposal = await proposed(params.id);
      const pipe = pipeNamed(service, proposal.pipe);
      const repair = await applyRepair(proposal, contextOf(service.runtime, pipe));
      return { repair, run: await service.run(pipe, { sources: [repair.node] }) };
    },
  });
  api.add({
    method: 'POST',
    path: '/api/repairs/:id/reject',
    summary: 'Turn down a proposed repair, so that it is not proposed again',
    handle: async ({ params }) => saveRepair(state, { ...(await proposed(params.id)), state: 'rejected' }),
  });
}
