import type { Ontology } from '../../records/ontology/ontology.js';
import type { Fields, RecordTable } from '../../records/record.js';
import type { Schema } from '../../records/schema/schema.js';
import type { Strategy } from './settle.js';
import type { FusionTrace } from './trace.js';

export interface FusionSource extends RecordTable {
  /** Its rows are called `name#1`, `name#2` and so on. */
  readonly name: string;
  /** From 0 to 1. By default 0.5. */
  readonly trust?: number;
  /** When it was written, in ISO form. For rows with no time of their own. */
  readonly time?: string;
  /** Where the records were read from a file: the same before typing. */
  readonly written?: readonly Fields[];
}

export interface FusionOptions {
  readonly schema?: Schema;
  readonly ontology?: Ontology;
  /** Records that agree in these fields are one. By default, and unless `match` is given, the required fields. */
  readonly key?: readonly string[];
  /** Records that are similar in these fields are one. The first should name the thing. */
  readonly match?: readonly string[];
  /** The confidence from which similar records merge. By default 0.5. */
  readonly threshold?: number;
  /** For each column with another name, its field. */
  readonly map?: Readonly<Record<string, string>>;
  /** Trust by a source's name, or by the host or start of the address in a record's own `_source`. */
  readonly trust?: Readonly<Record<string, number>>;
  readonly strategy?: Strategy;
  /** Strategies for single fields. */
  readonly strategies?: Readonly<Record<string, Strategy>>;
  /** The column that says when a row was last updated. */
  readonly updated?: string;
  /** The trace of an earlier run, to be told what has changed. */
  readonly since?: FusionTrace;
  readonly locale?: string;
  readonly provenance?: boolean;
}
