// Examines the records of a list, and the link to its next page.
import { quote } from '../../syntax/problem.js';
import { spread } from '../../values/groups.js';
import type { Print } from '../fingerprint/fingerprint.js';
import { findsOf, type Part } from '../fingerprint/parts.js';
import { placeProfileOf } from '../fingerprint/place.js';
import { portable } from '../fingerprint/values.js';
import { findNextLink } from '../next-page.js';
import { textIn } from '../plan/apply.js';
import { isHeaderRow } from '../records/header-row.js';
import { resembles } from '../records/peers.js';
import { soughtOf } from '../relocate/candidates.js';
import { REPAIR_THRESHOLD } from '../relocate/locate.js';
import { locateRecords, repeatsHeaders, sharedRecords, type LocatedList } from '../relocate/records.js';
import type { PageRegion } from '../view.js';
import { partsIn, type Fault, type PageState } from './diagnosis.js';

/** A field with this fill rate belongs in every record. */
const ALWAYS_FILLED = 0.9;
const MOST_MODELS = 5;
/** Another list must be this much likelier than the one that the rule reads. */
const LEAD = 0.2;
const THRESHOLD_ON_SAME_LAYOUT = 0.9;

/** The records that lack a field which all had, and that are built unlike the complete ones, as adverts are. */
function straysIn(pageState: PageState, group: Part, records: readonly PageRegion[]): PageRegion[] {
  const regular = partsIn(pageState, group.pattern).filter(([, { fill }]) => fill >= ALWAYS_FILLED);
  const counts = records.map(
    (_, index) => regular.filter(([part]) => pageState.findings.get(part)![index]?.finds.length).length,
  );
  const most = Math.max(...counts);
  const fullest = spread(
    records.filter((_, index) => counts[index] === most),
    MOST_MODELS,
  );
  return records.filter((record, index) => counts[index]! < most && !fullest.some((model) => resembles(model, record)));
}

function holdNothing(pageState: PageState, group: Part): boolean {
  const fields = partsIn(pageState, group.pattern);
  return fields.length > 0 && fields.every(([part]) => findsOf(pageState.findings.get(part)!).length === 0);
}

const isSameList = (list: LocatedList, records: readonly PageRegion[]): boolean =>
  list.records.length === records.length && sharedRecords(list.records, records) === 1;

/** Whether a list has some of the records, and further ones that are neither pieces of those nor their header. */
function goesOnFrom(list: LocatedList, records: readonly PageRegion[]): boolean {
  const others = list.records.filter((one) => sharedRecords([one], records) === 0);
  return others.length < list.records.length && others.some(({ view, first }) => !isHeaderRow(view, first));
}

/** `hasFaultyFields` says that the fields do not fit the records as they are found now. */
export function faultOfRecords(
  pageState: PageState,
  group: Part,
  print: Print,
  hasFaultyFields: boolean,
): Fault | undefined {
  const { isRedesigned } = pageState;
  const findings = pageState.findings.get(group)!;
  const records = findsOf(findings);
  const inner = partsIn(pageState, group.pattern);
  // Records that hold only further lists are known by those.
  const kind = inner.some(([part]) => part.kind === 'field') ? 'field' : 'group';
  const fields = inner.flatMap(([part, old]) => (part.kind === kind ? soughtOf(part, old) : []));
  const strays = [
    ...records.filter((record) => repeatsHeaders(record, fields)),
    ...straysIn(pageState, group, records),
  ];
  const hasMoved = placeProfileOf(findings)?.path.join() !== print.place!.path.join();
  const areHollow = records.length > 1 && holdNothing(pageState, group);
  const isSuspicious =
    isRedesigned ||
    areHollow ||
    hasFaultyFields ||
    hasMoved ||
    strays.length > 0 ||
    records.length < findings.length * print.fill * print.count;
  if (!isSuspicious || findings.length === 0) return undefined;

  const holders = findings.map(({ holder }) => holder);
  const { best: list, currentProbability = 1 } =
    fields.length > 0 ? locateRecords(holders, print, fields, records) : {};
  const isSure =
    (list?.probability ?? 0) >=
    (isRedesigned || hasMoved || records.length === 0 ? REPAIR_THRESHOLD : THRESHOLD_ON_SAME_LAYOUT);
  const isLikelier = isSure && list!.probability - currentProbability >= LEAD;
  const count = `the rule finds ${records.length || 'no'} ${records.length === 1 ? 'record' : 'records'}`;
  const counts = `${count} where the page has ${list?.records.length}`;
  if (records.length === 0) {
    if (isSure) return { status: 'broken', evidence: counts, list };
    const evidence = `${count}, and the layout has changed`;
    return isRedesigned ? { status: 'broken', evidence, isAbsence: true, list } : undefined;
  }
  if (areHollow && !hasFaultyFields) return { status: 'broken', evidence: `${count}, but none of their fields`, list };
  if (isSure && isSameList(list!, records)) {
    // The rule may now find a piece of each record, or something around it.
    const isCutWrong = hasFaultyFields && isLikelier;
    return isCutWrong ? { status: 'broken', evidence: 'the records no longer hold their fields', list } : undefined;
  }
  if (strays.length > 0) {
    const evidence = `${count}, and ${strays.length} of them unlike the rest, such as ${quote(textIn(strays[0]!), 40)}`;
    return { status: 'degraded', evidence, list, strays };
  }
  // Sound records in their old place may be few, as on a last page, and then any longer list looks likelier.
  if (isLikelier && (isRedesigned || hasMoved || hasFaultyFields || goesOnFrom(list!, records)))
    return { status: sharedRecords(list!.records, records) > 0 ? 'degraded' : 'broken', evidence: counts, list };
  if (!isRedesigned || !hasFaultyFields || currentProbability >= LEAD) return undefined;
  return { status: 'broken', evidence: `${count}, but they are unlike the old ones`, list };
}

export function faultOfNextLink(pageState: PageState, next: Part, faults: ReadonlyMap<Part, Fault>): Fault | undefined {
  const records = partsIn(pageState, next.page).flatMap(([part]): readonly PageRegion[] =>
    part.kind === 'group' ? (faults.get(part)?.list?.records ?? findsOf(pageState.findings.get(part)!)) : [],
  );
  if (records.length === 0 || findsOf(pageState.findings.get(next)!).length > 0) return undefined;
  const link = findNextLink(pageState.view, records);
  return (
    link && {
      status: 'broken',
      evidence: `the rule misses the link to the next page, ${quote(portable(link.address))}`,
      link,
    }
  );
}
