import { quote, type Problem } from '../../syntax/problem.js';
import { readColumn, type Cell, type LocaleHints } from '../../values/column.js';
import { fold } from '../../values/fold.js';
import type { Value } from '../record.js';
import { INTEGER_RANGES, type Facets, type SchemaField } from '../schema/schema.js';
import { lexicalForm } from '../schema/xml.js';

export interface Converted {
  readonly value: Value;
  readonly problem?: Problem;
}

const YES = new Set(['true', '1', 'yes', 'y', 'si', 'ja', 'oui', 'sim', 'wahr', 'vrai', 'verdadero', 'да']);
const NO = new Set(['false', '0', 'no', 'n', 'nein', 'non', 'nao', 'falsch', 'faux', 'falso', 'нет']);
const YEAR = /(?<!\d)(?<!\d[.,](?!\d{4}))[12]\d{3}(?![\d])/;
const TIME = /(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?:\s*([ap])\.?m\b)?/i;
const ISO_DAY = /^\d{4}-\d\d-\d\d/;
/** More digits than a JavaScript number holds exactly. */
const LONG_INTEGER = /^-?\d{16,}$/;

/** Converts the texts of one field to its type, settling their spelling together. A misfit becomes null. */
export function convertColumn(cells: readonly Cell[], field: SchemaField, hints: LocaleHints): Converted[] {
  return readAs(field, cells, hints).map(({ value: read, problem }, index) => {
    const { text } = cells[index]!;
    const typed = read === null ? null : narrow(read, text, field.xsdType, field.type === 'date');
    const value = typed !== null && field.facets ? fitFacets(typed, field.facets) : typed;
    if (value !== null) return problem ? { value, problem } : { value };
    const wanted = typed === null ? `a valid ${field.xsdType === 'string' ? field.type : field.xsdType}` : 'allowed';
    const isAmbiguous = typed === null && typeof read === 'string' && problem;
    return { value, problem: isAmbiguous ? problem : { code: 'misfit', cause: `${quote(text)} is not ${wanted}` } };
  });
}

function readAs({ type, xsdType }: SchemaField, cells: readonly Cell[], hints: LocaleHints): Converted[] {
  const each = (read: (text: string) => Value): Converted[] => cells.map(({ text }) => ({ value: read(text) }));
  if (xsdType === 'gYear') return each((text) => Number(YEAR.exec(text)?.[0]) || null);
  if (xsdType === 'time') return each(readTime);
  if (type === 'boolean') return each((text) => YES.has(fold(text)) || (NO.has(fold(text)) ? false : null));
  if (type === 'number' || type === 'money' || type === 'date' || type === 'duration') {
    return readColumn(type, [...cells], hints) as Converted[];
  }
  return each((text) => text);
}

function readTime(text: string): string | null {
  const [, hour, minute, second = '00', half] = TIME.exec(text) ?? [];
  if (hour === undefined) return null;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  return `${String(hours).padStart(2, '0')}:${minute}:${second}`;
}

/** From a number or an ISO date to the narrower type that the request names. */
function narrow(value: Value, text: string, xsdType: string, isDate: boolean): Value {
  const range = INTEGER_RANGES.get(xsdType);
  if (range) {
    const whole = LONG_INTEGER.test(text) ? text : value;
    return Number.isInteger(Number(whole)) && Number(whole) >= range[0] && Number(whole) <= range[1] ? whole : null;
  }
  if (!isDate || xsdType === 'string') return value;
  if (typeof value !== 'string' || !ISO_DAY.test(value)) return null;
  if (xsdType === 'date') return value.slice(0, 10);
  return value.includes('T') ? value.replace(/(T\d\d:\d\d)(?!:)/, '$1:00') : `${value}T00:00:00`;
}

function fitFacets(value: Value, facets: Facets): Value {
  const { enumeration, patterns = [], minLength = 0, maxLength = Infinity } = facets;
  const text = lexicalForm(value);
  if (enumeration) {
    if (typeof value === 'number') return enumeration.some((choice) => Number(choice) === value) ? value : null;
    if (enumeration.includes(text)) return value;
    const alike = enumeration.filter((choice) => fold(choice) === fold(text));
    return alike.length === 1 ? alike[0]! : null;
  }
  const { length } = [...text];
  if (facets.search !== undefined && !new RegExp(facets.search, /\\p\{/.test(facets.search) ? 'u' : '').test(text))
    return null;
  const fits = length >= minLength && length <= maxLength && patterns.every((pattern) => matches(pattern, text));
  return fits && (typeof value !== 'number' || isWithinBounds(value, facets)) ? value : null;
}

function isWithinBounds(value: number, facets: Facets): boolean {
  const {
    minInclusive = -Infinity,
    maxInclusive = Infinity,
    minExclusive = -Infinity,
    maxExclusive = Infinity,
  } = facets;
  return value >= minInclusive && value <= maxInclusive && value > minExclusive && value < maxExclusive;
}

function matches(pattern: string, text: string): boolean {
  // In XML Schema `^` and `$` are plain characters, and `\d` and `\w` cover all scripts.
  const translated = pattern.replace(
    /\\.|\[\^?|[$^]/g,
    (token) =>
      ({ '\\d': '\\p{Nd}', '\\w': '[\\p{L}\\p{M}\\p{N}\\p{S}]', '\\-': '\\x2d', $: '\\$', '^': '\\^' })[token] ?? token,
  );
  try {
    return new RegExp(`^(?:${translated})$`, 'u').test(text);
  } catch {
    // What JavaScript cannot express is left to the validation of the whole record.
    return true;
  }
}
