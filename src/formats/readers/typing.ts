// Reads the text of a file's columns as numbers, dates or truth values. A column is typed whole or not at all.
import type { ColumnType, Value } from '../../records/record.js';
import { quote, type Problem } from '../../syntax/problem.js';
import { inferColumn, isBlank, readColumn } from '../../values/column.js';
import { scanWhole } from '../../values/find.js';
import type { DecimalMark } from '../../values/locale.js';
import { isMissingNumber } from './grid.js';

export interface TypingOptions {
  readonly locale?: string;
  /** Of a CSV file, where any text may be a number. In other files, text was meant as text. */
  readonly separator?: string;
  /** In a workbook, numbers are often stored as text by mistake. */
  readonly isWorkbook?: boolean;
  /** Hears why a column stays text. */
  warn(problem: Problem, row: number): void;
}

export interface TypedColumn {
  readonly values: Value[];
  readonly type?: ColumnType;
}

/** A leading zero or more than 15 digits make an identifier. */
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/;
/** Its one mark may stand before decimals or before thousands. */
const OPEN_NUMBER = /^\D{0,2}[1-9]\d{0,2}([.,])\d{3}\D{0,2}$/;
const PADDED_FRACTION = /[.,]\d*[1-9]0+$/;
const VERSION_NAME =
  /(?:(?<![a-z])(?:ver|rev|release|build|section|chapter|clause)|version|revision)(?:[ _]?(?:no|number))?\W*$/i;
const TRUTH = /^(?:true|false)$/i;
/** Reading `12%` or `5 kg` as a number would lose its unit. */
const HAS_UNIT = /[%‰]|(?![eE][-+]?\d)\p{L}/u;
const LOCALE_WITH: Record<DecimalMark, string> = { '.': 'en', ',': 'de' };
const SAMPLE_SIZE = 50;
/** Where at least this share of a column is numbers, the rest are probably mistakes. */
const MOSTLY = 0.6;

const isText = (value: Value): value is string => typeof value === 'string' && !isBlank(value);

const isPresent = (value: Value): value is string => typeof value === 'string' && !isMissingNumber(value);

export class ColumnTyper {
  private marksOfFile?: ReadonlySet<DecimalMark>;

  constructor(
    private readonly names: readonly string[],
    private readonly columns: readonly Value[][],
    private readonly options: TypingOptions,
  ) {}

  type(index: number): TypedColumn {
    const [name, values] = [this.names[index]!, this.columns[index]!];
    const { locale, separator } = this.options;
    const sample: string[] = [];
    let hasNumbers = false;
    for (const value of values) {
      if (typeof value === 'number') hasNumbers = true;
      else if (typeof value !== 'string' && value !== null) return { values };
      else if (sample.length < SAMPLE_SIZE && isText(value)) sample.push(value);
    }
    // A dash or "n/a" among numbers is a missing one, and `"12"` among them is 12.
    if (hasNumbers && values.every((value) => !isPresent(value) || String(Number(value)) === value)) {
      return {
        values: values.map((value) => (typeof value !== 'string' ? value : isPresent(value) ? Number(value) : null)),
      };
    }
    if (sample.length === 0) return { values };
    if (separator !== undefined) {
      if (values.every((value) => value === null || TRUTH.test(value as string))) {
        return { values: values.map((value) => value && (value as string).toLowerCase() === 'true') };
      }
      const numbers = this.numbers(name, values, sample);
      if (numbers) return numbers;
    }
    // A sample rules out most columns at little cost.
    const guess = inferColumn(sample, { locale });
    if (this.options.isWorkbook && !hasNumbers && guess.type === 'number' && !VERSION_NAME.test(name)) {
      const remedy = 'If they are meant as numbers, convert them in the spreadsheet';
      const cause = `cells such as ${quote(sample[0]!)} are stored as text`;
      if (!HAS_UNIT.test(sample[0]!))
        return this.asText(name, values, values.indexOf(sample[0]!), { code: 'numbers-as-text', cause, remedy });
    }
    const mayBeDates = !hasNumbers && (guess.type === 'date' || guess.problem?.code === 'ambiguous-date');
    return (mayBeDates ? this.read('date', name, values, locale) : undefined) ?? this.mixed(name, values);
  }

  /** Nothing, unless all cells look like numbers. */
  private numbers(name: string, values: Value[], sample: readonly string[]): TypedColumn | undefined {
    const { locale } = this.options;
    const isPlain = values.every((value) => value === null || PLAIN_NUMBER.test(value as string));
    if (!isPlain) {
      const guess = inferColumn(sample.filter(isPresent), { locale });
      if (guess.type !== 'number' && guess.problem?.code !== 'ambiguous-number') return undefined;
      if (values.some((value) => isPresent(value) && HAS_UNIT.test(value))) return undefined;
    }
    if (VERSION_NAME.test(name) && values.some((value) => isText(value) && value.includes('.'))) return { values };
    const merged = locale === undefined ? mergedByTyping(values) : undefined;
    if (merged) {
      const cause = `${merged.map(quote).join(' and ')} would become one number`;
      const remedy = 'If they are numbers and not versions, spell them alike or name the locale with --locale';
      return this.asText(name, values, values.indexOf(merged[0]), { code: 'ambiguous-number', cause, remedy });
    }

    const open = values.findIndex((value) => typeof value === 'string' && OPEN_NUMBER.test(value));
    const own = open < 0 ? [] : [...marksIn(values)];
    const mark = open < 0 || own.length > 0 || locale !== undefined ? own[0] : this.markOfFile(values[open] as string);
    if (own.length > 1 ? locale === undefined : open >= 0 && !mark && locale === undefined) {
      const cause = `nothing tells whether ${quote(values[open] as string)} has decimals or thousands`;
      const remedy = 'Name the locale with --locale, such as en or de';
      return this.asText(name, values, open, { code: 'ambiguous-number', cause, remedy });
    }
    // The fast path, for numbers as programs write them.
    if (isPlain && (open < 0 || mark === '.')) return { values: values.map((value) => value && Number(value)) };
    return this.read('number', name, values, mark && own.length < 2 ? LOCALE_WITH[mark] : locale);
  }

