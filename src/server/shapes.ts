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
  status: z.enum(['new', 'healthy', 'failing', 'running', 'late']),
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
      problem: problem.optional(),
      backup: text.optional(),
      warnings: z.array(problem),
    }),
  ),
});

const change = z.object({
  kind: z.enum(['seen', 'added', 'removed', 'changed']),
  key: text,
  record,
  old: record.optional(),
  fields: z.array(text).optional(),
});

export const historyEntry = change.extend({ id: number, node: text, at: time });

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

export const parcel = outgoing.extend({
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
  backup: text.optional(),
});
