import {
  getField,
  isFields,
  isTraceField,
  type Column,
  type ColumnType,
  type DataRecord,
  type Fields,
  type RecordTable,
  type Value,
} from '../../records/record.js';
import { quote, type Problem } from '../../syntax/problem.js';
import { inferColumn, isBlank, readColumn } from '../../values/column.js';

export interface TypingOptions {
  readonly locale?: string;
  /** Whether text may be a number. In JSON and SQLite, text was meant as text. */
  readonly readsNumbers: boolean;
  /** Whether `1.234` is sure to be a fraction, as it is between commas. */
  readonly hasDecimalPoints: boolean;
  /** Hears of a doubt about a row. */
  warn(problem: Problem, row: number): void;
}

/** A leading zero or more than 15 digits make an identifier. */
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/;
const MAYBE_GROUPED = /^-?[1-9]\d{0,2}\.\d{3}$/;
const DECIMAL_COMMA = /^-?\d[\d.]*,\d\d?$/;
const DECIMAL_POINT = /^-?\d[\d,]*\.\d\d?$/;
const TRUTH = /^(?:true|false)$/i;
/** Reading `12%` or `5 kg` as a number would lose its unit. */
const HAS_UNIT = /[%‰]|(?![eE][-+]?\d)\p{L}/u;
const SAMPLE_SIZE = 50;
/** Where at least this share of a column is numbers, the rest are probably mistakes. */
const MOSTLY = 0.6;

/** The locale for each column that `1.234` leaves open, where the file's other numbers all have decimal commas. */
export function provenLocales(columns: readonly Value[][]): (string | undefined)[] {
  const has = (values: readonly Value[], spelling: RegExp): boolean =>
    values.some((value) => typeof value === 'string' && spelling.test(value));
  const sample = columns.flatMap((values) => values.slice(0, SAMPLE_SIZE));
  if (!has(sample, DECIMAL_COMMA) || has(sample, DECIMAL_POINT)) return [];
  return columns.map((values) => (has(values, MAYBE_GROUPED) && !has(values, DECIMAL_POINT) ? 'de' : undefined));
}

/** Reads a column's text as numbers, dates or truth values if all of it is such, and else gives it back as it is. */
export function typeColumn(
  name: string,
  values: Value[],
  options: TypingOptions,
): { values: Value[]; type?: ColumnType } {
  const { locale, readsNumbers } = options;
  const sample: string[] = [];
  for (const value of values) {
    if (typeof value === 'string' && sample.length < SAMPLE_SIZE && !isBlank(value)) sample.push(value);
    else if (typeof value === 'boolean' || (typeof value === 'object' && value !== null)) return { values };
  }
  const numbers = readsNumbers ? plainNumbers(values, options) : undefined;
  if (numbers) return { values: numbers };
  if (sample.length === 0) {
    // A dash or "n/a" among numbers is a missing one.
    const hasNumbers = values.some((value) => typeof value === 'number');
    return { values: hasNumbers ? values.map((value) => (typeof value === 'string' ? null : value)) : values };
  }
  if (readsNumbers && values.every((value) => value === null || TRUTH.test(String(value)))) {
    return { values: values.map((value) => value && String(value).toLowerCase() === 'true') };
  }

  // A sample rules out most columns at little cost.
  const guess = inferColumn(sample, { locale });
  const isPromising = guess.type === 'number' ? readsNumbers : guess.type === 'date' || guess.problem !== undefined;
  if (isPromising) {
    const texts = values.map((value) => (typeof value === 'string' ? value : ''));
    const { type, problem } = inferColumn(texts, { locale });
    if (problem) {
      options.warn({ ...problem, cause: `in "${name}", ${problem.cause}` }, texts.findIndex(Boolean));
      return { values };
    }
    if (type === 'date' || (type === 'number' && !texts.some((text) => HAS_UNIT.test(text) && !isBlank(text)))) {
      const readings = readColumn(
        type,
        texts.map((text) => ({ text })),
        { locale },
      );
      readings.forEach(({ problem: doubt }, row) => doubt && options.warn(doubt, row));
      const typed = values.map((value, row) => (typeof value === 'string' ? (readings[row]!.value as Value) : value));
      if (type === 'number') warnOfGrouping(name, texts, options);
      return { values: typed, type };
    }
  }
  if (readsNumbers) warnOfStrayText(name, values, options);
  return { values };
}

