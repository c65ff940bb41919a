// Who is told what.
import { DEFAULT_LIMITS, withTimeLimit } from '../../page/limits.js';
import { isPostgresUrl } from '../../store/database.js';
import { isMessage, listOf, type DeliveryDefinition } from '../definition/format.js';
import type { Pipe, PipeDelivery } from '../definition/pipe.js';
import { nextTime } from '../definition/schedule.js';
import { pathsOf } from '../definition/template.js';
import type { Message, Outgoing } from '../state/outbox.js';
import { CHANGE_NAMES } from './wording.js';

const DATA_EVENTS = ['added', 'removed', 'changed'];

/** The file that a delivery writes, as the pipe names it. */
export function fileOf(definition: DeliveryDefinition): string | undefined {
  if ('database' in definition) {
    return isPostgresUrl(definition.database) || definition.database.includes('${') ? undefined : definition.database;
  }
  const { file, html, xml, atom } = definition as Partial<Record<'file' | 'html' | 'xml' | 'atom', string>>;
  return file ?? html ?? xml ?? atom;
}

/** The fields that a delivery's condition and its template for a change need. */
export function fieldsReadBy({ definition, condition }: PipeDelivery): string[] {
  const shown = isMessage(definition) && definition.line ? pathsOf(definition.line) : [];
  const ofRecord = shown
    .map((path) => path.replace(/^(old|record)\./, ''))
    .filter((path) => !CHANGE_NAMES.includes(path.split('.')[0]!));
  return [...(condition?.fields ?? []), ...ofRecord];
}

/** A node and all that it is made from. */
function upstreamOf(pipe: Pipe, node: string): Set<string> {
  const nodes = new Set([node]);
  for (const { name, inputs } of pipe.stages.toReversed()) {
    if (nodes.has(name)) for (const input of inputs) nodes.add(input);
  }
  return nodes;
}

export function addressMessages(pipe: Pipe, messages: readonly Message[], now: number): Outgoing[] {
  return pipe.deliveries.flatMap(({ name, at, definition, from, condition, schedule }) => {
    if (!isMessage(definition) || messages.length === 0) return [];
    const isPersonal = 'subscribers' in definition && definition.subscribers;
    // A broken source is the owner's business, not the subscribers'.
    const events = listOf<string>(definition.on ?? (isPersonal ? DATA_EVENTS : [...DATA_EVENTS, 'health']));
    const upstream = upstreamOf(pipe, from);
    const recipients = isPersonal ? [...pipe.subscribers] : [['', undefined] as const];
    const address = (): Outgoing[] =>
      recipients.flatMap(([id, subscriber]) =>
        messages.flatMap((message): Outgoing[] => {
          const lane = { pipe: pipe.name, delivery: name, subscriber: id };
          if (message.event !== 'changes') {
            return events.includes('health') && upstream.has(message.node) ? [{ ...lane, message }] : [];
          }
          if (message.node !== from) return [];
          const changes = message.changes.filter(
            (change) => events.includes(change.kind) && (condition?.holds({ ...change, subscriber }) ?? true),
          );
          const heldUntil = schedule && nextTime(schedule, now);
          return changes.length > 0 ? [{ ...lane, message: { ...message, changes }, heldUntil }] : [];
        }),
      );
    return condition ? withTimeLimit(DEFAULT_LIMITS.maxSeconds, at.file, address) : address();
  });
}
