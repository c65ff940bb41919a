// One of the many things on a page: an item of its list, or a member of a repeated group.
import type { Entity } from '../../analysis/embedded-data.js';
import type { Span } from '../../analysis/text-index.js';
import type { SchemaField } from '../../records/schema/schema.js';
import type { Candidate, PageContext } from './candidate.js';
import type { Choice } from './choose.js';
import { proposeItemNames } from './finders/names.js';
import { chooseAll } from './finding.js';
import { namesMembers, repeatedGroupOf, type Target } from './request/targets.js';
import { fitted, type Survey } from './survey.js';

/** One thing, with what may be its values. */
export interface Item {
  readonly candidates: readonly Candidate[];
  readonly span?: Span;
  readonly entities: readonly Entity[];
}

export const holds = ({ from, to }: Span, run: number | undefined): boolean =>
  run !== undefined && from <= run && run < to;

/** What microdata hides inside an item belongs to the place where the item starts. */
export function placeOf({ index }: PageContext, { span, entity }: Candidate): number | undefined {
  return (
    span?.from ??
    (entity && entity.syntax !== 'json-ld' && entity.node > 0 ? index.spanOf(entity.node).from : undefined)
  );
}

/** Shares candidates out among spans, which are in order and apart. */
export function shareOut(context: PageContext, spans: readonly Span[], candidates: readonly Candidate[]): Item[] {
  const shares = spans.map((): Candidate[] => []);
  for (const candidate of candidates) {
    const place = placeOf(context, candidate);
    if (place === undefined) continue;
    let [low, high] = [0, spans.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (spans[middle]!.to > place) high = middle;
      else low = middle + 1;
    }
    const end = candidate.parts?.at(-1)!.span?.to ?? place;
    if (holds(spans[low]!, place) && end <= spans[low]!.to) shares[low]!.push(candidate);
  }
  return shares.map((own, at) => ({
    candidates: own,
    span: spans[at],
    entities: [...new Set(own.flatMap(({ entity }) => entity ?? []))],
  }));
}

/** An item's candidates, with those for its name in place of the page's. */
export function withItemNames(
  context: PageContext,
  name: Target | undefined,
  { candidates, span }: Item,
): readonly Candidate[] {
  if (!name || !span) return candidates;
  const own = candidates.filter(
    ({ target, source }) => target.name !== name.name || source === 'label' || source === 'entity',
  );
  const named = [
    ...own.map((each) => (each.target.name === name.name && !each.target.listOf ? { ...each, target: name } : each)),
    ...fitted(context, proposeItemNames(context, name, span)),
  ];
  // A mail address beside a name is neither that name nor a part of it.
  const isMailed = ({ target, text }: Candidate): boolean => target === name && /\S@\S+\.\p{L}{2}/u.test(text);
  const plain = named.filter((each) => !isMailed(each));
  return plain.some(({ target }) => target === name) ? plain : named;
}

/** The fields that belong directly to a record, or to a member of a repeated group. */
export const targetsIn = ({ request }: PageContext, group?: SchemaField): Target[] =>
  request.targets.filter((target) => repeatedGroupOf(target) === group);

export function choicesOf(
  context: PageContext,
  survey: Survey,
  item: Item,
  group?: SchemaField,
  subject?: Choice,
): Map<Target, Choice> {
  const own = targetsIn(context, group);
  const named = group ? own.find(namesMembers) : own.find(({ kind }) => kind === 'name');
  // A member's name stands out in the member as an item's does.
  const name: Target | undefined = named && group && item.span ? { ...named, kind: 'name' } : named;
  const targets = own.map((target) => (target === named ? name! : target));
  const choices = chooseAll(context, survey, targets, withItemNames(context, name, item), item.span, subject);
  return new Map([...choices].map(([target, choice]) => [target === name ? named! : target, choice]));
}
