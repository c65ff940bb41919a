// Puts learned routes into a wrapper: in place of a pattern's rules, or beside them.
import { removingRules, unmentioning } from '../../../extract/elog/edit/removal.js';
import { addingCondition, blockOf, inserting, spliced, textAt } from '../../../extract/elog/edit/splices.js';
import type { Route } from '../../../learn/plan/plan.js';
import { printRoutes } from '../../../learn/plan/print.js';
import type { Pick } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { atomDigestOf, chainOf, isLearned, picksOf, type Lesson } from './lessons.js';
import { changeSettings } from './patterns.js';
import { learnFromPicks } from './teaching.js';

/** Of the filters of a field with one value, the first that matches is to win. */
function withFallback(draft: Draft, name: string): Draft {
  const { options, rules } = draft.pattern(name);
  if (options.count !== 'one' || options.fallback || rules.length < 2) return draft;
  const settings = { options: { ...options, fallback: true } };
  return draft.with(changeSettings(draft, { kind: 'settings', pattern: name, settings }).text);
}

export function withFilters(draft: Draft, name: string, routes: readonly Route[], place: 'first' | 'last'): Draft {
  const { rules, parent } = chainOf(draft, draft.pattern(name));
  const printed = printRoutes(name, parent, routes, draft.freeNames()).join('\n');
  const splice =
    place === 'first'
      ? inserting(blockOf(draft.text, rules[0]!).start, `${printed}\n`)
      : inserting(rules.at(-1)!.end, `\n${printed}`);
  return withFallback(draft.with(spliced(draft.text, [splice])), name);
}

export function routesTo(
  draft: Draft,
  name: string,
  picks: readonly Pick[],
  excluded: readonly Pick[],
): readonly Route[] {
  const pattern = draft.pattern(name);
  const field = { name, many: pattern.options.count !== 'one' };
  return learnFromPicks(draft, chainOf(draft, pattern).parent, picks, field, excluded)?.routes ?? [];
}

/**
 * A field learned anew from all its examples. The conditions that the user has added outlive its rules.
 * Gives nothing where a person wrote the rules, or where they also rest on a page that is not open.
 */
export function learnedAnew(draft: Draft, lesson: Lesson): Draft | undefined {
  const { pattern: name, picks, excluded, written } = lesson;
  const areOpen = [...picks, ...excluded].every((example) => picksOf(draft, [example]).length > 0);
  if (!areOpen || !isLearned(draft, lesson)) return undefined;
  const routes = routesTo(draft, name, picksOf(draft, picks), picksOf(draft, excluded));
  if (routes.length === 0) return undefined;

  const pattern = draft.pattern(name);
  const { helpers, rules, parent } = chainOf(draft, pattern);
  const start = rules.find((rule) => rule.startAddress)?.startAddress?.text;
  const linkingWord = pattern.options.count === 'one' ? 'Or else' : 'And';
  const lines = printRoutes(name, parent, routes, draft.freeNames(helpers), { start, linkingWord });
  const place = inserting(blockOf(draft.text, rules[0]!).start, `${lines.join('\n')}\n`);
  const bare = draft.with(
    spliced(draft.text, [place, ...removingRules(draft.text, rules), ...unmentioning(draft.program, helpers)]),
  );
  const added = pattern.rules
    .flatMap(({ conditions }) => conditions)
    .filter((condition) => !written.includes(atomDigestOf(draft, condition)))
    .map((condition) => textAt(draft.text, condition));
  const conditions = [...new Set(added)].join(', ');
  const splices = conditions ? bare.pattern(name).rules.map((rule) => addingCondition(rule, conditions)) : [];
  return withFallback(bare.with(spliced(bare.text, splices)), name);
}
