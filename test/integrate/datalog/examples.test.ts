// The rules of Agarwal and Genesereth, "Extraction and Integration of Web Data by End-Users", as they print them.
import { expect, test } from 'vitest';
import { selectionToTable } from '../../../src/extract/tables/selection.js';
import { rememberRules, signatureOf, suggestRules } from '../../../src/integrate/datalog/suggestions.js';
import { parsePage } from '../../../src/page/page.js';
import { program, rowsOf } from './support.js';

const CLEANING = `ct3(A,C,E,F):-t3(A,B) & distinct(B,"") & matches(B,"[^:]+","0,1",C) & matches(B,"[^:]+","1",D) & matches(D,"[^.]+","0,1",E) & matches(D,"[^.]+","1",F)`;
const PUB_OF = 'pubOf("Jeffrey Ullman",A,B,C,D):-ct3(A,B,C,D)';
const UNION = 'csPubs(A,B,C,D):-ct3(A,B,C,D) csPubs(A,B,C,D):-ct4(A,B,C,D)';
const JOIN = 'faculty(A):-ct2(A,B,C,D,E,F) facPubs(B,C,D,E):-pubOf(A,B,C,D,E)&faculty(A)';

const { tree } = parsePage('<ul><li><b>1</b> A. Aho: Parsing. J. ACM 7<li>2</ul>');
const selected = selectionToTable(tree, [tree.tag.indexOf(tree.tagId('ul'))]);
const parsing = ['1', 'A. Aho', 'Parsing', 'J. ACM 7'];
const logic = ['9', 'M. Genesereth', 'Logic', 'AI 3'];
const tables = {
  t3: [['a', 'b'], ...selected.rows.map((row) => row.map(({ text }) => text))],
  ct4: [[...'abcd'], logic, parsing],
  ct2: [[...'abcdef'], ['Jeffrey Ullman', ...'12345'], ['Don Knuth', ...'12345']],
};

test('the selection gives two rows', () => {
  expect(rowsOf(CLEANING, tables, { goal: 't3' })).toEqual([
    ['1', 'A. Aho: Parsing. J. ACM 7'],
    ['2', ''],
  ]);
});

test.each([
  ['cleaning', '', [parsing]],
  ['what cleaning left', 'left(count(A)) :- t3(A,_) & ~ct3(A,_,_,_)', [[1]]],
  ['a constant in the head', PUB_OF, [['Jeffrey Ullman', ...parsing]]],
  ['a union', UNION, [parsing, logic]],
  ['a projection', 'faculty(A):-ct2(A,B,C,D,E,F)', [['Don Knuth'], ['Jeffrey Ullman']]],
  ['a join of views', `${PUB_OF} ${JOIN}`, [parsing]],
])('%s', (_what, rules, rows) => {
  expect(rowsOf(`${CLEANING}\n${rules}`, tables)).toEqual(rows);
});

test('rules are offered for a table of the same host and arity, renamed, the latest first', () => {
  const t3 = { name: 't3', host: 'dblp.org', arity: 2 };
  const first = program(`${CLEANING}\nother(X) :- ct2(X,"t3",_,_,_,_).\n${PUB_OF}`);
  const second = program('ids(A, "t3") :- t3(A,_) & ~t3(_,A).');
  const memory = rememberRules(rememberRules([], first, [t3]), second, [t3]);
  const offers = ['ids(A, "t3") :- fresh(A,_) & ~fresh(_,A).', `${CLEANING.replace('-t3', '-fresh')}\n${PUB_OF}`];

  expect(suggestRules(memory, { ...t3, name: 'fresh' })).toEqual(offers);
  expect(suggestRules(memory, { ...t3, host: 'example.org' })).toEqual([]);
  expect(suggestRules(memory, { ...t3, arity: 3 })).toEqual([]);
  const usedAgain = rememberRules(memory, first, [t3]);
  expect(usedAgain).toHaveLength(2);
  expect(suggestRules(usedAgain, { ...t3, name: 'fresh' })).toEqual(offers.toReversed());
});

test.each([
  ['https://dblp.org/pid/1', 'dblp.org'],
  ['saved/page.html', ''],
])('a table from %s has the host "%s"', (_source, host) => {
  const table = { columns: [{ name: 'a' }], records: [{ a: 1, _source }] };
  expect(signatureOf('t', table)).toEqual({ name: 't', host, arity: 1 });
});
