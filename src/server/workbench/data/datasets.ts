import { randomUUID } from 'node:crypto';
import { cellText, flatColumns } from '../../../formats/flat-columns.js';
import type { Column, DataRecord, Origin, Value } from '../../../records/record.js';
import type { Problem } from '../../../syntax/problem.js';
import { HttpError } from '../../errors.js';
import type { Cell, Dataset } from '../protocol.js';
import { Recent } from '../recent.js';

export interface Records {
  readonly columns: readonly Column[];
  readonly key?: readonly string[];
  readonly records: readonly DataRecord[];
}

const MOST_KEPT = 50;
const MOST_PASSING = 12;
const MOST_PROBLEMS = 100;

const cellOf = (value: Value): Cell => (value === null || typeof value === 'number' ? value : cellText(value));

/** The records behind the tables on the screen, with the origin of each value. */
export class Datasets {
  private readonly kept = new Recent<Records>(MOST_KEPT);
  private readonly passing = new Recent<Records>(MOST_PASSING);

  add(records: Records, problems: readonly Problem[] = []): Dataset {
    const dataset = describe(records, problems, Infinity);
    this.kept.set(dataset.id, records);
    return dataset;
  }

  /** For a live result, which the next keystroke replaces. It never pushes out what the user has kept. */
  addPassing(records: Records, problems: readonly Problem[], mostRows = Infinity): Dataset {
    const dataset = describe(records, problems, mostRows);
    this.passing.set(dataset.id, records);
    return dataset;
  }

  get(id: string): Records {
    const records = this.kept.get(id) ?? this.passing.get(id);
    if (records) return records;
    throw new HttpError(410, { code: 'table-closed', cause: 'this table is no longer open', remedy: 'Open it again' });
  }

  /** `column` is dotted, and may name a part of the value that was read, such as `price.amount`. */
  originOf(id: string, row: number, column: string): Origin | undefined {
    const origins = Object.entries(this.get(id).records[row]?._provenance ?? {});
    const isOfColumn = (path: string): boolean => `${column}.`.startsWith(`${path}.`);
    return origins.find(([path]) => isOfColumn(path) || isOfColumn(path.replace(/\.\d+(?=\.|$)/g, '')))?.[1];
  }
}

function describe({ columns, records }: Records, problems: readonly Problem[], mostRows: number): Dataset {
  const flat = flatColumns(columns);
  return {
    id: randomUUID(),
    columns: flat.map(({ name, field, type }) => ({ name, field, type })),
    size: records.length,
    rows: records.slice(0, mostRows).map((record) => flat.map(({ read }) => cellOf(read(record)))),
    problems: problems.slice(0, MOST_PROBLEMS),
  };
}
