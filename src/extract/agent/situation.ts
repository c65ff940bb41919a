import type { Page } from '../../page/page.js';
import type { DataRecord, Origin, Value } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import type { LocaleHints } from '../../values/column.js';
import type { Table } from '../tables/table.js';

export interface Found {
  readonly value: Value;
  readonly origin?: Origin;
}

/** A list has a value for each row. A single value counts for all rows. */
export type Finding = Found | Found[];

/** A page, and the way on from it. The agent itself never fetches. */
export interface Stop {
  readonly page: Page;
  follow(address: string): Promise<Stop>;
}

export interface Surroundings {
  readonly locale?: string;
  readonly raw?: boolean;
  readonly provenance?: boolean;
  readonly maxCells?: number;
  readonly maxSeconds?: number;
  warn(problem: Problem): void;
}

/** A compiled wrapper, as the procedure `wrapper` uses it. */
export type PageReader = (page: Page, surroundings: Surroundings) => DataRecord[];

/** Where the agent stands on its way through one input, and what it has in hand. */
export class Situation {
  stop: Stop;
  readonly surroundings: Surroundings;
  /** The table last found, and the places of its columns that have a key. */
  table?: Table;
  readonly takenColumns = new Set<number>();
  /** By key, in lower case. */
  readonly findings = new Map<string, Finding>();
  readonly emitted = new Map<string, Finding>();

  constructor(stop: Stop, surroundings: Surroundings) {
    this.stop = stop;
    this.surroundings = surroundings;
  }

  get page(): Page {
    return this.stop.page;
  }

  get hints(): LocaleHints {
    return { locale: this.surroundings.locale, language: this.page.language };
  }

  warn(problem: Problem, line?: number): void {
    this.surroundings.warn({ ...problem, at: { file: this.page.source, line } });
  }
}
