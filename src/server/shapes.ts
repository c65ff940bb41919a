// What the API answers with, for its OpenAPI description.
import { z } from 'zod';

const text = z.string();
const number = z.number();
const time = z.string().meta({ format: 'date-time' });

export const record = z.record(text, z.unknown());

export const problem = z.object({
  code: text,
  at: z
    .object({ file: text, line: number.optional(), column: number.optional(), lineText: text.optional() })
    .optional(),
  cause: text,
  remedy: text.optional(),
});

const node = z.object({
  node: text,
  kind: text,
  inputs: z.array(text),
  status: z.enum(['new', 'healthy', 'failing', 'running', 'late', 'paused']),
  canAccept: z.boolean().describe('Whether a run with "accept" would end its failure'),
  records: number.optional(),
  failures: number.optional(),
  problem: problem.optional(),
  ranAt: time.optional(),
  goodAt: time.optional(),
  nextRunAt: time.optional(),
});

export const pipe = z.object({
  name: text,
  file: text,
  title: text,
  paused: z.boolean(),
  problem: problem.optional().describe('What is wrong with the file. Its last sound version goes on running'),
  nodes: z.array(node),
  deliveries: z.array(
    z.object({ name: text, kind: text, from: text, status: z.enum(['healthy', 'failing']), error: text.optional() }),
  ),
  outbox: z.object({ pending: number, sent: number, failed: number }),
});

export const run = z.object({
  pipe: text,
  trigger: z.enum(['schedule', 'request']),
  startedAt: time,
  seconds: number,
  secondsLate: number.optional(),
  ok: z.boolean(),
  nodes: z.array(
    z.object({
      node: text,
      outcome: z.enum(['baseline', 'unchanged', 'changed', 'failed']),
      ...{ records: number, added: number, removed: number, changed: number },
      ignored: number.optional().describe('Records that differed in a way that counts as no change'),
      ignoredSamples: z.array(text).optional(),
      unconfirmed: number.optional().describe('Missing records whose removal waits for the next reading'),
      problem: problem.optional(),
      backup: text.optional(),
      warnings: z.array(problem),
    }),
  ),
});

const change = z.object({
  kind: z.enum(['seen', 'added', 'removed', 'changed']),
  key: text,
  name: text.optional().describe('What a person calls the record'),
  record,
  old: record.optional(),
  fields: z.array(text).optional(),
});

export const historyEntry = change.extend({
  id: number,
  node: text,
  at: time,
  name: text,
  currencies: z.record(text, text).describe('The currency of each field that holds money'),
});

export const outgoing = z.object({
  delivery: text,
  subscriber: text,
  message: z.object({
    event: z.enum(['changes', 'records', 'failing', 'recovered', 'repaired', 'redesigned']),
    backup: text.optional(),
    node: text,
    changes: z.array(change),
    problem: problem.optional(),
  }),
});

export const queuedMessage = outgoing.extend({
  id: text.describe('The idempotency key'),
  pipe: text,
  state: z.enum(['pending', 'sent', 'failed']),
  attempts: number,
  createdAt: time,
  dueAt: time,
  error: text.nullable(),
});

export const repair = z.object({
  id: text,
  pipe: text,
  node: text,
  at: time,
  state: z.enum(['proposed', 'applied', 'rejected']),
  wrapper: text,
  before: text,
  after: text,
  diff: text,
  confidence: number,
  samples: z.array(record),
  dropped: z.array(text).optional().describe('Fields that were not found again, and that it does without'),
  backup: text.optional(),
});
