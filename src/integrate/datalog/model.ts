import type { Column, Value } from '../../records/record.js';
import { counted } from '../../syntax/counted.js';
import { columnWith, kindsOf, printerOf } from './column-kinds.js';
import type { Context, Derivation, EngineOptions } from './engine/context.js';
import { evaluateStratum } from './engine/fixpoint.js';
import { Relation } from './engine/relation.js';
import { sortedRows } from './engine/sort.js';
import type { Datum } from './engine/symbols.js';
import { isAggregate } from './program/ast.js';
import { readsRow, type Definition } from './program/rule.js';
import { relationOf, withoutRepeats, type FlatTable } from './table.js';

/** A row of a relation. */
export interface Fact {
  readonly name: string;
  readonly row: number;
}

interface Output {
  readonly columns: readonly Column[];
  readonly printers: readonly ((datum: Datum) => Value)[];
}

/** All the rows that follow from some tables by some rules. */
export class Model {
  readonly context: Context;
  private readonly tables: ReadonlyMap<string, FlatTable>;
  private readonly outputs = new Map<string, Output>();
  /** For the tables whose repeated rows were dropped, where each row stood before. */
  private readonly tableRows = new Map<string, number[]>();

  /** The last of the `strata` holds the goal. */
  constructor(
    strata: readonly Definition[][],
    tables: ReadonlyMap<string, FlatTable>,
    context: Context,
    warn: EngineOptions['warn'],
  ) {
    this.context = context;
    this.tables = tables;
    const kinds = kindsOf(strata, tables);
    const counted = countedIn(strata.flat());
    for (const stratum of strata) {
      for (const { name, columns } of stratum) {
        const table = tables.get(name);
        let relation = table ? relationOf(table, context.symbols) : new Relation(columns.length);
        // Elsewhere a repeated row changes nothing, and finding it would cost time.
        if (table && (counted.has(name) || stratum === strata.at(-1))) {
          relation = this.dropRepeats(name, relation, counted.has(name) ? warn : undefined);
        }
        context.relations.set(name, relation);
        context.derivations?.set(name, []);
        const own = kinds.get(name)!;
        this.outputs.set(name, {
          columns: columns.map((column, index) => columnWith(column, own[index]!)),
          printers: own.map(printerOf),
        });
      }
      evaluateStratum(stratum, context);
    }
  }

  columnsOf(name: string): readonly Column[] {
    return this.outputs.get(name)!.columns;
  }

  /** A relation's rows in the order of printing. */
  rowsOf(name: string): Int32Array {
    return sortedRows(this.context.relations.get(name)!, this.context.symbols);
  }

  readerOf(name: string): (row: number, column: number) => Value {
    const { cells, width } = this.context.relations.get(name)!;
    const { printers } = this.outputs.get(name)!;
    const { symbols } = this.context;
    return (row, column) => printers[column]!(symbols.datum(cells[row * width + column]!));
  }

  derivationOf({ name, row }: Fact): Derivation | undefined {
    return this.context.derivations?.get(name)![row];
  }

  /** Where a fact that no rule derived stands in its table. */
  placeOf({ name, row }: Fact): { table: FlatTable; row: number } {
    return { table: this.tables.get(name)!, row: this.tableRows.get(name)?.[row] ?? row };
  }

  private dropRepeats(name: string, original: Relation, warn: EngineOptions['warn']): Relation {
    const { relation, rows } = withoutRepeats(original);
    const repeats = original.size - relation.size;
    if (repeats === 0) return relation;
    this.tableRows.set(name, rows);
    warn?.({
      code: 'repeated-rows',
      at: { file: this.tables.get(name)!.file },
      cause: `${counted(repeats, 'row repeats', 'rows repeat')} an earlier one, and equal rows count once`,
      remedy: 'If each should count, add a column that tells them apart',
    });
    return relation;
  }
}

/** The relations whose rows some rule counts or adds up. */
function countedIn(definitions: readonly Definition[]): Set<string> {
  const counting = definitions
    .flatMap(({ rules }) => rules)
    .filter(({ head }) => head.args.some((arg) => isAggregate(arg) && arg.name !== 'min' && arg.name !== 'max'));
  return new Set(counting.flatMap(({ body }) => body.filter(readsRow).map(({ name }) => name)));
}
