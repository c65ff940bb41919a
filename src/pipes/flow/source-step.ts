// Decides what a reading of a source means: news, no news, or a sign that the source is broken.
import { getField, isEmpty, type DataRecord } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import { changesBetween, duplicateKeys, matchRecords, type Matching } from '../changes/compare.js';
import { checkFields, digestOf, fieldAt, guessKey, isOnePerPage } from '../changes/dataset.js';
import { listOf } from '../definition/format.js';
import type { PipeSource } from '../definition/pipe.js';
import { withDigest, type Snapshot } from '../state/snapshots.js';
import type { Anomaly } from './anomaly.js';
import { withinView } from './window.js';
import { settleKey, type NodeStep, type NodeTable } from './step.js';

export interface Reading {
  /** Absent where the source failed. */
  readonly table?: NodeTable;
  /** With a table, part of the source failed, and the table holds that part's last good records. */
  readonly problem?: Problem;
  readonly anomaly?: Anomaly;
  /** Where the wrapper was repaired for this reading: the file that keeps its old text. */
  readonly backup?: string;
  readonly warnings: readonly Problem[];
  /** What was read. When it changes, records that come or go with it are no news. */
  readonly recipe?: unknown;
  readonly isCut?: boolean;
  readonly layout?: readonly string[];
  readonly readAt: number;
}

export interface SourceStepOptions {
  /** Records out of sight since before this time are forgotten. */
  readonly forgetBefore: number;
  /** Take a reading that looks broken as the new baseline. */
  readonly accept?: boolean;
}

const DEFAULT_MAX_LOSS = 0.5;
/** Of fewer records than this, a large share may well go at once. */
const FEWEST_FOR_LOSS = 10;
/** A field is lost when it falls from the first share of records to the second. */
const USUALLY_FILLED = 0.9;
const HARDLY_FILLED = 0.1;
/** A page is redesigned when less than this share of its kinds of element remain. */
const SAME_LAYOUT = 0.5;
const ACCEPT = 'If the site is right, take it as the new baseline with "wrapsmith pipe run --accept"';

export function sourceStep(
  source: PipeSource,
  stored: Snapshot | undefined,
  reading: Reading,
  options: SourceStepOptions,
): NodeStep {
  const { table, problem, warnings, anomaly, backup } = reading;
  const failed = (cause?: Problem): NodeStep => {
    const others = warnings.filter(({ code }) => code !== anomaly?.problem.code);
    return { before: stored, after: stored, problem: cause, warnings: others };
  };
  if (!table) return failed(anomaly?.problem ?? problem);
  const read = snapshotOf(source, stored, reading, table);
  const isNewRecipe = read.recipe !== stored?.recipe;
  const matching = stored && matchRecords(stored, read);
  // What is slightly amiss from the first reading on is how these pages are.
  const isExcused = anomaly?.id === stored?.excusedDoubt || (isNewRecipe && anomaly?.isMild);
  const fault =
    (isExcused ? undefined : anomaly?.problem) ??
    faultOf(source, read) ??
    (isNewRecipe ? undefined : lossOf(source, stored!, read, matching!));
  if (fault && !options.accept) return failed({ at: source.at, ...fault });
  const notes = { problem, warnings, backup };
  if (fault || !matching) return { before: read, after: read, ...notes };
  if (!isNewRecipe && isRedesigned(stored, read)) {
    return { before: read, after: read, ...notes, redesign: changesBetween(stored, read) };
  }

  if (isNewRecipe) {
    const records = matching.pairs.map(({ record, old }) => ({ ...record, ...old }));
    return { before: withDigest({ ...read, readAt: stored.readAt, records }), after: read, ...notes };
  }
  return { ...withinView(source, stored, read, matching, options.forgetBefore), ...notes };
}

