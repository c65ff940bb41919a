import { randomUUID } from 'node:crypto';
import { closedColumns } from '../../../formats/open-columns.js';
import type { Problem } from '../../../syntax/problem.js';
import { HttpError } from '../../errors.js';
import type { OpenPages } from '../pages/open-pages.js';
import type { Dataset } from '../protocol.js';
import { Recent } from '../recent.js';
import { openPagesOf, type ReadPages } from './page-copies.js';
import { datasetOf, type Table } from './table.js';

export interface Result extends Table {
  /** The pages that its origins name. By default they are those that are open when it is added. */
  readonly pages?: ReadPages;
}

const MOST_WHOLE = 8;
const MOST_PASSING = 12;

/** The results of runs, rules and fusion, which are held in memory until the user keeps one as a table. */
export class Datasets {
  private readonly whole = new Recent<Result>(MOST_WHOLE);
  private readonly passing = new Recent<Result>(MOST_PASSING);

  constructor(private readonly pages: OpenPages) {}

  add(result: Result, problems?: readonly Problem[]): Dataset {
    return this.hold(this.whole, result, problems, Infinity);
  }

  /** For a live result, which the next keystroke replaces. It never pushes out that of a whole run. */
  addPassing(result: Result, problems: readonly Problem[], mostRows = Infinity): Dataset {
    return this.hold(this.passing, result, problems, mostRows);
  }

  get(id: string): Result {
    const result = this.whole.get(id) ?? this.passing.get(id);
    if (result) return result;
    const remedy = 'Reload the workbench';
    throw new HttpError(410, { code: 'table-closed', cause: 'this table is no longer open', remedy });
  }

  private hold(recent: Recent<Result>, result: Result, problems = result.problems, mostRows: number): Dataset {
    const { key, records, written, pages = openPagesOf(records, this.pages) } = result;
    const id = randomUUID();
    const held = { columns: closedColumns(result.columns, records), key, records, written, pages, problems };
    recent.set(id, held);
    return datasetOf(id, held, mostRows);
  }
}
