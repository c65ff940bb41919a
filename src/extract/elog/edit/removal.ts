// Taking rules and the mentions of patterns out of a wrapper's text.
import { fetches, reachable, type Pattern, type Patterns } from '../program/patterns.js';
import type { Directive, Program, Rule, Word } from '../syntax/ast.js';
import { blockOf, lineOf, removingAtom, replacing, spliced, type Splice } from './splices.js';

export function patternNamesIn(directive: Directive): readonly Word[] {
  if ('names' in directive) return directive.names;
  return directive.kind === 'record' ||
    directive.kind === 'thread' ||
    directive.kind === 'label' ||
    directive.kind === 'field'
    ? [directive.name]
    : [];
}

export function referencesIn({ conditions }: Rule): (Rule['conditions'][number] & { name: Word })[] {
  return conditions
    .filter((condition) => condition.kind === 'predicate')
    .filter(({ variables }) => variables.length === 2);
}

/** Takes names out of the directives that `applies` to, and removes those that are left with none. */
export function unmentioning(
  program: Program,
  names: readonly string[],
  applies = (_directive: Directive) => true,
): Splice[] {
  return program.directives.filter(applies).flatMap((directive) => {
    const mentioned = patternNamesIn(directive).map((name) => name.text);
    const kept = mentioned.filter((name) => !names.includes(name));
    if (kept.length === mentioned.length) return [];
    return kept.length > 0
      ? replacing(directive, `@${directive.kind} ${kept.join(', ')}`)
      : replacing(lineOf(program.source.text, directive), '');
  });
}

/** The hidden patterns that are there only to lead to these. */
export function helpersOf(patterns: Patterns, served: readonly Pattern[]): Pattern[] {
  const all = new Set(served);
  for (const pattern of all) {
    for (const parent of pattern.rules.map((rule) => patterns.named(rule.parent.pattern))) {
      const isAlone = [...parent.children].every((child) => all.has(child));
      if (parent.hidden && isAlone && !parent.rules.some(fetches)) all.add(parent);
    }
  }
  return [...all].filter((pattern) => !served.includes(pattern));
}

export function removingRules(text: string, rules: readonly Rule[]): Splice[] {
  // Rules that follow one another share the comment above them.
  const runs: { start: number; end: number }[] = [];
  for (const { start, end } of rules.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && lineOf(text, last).end === start) last.end = end;
    else runs.push({ start, end });
  }
  return runs.map((run) => replacing(blockOf(text, run), ''));
}

/** The text without some patterns, all below them, and every mention of them. */
export function withoutPatterns(program: Program, patterns: Patterns, removed: readonly Pattern[]): string {
  const { text } = program.source;
  const below = reachable(removed);
  const names = [...below, ...helpersOf(patterns, below)].map((pattern) => pattern.name);
  const isGone = (rule: Rule): boolean =>
    names.includes(rule.head.pattern.text) || names.includes(rule.parent.pattern.text);
  const references = program.rules
    .filter((rule) => !isGone(rule))
    .flatMap((rule) =>
      referencesIn(rule)
        .filter((atom) => names.includes(atom.name.text))
        .map((atom) => removingAtom(rule, atom)),
    );
  return spliced(text, [
    ...removingRules(text, program.rules.filter(isGone)),
    ...references,
    ...unmentioning(program, names),
  ]);
}
