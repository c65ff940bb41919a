// From clicks to what the learner is shown.
import type { Instance } from '../../../extract/elog/instance-base.js';
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { learnPickedField, nodeMeantBy, proseFieldAt } from '../../../learn/picked.js';
import type { FieldPlan } from '../../../learn/plan/plan.js';
import type { FieldWish, Parent } from '../../../learn/relearn.js';
import { textOf } from '../../../page/text.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import { groupBy } from '../../../values/groups.js';
import { pickedValueOf } from '../pages/picks.js';
import type { Pick } from '../requests.js';
import { holds, type Draft, type DraftPage } from '../wrappers/draft.js';
import { isGroup } from './matches.js';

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
  return around.find((name) => isGroup(draft, name)) ?? around.at(-1)!;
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

/** Whether a click on a text is to be taken for the whole of the value that it fell on. */
function isRough(draft: Draft, pick: Pick): boolean {
  const { page } = draft.pageOf(pick);
  const { address, attribute, span } = pickedValueOf(page, pick);
  return !pick.isExact && !address && attribute === undefined && !span;
}

/** The pick that a click means in the instances of `parent` or, without one, in the list that the page has. */
export function pickMeantBy(draft: Draft, pick: Pick, parent?: string): Pick {
  if (!isRough(draft, pick)) return pick;
  const open = draft.pageOf(pick);
  const parents = parent === undefined ? undefined : parentsOn(draft, open, parent);
  return { ...pick, node: nodeMeantBy(open.page, pick.node, parents) };
}

/** Learns a field from picks and exclusions in the instances of its parent. The others serve as unlabelled evidence. */
export function learnFromPicks(
  draft: Draft,
  parent: string,
  picks: readonly Pick[],
  field: FieldWish,
  excluded: readonly Pick[] = [],
): FieldPlan | undefined {
  const [lone] = picks.length === 1 && excluded.length === 0 && !field.many ? picks : [];
  const prose =
    lone && isRough(draft, lone) && proseFieldAt(parentsOn(draft, draft.pageOf(lone), parent), lone.node, field.name);
  if (prose) return prose;

  let hasPick = false;
  const parents = draft.pages.flatMap((open) => {
    const candidates = parentsOn(draft, open, parent);
    const [right, wrong] = [picks, excluded].map((some) =>
      groupBy(
        some.filter(({ page }) => page === open.id).map((pick) => pickedValueOf(open.page, pick)),
        ({ node }) => candidates.findLast((candidate) => candidate.holds(node)),
      ),
    );
    return candidates.map((candidate): Parent => {
      const [some = [], nodes] = [right!.get(candidate), wrong!.get(candidate)?.map(({ node }) => node)];
      if (some.length === 0 && !nodes) return candidate;
      hasPick ||= some.length > 0;
      return { ...candidate, value: (!field.many && some.at(-1)) || { some }, excluded: nodes };
    });
  });
  return hasPick ? learnPickedField(parents, field) : undefined;
}