/** The fast path, for numbers as programs write them. */
function plainNumbers(values: readonly Value[], { locale, hasDecimalPoints }: TypingOptions): Value[] | undefined {
  const numbers = new Array<Value>(values.length);
  let mayGroup = false;
  let hasFractions = false;
  for (let row = 0; row < values.length; row++) {
    const value = values[row]!;
    if (typeof value === 'string' && !PLAIN_NUMBER.test(value)) return undefined;
    numbers[row] = typeof value === 'string' ? Number(value) : value;
    if (typeof value !== 'string' || !value.includes('.')) continue;
    if (MAYBE_GROUPED.test(value)) mayGroup = true;
    else hasFractions = true;
  }
  return mayGroup && (locale !== undefined || !(hasDecimalPoints || hasFractions)) ? undefined : numbers;
}

/** Semicolons come from the countries where `1.234` is a thousand and more, so there it needs proof. */
function warnOfGrouping(
  name: string,
  texts: readonly string[],
  { locale, hasDecimalPoints, warn }: TypingOptions,
): void {
  if (locale !== undefined || hasDecimalPoints) return;
  const isOpen = (text: string): boolean => /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(text);
  const row = texts.findIndex(isOpen);
  if (row < 0 || texts.some((text) => /\d[.,]\d/.test(text) && !isOpen(text))) return;
  const cause = `in "${name}", nothing tells whether ${quote(texts[row]!)} has decimals or thousands, so it is read as in English`;
  warn({ code: 'ambiguous-number', cause, remedy: 'Name the locale with --locale, such as en or de' }, row);
}

function warnOfStrayText(name: string, values: readonly Value[], { warn }: TypingOptions): void {
  let numbers = 0;
  let filled = 0;
  let stray = -1;
  for (let row = 0; row < values.length && (filled < SAMPLE_SIZE || numbers > 0); row++) {
    const value = values[row]!;
    if (value === null) continue;
    filled++;
    if (typeof value === 'number' || /^-?\d[\d.,]*$/.test(value as string)) numbers++;
    else if (stray < 0 && !isBlank(value as string)) stray = row;
  }
  if (stray < 0 || numbers < filled * MOSTLY) return;
  const cause = `"${name}" holds mostly numbers, but also ${quote(values[stray] as string)}, so its cells stay text`;
  warn({ code: 'mixed-column', cause, remedy: 'Correct or empty that cell, if it should be a number' }, stray);
}

/** Describes a column by the values that it holds. */
export function columnOf(name: string, values: readonly Value[], type?: ColumnType): Column {
  const many = values.some(Array.isArray);
  const items = many ? values.flat() : values;
  const first = items.find((item) => item !== null);
  const isUniform = first !== undefined && items.every((item) => item === null || typeof item === typeof first);
  const column = { name, ...(many && { many }) };
  if (!isUniform || type) return type ? { ...column, type } : column;
  if (typeof first === 'number' || typeof first === 'boolean') return { ...column, type: typeof first as ColumnType };
  if (!isFields(first)) return column;

  const objects = items.filter(isFields);
  const names = namesIn(objects);
  if (names.size === 2 && names.has('amount') && names.has('currency')) return { ...column, type: 'money' };
  // Objects that share few keys are dictionaries, and would make a column of every key.
  if (names.size > SAMPLE_SIZE) return column;
  return { ...column, children: columnsOf(objects) };
}

function namesIn(records: readonly Fields[]): Set<string> {
  const names = new Set<string>();
  for (const record of records) for (const name in record) names.add(name);
  return names;
}

/** Describes the fields of some records, in the order in which they first appear. */
export function columnsOf(records: readonly Fields[]): Column[] {
  const valuesOf = (name: string): Value[] => records.map((record) => getField(record, name));
  return [...namesIn(records)].map((name) => columnOf(name, valuesOf(name)));
}

export function tableOfRecords(records: readonly DataRecord[]): RecordTable {
  return { columns: columnsOf(records).filter(({ name }) => !isTraceField(name)), records };
}
