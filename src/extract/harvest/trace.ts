// The paper's "used rules": why each page gave what it gave.
import { xpathOf } from '../../page/node-path.js';
import type { Page } from '../../page/page.js';
import type { CleaningStep } from '../../records/clean/clean.js';
import type { Value } from '../../records/record.js';
import { rounded } from '../../values/statistics.js';
import type { Choice } from './choose.js';
import type { Candidate } from './fit.js';
import type { HarvestedPage } from './records.js';

export interface ValueTrace {
  readonly field: string;
  /** Null where the best text was too doubtful, or did not fit the field's type. */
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

function traceOfChoice({ tree }: Page, choice: Choice, { target, text, rule, synonym, node }: Candidate): ValueTrace {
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
    rivals: choice.rivals
      .slice(0, MOST_RIVALS)
      .map(({ candidates: [rival], score }) => ({ text: rival!.text, rule: rival!.rule, score: rounded(score) })),
  };
}

export function traceOf({ page, isRelevant, reason, readings, findings }: HarvestedPage): PageTrace {
  const records = readings.map((own, index) => [
    ...own.map(({ target, choice, candidate, parts }): ValueTrace => {
      const values = parts.map(({ cleaned }) => cleaned.value);
      return {
        ...traceOfChoice(page, choice, candidate),
        value: target.field.many ? values : values[0]!,
        steps: parts.flatMap(({ cleaned }) => cleaned.steps),
        rejected: parts.find(({ cleaned }) => cleaned.value === null)?.cleaned.problem?.cause,
      };
    }),
    ...[...findings[index]!.doubted.values()].map((choice) => ({
      ...traceOfChoice(page, choice, choice.candidates[0]!),
      rejected: 'its confidence is too low',
    })),
  ]);
  return { page: page.source, relevant: isRelevant, reason, records };
}
