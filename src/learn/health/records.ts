// Examines the records of a list, and the link to its next page.
import { quote } from '../../syntax/problem.js';
import type { Print } from '../fingerprint/fingerprint.js';
import type { Part } from '../fingerprint/parts.js';
import { placeProfileOf } from '../fingerprint/place.js';
import { portable } from '../fingerprint/values.js';
import { findNextLink } from '../next-page.js';
import { textIn } from '../plan/apply.js';
import { resembles } from '../records/peers.js';
import { soughtOf } from '../relocate/candidates.js';
import { EVEN_SCORE, SURE } from '../relocate/locate.js';
import { fitOf, isHeaderRow, locateRecords, sharedRecords, type LocatedList } from '../relocate/records.js';
import { spread, type PageRegion } from '../view.js';
import { findsOf, partsIn, type Fault, type Scene } from './diagnosis.js';

/** A field with this fill rate belongs in every record. */
const ALWAYS_FILLED = 0.9;
const MOST_MODELS = 5;
/** Another list must fit this much better than the one that the rule reads. */
const LEAD = 0.5;
const SURE_ON_SAME_LAYOUT = 0.9;

/** The records that lack a field which all had, and that are built unlike the complete ones, as adverts are. */
function straysIn(scene: Scene, group: Part, records: readonly PageRegion[]): PageRegion[] {
  const regular = partsIn(scene, group.pattern).filter(([, { fill }]) => fill >= ALWAYS_FILLED);
  const counts = records.map(
    (_, index) => regular.filter(([part]) => scene.findings.get(part)![index]?.finds.length).length,
  );
  const most = Math.max(...counts);
  const fullest = spread(
    records.filter((_, index) => counts[index] === most),
    MOST_MODELS,
  );
  return records.filter((record, index) => counts[index]! < most && !fullest.some((model) => resembles(model, record)));
}

function holdNothing(scene: Scene, group: Part): boolean {
  const fields = partsIn(scene, group.pattern);
  return fields.length > 0 && fields.every(([part]) => findsOf(scene.findings.get(part)!).length === 0);
}

const isSameList = (list: LocatedList, records: readonly PageRegion[]): boolean =>
  list.records.length === records.length && sharedRecords(list.records, records) === 1;

/** `hasSickFields` says that the fields do not fit the records as they are found now. */
export function faultOfRecords(scene: Scene, group: Part, print: Print, hasSickFields: boolean): Fault | undefined {
  const { view, isRedesigned } = scene;
  const findings = scene.findings.get(group)!;
  const records = findsOf(findings);
  const fields = partsIn(scene, group.pattern).flatMap(([part, old]) =>
    part.kind === 'field' ? soughtOf(part, old) : [],
  );
  const strays = [...records.filter((record) => isHeaderRow(record, fields)), ...straysIn(scene, group, records)];
  const hasMoved = placeProfileOf(findings)?.path.join() !== print.place!.path.join();
  const areHollow = records.length > 1 && holdNothing(scene, group);
  const isSuspicious =
    isRedesigned || areHollow || hasSickFields || hasMoved || strays.length > 0 || records.length < print.count;
  if (!isSuspicious || findings.length === 0) return undefined;

  const list = group.holder === group.page && fields.length > 0 ? locateRecords(view, print, fields) : undefined;
  const isSure = list !== undefined && list.confidence >= (isRedesigned || hasMoved ? SURE : SURE_ON_SAME_LAYOUT);
  const count = `the rule finds ${records.length || 'no'} ${records.length === 1 ? 'record' : 'records'}`;
  const counts = `${count} where the page has ${list?.records.length}`;
  if (records.length === 0) {
    if (isSure) return { status: 'broken', evidence: counts, list };
    const evidence = `${count}, and the layout has changed`;
    return isRedesigned ? { status: 'broken', evidence, isAbsence: true, list } : undefined;
  }
  if (areHollow && !hasSickFields) return { status: 'broken', evidence: `${count}, but none of their fields`, list };
  if (isSure && isSameList(list, records)) {
    // The rule may now find a piece of each record, or something around it.
    const isCutWrong = hasSickFields && list.fit - fitOf(records, print, fields) >= LEAD;
    return isCutWrong ? { status: 'broken', evidence: 'the records no longer hold their fields', list } : undefined;
  }
  if (strays.length > 0) {
    const evidence = `${count}, and ${strays.length} of them unlike the rest, such as ${quote(textIn(strays[0]!), 40)}`;
    return { status: 'degraded', evidence, list, strays };
  }
  const fit = fields.length > 0 ? fitOf(records, print, fields) : Infinity;
  if (isSure && list.fit - fit >= LEAD)
    return { status: sharedRecords(list.records, records) > 0 ? 'degraded' : 'broken', evidence: counts, list };
  if (!isRedesigned || fit >= EVEN_SCORE) return undefined;
  return { status: 'broken', evidence: `${count}, but they are unlike the old ones`, list };
}

export function faultOfNextLink(scene: Scene, next: Part, faults: ReadonlyMap<Part, Fault>): Fault | undefined {
  const records = partsIn(scene, next.page).flatMap(([part]): readonly PageRegion[] =>
    part.kind === 'group' ? (faults.get(part)?.list?.records ?? findsOf(scene.findings.get(part)!)) : [],
  );
  if (records.length === 0 || findsOf(scene.findings.get(next)!).length > 0) return undefined;
  const link = findNextLink(scene.view, records);
  return (
    link && {
      status: 'broken',
      evidence: `the rule misses the link to the next page, ${quote(portable(link.address))}`,
      link,
    }
  );
}