  /** The decimal mark, for a column whose own numbers do not show it. */
  private markOfFile(open: string): DecimalMark | undefined {
    const isNumeric = (values: readonly Value[], index: number): boolean =>
      !VERSION_NAME.test(this.names[index]!) &&
      /^(?:number|money)$/.test(inferColumn(values.filter(isPresent).slice(0, SAMPLE_SIZE)).type);
    this.marksOfFile ??= new Set(this.columns.filter(isNumeric).flatMap((values) => [...marksIn(values)]));
    const [mark, rival] = this.marksOfFile;
    const isCommaSeparated = this.options.separator === ',' && this.columns.length > 1;
    // Between commas, a cell such as "38,40" may be a list, and so cannot turn 1.234 into a thousand.
    if (rival || (isCommaSeparated && mark === ',' && open.includes('.'))) return undefined;
    // Spreadsheets separate by commas where the decimal mark is a point, and Wrapsmith's own files always have one.
    return mark ?? (isCommaSeparated || this.names.includes('_source') ? '.' : undefined);
  }

  /** Nothing, unless all cells are of the type. */
  private read(type: 'number' | 'date', name: string, values: Value[], locale?: string): TypedColumn | undefined {
    const texts = values.map((value) => (isPresent(value) ? value : ''));
    const inferred = inferColumn(texts, { locale });
    if (inferred.problem) {
      this.options.warn(
        { ...inferred.problem, cause: `in "${name}", ${inferred.problem.cause}` },
        texts.findIndex(Boolean),
      );
      return { values };
    }
    if (inferred.type !== type) return undefined;
    const cells = texts.map((text) => ({ text }));
    const readings = readColumn(type, cells, { locale });
    const row = readings.findIndex(({ problem }) => problem);
    if (row >= 0) return this.asText(name, values, row, readings[row]!.problem!);
    return { values: readings.map(({ value }) => value as Value), type };
  }

  /** Leaves a column as it is, and tells of text that strays among its numbers. */
  private mixed(name: string, values: Value[]): TypedColumn {
    const isCsv = this.options.separator !== undefined;
    let numbers = 0;
    let filled = 0;
    let stray = -1;
    for (let row = 0; row < values.length && (filled < SAMPLE_SIZE || numbers > 0); row++) {
      const value = values[row]!;
      if (value === null) continue;
      filled++;
      if (typeof value === 'number' || (isCsv && /^-?\d[\d.,]*$/.test(value as string))) numbers++;
      else if (stray < 0 && isText(value)) stray = row;
    }
    if (stray >= 0 && numbers >= filled * MOSTLY) {
      const cause = `"${name}" holds mostly numbers, but also ${quote(values[stray] as string)}, so ${isCsv ? 'its cells stay' : 'that stays'} text`;
      const remedy = 'Correct or empty that cell, if it should be a number';
      this.options.warn({ code: 'mixed-column', cause, remedy }, stray);
    }
    return { values };
  }

  private asText(name: string, values: Value[], row: number, problem: Problem): TypedColumn {
    const cause = `in "${name}", ${problem.cause.replace(/, so it stays text$/, '')}, so the column stays text`;
    this.options.warn({ ...problem, cause }, row);
    return { values };
  }
}

/** The decimal marks that a column's numbers prove, as `0,5` and `1.234.567` prove the comma. */
function marksIn(values: readonly Value[]): Set<DecimalMark> {
  const marks = new Set<DecimalMark>();
  const shapes = new Set<string>();
  for (const value of values) {
    if (typeof value !== 'string' || !/[.,]/.test(value)) continue;
    // Numbers of one shape prove the same, so only the first is scanned.
    const shape = value.replace(/(?<=\d)\d|[1-9]/g, '1');
    if (shapes.has(shape)) continue;
    shapes.add(shape);
    const proven = (scanWhole('number', value, {}) ?? scanWhole('money', value, {}))?.proves;
    if (proven === '.' || proven === ',') marks.add(proven);
  }
  return marks;
}

/** Two cells such as `1.10` and `1.1`, which are different versions and the same number. */
function mergedByTyping(values: readonly Value[]): [string, string] | undefined {
  const padded = new Map<Value, string>();
  for (const value of values) {
    if (typeof value !== 'string' || !value.endsWith('0') || OPEN_NUMBER.test(value)) continue;
    if (PADDED_FRACTION.test(value)) padded.set(value.replace(/0+$/, ''), value);
  }
  const short = padded.size > 0 ? values.find((value) => padded.has(value)) : undefined;
  return short === undefined ? undefined : [padded.get(short)!, short as string];
}
