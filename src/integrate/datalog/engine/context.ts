import { cellText } from '../../../formats/flat-columns.js';
import type { Value } from '../../../records/record.js';
import { UsageError, WrapsmithError, type Problem } from '../../../syntax/problem.js';
import { compileRegex } from '../../../syntax/regex.js';
import { placeAt, type Source } from '../../../syntax/source.js';
import { DEFAULT_MAX_ROWS, type QueryLimits } from '../../limits.js';
import type { Span } from '../program/ast.js';
import type { Rule } from '../program/rule.js';
import type { Site } from './functions.js';
import type { Relation } from './relation.js';
import { Symbols, type Datum, type Id } from './symbols.js';

/** Rules may compute this many characters for each row that they may derive. */
const CHARACTERS_A_ROW = 25;

export interface EngineOptions extends QueryLimits {
  /** For conversions that name none. */
  readonly locale?: string;
  warn?(problem: Problem): void;
}

/** One way in which a rule's body held. */
export interface Binding {
  /** For each literal that reads a row, that row. */
  readonly rows: readonly number[];
  /** In the order of the derivation's `variables`. */
  readonly values: readonly Id[];
}

/** How a row was first derived: from one binding, or for an aggregate from all of its group. */
export interface Derivation {
  readonly rule: Rule;
  readonly variables: readonly string[];
  readonly bindings: readonly Binding[];
}

/** What the rules of one evaluation share. */
export class Context {
  readonly source: Source;
  readonly symbols = new Symbols();
  readonly relations = new Map<string, Relation>();
  /** By relation and row, if they are kept. The rows of a table have none. */
  readonly derivations?: Map<string, Derivation[]>;
  private readonly options: EngineOptions;
  private readonly maxRows: number;
  private readonly warned = new Set<string>();
  private rows = 0;
  private characters = 0;

  constructor(source: Source, options: EngineOptions, keepsDerivations: boolean) {
    this.source = source;
    this.options = options;
    this.maxRows = options.maxRows ?? DEFAULT_MAX_ROWS;
    if (keepsDerivations) this.derivations = new Map();
  }

  /** Each place warns once of each kind of problem. */
  siteAt({ start }: Span): Site {
    const at = (): Required<Problem>['at'] => placeAt(this.source, start);
    const regexes = new Map<Datum, RegExp>();
    return {
      locale: this.options.locale,
      warn: (problem) => {
        const kind = `${start} ${problem.code}`;
        if (!this.warned.has(kind)) this.options.warn?.({ ...problem, at: at() });
        this.warned.add(kind);
      },
      error: (problem) => new UsageError({ ...problem, at: at() }),
      regex: (written) => {
        if (!regexes.has(written)) regexes.set(written, compileRegex(cellText(written), { flags: 'g', at }));
        return regexes.get(written)!;
      },
    };
  }

  countRow(rule: Rule): void {
    if (++this.rows > this.maxRows) throw this.overLimit(rule, `${this.maxRows.toLocaleString('en')} rows`);
  }

  /** The id of a value that `rule` computed. Text is limited too, since a recursion can lengthen it without end. */
  keep(value: Value, rule: Rule): Id {
    const known = this.symbols.size;
    const id = this.symbols.idOf(value);
    if (id !== known || typeof value !== 'string') return id;
    const most = Math.max(this.maxRows, DEFAULT_MAX_ROWS / 10) * CHARACTERS_A_ROW;
    this.characters += value.length;
    if (this.characters > most) throw this.overLimit(rule, `${most.toLocaleString('en')} characters of text`);
    return id;
  }

  private overLimit({ start }: Rule, limit: string): WrapsmithError {
    return new WrapsmithError({
      code: 'too-many-rows',
      at: placeAt(this.source, start),
      cause: `the rules derive more than the limit of ${limit}`,
      remedy: 'If this rule is recursive, bound it with a comparison. Otherwise raise the limit with --max-rows',
    });
  }
}
