// A click on a miss. Rules that clicks wrote are learned anew. Rules that a person wrote stay, and get a further filter.
import { helpersOf, removingRules, unmentioning } from '../../../extract/elog/edit/removal.js';
import { addingCondition, blockOf, inserting, spliced, textAt } from '../../../extract/elog/edit/splices.js';
import type { Instance } from '../../../extract/elog/instance-base.js';
import type { Pattern } from '../../../extract/elog/program/patterns.js';
import { DOCUMENT, type Rule } from '../../../extract/elog/syntax/ast.js';
import { learnPlan } from '../../../learn/learn.js';
import type { Route } from '../../../learn/plan/plan.js';
import { printRoutes } from '../../../learn/plan/print.js';
import { peersOf } from '../../../learn/records/peers.js';
import { recordRoute } from '../../../learn/records/record-route.js';
import { regionAt, viewOf } from '../../../learn/view.js';
import { pickedValueOf } from '../pages/picks.js';
import type { EditResult } from '../protocol.js';
import type { EditOf, Lesson, Pick } from '../requests.js';
import { holds, type Draft } from '../wrappers/draft.js';
import { changeSettings } from './patterns.js';
import { learnFromPicks, noRule } from './teaching.js';

/** The instance at a pick, which may be a little wider or narrower than what was clicked. */
export function instanceAt(draft: Draft, pattern: string, pick: Pick): Instance | undefined {
  const open = draft.pageOf(pick);
  const { node } = pickedValueOf(open.page, pick);
  const instances = draft.instancesOf(pattern, open);
  const isInside = ({ region }: Instance): boolean => node <= region.first && region.first < open.page.tree.end[node]!;
  return instances.findLast((instance) => holds(instance, node)) ?? instances.find(isInside);
}

export const countOf = (draft: Draft, pattern: string): number =>
  draft.pages.reduce((sum, open) => sum + draft.instancesOf(pattern, open).length, 0);

/** A pattern's own rules and those of its helpers, and the pattern that they hang under. */
function chainOf(draft: Draft, pattern: Pattern): { helpers: string[]; rules: Rule[]; parent: string } {
  const helpers = helpersOf(draft.patterns, [pattern]);
  const names = [pattern, ...helpers].map(({ name }) => name);
  const rules = [pattern, ...helpers].flatMap((each) => each.rules).sort((a, b) => a.start - b.start);
  const parent = rules.map((rule) => rule.parent.pattern.text).find((name) => !names.includes(name)) ?? DOCUMENT;
  return { helpers: names.slice(1), rules, parent };
}

/** The conditions that were added to learned rules, by a form or an exclusion. They outlive the rules. */
function addedConditions({ text }: Draft, { rules }: Pattern, learned: string): string[] {
  const written = rules.flatMap(({ conditions }) => conditions.map((condition) => textAt(text, condition)));
  return [...new Set(written.filter((condition) => !learned.includes(condition)))];
}

function relearned(
  draft: Draft,
  pattern: Pattern,
  routes: readonly Route[],
  lesson: Lesson,
): { draft: Draft; rules: string } | undefined {
  const { helpers, rules, parent } = chainOf(draft, pattern);
  const isLearned = ({ extraction, range }: Rule): boolean =>
    extraction !== undefined &&
    [extraction, range ?? extraction].every((part) => lesson.rules.includes(textAt(draft.text, part)));
  if (!rules.every(isLearned)) return undefined;
  const start = rules.find((rule) => rule.startAddress)?.startAddress?.text;
  const linkingWord = pattern.options.count === 'one' ? 'Or else' : 'And';
  const printed = printRoutes(pattern.name, parent, routes, draft.freeNames(helpers), { start, linkingWord }).join(
    '\n',
  );
  const place = inserting(blockOf(draft.text, rules[0]!).start, `${printed}\n`);
  const bare = draft.with(
    spliced(draft.text, [place, ...removingRules(draft.text, rules), ...unmentioning(draft.program, helpers)]),
  );
  const conditions = addedConditions(draft, pattern, lesson.rules).join(', ');
  const splices = conditions ? bare.pattern(pattern.name).rules.map((rule) => addingCondition(rule, conditions)) : [];
  return { draft: bare.with(spliced(bare.text, splices)), rules: printed };
}

