// From clicks to what the learner is shown.
import type { Instance } from '../../../extract/elog/instance-base.js';
import { visibleChildrenOf } from '../../../extract/elog/program/patterns.js';
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import type { PickedValue } from '../../../learn/example.js';
import type { FieldPlan } from '../../../learn/plan/plan.js';
import { learnFieldUnder, type Parent } from '../../../learn/relearn.js';
import { textOf } from '../../../page/text.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import { pickedValueOf } from '../pages/picks.js';
import type { Pick } from '../requests.js';
import { holds, type Draft, type DraftPage } from '../wrappers/draft.js';

export function noRule(cause = 'no rule finds this value'): WrapsmithError {
  return new WrapsmithError({
    code: 'no-rule',
    cause,
    remedy: 'Pick a wider or narrower part, or add a filter by hand',
  });
}

/** The patterns that have an instance around a node, the innermost first. The page's own comes last. */
export function patternsAround(draft: Draft, open: DraftPage, node: number): string[] {
  const around = draft.patterns.all
    .filter(({ name }) => name !== DOCUMENT && name !== open.pattern)
    .flatMap(
      ({ name }) =>
        draft.instancesOf(name, open).findLast((instance) => instance.region.hasNodes && holds(instance, node)) ?? [],
    )
    .sort((a, b) => b.region.first - a.region.first || b.pattern.id - a.pattern.id);
  return [...around.map(({ pattern }) => pattern.name), open.pattern];
}

/** The pattern that a new field hangs under unless the user says otherwise: the innermost that groups fields. */
export function naturalParent(draft: Draft, around: readonly string[]): string {
  const groups = (name: string): boolean => {
    const pattern = draft.pattern(name);
    return draft.records.includes(pattern) || (!pattern.hidden && visibleChildrenOf([pattern]).length > 0);
  };
  return around.find(groups) ?? around.at(-1)!;
}

/** The field with many values, if any, that a node is a part of. A new field then makes each value a record of its own. */
export function repeatedAround(
  draft: Draft,
  open: DraftPage,
  [innermost]: readonly string[],
  node: number,
): string | undefined {
  const { name, options } = draft.pattern(innermost!);
  if (options.count !== 'many') return undefined;
  const holder = draft.instancesOf(name, open).findLast((instance) => holds(instance, node));
  return holder?.region.text === textOf(open.page.tree, node) ? undefined : name;
}

function parentsOn(draft: Draft, open: DraftPage, parent: string): (Parent & { holds(node: number): boolean })[] {
  const { page } = open;
  if (parent === open.pattern) return [{ page, first: 0, holds: () => true }];
  const asParent = (instance: Instance): Parent & { holds(node: number): boolean } => {
    const { first, last, kind } = instance.region;
    return { page, first, last: kind === 'run' ? last : undefined, holds: (node) => holds(instance, node) };
  };
  return draft
    .instancesOf(parent, open)
    .filter(({ region }) => region.hasNodes && region.scope.id === 0)
    .map(asParent);
}

/** Learns a field from picks in the instances of its parent. The other instances serve as unlabelled evidence. */
export function learnFromPicks(
  draft: Draft,
  parent: string,
  picks: readonly Pick[],
  field: { name: string; many: boolean },
): FieldPlan | undefined {
  const parents = draft.pages.flatMap((open) => {
    const candidates = parentsOn(draft, open, parent);
    const values = new Map<Parent | undefined, PickedValue[]>();
    for (const pick of picks.filter(({ page }) => page === open.id)) {
      const value = pickedValueOf(open.page, pick);
      const home = candidates.findLast((candidate) => candidate.holds(value.node));
      values.set(home, [...(values.get(home) ?? []), value]);
    }
    return candidates.map((candidate): Parent => {
      const some = values.get(candidate);
      return { ...candidate, value: some && (field.many ? { some } : some.at(-1)) };
    });
  });
  return parents.some(({ value }) => value !== undefined) ? learnFieldUnder(parents, field) : undefined;
}
