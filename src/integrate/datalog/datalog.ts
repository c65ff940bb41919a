import { setField, type Column, type DataRecord, type Value } from '../../records/record.js';
import { UsageError } from '../../syntax/problem.js';
import type { Source } from '../../syntax/source.js';
import { suggest } from '../../syntax/suggest.js';
import { withQueryTimeLimit } from '../limits.js';
import { Context, type EngineOptions } from './engine/context.js';
import { Model } from './model.js';
import { isWildcard, type Atom } from './program/ast.js';
import { parseAtom, parseDatalog } from './program/parser.js';
import { resolve, resolveAtom } from './program/resolve.js';
import { singletonWarnings } from './program/singletons.js';
import { strataOf } from './program/strata.js';
import { traceOf } from './provenance.js';
import { flatten, type InputTable } from './table.js';
import { explain } from './why.js';

export interface DatalogOptions extends EngineOptions {
  /** The table or view to give, or some of its rows, such as `cheap("Lamp", _)`. By default the last rule's. */
  readonly goal?: string;
  /** Add `_source` and `_provenance` to each record. */
  readonly provenance?: boolean;
}

interface DatalogResult {
  readonly goal: string;
  readonly columns: readonly Column[];
  readonly size: number;
  /** Sorted. They are made as they are read, which can be done any number of times. */
  readonly records: Iterable<DataRecord>;
}

/** Evaluates a program over tables in memory. */
export function runDatalog(
  source: Source,
  tables: ReadonlyMap<string, InputTable>,
  options: DatalogOptions = {},
): DatalogResult {
  const { model, goal, rows } = solve(source, tables, options, options.provenance ?? false);
  const columns = model.columnsOf(goal);
  const read = model.readerOf(goal);
  function* records(): Iterator<DataRecord> {
    for (const row of rows) {
      const record: DataRecord = {};
      for (let column = 0; column < columns.length; column++) {
        setField<Value>(record, columns[column]!.name, read(row, column));
      }
      yield options.provenance ? Object.assign(record, traceOf({ name: goal, row }, model)) : record;
    }
  }
  return { goal, columns, size: rows.length, records: { [Symbol.iterator]: records } };
}

/** A text for each row of the goal: how it was derived. */
export function explainDatalog(
  source: Source,
  tables: ReadonlyMap<string, InputTable>,
  options: DatalogOptions = {},
): Iterable<string> {
  const { model, goal, rows } = solve(source, tables, options, true);
  return explain(goal, rows, model);
}

function solve(
  source: Source,
  inputs: ReadonlyMap<string, InputTable>,
  options: DatalogOptions,
  keepsDerivations: boolean,
): { model: Model; goal: string; rows: Int32Array } {
  const program = parseDatalog(source);
  const atoms = program.clauses.flatMap(({ body }) =>
    body.flatMap((literal) => (literal.kind === 'comparison' ? [] : literal)),
  );
  const namesSource = (table: string): boolean =>
    atoms.some(({ name, args }) => name === table && args.some(({ label }) => label === '_source'));
  const tables = new Map([...inputs].map(([name, table]) => [name, flatten(name, table, namesSource(name))]));
  const headers = new Map([...tables].map(([name, { columns }]) => [name, columns.map((column) => column.name)]));
  const definitions = resolve(program, headers);
  const asked = options.goal?.includes('(') ? { file: '--goal', text: options.goal } : undefined;
  const pattern = asked && resolveAtom(parseAtom(asked), definitions, asked);
  const goal = pattern?.name ?? options.goal ?? program.clauses.at(-1)!.head.name;
  if (!definitions.has(goal)) {
    const cause = `there is no table or view "${goal}" to give`;
    const remedy = suggest(goal, definitions.keys());
    throw new UsageError({ code: 'unknown-table', at: { file: source.file }, cause, remedy });
  }
  const strata = strataOf(definitions.get(goal)!, definitions, source);
  for (const problem of singletonWarnings(program)) options.warn?.(problem);
  const context = new Context(source, options, keepsDerivations);
  const evaluate = (): Model => new Model(strata, tables, context, options.warn);
  const model = withQueryTimeLimit(source.file, options.maxSeconds, evaluate);
  const rows = model.rowsOf(goal);
  return { model, goal, rows: pattern ? rows.filter((row) => fits(pattern, row, context)) : rows };
}

function fits({ name, args }: Atom, row: number, { relations, symbols }: Context): boolean {
  const ids = relations.get(name)!.rowAt(row);
  return args.every((arg, column) => {
    if (arg.kind === 'constant') return ids[column] === symbols.idOf(arg.value);
    const first = args.findIndex((other) => other.kind === 'variable' && other.name === arg.name);
    return isWildcard(arg) || ids[column] === ids[first];
  });
}
