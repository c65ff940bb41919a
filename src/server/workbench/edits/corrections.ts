// Exclude and Add to. Each is one more example, and an edit counts only if it keeps to all the examples so far.
import { basename } from 'node:path';
import type { Instance } from '../../../extract/elog/instance-base.js';
import { textOf } from '../../../page/text.js';
import { quote, WrapsmithError } from '../../../syntax/problem.js';
import { markOf } from '../pages/places.js';
import type { EditResult, Proposal } from '../protocol.js';
import type { EditOf, Pick } from '../requests.js';
import { holds, visibleAbove, type Draft } from '../wrappers/draft.js';
import { withoutItAlone, withoutItsKind, withoutItsLike, type Attempt } from './exclude.js';
import { withItAlone, withItsLike } from './include.js';
import { atomsOf, chainOf, storedPickOf, isLearned, lessonOf, picksOf, withLesson } from './lessons.js';
import type { StoredPick, Lesson } from './lessons.js';
import {
  changesOf,
  excludedMatch,
  matchesAt,
  matchFor,
  otherChangesOf,
  rowOf,
  surplusOf,
  type RowChange,
} from './matches.js';
import { noRule } from './teaching.js';

type Correction = EditOf<'include' | 'exclude'>;
type Scope = NonNullable<Correction['scope']>;

const MOST_ROWS_SHOWN = 50;
const LONGEST_SHOWN_TEXT = 120;

/** The attempt that costs least, and of those the first. None is tried after one that costs nothing. */
function cheapest(attempts: Iterable<Attempt>, costOf: (attempt: Attempt) => number): Attempt | undefined {
  let best: { attempt?: Attempt; cost: number } = { cost: Infinity };
  for (const attempt of attempts) {
    const cost = costOf(attempt);
    if (cost < best.cost) best = { attempt, cost };
    if (cost === 0) break;
  }
  return best.attempt;
}

/** Whether nothing excluded is found, and no pick that was found is lost. */
function keepsTo({ pattern, picks, excluded }: Lesson, before: Draft, after: Draft): boolean {
  return (
    picksOf(after, excluded).every((pick) => !excludedMatch(after, pattern, pick)) &&
    picksOf(after, picks).every((pick) => matchFor(after, pattern, pick) || !matchFor(before, pattern, pick))
  );
}

/** The attempts, each with what the user has excluded before left out again. */
function* excludingAgain(attempts: Iterable<Attempt>, lesson: Lesson, before: Draft): Generator<Attempt> {
  const { pattern } = lesson;
  for (let { draft } of attempts) {
    for (const pick of picksOf(draft, lesson.excluded)) {
      const wrong = excludedMatch(draft, pattern, pick);
      if (!wrong) continue;
      const ways = [...withoutItAlone(draft, wrong, pick), ...withoutItsKind(draft, lesson, wrong)];
      const costOf = ({ draft: after }: Attempt): number =>
        keepsTo({ ...lesson, excluded: [storedPickOf(after, pick)] }, draft, after)
          ? changesOf(before, after, pattern).length
          : Infinity;
      draft = cheapest(ways, costOf)?.draft ?? draft;
    }
    yield { draft };
  }
}

/** The attempt with its lesson, which also notes the atoms that it has written. */
function remembered(attempt: Attempt, lesson: Lesson, before: Draft): Attempt {
  const [old, now] = [atomsOf(before, lesson.pattern), atomsOf(attempt.draft, lesson.pattern)];
  const isWritten = (atom: string): boolean => lesson.written.includes(atom) || !old.conditions.includes(atom);
  const written = [...(isLearned(before, lesson) ? now.finders : []), ...now.conditions.filter(isWritten)];
  return { ...attempt, draft: attempt.draft.with(withLesson(attempt.draft, { ...lesson, written })) };
}

function without(draft: Draft, examples: readonly StoredPick[], isMeant: (pick: Pick) => boolean): StoredPick[] {
  return examples.filter((example) => !picksOf(draft, [example]).some(isMeant));
}

function exclude(draft: Draft, wrong: Instance, pick: Pick, scope: Scope): Attempt | undefined {
  const { name } = wrong.pattern;
  const old = lessonOf(draft, name);
  const [node, , range] = markOf(wrong.region);
  const lesson = {
    ...old,
    picks: without(draft, old.picks, (other) => matchFor(draft, name, other) === wrong),
    excluded: [...old.excluded, storedPickOf(draft, { page: pick.page, node, range })],
  };
  const rowCount = new Set(
    draft.pages.flatMap((open) => draft.instancesOf(name, open).map((match) => rowOf(draft, match))),
  ).size;
  const costOf = ({ draft: after, note }: Attempt): number => {
    // A field with one value may get another in its place. A list of values can only get shorter.
    const isOne = wrong.pattern.options.count === 'one';
    if (!isOne && changesOf(draft, after, name).some((change) => surplusOf(change.after, change.before) > 0))
      return Infinity;
    const others = otherChangesOf(draft, after, name, pick);
    // Most rows change only for a reason that can be given, and never lose their values.
    const upset = isOne && !note ? others : others.filter((change) => change.after.length === 0);
    const isTooWide = scope === 'one' ? others.length > 0 : upset.length > rowCount / 2;
    return isTooWide || !keepsTo(lesson, draft, after) ? Infinity : others.length;
  };
  const best = cheapest(
    scope === 'one' ? withoutItAlone(draft, wrong, pick) : withoutItsLike(draft, lesson, wrong),
    costOf,
  );
  return best && remembered(best, lesson, draft);
}

