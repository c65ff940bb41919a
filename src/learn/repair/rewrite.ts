// Puts new rules in the place of a pattern's old ones, and leaves the rest of the text alone.
import type { ElogExtractor } from '../../extract/elog/compile.js';
import { helpersOf, referencesIn, unmentioning } from '../../extract/elog/edit/removal.js';
import { lineOf, replacing, spliced } from '../../extract/elog/edit/splices.js';
import { DOCUMENT, type Rule, type Span } from '../../extract/elog/syntax/ast.js';
import type { Part } from '../fingerprint/parts.js';
import type { Route } from '../plan/plan.js';
import { asLinkRoute, PatternNames, printRoutes } from '../plan/print.js';

/** The learner's own comment says what the old rule relied on, so it goes with that rule. A person's comment stays. */
const LEARNED_COMMENT = /(?<=^|\n)% (?:By|And by|Or else by|The next page, by) .*\.\n$/;

function withLearnedComment(text: string, rule: Rule): Span {
  const { start, end } = lineOf(text, rule);
  const lineAbove = text.slice(text.lastIndexOf('\n', start - 2) + 1, start);
  return { start: start - (LEARNED_COMMENT.test(lineAbove) ? lineAbove.length : 0), end };
}

/** The text must have plain line feeds. `isOne` says that only the first route to find something counts. */
export function withRoutes(extractor: ElogExtractor, part: Part, routes: readonly Route[], isOne: boolean): string {
  const { program, patterns } = extractor;
  const { text } = program.source;
  const { pattern, holder } = part;
  const referred = program.rules
    .filter((rule) => !pattern.rules.includes(rule))
    .flatMap((rule) => referencesIn(rule).map(({ name }) => name.text));
  const unused = helpersOf(patterns, [pattern]);
  const helpers = unused.some(({ name }) => referred.includes(name)) ? [] : unused;
  const old = [pattern, ...helpers].flatMap(({ rules }) => rules);
  const names = new PatternNames(patterns.all.filter((each) => !helpers.includes(each)).map(({ name }) => name));
  const start = holder.name === DOCUMENT ? old.find((rule) => rule.startAddress)?.startAddress?.text : undefined;
  const needsFallback = isOne && routes.length > 1 && !pattern.options.fallback;
  const isLink = pattern.hidden && part.kind === 'field' && part.isAddress;
  const kept = isLink ? routes.map((route) => asLinkRoute(route, isOne && pattern.options.count !== 'many')) : routes;
  const lines = [
    ...(needsFallback ? [`@field ${pattern.name} fallback`] : []),
    ...printRoutes(pattern.name, holder.name, kept, names, { linkingWord: isOne ? 'Or else' : 'And', start }),
  ];
  return spliced(text, [
    ...old.map((rule, index) => replacing(withLearnedComment(text, rule), index === 0 ? `${lines.join('\n')}\n` : '')),
    ...unmentioning(
      program,
      helpers.map(({ name }) => name),
    ),
  ]);
}
