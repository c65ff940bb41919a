// The ways to bring a missed value or record into a pattern.
import { removingAtom, spliced, textAt } from '../../../extract/elog/edit/splices.js';
import { learnPlan } from '../../../learn/learn.js';
import type { Route } from '../../../learn/plan/plan.js';
import { peersOf } from '../../../learn/records/peers.js';
import { recordRoute } from '../../../learn/records/record-route.js';
import { regionAt, viewOf } from '../../../learn/view.js';
import { pickedValueOf } from '../pages/picks.js';
import type { Pick } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { conditionsOnOne } from './conditions.js';
import type { Attempt } from './exclude.js';
import { atomDigestOf, picksOf, type Lesson } from './lessons.js';
import { isGroup, matchFor } from './matches.js';
import { learnedAnew, routesTo, withFilters } from './rewriting.js';

/** The routes to a missed record. It most often stands beside those that were found, with other marks than theirs. */
function routesToRecord(draft: Draft, name: string, pick: Pick): readonly Route[] {
  const open = draft.pageOf(pick);
  const view = viewOf(open.page);
  const found = draft.instancesOf(name, open).map(({ region }) => region.first);
  const lists = new Set(found.map((record) => view.tree.parent[record]));
  const missed = [pick.node, ...view.ancestors(pick.node)].find((node) => lists.has(view.tree.parent[node]));
  if (missed === undefined) {
    const records = [{ value: pickedValueOf(open.page, pick) }];
    return learnPlan({ examples: [{ page: open.page, records, isList: true }], nextPage: false }).records;
  }
  const model = regionAt(view, missed);
  const likely = peersOf(model).map(({ first }) => first);
  return [recordRoute(model, undefined, [{ view, required: [missed], likely, excluded: [] }])];
}

/** Without one of the conditions that an exclusion wrote, since that may be all that keeps the pick out. */
function* withExclusionLifted(draft: Draft, { pattern, written }: Lesson): Generator<Attempt> {
  const { rules } = draft.pattern(pattern);
  const exclusions = rules
    .flatMap(({ conditions }) => conditions)
    .filter((atom) => (atom.kind === 'comparison' ? atom.operator === '!=' : atom.kind === 'contains' && atom.negated))
    .filter((atom) => written.includes(atomDigestOf(draft, atom)));
  for (const lifted of new Set(exclusions.map((atom) => textAt(draft.text, atom)))) {
    const splices = rules.flatMap((rule) =>
      rule.conditions.filter((atom) => textAt(draft.text, atom) === lifted).map((atom) => removingAtom(rule, atom)),
    );
    yield { draft: draft.with(spliced(draft.text, splices)) };
  }
}

/** With further filters. Where a field has a wrong value in the pick's record, they must come before its own. */
function* withFiltersFor(draft: Draft, { pattern, excluded }: Lesson, pick: Pick): Generator<Attempt> {
  const isValue = !isGroup(draft, pattern);
  const routes = isValue
    ? routesTo(draft, pattern, [pick], picksOf(draft, excluded))
    : routesToRecord(draft, pattern, pick);
  if (routes.length === 0) return;
  yield { draft: withFilters(draft, pattern, routes, 'last') };
  if (isValue) yield { draft: withFilters(draft, pattern, routes, 'first') };
}

/** Rules that clicks wrote are learned anew. Rules that a person wrote stay, and get a further filter. */
export function* withItsLike(draft: Draft, lesson: Lesson, pick: Pick): Generator<Attempt> {
  yield* withExclusionLifted(draft, lesson);
  const anew = isGroup(draft, lesson.pattern) ? undefined : learnedAnew(draft, lesson);
  if (anew) yield { draft: anew };
  yield* withFiltersFor(draft, lesson, pick);
}

export function* withItAlone(draft: Draft, lesson: Lesson, pick: Pick): Generator<Attempt> {
  const { pattern: name } = lesson;
  const oldCount = draft.pattern(name).rules.length;
  const firstRule = textAt(draft.text, draft.pattern(name).rules[0]!);
  for (const { draft: wider } of withFiltersFor(draft, lesson, pick)) {
    const match = matchFor(wider, name, pick);
    if (!match) continue;
    const { rules } = wider.pattern(name);
    const added = textAt(wider.text, rules[0]!) === firstRule ? rules.slice(oldCount) : rules.slice(0, -oldCount);
    for (const condition of conditionsOnOne(wider, match, pick.node, false))
      yield { draft: wider.with(spliced(wider.text, added.map(condition))) };
  }
}