function includeIn(draft: Draft, name: string, pick: Pick, scope: Scope): Attempt | undefined {
  const old = lessonOf(draft, name);
  const { tree } = draft.pageOf(pick).page;
  const isRecord = draft.records.includes(draft.pattern(name));
  const isTakenBack = ({ page, node }: Pick): boolean =>
    page === pick.page &&
    node <= pick.node &&
    pick.node < tree.end[node]! &&
    (isRecord || textOf(tree, node) === textOf(tree, pick.node));
  // A field with one value has one example in a record.
  const replaced = draft.pattern(name).options.count === 'one' ? matchesInRowOf(draft, name, pick) : [];
  const lesson = {
    ...old,
    picks: [
      ...without(draft, old.picks, (other) => replaced.includes(matchFor(draft, name, other)!)),
      storedPickOf(draft, pick),
    ],
    excluded: without(draft, old.excluded, isTakenBack),
  };
  const costOf = ({ draft: after }: Attempt): number => {
    if (!matchFor(after, name, pick) || !keepsTo(lesson, draft, after)) return Infinity;
    const others = otherChangesOf(draft, after, name, pick);
    if (scope === 'one' && others.length > 0) return Infinity;
    return others.filter((change) => change.after.length < change.before.length).length;
  };
  const attempts = (scope === 'one' ? withItAlone : withItsLike)(draft, lesson, pick);
  const best = cheapest(excludingAgain(attempts, lesson, draft), costOf);
  return best && remembered(best, lesson, draft);
}

function matchesInRowOf(draft: Draft, name: string, pick: Pick): Instance[] {
  return draft.instancesOf(name, draft.pageOf(pick)).filter(({ fact }) => holds(visibleAbove(fact!), pick.node));
}

/** A value in a record that was missed brings that record first. */
function include(draft: Draft, name: string, pick: Pick, scope: Scope): Attempt | undefined {
  const parent = draft.pattern(chainOf(draft, draft.pattern(name)).parent);
  if (!draft.records.includes(parent) || matchFor(draft, parent.name, pick)) return includeIn(draft, name, pick, scope);
  const wider = includeIn(draft, parent.name, pick, scope);
  return !wider || matchFor(wider.draft, name, pick) ? wider : includeIn(wider.draft, name, pick, scope);
}

/** What a pattern takes from a node: as from its first example, or the link if it holds addresses. */
function asTakenBy(draft: Draft, name: string, pick: Pick): Pick {
  const { type } = draft.pattern(name).options;
  const isLink = (type === 'url' || type === 'file') && draft.pageOf(pick).page.tree.name(pick.node) !== 'img';
  return { ...pick, take: lessonOf(draft, name).picks[0]?.take ?? (isLink ? 'link' : undefined) };
}

/** The other rows that would change. A record that comes or goes is named once, and not for its field too. */
function rowsChanged(before: Draft, after: Draft, name: string, pick: Pick): Proposal['rows'] {
  const cut = (text: string): string => text.slice(0, LONGEST_SHOWN_TEXT);
  const nameOf = ({ open, row }: RowChange): string => cut(row.first === 0 ? basename(open.page.source) : row.text);
  const records = before.records.flatMap((record) => otherChangesOf(before, after, record.name, pick));
  const isNamed = new Set(records.map(({ open, row }) => `${open.id} ${row.key}`));
  const values = otherChangesOf(before, after, name, pick).filter(
    ({ open, row }) => !isNamed.has(`${open.id} ${row.key}`),
  );
  return [
    ...records.map((change) => ({ row: nameOf(change), isAdded: change.after.length > 0 })),
    ...values.map((change) => ({
      row: nameOf(change),
      before: cut(change.before.join('; ')),
      after: cut(change.after.join('; ')),
    })),
  ];
}

function attempter(
  draft: Draft,
  { kind, pattern: name, pick: clicked }: Correction,
): (scope: Scope) => Attempt | undefined {
  if (kind === 'exclude') {
    const [wrong] = matchesAt(draft, name, clicked);
    if (!wrong) throw noRule(`this is no match of ${quote(name)}`);
    return (scope) => exclude(draft, wrong, clicked, scope);
  }
  const pick = asTakenBy(draft, name, clicked);
  if (!matchFor(draft, name, pick)) return (scope) => include(draft, name, pick, scope);
  const cause = `${quote(name)} finds this already, so nothing has changed`;
  throw new WrapsmithError({ code: 'no-change', cause, remedy: 'Click a value that it has missed' });
}

/** Unless the user has chosen a scope, an edit that reaches other rows is only proposed. */
export function correct(draft: Draft, correction: Correction): EditResult {
  const { kind, pattern, pick, scope } = correction;
  const attempt = attempter(draft, correction);
  const best = scope === 'one' ? attempt('one') : (attempt('all') ?? attempt('one'));
  if (!best)
    throw noRule(
      kind === 'exclude'
        ? 'nothing tells this match from the others'
        : `no rule finds this as a further ${quote(pattern)}`,
    );
  const rows = scope ? [] : rowsChanged(draft, best.draft, pattern, pick);
  if (rows.length === 0) return { text: best.draft.text, pattern, note: best.note };
  const proposal = {
    count: rows.length,
    rows: rows.slice(0, MOST_ROWS_SHOWN),
    reason: best.note,
    canBeAlone: attempt('one') !== undefined,
  };
  return { text: draft.text, pattern, proposal };
}
