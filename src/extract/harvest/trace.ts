// The paper's "used rules": why each page gave what it gave.
import { xpathOf } from '../../page/node-path.js';
import type { Page } from '../../page/page.js';
import type { CleaningStep } from '../../records/clean/clean.js';
import type { Value } from '../../records/record.js';
import { rounded } from '../../values/statistics.js';
import type { HarvestedPage } from './harvester.js';
import type { Reading } from './records.js';

export interface ValueTrace {
  readonly field: string;
  /** Null where the best text was too unlikely, or did not fit the field's type. */
  readonly value: Value;
  readonly text: string;
  readonly rule: string;
  readonly synonym?: string;
  readonly xpath: string;
  readonly confidence: number;
  readonly confirmedBy: readonly string[];
  readonly steps: readonly CleaningStep[];
  readonly rivals: readonly { readonly text: string; readonly rule: string; readonly score: number }[];
  readonly rejected?: string;
}

export interface PageTrace {
  readonly page: string;
  readonly relevant: boolean;
  readonly reason: string;
  readonly records: readonly (readonly ValueTrace[])[];
}

const MOST_RIVALS = 3;

function traceOfReading({ tree }: Page, { target, choice, candidate }: Reading): ValueTrace {
  const { text, rule, synonym, node } = candidate;
  return {
    field: target.name,
    value: null,
    text,
    rule,
    synonym,
    xpath: xpathOf(tree, node),
    confidence: rounded(choice.confidence),
    confirmedBy: [...new Set(choice.candidates.map((other) => other.rule))].filter((other) => other !== rule),
    steps: [],
    rivals: choice.rivals.slice(0, MOST_RIVALS).map(({ candidates: [rival], confidence }) => ({
      text: rival!.text,
      rule: rival!.rule,
      score: rounded(confidence),
    })),
  };
}

export function traceOf({ page, isRelevant, reason, readings, withheld }: HarvestedPage): PageTrace {
  const records = readings.map((own, index) => [
    ...own.map((reading): ValueTrace => {
      const { target, parts } = reading;
      const values = parts.map(({ cleaned }) => cleaned.value);
      return {
        ...traceOfReading(page, reading),
        value: target.field.many ? values : values[0]!,
        steps: parts.flatMap(({ cleaned }) => cleaned.steps),
        rejected: parts.find(({ cleaned }) => cleaned.value === null)?.cleaned.problem?.cause,
      };
    }),
    ...withheld[index]!.map((reading) => ({
      ...traceOfReading(page, reading),
      rejected: 'its confidence is too low',
    })),
  ]);
  return { page: page.source, relevant: isRelevant, reason, records };
}