function snapshotOf(source: PipeSource, stored: Snapshot | undefined, reading: Reading, table: NodeTable): Snapshot {
  const { definition } = source;
  const { records } = table;
  const columns = table.columns.length > 0 ? table.columns : (stored?.columns ?? []);
  if (records.length > 0) checkFields([...listOf(definition.key), ...listOf(definition.ignore)], columns, source.at);
  const ignore = [...listOf(definition.ignore), ...(definition.exact ? [] : (table.ignore ?? []))];
  const recipe = digestOf([reading.recipe, definition.key, table.key]);
  const earlier = recipe === stored?.recipe ? stored : undefined;
  // A schema's key, such as a product's name, holds within one site.
  const isAmbiguous =
    isOnePerPage(records) && duplicateKeys({ columns, records, ignore, key: table.key ?? [] }).length > 0;
  const ownKey = isAmbiguous ? [...table.key!, '_source'] : table.key;
  const key = settleKey([listOf(definition.key), ownKey], earlier, columns, () =>
    guessKey({ columns, records, ignore }),
  );
  const { readAt, isCut, layout } = reading;
  const excusedDoubt = reading.anomaly?.id ?? stored?.excusedDoubt;
  const { exact } = definition;
  return withDigest({ columns, records, key, ignore, exact, recipe, readAt, isCut, layout, excusedDoubt });
}

function shareFilled(records: readonly DataRecord[], field: string): number {
  return records.filter((record) => !isEmpty(fieldAt(record, field))).length / records.length;
}

/** What is wrong with a reading by itself. */
function faultOf({ definition }: PipeSource, { records, columns, key }: Snapshot): Problem | undefined {
  if (!records.some((record) => columns.some(({ name }) => !isEmpty(getField(record, name))))) {
    const remedy = 'Look whether the site has changed. If no records are normal here, set "allowEmpty: true"';
    return definition.allowEmpty ? undefined : { code: 'no-records', cause: 'no records were found', remedy };
  }
  if (key.length === 0 || key.some((field) => shareFilled(records, field) > 0)) return undefined;
  const cause = `no record has a value for the key ${key.join(', ')}`;
  return { code: 'lost-field', cause, remedy: 'Repair the wrapper, or choose another key' };
}

/** What a reading lacks against the last good one. */
function lossOf(source: PipeSource, stored: Snapshot, read: Snapshot, { pairs }: Matching): Problem | undefined {
  const { definition } = source;
  if (read.records.length === 0) return undefined;
  // A wrapper's columns go only when its author removes them. Those of other sources come from the page.
  const lost = ('wrapper' in definition ? read : stored).columns.find(
    ({ name }) =>
      !read.ignore.includes(name) &&
      shareFilled(stored.records, name) >= USUALLY_FILLED &&
      shareFilled(read.records, name) <= HARDLY_FILLED,
  );
  if (lost && definition.maxLoss !== 1) {
    return { code: 'lost-field', cause: `the field "${lost.name}" is no longer found`, remedy: ACCEPT };
  }
  const had = stored.records.length - (stored.unseenSince?.length ?? 0);
  const kept = pairs.filter(({ old }) => old).length;
  // Where records slide by, or lines are rewritten in an unchanged layout, only their number tells of a loss.
  const turnsOver = read.layout ? !isRedesigned(stored, read) : read.isCut || definition.window;
  const missing = had - (turnsOver ? read.records.length : kept);
  if (had < FEWEST_FOR_LOSS || missing / had <= (definition.maxLoss ?? DEFAULT_MAX_LOSS)) return undefined;
  const cause = `${missing} of ${had} records are gone at once`;
  return { code: 'lost-records', cause, remedy: `${ACCEPT}, or raise "maxLoss"` };
}

function isRedesigned({ layout: before }: Snapshot, { layout: after }: Snapshot): boolean {
  if (!before || !after) return false;
  const remaining = new Set(after);
  return before.filter((kind) => remaining.has(kind)).length < before.length * SAME_LAYOUT;
}
