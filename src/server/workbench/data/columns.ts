// The names, types and locales that the user gives the columns of a table.
import { z } from 'zod';
import { uniqueNamer } from '../../../formats/unique-names.js';
import { getField, TRACE_FIELDS, type Column, type DataRecord, type Value } from '../../../records/record.js';
import { lexicalForm } from '../../../records/schema/xml.js';
import { counted } from '../../../syntax/counted.js';
import { quote, UsageError, type Problem } from '../../../syntax/problem.js';
import { inferColumn, readColumn } from '../../../values/column.js';
import { isLocale } from '../../../values/locale.js';
import { renamed, type Table } from './table.js';

const columnSettings = z.object({
  name: z.string().optional(),
  type: z.enum(['text', 'number', 'money', 'date', 'duration']).optional(),
  locale: z.string().optional(),
});
/** By the name that a column has before. */
export const settingsByColumn = z.record(z.string(), columnSettings);
export type ColumnSettings = z.infer<typeof columnSettings>;

export const isPlainColumn = ({ many, children }: Column): boolean => !many && !children;

/** A spreadsheet's count of days, which is what a date becomes in a cell that has lost its format. */
const DAY_COUNT = /^\d{5}$/;
const dayOf = (count: string): string => new Date(Date.UTC(1899, 11, 30 + Number(count))).toISOString().slice(0, 10);

function readAs(
  cells: readonly Value[],
  { type: wanted, locale }: ColumnSettings,
): { type: Column['type']; values: Value[]; faults: [Problem, number][] } {
  if (locale !== undefined && !isLocale(locale)) {
    const remedy = 'Write a language and perhaps a country, such as de or en-GB';
    throw new UsageError({ code: 'bad-locale', cause: `${quote(locale)} is no locale`, remedy });
  }
  const texts = cells.map(lexicalForm).map((text) => (wanted === 'date' && DAY_COUNT.test(text) ? dayOf(text) : text));
  const { type, problem } = wanted ? { type: wanted, problem: undefined } : inferColumn(texts, { locale });
  if (type === 'text' || type === 'url')
    return { type, values: texts.map((text) => text || null), faults: problem ? [[problem, 0]] : [] };
  const readings = readColumn(
    type,
    texts.map((text, row) => ({ text, machine: typeof cells[row] !== 'string' })),
    { locale },
  );
  return {
    type,
    values: readings.map(({ value }) => value as Value),
    faults: readings.flatMap(({ problem }, row): [Problem, number][] => (problem ? [[problem, row]] : [])),
  };
}

function retyped(table: Table, index: number, settings: ColumnSettings): Table {
  const { columns, records, written, file, lines, problems = [] } = table;
  const { name } = columns[index]!;
  const cells = written?.[index] ?? records.map((record) => getField(record, name));
  const { type, values, faults } = readAs(cells, settings);
  const told = faults.slice(0, 1).map(([problem, row]): Problem => {
    const others = faults.length > 1 ? `, and likewise in ${counted(faults.length - 1, 'more row')}` : '';
    const at = file && { file: file.name, line: lines![row] };
    return { ...problem, at, cause: `in ${quote(name)}, ${problem.cause}${others}` };
  });
  // What was said of the column's first reading no longer holds.
  const names = [name, file?.headers[index] ?? name].map((each) => quote(each));
  const isOfColumn = ({ cause }: Problem): boolean =>
    names.some((quoted) => cause.replace(/^in (?:the column )?/, '').startsWith(quoted));
  return {
    ...table,
    columns: columns.with(index, { name, type }),
    records: records.map((record, row): DataRecord => ({ ...record, [name]: values[row]! })),
    problems: [...problems.filter((problem) => !isOfColumn(problem)), ...told],
  };
}

export function withColumns<Given extends Table>(given: Given, settings: Record<string, ColumnSettings>): Given {
  const settingsOf = ({ name }: Column): ColumnSettings => (Object.hasOwn(settings, name) ? settings[name]! : {});
  const typed = given.columns.reduce<Table>((table, column, index) => {
    const { type, locale } = settingsOf(column);
    return isPlainColumn(column) && (type ?? locale) ? retyped(table, index, { type, locale }) : table;
  }, given);
  const unique = uniqueNamer();
  TRACE_FIELDS.forEach(unique);
  const wishes = given.columns.map((column) => settingsOf(column).name?.trim());
  // A column that the user has not renamed keeps its name, and a new name gives way to it.
  given.columns.forEach(({ name }, index) => wishes[index] || unique(name));
  const names = given.columns.map(({ name }, index) => (wishes[index] ? unique(wishes[index]) : name));
  return { ...given, ...renamed(typed, names) };
}
