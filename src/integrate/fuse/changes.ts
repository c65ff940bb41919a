import { fold } from '../../values/fold.js';
import { addToGroup } from '../../values/groups.js';
import type { Candidate, Change, Decision, TracedRecord } from './trace.js';

/** How many earlier records of one name are compared with a new one. */
const MOST_NAMESAKES = 20;

const decisionOf = ({ fields }: TracedRecord, field: string): Decision | undefined =>
  Object.hasOwn(fields, field) ? fields[field] : undefined;

const candidatesOf = (decision?: Decision): Candidate[] => [
  ...(decision?.winner ? [decision.winner] : []),
  ...(decision?.rivals ?? []),
];

/** Which results differ from those of an earlier run, and which sources made them differ. Row numbers play no part. */
export function changesSince(earlier: readonly TracedRecord[], current: readonly TracedRecord[]): Change[] {
  const unclaimed = new Set(earlier);
  const byName = new Map<string, TracedRecord[]>();
  for (const record of earlier.toReversed()) {
    for (const name of record.names.map(fold)) addToGroup(byName, name, record);
  }
  const namesakesOf = (name: string): TracedRecord[] => {
    const waiting = byName.get(fold(name)) ?? [];
    while (waiting.length > 0 && !unclaimed.has(waiting.at(-1)!)) waiting.pop();
    return waiting
      .slice(-MOST_NAMESAKES)
      .filter((record) => unclaimed.has(record))
      .reverse();
  };
  const changesByRecord = new Map<TracedRecord, Change[]>();
  // Unchanged records claim their earlier selves first, so that a new namesake cannot take one.
  for (const mostChanges of [0, Infinity]) {
    for (const record of current.filter((other) => !changesByRecord.has(other))) {
      const [closest] = record.names
        .flatMap(namesakesOf)
        .map((before) => ({ before, changes: changesBetween(before, record) }))
        .sort((a, b) => a.changes.length - b.changes.length);
      if (!closest || closest.changes.length > mostChanges) continue;
      unclaimed.delete(closest.before);
      changesByRecord.set(record, closest.changes);
    }
  }
  return [
    ...current.flatMap((record) => changesByRecord.get(record) ?? wholeChange('added', record)),
    ...[...unclaimed].map((record) => wholeChange('removed', record)),
  ];
}

function wholeChange(kind: Change['kind'], { names, fields }: TracedRecord): Change {
  const sources = Object.values(fields)
    .flatMap(candidatesOf)
    .map(({ source }) => source);
  return { kind, name: names[0]!, sources: [...new Set(sources)] };
}

function changesBetween(earlier: TracedRecord, current: TracedRecord): Change[] {
  return [...new Set([...Object.keys(current.fields), ...Object.keys(earlier.fields)])].flatMap((field): Change[] => {
    const [old, now] = [decisionOf(earlier, field), decisionOf(current, field)];
    const [before, after] = [old?.value ?? null, now?.value ?? null];
    if (JSON.stringify(before) === JSON.stringify(after)) return [];
    return [{ kind: 'changed', name: current.names[0]!, field, before, after, sources: sourcesThatMoved(old, now) }];
  });
}

function sourcesThatMoved(earlier?: Decision, current?: Decision): string[] {
  const claimsOf = (decision?: Decision): Map<string, string> =>
    new Map(
      candidatesOf(decision).map(({ source, value, trust, time }) => [
        JSON.stringify([source, value, trust, decision!.strategy === 'recency' && time]),
        source,
      ]),
    );
  const [old, now] = [claimsOf(earlier), claimsOf(current)];
  const moved = [...now, ...old].filter(([claim]) => !old.has(claim) || !now.has(claim));
  return [...new Set(moved.map(([, source]) => source))];
}
