// Scores all of harvest on real pages, by the measures of their corpora.
import { DEFAULT_CONFIDENCE, harvestPage } from '../../src/extract/harvest/harvester.js';
import type { Reading } from '../../src/extract/harvest/records.js';
import type { DataRecord } from '../../src/records/record.js';
import { groupBy } from '../../src/values/groups.js';
import { printCalibration, printScores } from '../report.js';
import type { Case } from './cases.js';
import { isWithin, lettersOf, overlapOf } from './rows.js';

export interface Outcome {
  readonly from: Case;
  readonly field: string;
  readonly wanted: readonly string[];
  readonly found: readonly string[];
  /** How right the best value is, and its confidence, even where that is too low for the value to be given. */
  readonly score: number;
  readonly probability?: number;
}

function scoreOf({ group }: Case, field: string, wanted: readonly string[], found: readonly string[]): number {
  const [first] = found;
  if (group === 'recipes' || group === 'catalogs') return overlapOf(wanted, found);
  if (first === undefined) return 0;
  if (group === 'products' && field === 'price') return Number(wanted.some((one) => Number(one) === Number(first)));
  return Number(
    wanted.some((one) => lettersOf(one) === lettersOf(first)) || (group === 'details' && isWithin(first, wanted)),
  );
}

export function outcomesOf(from: Case): Outcome[] {
  const { group, request, items, labels } = from;
  const { records, readings, withheld } = harvestPage(from.load(), request, { raw: group !== 'products' });
  const fields = items
    ? request.targets.map(({ name }) => name)
    : Object.keys(labels).filter((name) => group !== 'products' || name !== 'name');
  return fields.map((field) => {
    const wanted = items ? items.flatMap((item) => item[field] ?? []) : labels[field]!;
    const valuesOf = (record: DataRecord): string[] => [record[field] ?? []].flat().map(String);
    const best = items
      ? undefined
      : [readings[0] ?? [], withheld[0] ?? []].flat().find(({ target }) => target.name === field);
    const guessed = ({ parts, candidate, target }: Reading): string[] =>
      target.kind === 'money' && group === 'products' ? [candidate.key] : parts.map(({ mention }) => mention.text);
    const found = records.flatMap(valuesOf);
    const score = scoreOf(from, field, wanted, found.length > 0 || !best ? found : guessed(best));
    return { from, field, wanted, found, score, probability: best?.choice.confidence };
  });
}

export function printOutcomes(outcomes: readonly Outcome[]): void {
  const given = ({ found, score }: Outcome): number => (found.length > 0 ? score : 0);
  const of = (group: string): Outcome[] => outcomes.filter(({ from }) => from.group === group);
  const byField = [
    ...groupBy(of('details'), ({ from, field }) => `${from.site} ${from.request.schema.element} ${field}`).values(),
  ];
  printScores(
    'unseen',
    byField.flatMap((own) => {
      const [wanted, found] = [
        own.filter((one) => one.wanted.length > 0).length,
        own.filter((one) => one.found.length > 0).length,
      ];
      return wanted === 0 ? [] : { score: (2 * own.filter(given).length) / (wanted + found) };
    }),
  );
  for (const group of ['products', 'recipes', 'catalogs']) {
    const scored = of(group).filter(({ wanted, found }) => wanted.length + found.length > 0);
    printScores(
      group,
      scored.map((outcome) => ({ score: given(outcome), group: outcome.field })),
    );
  }
  const guesses = outcomes.flatMap(({ probability, score }) =>
    probability === undefined ? [] : { probability, isRight: score },
  );
  printCalibration(`values, of which those from ${DEFAULT_CONFIDENCE} are given`, guesses);
}
