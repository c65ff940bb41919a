// A pattern's matches: which one a pick means, and how they differ between two drafts.
import type { Instance } from '../../../extract/elog/instance-base.js';
import type { Region } from '../../../extract/elog/matching/region.js';
import { visibleChildrenOf } from '../../../extract/elog/program/patterns.js';
import { wantedOf } from '../../../learn/fields/wanted.js';
import { lettersOf, viewOf } from '../../../learn/view.js';
import { remember } from '../../../values/lazy.js';
import { countsOf, sum } from '../../../values/statistics.js';
import { pickedValueOf } from '../pages/picks.js';
import type { Pick } from '../requests.js';
import { holds, visibleAbove, type Draft, type DraftPage } from '../wrappers/draft.js';

/** The matches at a pick, which may be wider or narrower than what was clicked. The innermost around it comes first. */
export function matchesAt(draft: Draft, pattern: string, pick: Pick): Instance[] {
  const open = draft.pageOf(pick);
  const { node } = pickedValueOf(open.page, pick);
  const instances = draft.instancesOf(pattern, open);
  const isInside = ({ region }: Instance): boolean =>
    region.scope.id === 0 && node < region.first && region.first < open.page.tree.end[node]!;
  return [...instances.filter((instance) => holds(instance, node)).reverse(), ...instances.filter(isInside)];
}

/** Whether a pattern's matches are records or groups of fields, and not values. */
export function isGroup(draft: Draft, name: string): boolean {
  const pattern = draft.pattern(name);
  return draft.records.includes(pattern) || (!pattern.hidden && visibleChildrenOf([pattern]).length > 0);
}

/** The match that is the very value picked, and no longer or shorter text there. */
function valueAt(draft: Draft, pattern: string, pick: Pick): Instance | undefined {
  const { page } = draft.pageOf(pick);
  const value = pickedValueOf(page, pick);
  const { letters } = wantedOf(viewOf(page), value);
  return matchesAt(draft, pattern, pick).find(({ region }) => value.address || lettersOf(region.text) === letters);
}

/** The match that gives a pick: the value itself, or the record around it. */
export function matchFor(draft: Draft, pattern: string, pick: Pick): Instance | undefined {
  if (!isGroup(draft, pattern)) return valueAt(draft, pattern, pick);
  return matchesAt(draft, pattern, pick).find((instance) => holds(instance, pick.node));
}

/** The match that an exclusion was meant to remove, if it is there. */
export function excludedMatch(draft: Draft, pattern: string, excluded: Pick): Instance | undefined {
  const isItself = ({ region }: Instance): boolean => !excluded.range && region.first === excluded.node;
  return matchesAt(draft, pattern, excluded).find(isItself) ?? valueAt(draft, pattern, excluded);
}

/** The part of a page that a match belongs to: its record, or the match itself if it is one. */
export function rowOf(draft: Draft, instance: Instance): Region {
  return (draft.records.includes(instance.pattern) ? instance : visibleAbove(instance.fact!)).region;
}

export interface RowChange {
  readonly open: DraftPage;
  readonly row: Region;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

function changesOn(open: DraftPage, drafts: readonly [Draft, Draft], pattern: string): RowChange[] {
  const rows = new Map<Region['key'], { row: Region; before: string[]; after: string[] }>();
  for (const [index, draft] of drafts.entries()) {
    for (const instance of draft.instancesOf(pattern, open)) {
      const row = rowOf(draft, instance);
      const entry = remember(rows, row.key, () => ({ row, before: [], after: [] }));
      (index === 0 ? entry.before : entry.after).push(instance.region.text);
    }
  }
  return [...rows.values()]
    .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after))
    .sort((a, b) => a.row.first - b.row.first)
    .map((change) => ({ open, ...change }));
}

/** The rows in which a pattern's matches differ. */
export function changesOf(before: Draft, after: Draft, pattern: string): RowChange[] {
  return before.pages.flatMap((open) => changesOn(open, [before, after], pattern));
}

/** How many of some texts are not among others, where a repeated one counts each time. */
export function surplusOf(texts: readonly string[], others: readonly string[]): number {
  const counts = countsOf(others);
  return sum([...countsOf(texts)].map(([text, count]) => Math.max(0, count - (counts.get(text) ?? 0))));
}

/** Those changes that go beyond the one value or record that was picked. */
export function otherChangesOf(before: Draft, after: Draft, pattern: string, pick: Pick): RowChange[] {
  const changes = changesOf(before, after, pattern);
  const picked = changes.findLast(
    ({ open, row }) => open.id === pick.page && row.first <= pick.node && pick.node < row.end,
  );
  const isOneValue = (change: RowChange): boolean =>
    surplusOf(change.before, change.after) <= 1 && surplusOf(change.after, change.before) <= 1;
  return changes.filter((change) => change !== picked || !isOneValue(change));
}
