// The ways to take a wrong match out of a pattern.
import { spliced } from '../../../extract/elog/edit/splices.js';
import type { Instance } from '../../../extract/elog/instance-base.js';
import type { Pick } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { conditionsOnOne, narrowingsByKind } from './conditions.js';
import { memoryOf, picksOf, type Lesson } from './lessons.js';
import { isGroup, matchFor } from './matches.js';
import { learnedAnew } from './rewriting.js';

/** A draft that may do what was asked, and how to tell the user of its reach. */
export interface Attempt {
  readonly draft: Draft;
  readonly note?: string;
}

/** The matches that the user has pointed at. For a record, a pick of any field in it counts. */
function rightMatches(draft: Draft, lesson: Lesson, wrong: Instance): Instance[] {
  const lessons = isGroup(draft, lesson.pattern) ? [lesson, ...memoryOf(draft).lessons] : [lesson];
  return lessons
    .flatMap(({ picks }) => picksOf(draft, picks))
    .flatMap((pick) => matchFor(draft, lesson.pattern, pick) ?? [])
    .filter((match) => match !== wrong);
}

/** By conditions on the match and its like. */
export function* withoutItsKind(draft: Draft, lesson: Lesson, wrong: Instance): Generator<Attempt> {
  for (const { text, description } of narrowingsByKind(draft, wrong, rightMatches(draft, lesson, wrong)))
    yield { draft: draft.with(text), note: `Each ${wrong.pattern.label} that ${description} is left out.` };
}

/** By learning a field anew, or else by conditions. */
export function* withoutItsLike(draft: Draft, lesson: Lesson, wrong: Instance): Generator<Attempt> {
  const anew = isGroup(draft, lesson.pattern) ? undefined : learnedAnew(draft, lesson);
  if (anew) yield { draft: anew };
  yield* withoutItsKind(draft, lesson, wrong);
}

export function* withoutItAlone(draft: Draft, wrong: Instance, pick: Pick): Generator<Attempt> {
  for (const condition of conditionsOnOne(draft, wrong, pick.node, true))
    yield { draft: draft.with(spliced(draft.text, wrong.pattern.rules.map(condition))) };
}
