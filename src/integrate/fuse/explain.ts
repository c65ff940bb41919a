import type { DataRecord, RecordStream } from '../../records/record.js';
import { lexicalForm } from '../../records/schema/xml.js';
import { quote, type Problem } from '../../syntax/problem.js';
import type { Candidate, Change, Decision, DoubtfulPair, FusionTrace, Ground } from './trace.js';

export const MOST_LISTED = 10;

const VERDICTS: Record<Ground, string> = {
  unopposed: 'won unopposed',
  trust: 'won by trust',
  majority: 'won by majority',
  recency: 'won as the newest',
  order: 'won a tie, as the first',
  function: 'won by your function',
  price: 'goes with the price',
};

/** A table with a row for each value of every field on which the sources disagree, the winner first. */
export function disputesOf({ records }: FusionTrace): RecordStream {
  const rows = records.flatMap(({ names, fields }) =>
    Object.entries(fields)
      .filter(([, { conflict }]) => conflict)
      .flatMap(([field, decision]) => claimsOf(decision).map((claim) => ({ record: names[0]!, field, ...claim }))),
  );
  const columns = ['record', 'field', 'value', 'row', 'trust', 'verdict'].map((name) => ({ name }));
  return { columns, records: rows };
}

function claimsOf({ value, winner, ground, rivals }: Decision): DataRecord[] {
  const claim = ({ value, text, row, trust }: Candidate, verdict: string): DataRecord => ({
    value: value === null ? text : lexicalForm(value),
    row,
    trust,
    verdict,
  });
  return [
    winner
      ? claim(winner, VERDICTS[ground])
      : {
          value: lexicalForm(value),
          row: null,
          trust: null,
          verdict: ground === 'price' ? VERDICTS.price : 'made by your function',
        },
    ...rivals.map((rival) => claim(rival, rival.agrees ? 'agrees' : rival.value === null ? 'discarded' : 'lost')),
  ];
}

export function describeChange({ kind, name, field, before = null, after = null, sources }: Change): string {
  const shown = (value: typeof before): string => (value === null ? 'nothing' : quote(lexicalForm(value)));
  const what = kind === 'changed' ? `${field} went from ${shown(before)} to ${shown(after)}` : kind;
  return `${name}: ${what} (${sources.join(', ') || 'the settings changed'})`;
}

export function describeDoubtfulPair({ rows, names, confidence, merged }: DoubtfulPair): string {
  const [first, second] = rows.map((row, at) => `${quote(names[at]!)} (${row})`);
  return `${confidence.toFixed(2)} ${merged ? 'merged' : 'kept apart'}: ${first} and ${second}`;
}

/** For a pipe, which has no trace to look into. Merged pairs come first, since a false merge does the most harm. */
export function doubtfulWarnings(doubtful: readonly DoubtfulPair[]): Problem[] {
  const listed = doubtful.toSorted((a, b) => Number(b.merged) - Number(a.merged)).slice(0, MOST_LISTED);
  const causes = listed.map((pair) => `doubtful pair, ${describeDoubtfulPair(pair)}`);
  if (doubtful.length > MOST_LISTED) causes.push(`${doubtful.length - MOST_LISTED} more pairs are doubtful`);
  const remedy = 'To settle a pair, give the stage a key, or more fields to match';
  return causes.map((cause, at) => ({ code: 'doubtful-pair', cause, ...(at === causes.length - 1 && { remedy }) }));
}
