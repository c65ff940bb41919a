import { collapse } from '../../page/text.js';
import type { Problem } from '../../syntax/problem.js';
import type { Cell, LocaleHints } from '../../values/column.js';
import { fold } from '../../values/fold.js';
import { instancesIn } from '../ontology/instances.js';
import type { Term } from '../ontology/ontology.js';
import type { Value } from '../record.js';
import type { SchemaField } from '../schema/schema.js';
import { lexicalForm } from '../schema/xml.js';
import { convertColumn } from './convert.js';

/** One thing that cleaning did to a value, and what it left. */
export type CleaningStep = {
  readonly step: 'strip-label' | 'homogenise' | 'convert' | 'discard';
  readonly result: Value;
};

export interface Cleaned {
  /** Null where the text was empty or did not fit. */
  readonly value: Value;
  readonly steps: readonly CleaningStep[];
  /** Why it did not fit, or why a part of it is missing. */
  readonly problem?: Problem;
}

const LABELLED = /^([^:：]{1,60})[:：](?!\/\/)\s*(.*)$/s;

/**
 * Strips the field's label, reduces instances to their representatives, and converts to the field's type. The values
 * come from one source, which spells its numbers and dates one way.
 */
export function cleanColumn(
  cells: readonly Cell[],
  field: SchemaField,
  term?: Term,
  hints: LocaleHints = {},
): Cleaned[] {
  const worded = cells.map((cell) => ({ ...cell, ...reword(collapse(cell.text), field, term) }));
  const filled = worded.filter(({ text }) => text !== '');
  const converted = convertColumn(filled, field, hints).values();
  return worded.map(({ text, steps }) => {
    if (text === '') return { value: null, steps };
    const outcome = converted.next().value!;
    if (outcome.value === null) steps.push({ step: 'discard', result: null });
    else if (lexicalForm(outcome.value) !== text) steps.push({ step: 'convert', result: outcome.value });
    return { ...outcome, steps };
  });
}

function reword(written: string, field: SchemaField, term?: Term): { text: string; steps: CleaningStep[] } {
  const steps: CleaningStep[] = [];
  let text = written;
  const [, label, rest] = LABELLED.exec(text) ?? [];
  if (label && [field.name.replaceAll('_', ' '), ...(term?.synonyms ?? [])].map(fold).includes(fold(label))) {
    steps.push({ step: 'strip-label', result: (text = rest!) });
  }
  const representatives = term ? instancesIn(text, term).join(', ') : '';
  if (representatives && representatives !== text) steps.push({ step: 'homogenise', result: (text = representatives) });
  return { text, steps };
}
