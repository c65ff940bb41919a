import { isFields, type Value } from '../../records/record.js';
import { lexicalForm } from '../../records/schema/xml.js';
import { inferColumn, readColumn, type LocaleHints, type Money } from '../../values/column.js';
import { areSameMeasure, readMeasure, type Measure } from './measures.js';
import { otherSpellingsOf, spellingOf } from './spelling.js';

/** What a value says, whatever its spelling or unit. */
export interface Meaning {
  readonly spelling: string;
  readonly otherSpellings?: readonly string[];
  readonly amount?: number;
  readonly currency?: string | null;
  readonly measure?: Measure;
}

export function isMoney(value: Value): value is Value & Money {
  return isFields(value) && typeof value.amount === 'number' && 'currency' in value;
}

export function meaningOf(value: Value, hints: LocaleHints): Meaning {
  if (typeof value === 'number') return { spelling: String(value), amount: value };
  if (isMoney(value)) return { spelling: lexicalForm(value), amount: value.amount, currency: value.currency };
  if (Array.isArray(value))
    return {
      spelling: value
        .map((item) => meaningOf(item, hints).spelling)
        .sort()
        .join(' '),
    };
  const text = lexicalForm(value);
  const spellings = { spelling: spellingOf(text), otherSpellings: otherSpellingsOf(text) };
  if (typeof value !== 'string' || !/\d/.test(text)) return spellings;
  const measure = readMeasure(text);
  const { type } = measure ? { type: 'text' as const } : inferColumn([text], hints);
  if (type === 'text' || type === 'url') return { ...spellings, measure };
  const typed = readColumn(type, [{ text }], hints)[0]!.value as Value;
  return typeof typed === 'string' || typed === null
    ? { spelling: spellingOf(typed ?? text) }
    : meaningOf(typed, hints);
}

/** A number that names no unit or currency agrees with the same number in any. */
export function agree(one: Meaning, other: Meaning): boolean {
  if (one.measure && other.measure) return areSameMeasure(one.measure, other.measure);
  const [first, second] = [one.amount ?? one.measure?.number, other.amount ?? other.measure?.number];
  if (first === undefined || second === undefined)
    return isSpelled(one, other.spelling) || isSpelled(other, one.spelling);
  return first === second && (!one.currency || !other.currency || one.currency === other.currency);
}

function isSpelled({ spelling, otherSpellings = [] }: Meaning, wanted: string): boolean {
  return spelling === wanted || otherSpellings.includes(wanted);
}
