// What the forms change: filters, their conditions and ranges, and concepts.
import { removingRules } from '../../../extract/elog/edit/removal.js';
import {
  addingCondition,
  endOfAtoms,
  inserting,
  lineOf,
  removingAtom,
  replacing,
  spliced,
  withParagraph,
  type Splice,
} from '../../../extract/elog/edit/splices.js';
import { directivesOf, type Rule } from '../../../extract/elog/syntax/ast.js';
import { notFound } from '../../errors.js';
import type { EditResult } from '../protocol.js';
import type { EditOf } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { removePattern } from './patterns.js';

function ruleAt({ program }: Draft, index: number): Rule {
  const rule = program.rules[index];
  if (rule) return rule;
  throw notFound('rule', String(index));
}

function changing({ text }: Draft, { head }: Rule, ...splices: Splice[]): EditResult {
  return { text: spliced(text, splices), pattern: head.pattern.text };
}

/** With no extraction, the filter narrows its parent. */
export function addFilter(draft: Draft, { pattern, parent, extraction, isNew }: EditOf<'add-filter'>): EditResult {
  const name = isNew ? draft.freeNames().claim(pattern) : pattern;
  const rule = `${name}(S, X) <- ${extraction ? `${parent}(_, S), ${extraction}` : `${parent}(S, X)`}.`;
  const last = draft.patterns.find(name)?.rules.at(-1);
  return last
    ? changing(draft, last, inserting(last.end, `\n${rule}`))
    : { text: withParagraph(draft.text, [rule]), pattern: name };
}

export function setFilter(draft: Draft, edit: EditOf<'set-filter'>): EditResult {
  const rule = ruleAt(draft, edit.rule);
  if (!rule.extraction) throw notFound('extraction in rule', String(edit.rule));
  return changing(draft, rule, replacing(rule.extraction, edit.extraction));
}

export function removeFilter(draft: Draft, edit: EditOf<'remove-filter'>): EditResult {
  const rule = ruleAt(draft, edit.rule);
  const pattern = rule.head.pattern.text;
  if (draft.pattern(pattern).rules.length === 1) return removePattern(draft, { pattern });
  return changing(draft, rule, ...removingRules(draft.text, [rule]));
}

/** Adds a condition if there is no `index`, and removes one if there is no `condition`. */
export function setCondition(draft: Draft, { rule: at, index, condition }: EditOf<'set-condition'>): EditResult {
  const rule = ruleAt(draft, at);
  const old = rule.conditions[index ?? -1];
  if (old) return changing(draft, rule, condition ? replacing(old, condition) : removingAtom(rule, old));
  if (!condition) throw notFound('condition', String(index));
  return changing(draft, rule, addingCondition(rule, condition));
}

export function setRange(draft: Draft, { rule: at, range }: EditOf<'set-range'>): EditResult {
  const rule = ruleAt(draft, at);
  const start = endOfAtoms(rule);
  return changing(
    draft,
    rule,
    replacing({ start, end: rule.range?.end ?? start }, range ? ` [${range.join(', ')}]` : ''),
  );
}

export function setConcept({ program, text }: Draft, { name, definition }: EditOf<'set-concept'>): EditResult {
  const old = directivesOf(program, 'concept').find((concept) => concept.name.text === name);
  const line = definition && `@concept ${name} ${definition}`;
  if (old) return { text: spliced(text, [line ? replacing(old, line) : replacing(lineOf(text, old), '')]) };
  if (!line) throw notFound('concept', name);
  return { text: withParagraph(text, [line]) };
}