function withFilters(
  draft: Draft,
  pattern: Pattern,
  routes: readonly Route[],
  place: 'first' | 'last',
): { draft: Draft; rules: string } {
  const { rules, parent } = chainOf(draft, pattern);
  const printed = printRoutes(pattern.name, parent, routes, draft.freeNames()).join('\n');
  const splice =
    place === 'first'
      ? inserting(blockOf(draft.text, rules[0]!).start, `${printed}\n`)
      : inserting(rules.at(-1)!.end, `\n${printed}`);
  return { draft: draft.with(spliced(draft.text, [splice])), rules: printed };
}

/** Of the filters of a field with one value, the first that matches is to win. */
function withFallback(draft: Draft, name: string): Draft {
  const { options, rules } = draft.pattern(name);
  if (options.count !== 'one' || options.fallback || rules.length < 2) return draft;
  const settings = { options: { ...options, fallback: true } };
  return draft.with(changeSettings(draft, { kind: 'settings', pattern: name, settings }).text);
}

/** The routes to a missed record. It most often stands beside those that were found, with other marks than theirs. */
function routesToRecord(draft: Draft, pattern: Pattern, pick: Pick): readonly Route[] {
  const open = draft.pageOf(pick);
  const view = viewOf(open.page);
  const found = draft.instancesOf(pattern.name, open).map(({ region }) => region.first);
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

function includeRecord(draft: Draft, pattern: Pattern, pick: Pick): Draft {
  const changed = withFilters(draft, pattern, routesToRecord(draft, pattern, pick), 'last').draft;
  if (countOf(changed, pattern.name) > countOf(draft, pattern.name)) return changed;
  throw noRule(`no rule finds this as a further "${pattern.name}"`);
}

export function include(given: Draft, { pattern: name, pick: clicked, lesson }: EditOf<'include'>): EditResult {
  const pattern = given.pattern(name);
  if (given.records.includes(pattern)) return { text: includeRecord(given, pattern, clicked).text, pattern: name };

  const { parent } = chainOf(given, pattern);
  const isAddress = pattern.options.type === 'url' || pattern.options.type === 'file';
  const isImage = given.pageOf(clicked).page.tree.name(clicked.node) === 'img';
  const pick = { ...clicked, take: lesson?.picks[0]?.take ?? (isAddress && !isImage ? 'link' : undefined) };
  const isRecordMissed = given.records.includes(given.pattern(parent)) && !instanceAt(given, parent, pick);
  const draft = isRecordMissed ? includeRecord(given, given.pattern(parent), pick) : given;
  if (isRecordMissed && instanceAt(draft, name, pick)) return { text: draft.text, pattern: name, lesson };

  const picks = [...(lesson?.picks ?? []).filter(({ page }) => draft.pages.some(({ id }) => id === page)), pick];
  const field = { name, many: pattern.options.count !== 'one' };
  const routesFor = (taught: readonly Pick[]): readonly Route[] =>
    learnFromPicks(draft, parent, taught, field)?.routes ?? [];
  const [forAll, forMiss] = [lesson ? routesFor(picks) : [], routesFor([pick])];
  const attempts = [
    lesson && forAll.length > 0 ? relearned(draft, draft.pattern(name), forAll, lesson) : undefined,
    ...(forMiss.length > 0
      ? (['last', 'first'] as const).map((place) => withFilters(draft, draft.pattern(name), forMiss, place))
      : []),
  ];
  for (const attempt of attempts) {
    const changed = attempt && withFallback(attempt.draft, name);
    if (!changed || !instanceAt(changed, name, pick) || countOf(changed, name) < countOf(draft, name)) continue;
    return {
      text: changed.text,
      pattern: name,
      lesson: lesson && { picks, rules: `${lesson.rules}\n${attempt.rules}` },
    };
  }
  throw noRule(`no rule finds this as a further "${name}"`);
}
