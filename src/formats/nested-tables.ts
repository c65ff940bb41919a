// A list of records inside a record gets a sheet or a database table of its own, whose rows name their parent.
import { createHash } from 'node:crypto';
import {
  getField,
  isFields,
  type Column,
  type DataRecord,
  type Fields,
  type RecordStream,
  type Value,
  type Verdict,
} from '../records/record.js';
import { Spool, type Ticket } from './writers/spool.js';

/** The key of a record that has none of its own. */
export const ROW_ID = '_row';
export const PARENT = '_parent';
/** From 1. Where rows are updated by key, a row at 0 stands for "the list of this parent follows, and replaces the old". */
export const POSITION = '_position';

export interface Nesting {
  readonly nameOf: (parent: string, list: string) => string;
  /** Whether rows are updated by their key, and not all replaced. */
  readonly updatesRows: boolean;
  readonly verdict?: Verdict;
}

export interface NestedTable extends RecordStream {
  readonly isNested?: boolean;
}

interface List {
  readonly path: readonly string[];
  readonly columns: readonly Column[];
}

type Spooled = [parent: Fields, hasGaps: boolean, lists: Fields[][]];

const PARENTS_A_BATCH = 200;

function listsIn(columns: readonly Column[], above: readonly string[] = []): List[] {
  return columns.flatMap(({ name, many, children = [] }): List[] => {
    const path = [...above, name];
    return many && children.length > 0 ? [{ path, columns: children }] : listsIn(children, path);
  });
}

function itemsAt(record: Fields, path: readonly string[]): Fields[] {
  const value = path.reduce<Value>((outer, name) => (isFields(outer) ? getField(outer, name) : null), record);
  return [value].flat().filter(isFields);
}

/** The table, and then one for each list in it. Each must be read to its end before the next is asked for. */
export async function* withNestedTables(table: NestedTable, nesting: Nesting): AsyncGenerator<NestedTable> {
  const lists = listsIn(table.columns);
  if (lists.length === 0) return yield table;
  const { name = '', columns, key = [] } = table;
  const isKeyed = key.length > 0;
  const rootsOf = (field: string): Column[] =>
    columns.filter(({ name }) => name === field || field.startsWith(`${name}.`));
  const link: Column[] = isKeyed ? key.map((field) => rootsOf(field)[0] ?? { name: field }) : [{ name: ROW_ID }];
  const spool = await Spool.open();
  const tickets: Ticket[] = [];

  async function* parents(): AsyncGenerator<DataRecord> {
    const batch: Spooled[] = [];
    let count = 0;
    for await (const given of table.records) {
      const record = isKeyed ? given : { ...given, [ROW_ID]: rowIdOf(given, ++count) };
      const parent = Object.fromEntries(link.map(({ name }) => [name, getField(record, name)]));
      batch.push([parent, nesting.verdict?.hasGaps(given) ?? false, lists.map(({ path }) => itemsAt(record, path))]);
      if (batch.length === PARENTS_A_BATCH) tickets.push(await spool.put(batch.splice(0)));
      yield record;
    }
    tickets.push(await spool.put(batch));
  }

  async function* rowsOf(list: number): AsyncGenerator<DataRecord> {
    const replaces = isKeyed && nesting.updatesRows;
    for (const ticket of tickets) {
      for (const [parent, hasGaps, items] of (await spool.get(ticket)) as Spooled[]) {
        // The stored list may be longer than what could be read.
        if (replaces && hasGaps && nesting.verdict?.isComplete === false) continue;
        if (replaces) yield { [PARENT]: parent, [POSITION]: 0 };
        for (const [at, item] of items[list]!.entries()) yield { [PARENT]: parent, [POSITION]: at + 1, ...item };
      }
    }
  }

  try {
    yield { ...table, columns: isKeyed ? columns : [...columns, ...link], records: parents() };
    for (const [index, list] of lists.entries()) {
      const own = [{ name: PARENT, children: link }, { name: POSITION, type: 'number' } as const, ...list.columns];
      const nested = { name: nesting.nameOf(name, list.path.join('_')), columns: own, records: rowsOf(index) };
      yield* withNestedTables({ ...nested, key: isKeyed ? [PARENT, POSITION] : [], isNested: true }, nesting);
    }
  } finally {
    await spool.close();
  }
}

/** More than a count, so that the rows that a later run adds get other ids. */
function rowIdOf(record: DataRecord, count: number): string {
  return `r${createHash('sha256')
    .update(JSON.stringify([count, record]))
    .digest('hex')
    .slice(0, 12)}`;
}
