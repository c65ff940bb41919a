// Accuracy for each value, record, field and run, after section 6 of the mediator paper.
import type { DataRecord, Fields } from '../record.js';
import { compareField, leavesOf, type FieldOutcome } from './compare.js';
import { pairRecords } from './pairing.js';

export interface Grade {
  /** From 0 to 1. */
  readonly accuracy: number;
  readonly result: 'GOOD' | 'NOT BAD' | 'BAD';
}

/** What one page should give, and what it gave. With no `page`, it stands for the whole run. */
export interface Trial {
  readonly page?: string;
  readonly expected: readonly Fields[];
  /** Whether further records are a fault. */
  readonly isComplete: boolean;
  readonly found: readonly DataRecord[];
}

export interface RecordOutcome extends Grade {
  readonly page: string | null;
  /** Its place among the page's expected records, from 1. */
  readonly record: number;
  readonly found: boolean;
  readonly fields: readonly FieldOutcome[];
}

export interface AccuracyReport extends Grade {
  /** Whether every value is correct and no record is unexpected. */
  readonly perfect: boolean;
  readonly fields: readonly (Grade & { readonly field: string; readonly correct: number; readonly of: number })[];
  readonly records: readonly RecordOutcome[];
  readonly unexpected: readonly DataRecord[];
}

function gradeOf(parts: readonly { readonly accuracy: number }[]): Grade {
  const mean = parts.reduce((sum, { accuracy }) => sum + accuracy, 0) / (parts.length || 1);
  // Rounding keeps a mean of exactly 0.9 from falling just short.
  const accuracy = Number(mean.toFixed(7));
  return { accuracy, result: accuracy >= 0.9 ? 'GOOD' : accuracy >= 0.5 ? 'NOT BAD' : 'BAD' };
}

function outcomesOf({ page, expected, found, isComplete }: Trial): Pick<AccuracyReport, 'records' | 'unexpected'> {
  const partners = pairRecords(expected, found);
  const records = expected.map((wanted, at): RecordOutcome => {
    const partner = found[partners[at] ?? -1];
    const fields = leavesOf(wanted).map(([field, value]): FieldOutcome => {
      const outcome = compareField(field, value, partner ?? {});
      // A record that is absent earns nothing for the fields that should be empty.
      return partner ? outcome : { ...outcome, accuracy: 0, result: 'NOT FOUND' };
    });
    return { page: page ?? null, record: at + 1, found: partner !== undefined, ...gradeOf(fields), fields };
  });
  const paired = new Set(partners);
  const unexpected = found.filter((_, at) => isComplete && !paired.has(at)).map((record) => ({ ...record }));
  for (const record of unexpected) delete record._provenance;
  return { records, unexpected };
}

export function measureAccuracy(trials: readonly Trial[]): AccuracyReport {
  const outcomes = trials.map(outcomesOf);
  const records = outcomes.flatMap((outcome) => outcome.records);
  const unexpected = outcomes.flatMap((outcome) => outcome.unexpected);
  const values = records.flatMap((record) => record.fields);
  const fields = [...new Set(values.map(({ field }) => field))].map((field) => {
    const own = values.filter((value) => value.field === field);
    return { field, ...gradeOf(own), correct: own.filter(({ result }) => result === 'CORRECT').length, of: own.length };
  });
  const perfect = unexpected.length === 0 && fields.every(({ correct, of }) => correct === of);
  return { ...gradeOf(records), perfect, fields, records, unexpected };
}
