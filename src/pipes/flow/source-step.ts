// Decides what a reading of a source means: news, no news, or a sign that the source is broken.
import { shownAddress } from '../../fetch/request.js';
import { getField, isEmpty, type DataRecord, type Provenance } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import { compare, matchRecords, type Matching } from '../changes/compare.js';
import { checkFields, digestOf, fieldAt, isOnePerPage } from '../changes/dataset.js';
import { duplicateKeys, settleKey } from '../changes/keys.js';
import { listOf } from '../definition/format.js';
import type { PipeSource } from '../definition/pipe.js';
import { withDigest, type Snapshot } from '../state/snapshots.js';
import { absenceStep, carriedTimes, knownOf, type AbsenceOptions, type Known } from './absence.js';
import type { Anomaly } from './anomaly.js';
import { isOfFirstVersion, respelled } from './respelling.js';
import type { NodeStep, NodeTable } from './step.js';

export interface Reading extends Pick<AbsenceOptions, 'isReadAnew'> {
  /** Absent where the source failed. */
  readonly table?: NodeTable;
  /** Where the values of the table's records came from, if the stored ones must be checked against that. */
  readonly origins?: readonly (Provenance | undefined)[];
  /** With a table, part of the source failed, and the table holds that part's last good records. */
  readonly problem?: Problem;
  /** Each page or part that failed. */
  readonly failures?: readonly Problem[];
  readonly anomaly?: Anomaly;
  /** Where the wrapper was repaired for this reading: the file that keeps its old text. */
  readonly backup?: string;
  readonly warnings: readonly Problem[];
  /** What was read. When it changes, records that come or go with it are no news. */
  readonly recipe?: unknown;
  /** The pages that it started from, as they are written. With all others, it is another source. */
  readonly starts?: readonly string[];
  readonly isCut?: boolean;
  readonly layout?: readonly string[];
  readonly leftOut?: string;
  readonly readAt: number;
}

export interface SourceStepOptions extends Pick<AbsenceOptions, 'forgetBefore'> {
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

/** Whether a failure is a judgement of a reading, which the user may overrule. */
export function canAccept(problem: Problem | undefined): boolean {
  return ['no-records', 'lost-field', 'lost-records', 'unhealthy'].includes(problem?.code ?? '');
}

export function sourceStep(
  source: PipeSource,
  stored: Snapshot | undefined,
  reading: Reading,
  options: SourceStepOptions,
): NodeStep {
  const { table, problem, failures, warnings, anomaly, backup, isReadAnew } = reading;
  const failed = (cause?: Problem): NodeStep => {
    const others = warnings.filter(({ code }) => code !== anomaly?.problem.code);
    return { before: stored, after: stored, problem: cause, warnings: others };
  };
  if (!table) return anomaly ? failed(anomaly.problem) : { ...failed(problem), failures };
  const starts = reading.starts?.map((page) => digestOf(shownAddress(page)));
  // Another shop's prices are no changes of this one's.
  const isElsewhere = starts && stored?.starts?.every((start) => !starts.includes(start));
  const last = isElsewhere ? undefined : stored;
  const read = snapshotOf(source, last, { ...reading, starts }, table);
  const { snapshot: earlier = last, differences = [] } = isOfFirstVersion(last)
    ? respelled(last!, read, reading.origins)
    : {};
  const isNewScope = earlier?.scope ? earlier.scope !== read.scope : earlier?.recipe !== read.recipe;
  const known = earlier && knownOf(earlier);
  const matching = known && matchRecords(known, read);
  // What is slightly amiss from the first reading on is how these pages are.
  const isExcused = anomaly?.id === earlier?.excusedDoubt || (isNewScope && anomaly?.isMild);
  const fault =
    (isExcused ? undefined : anomaly?.problem) ??
    faultOf(source, read) ??
    (isNewScope ? undefined : lossOf(source, known!, read, matching!));
  if (fault && !options.accept) return failed({ at: source.at, ...fault });
  const notes = { problem, failures, isPartial: !!problem, warnings, backup };
  if (!matching || (fault && fault.code !== 'lost-records')) {
    return { before: read, after: read, ...notes, isBaseline: !earlier };
  }
  if (!isNewScope && isRedesigned(earlier!, read)) {
    return { before: read, after: read, ...notes, redesign: compare(earlier!, read).changes };
  }

  if (isNewScope || fault) {
    const records = matching.pairs.map(({ record, old }) => ({ ...record, ...old }));
    const { readAt, alsoReadAt, roughDates } = known;
    return { before: withDigest({ ...read, readAt, alsoReadAt, roughDates, records }), after: read, ...notes };
  }
  const step = absenceStep(source, [earlier!, known, read], matching, { ...options, isReadAnew });
  return { ...step, ...notes, ignored: [...differences, ...(step.ignored ?? [])] };
}

function snapshotOf(source: PipeSource, stored: Snapshot | undefined, reading: Reading, table: NodeTable): Snapshot {
  const { definition } = source;
  const { records, roughDates } = table;
  const columns = table.columns.length > 0 ? table.columns : (stored?.columns ?? []);
  if (records.length > 0) checkFields([...listOf(definition.key), ...listOf(definition.ignore)], columns, source.at);
  const ignore = listOf(definition.ignore);
  const recipe = digestOf([reading.recipe, definition.key, table.key]);
  const earlier = recipe === stored?.recipe ? stored : undefined;
  // A schema's key, such as a product's name, holds within one site.
  const isAmbiguous =
    isOnePerPage(records) && duplicateKeys({ columns, records, ignore, key: table.key ?? [] }).length > 0;
  const ownKey = isAmbiguous ? [...table.key!, '_source'] : table.key;
  const key = settleKey([listOf(definition.key), ownKey], earlier?.key, { columns, records }, ignore);
  const { readAt, starts, isCut, layout, leftOut } = reading;
  const origin = { recipe, scope: digestOf([reading.recipe]), starts, readAt };
  const alsoReadAt = stored && reading.problem && carriedTimes(stored);
  const excusedDoubt = reading.anomaly?.id ?? stored?.excusedDoubt;
  const isKeyGuessed = !definition.key && !ownKey?.length;
  const data = { columns, records, key, isKeyGuessed, ignore, roughDates, exact: definition.exact };
  return withDigest({ ...data, ...origin, alsoReadAt, isCut, layout, leftOut, excusedDoubt });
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
function lossOf(source: PipeSource, stored: Known, read: Snapshot, { pairs }: Matching): Problem | undefined {
  const { definition } = source;
  if (read.records.length === 0) return undefined;
  // A wrapper's columns go only when its author removes them. Those of other sources come from the page.
  const lost = ('wrapper' in definition ? read : stored).columns.find(
    ({ name }) =>
      !read.ignore.includes(name) &&
      shareFilled(stored.inSight, name) >= USUALLY_FILLED &&
      shareFilled(read.records, name) <= HARDLY_FILLED,
  );
  if (lost && definition.maxLoss !== 1) {
    return { code: 'lost-field', cause: `the field "${lost.name}" is no longer found`, remedy: ACCEPT };
  }
  const had = stored.inSight.length;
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
