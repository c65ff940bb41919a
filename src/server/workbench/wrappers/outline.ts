// A wrapper as the pattern tree and its forms show it.
import { fetches, type Pattern } from '../../../extract/elog/program/patterns.js';
import { directivesOf, DOCUMENT, type Condition, type Rule, type Span } from '../../../extract/elog/syntax/ast.js';
import { BUILT_IN_CONCEPTS } from '../../../values/concepts.js';
import type { Atom, Filter, Outline, PatternOutline } from '../protocol.js';
import type { Draft } from './draft.js';

const STRING_OR_SIGN = /"(?:[^"\\]|\\.)*"|./gsu;

/** Splits at the commas that stand in no string and no bracket. */
function splitArguments(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of text.matchAll(STRING_OR_SIGN)) {
    depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    if (token === ',' && depth === 0) parts.push('');
    else parts.push(parts.pop() + token);
  }
  return parts.map((part) => part.trim());
}

function atomOf(program: string, { start, end }: Span): Atom {
  const text = program.slice(start, end);
  const [, negation, name = '', inside = ''] = /^(not\s+)?([^\s(]+)\s*\((.*)\)$/su.exec(text) ?? [];
  return { text, name, negated: negation !== undefined, arguments: splitArguments(inside) };
}

function conditionOf(program: string, condition: Condition): Atom {
  if (condition.kind !== 'comparison') return atomOf(program, condition);
  const written = ({ start, end }: Span): string => program.slice(start, end);
  const { operator, left, right } = condition;
  return { text: written(condition), name: operator, negated: false, arguments: [written(left), written(right)] };
}

function filterOf({ program, text }: Draft, rule: Rule): Filter {
  const { start, end, head, parent, extraction, conditions, range } = rule;
  return {
    rule: program.rules.indexOf(rule),
    start,
    end,
    parent: parent.pattern.text,
    variables: [head.parent.text, head.instance.text],
    extraction: extraction && atomOf(text, extraction),
    conditions: conditions.map((condition) => conditionOf(text, condition)),
    range: range && [range.from, range.to],
  };
}

function roleOf(draft: Draft, pattern: Pattern): PatternOutline['role'] {
  if (draft.records.includes(pattern)) return 'record';
  if (pattern.rules.some(fetches)) return 'page';
  if (!pattern.hidden) return 'field';
  return draft.pageTurnedBy(pattern) ? 'next' : 'auxiliary';
}

export function outlineOf(draft: Draft): Outline {
  const { patterns, program, extractor, text } = draft;
  const describe = (pattern: Pattern): PatternOutline => {
    const { replacements, ...options } = pattern.options;
    const parents = patterns.findersOf(pattern).map(({ parent }) => parent.pattern.text);
    return {
      name: pattern.name,
      label: pattern.label,
      parent: parents.find((parent) => parent !== pattern.name) ?? DOCUMENT,
      role: roleOf(draft, pattern),
      leadsToRecords: extractor?.shape.ancestors.has(pattern) ?? false,
      isKey: extractor?.key.includes(pattern.label) ?? false,
      options,
      filters: pattern.rules.map((rule) => filterOf(draft, rule)),
    };
  };
  const defined = directivesOf(program, 'concept').map(({ name, end }) => ({
    name: name.text,
    definition: text.slice(name.end, end).trim(),
  }));
  return {
    patterns: patterns.all.slice(1).map(describe),
    browser: JSON.stringify(draft.browser),
    concepts: [...defined, ...BUILT_IN_CONCEPTS.map((name) => ({ name }))],
  };
}
