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

export interface AgentSettings {
  readonly locale?: string;
  readonly raw?: boolean;
  readonly provenance?: boolean;
  readonly maxCells?: number;
  readonly maxSeconds?: number;
  warn(problem: Problem): void;
}

/** A compiled wrapper, as the procedure `wrapper` uses it. */
export type PageReader = (page: Page, options: AgentSettings) => DataRecord[];

/** Where the agent stands on one page, and what it has in hand. */
export class Situation {
  readonly page: Page;
  readonly options: AgentSettings;
  /** The table last found, and the places of its columns that have a key. */
  table?: Table;
  readonly takenColumns = new Set<number>();
  /** Set by `follow`: the address at which the plan goes on. */
  destination?: string;
  /** By key, in lower case. */
  readonly findings = new Map<string, Finding>();
  readonly emitted = new Map<string, Finding>();

  constructor(page: Page, options: AgentSettings) {
    this.page = page;
    this.options = options;
  }

  get hints(): LocaleHints {
    return { locale: this.options.locale, language: this.page.language };
  }

  warn(problem: Problem, line?: number): void {
    this.options.warn({ ...problem, at: { file: this.page.source, line } });
  }
}
