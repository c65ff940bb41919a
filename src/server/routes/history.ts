// What pipes have found and sent.
import { z } from 'zod';
import { currenciesOf } from '../../pipes/changes/dataset.js';
import { titleOf } from '../../pipes/changes/describe.js';
import type { Service } from '../../pipes/service/service.js';
import { listHistory, listRuns, type HistoryFilter } from '../../pipes/state/history.js';
import { hurryMessages, listMessages, reviveMessages } from '../../pipes/state/outbox.js';
import { loadSnapshot } from '../../pipes/state/snapshots.js';
import type { Api } from '../api.js';
import { notFound } from '../errors.js';
import * as shapes from '../shapes.js';
import { entryNamed, pipeNamed } from './pipes.js';

const limit = z.coerce.number().int().min(1).max(10_000).default(100);
const historyQuery = z.strictObject({
  node: z.string().optional().describe('Only this source or stage'),
  key: z.string().optional().describe('Only the record with this key'),
  before: z.coerce.number().int().optional().describe('Only entries before the one with this id'),
  limit,
});

export function addHistoryRoutes(api: Api, service: Service): void {
  const { state } = service;
  const entriesOf = async (pipe: string | undefined, filter: HistoryFilter): Promise<object[]> =>
    (await listHistory(state, entryNamed(service, pipe).name, filter)).map((entry) => ({
      ...entry,
      name: titleOf(entry),
      currencies: currenciesOf(entry.record),
    }));
  api.add({
    method: 'GET',
    path: '/api/pipes/:pipe/records/:node',
    summary: 'The last good records of a source or stage',
    answer: z.object({ columns: z.array(shapes.record), key: z.array(z.string()), records: z.array(shapes.record) }),
    async handle({ params: { pipe: name, node = '' } }) {
      const pipe = pipeNamed(service, name);
      const nodes = [...pipe.sources, ...pipe.stages].map((each) => each.name);
      if (!nodes.includes(node)) throw notFound('source or stage', node, nodes);
      const { columns = [], key = [], records = [] } = (await loadSnapshot(state, pipe.name, node)) ?? {};
      return { columns, key, records };
    },
  });
  api.add({
    method: 'GET',
    path: '/api/pipes/:pipe/runs',
    summary: 'The runs of a pipe, the latest first',
    query: historyQuery.pick({ before: true, limit: true }),
    answer: z.array(shapes.run.extend({ id: z.number() })),
    handle: ({ params, query }) => listRuns(state, entryNamed(service, params.pipe).name, query.limit, query.before),
  });
  api.add({
    method: 'GET',
    path: '/api/pipes/:pipe/changes',
    summary: 'Added, removed and changed records, the latest first',
    query: historyQuery,
    answer: z.array(shapes.historyEntry),
    handle: ({ params, query }) => entriesOf(params.pipe, { ...query, onlyChanges: true }),
  });
  api.add({
    method: 'GET',
    path: '/api/pipes/:pipe/history',
    summary: 'Every version of each record, the latest first',
    query: historyQuery,
    answer: z.array(shapes.historyEntry),
    handle: ({ params, query }) => entriesOf(params.pipe, query),
  });
  api.add({
    method: 'GET',
    path: '/api/deliveries',
    summary: 'The outbox, the latest first. Those that gave up have the state "failed"',
    query: z.strictObject({
      pipe: z.string().optional(),
      state: shapes.queuedMessage.shape.state.optional(),
      before: z.string().optional().describe('Only messages before the one with this id'),
      limit,
    }),
    answer: z.array(shapes.queuedMessage),
    handle: ({ query: { limit, before, ...filter } }) => listMessages(state, filter, limit, before),
  });
  api.add({
    method: 'POST',
    path: '/api/deliveries/:id/retry',
    summary: 'Try a delivery again now, under its old idempotency key',
    async handle({ params: { id = '' } }) {
      await reviveMessages(state, { id });
      if ((await hurryMessages(state, { id })) === 0) throw notFound('failed delivery', id);
    },
  });
}
