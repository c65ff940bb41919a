import type { CleaningStep } from '../../records/clean/clean.js';
import type { Fields, Origin, Value } from '../../records/record.js';
import { WrapsmithError } from '../../syntax/problem.js';
import type { Source } from '../../syntax/source.js';
import { newerVersion } from '../../syntax/version.js';

export const TRACE_FORMAT = 'wrapsmith-fusion';
export const TRACE_VERSION = 1;

/** What one row says of one field. */
export interface Candidate {
  /** After cleaning. */
  readonly value: Value;
  /** As it stood in the source. */
  readonly text: string;
  readonly source: string;
  /** `FILE#ROW`, from 1. */
  readonly row: string;
  readonly trust: number;
  /** When it was last known to be true, in ISO form. */
  readonly time?: string;
  readonly steps: readonly CleaningStep[];
  /** Where the source itself got it: page, rule and node. */
  readonly origin?: Origin;
}

/** What decided between the winner and its strongest rival. It differs from the strategy where that left a tie. */
export type Ground = 'unopposed' | 'trust' | 'majority' | 'recency' | 'order' | 'function' | 'price';

export interface Rival extends Candidate {
  readonly agrees: boolean;
}

export interface Decision {
  readonly value: Value;
  /** Absent where no row has a value, the row of the price has none, or the user's function made a new one. */
  readonly winner?: Candidate;
  readonly strategy: string;
  readonly ground: Ground;
  /** The other rows' values. One that cleaning discarded is null. */
  readonly rivals: readonly Rival[];
  /** Whether some rival has a value that does not agree. */
  readonly conflict: boolean;
}

export interface TracedRecord {
  /** The keys or names of its rows, by which a later run knows it again. */
  readonly names: readonly string[];
  readonly rows: readonly string[];
  readonly fields: Readonly<Record<string, Decision>>;
}

export interface Rejection {
  readonly rows: readonly string[];
  readonly reason: string;
  readonly record: Fields;
}

export interface DoubtfulPair {
  readonly rows: readonly [string, string];
  readonly names: readonly [string, string];
  readonly confidence: number;
  readonly merged: boolean;
}

export interface Change {
  readonly kind: 'added' | 'removed' | 'changed';
  readonly name: string;
  readonly field?: string;
  readonly before?: Value;
  readonly after?: Value;
  /** The sources whose value or trust is no longer what it was. Empty if only the settings changed. */
  readonly sources: readonly string[];
}

/** How every fused value came about. `records` is in the order of the output. */
export interface FusionTrace {
  readonly format: typeof TRACE_FORMAT;
  readonly version: number;
  readonly records: readonly TracedRecord[];
  readonly rejected: readonly Rejection[];
  readonly doubtful: readonly DoubtfulPair[];
  /** Present where an earlier trace was given. */
  readonly changes?: readonly Change[];
}

/** The trace as JSON, in pieces, with a line for each entry of its lists. */
export function* traceText(trace: FusionTrace): Generator<string> {
  let opening = '{';
  for (const [name, part] of Object.entries(trace)) {
    yield `${opening}\n"${name}": `;
    opening = ',';
    if (!Array.isArray(part) || part.length === 0) yield JSON.stringify(part);
    else {
      for (const [at, entry] of part.entries()) yield `${at === 0 ? '[' : ','}\n${JSON.stringify(entry)}`;
      yield '\n]';
    }
  }
  yield '\n}\n';
}

export function parseTrace({ file, text }: Source): FusionTrace {
  const notATrace = (): never => {
    const cause = 'this is not a whole trace of a fusion';
    throw new WrapsmithError({ code: 'bad-trace', at: { file }, cause, remedy: 'Name a file that --trace wrote' });
  };
  let trace: Partial<FusionTrace> | null;
  try {
    trace = JSON.parse(text) as Partial<FusionTrace> | null;
  } catch {
    return notATrace();
  }
  if (trace?.format !== TRACE_FORMAT) return notATrace();
  if (trace.version! > TRACE_VERSION) {
    throw new WrapsmithError(newerVersion('this trace', trace.version!, TRACE_VERSION, { file }));
  }
  const isWhole = (record: TracedRecord | null): boolean =>
    Array.isArray(record?.names) &&
    Object.values(record.fields ?? [null]).every((field) => Array.isArray(field?.rivals));
  return Array.isArray(trace.records) && trace.records.every(isWhole) ? (trace as FusionTrace) : notATrace();
}
