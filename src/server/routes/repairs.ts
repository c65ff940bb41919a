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
  const repairThatIs = async (wanted: Repair['state'], id = ''): Promise<Repair> => {
    const [repair] = await listRepairs(state, { id, state: wanted });
    if (repair) return repair;
    throw notFound(`${wanted} repair`, id);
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
    body: z.object({ drop: z.boolean().optional().describe('Do without the fields that were not found again') }),
    answer: z.object({ repair: shapes.repair, run: shapes.run.optional().describe('Absent while the pipe is paused') }),
    async handle({ params, body }) {
      const proposal = await repairThatIs('proposed', params.id);
      const pipe = pipeNamed(service, proposal.pipe);
      const repair = await applyRepair(proposal, contextOf(service.runtime, pipe), body);
      return { repair, run: pipe.paused ? undefined : await service.run(pipe, { sources: [repair.node] }) };
    },
  });
  api.add({
    method: 'POST',
    path: '/api/repairs/:id/reject',
    summary: 'Turn down a proposed repair, so that it is not proposed again',
    handle: async ({ params }) =>
      saveRepair(state, { ...(await repairThatIs('proposed', params.id)), state: 'rejected' }),
  });
  api.add({
    method: 'POST',
    path: '/api/repairs/:id/restore',
    summary: 'Propose a rejected repair again',
    handle: async ({ params }) =>
      saveRepair(state, { ...(await repairThatIs('rejected', params.id)), state: 'proposed' }),
  });
  api.add({
    method: 'POST',
    path: '/api/repairs/:id/examples',
    summary: 'Replace a proposal by one that finds fields by a value that the page shows',
    body: z.strictObject({ examples: z.record(z.string(), z.string().min(1)) }),
    answer: shapes.repair,
    async handle({ params, body }) {
      const { pipe: name, node } = await repairThatIs('proposed', params.id);
      const pipe = pipeNamed(service, name);
      const source = pipe.sources.find((each) => each.name === node);
      if (!source) throw notFound('source', node);
      return service.perform('proposeWithExamples', pipe, source, body.examples);
    },
  });
}
