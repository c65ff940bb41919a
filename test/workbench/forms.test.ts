import { expect, test } from 'vitest';
import { outlineOf } from '../../src/server/workbench/wrappers/outline.js';
import { Draft } from '../../src/server/workbench/wrappers/draft.js';
import { CONDITIONS, readAtom, writeAtom } from '../../workbench/builder/forms/atoms.js';

const NAMES = { concepts: ['isNumber'], patterns: ['item'] };

test.each([
  ['contains(X, "4\\.5 \\"stars\\"")', 'Contains'],
  ['contains(X, css("a, b"), Y)', 'Contains'],
  ['notcontains(X, "\\d+")', 'Does not contain'],
  ['before(S, X, (.td, [(elementtext, "a", substr)]), 0, 30, Y, D)', 'Has something before it'],
  ['after(S, X, xpath("hr"), 5, inf)', 'Has something after it'],
  ['notbefore(S, X, "Total", 10)', 'Has no such thing before it'],
  ['notafter(S, X, .hr)', 'Has no such thing after it'],
  ['not labelled(X, "SKU")', 'Has a label'],
  ['isNumber(X)', 'Is an instance of a concept'],
  ['not item(_, X)', 'Is an instance of a pattern'],
  ['X >= 100', 'Compares with a value'],
  ['lastsibling(X)', 'Has a place among its siblings'],
  ['nextsibling(X, Y)', 'Is related to another node'],
  ['item(S, X)', 'Written in Elog'],
])('%s fills the form "%s", which writes it back', (condition, title) => {
  const text = `item(S, X) <- document(_, S), subelem(S, ?.li, X).
    part(S, X) <- item(_, S), subelem(S, ?.p, X), ${condition}.`;
  const [filter] = outlineOf(new Draft({ file: 'test.elog', text }, [])).patterns[1].filters;
  const filled = readAtom(filter.conditions[0], CONDITIONS, NAMES, filter.variables);
  expect([filled.form.title, writeAtom(filled, filter.variables)]).toEqual([title, condition]);
});
