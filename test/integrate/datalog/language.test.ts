import { describe, expect, test } from 'vitest';
import { explainDatalog, runDatalog } from '../../../src/integrate/datalog/datalog.js';
import { fuzz } from '../../support/fuzz.js';
import { program, rowsOf, tablesOf } from './support.js';

const TABLES = {
  item: [
    ['name', 'Unit price', 'shop'],
    ['Lamp', 12.5, 'north'],
    ['Desk', 80, 'north'],
    ['Lamp', 11, 'south'],
    ['Rug', null, 'south'],
  ],
  edge: [
    ['from', 'to'],
    [1, 2],
    [2, 3],
    [3, 2],
  ],
  stock: [
    ['id', 'tags'],
    ['1', ['a', 'b']],
    ['007', []],
  ],
};

const RULES = [
  ['a comparison passes over missing values', 'q(N) :- item(N, P, _) & P < 12.', [['Lamp']]],
  ['columns by name', 'q(S) :- item(shop: S, unit_price: 80).', [['north']]],
  ['a name in quotes', 'q(N) :- item("Unit price": 11, name: N).', [['Lamp']]],
  ['negation', 'q(N) :- item(N, _, _), not item(N, _, "south").', [['Desk']]],
  ['conditions in any order', 'q(N, D) :- D > 100 & D = P * 2 & item(N, P, _).', [['Desk', 160]]],
  ['recursion through a cycle', 'r(Y) :- edge(1, Y). r(Z) :- r(Y) & edge(Y, Z).', [[2], [3]]],
  ['a bounded recursion', 'n(1). n(M) :- n(N) & N < 3 & M = N + 1.', [[1], [2], [3]]],
  ['a number joins its text', 'q(T) :- edge(X, _) & stock(X, L) & each(L, T).', [['a'], ['b']]],
  ['leading zeros stay', 'q(I) :- stock(I, _) & ~edge(I, _).', [['007']]],
  [
    'groups',
    'q(S, count(N), sum(P), min(P), max(P), avg(P)) :- item(N, P, S).',
    [
      ['north', 2, 92.5, 12.5, 80, 46.25],
      ['south', 2, 11, 11, 11, 11],
    ],
  ],
  ['a count of nothing', 'q(count(N)) :- item(N, _, "west").', [[0]]],
  ['a count takes each row', 'q(count(N)) :- item(N, _, _).', [[4]]],
  ['a sum of money', 'p("$20.50"). p("$1,200"). p("sold out"). q(sum(P), avg(P)) :- p(P).', [[1220.5, 610.25]]],
  ['no sum of two currencies', 'p("$20.50"). p("3 €"). q(sum(P)) :- p(P).', [[null]]],
  ['no sum without a figure that is not read', 'p(3). p("5 kg"). q(sum(P)) :- p(P).', [[null]]],
  ['every match', 'q(V) :- matches("a1 b22", "\\d+", V).', [['1'], ['22']]],
  ['a match as a test', 'q(N) :- item(N, _, _) & matches(N, "(?i)^d").', [['Desk']]],
  ['similar', 'q(N) :- item(N, _, _) & similar(N, "LAMPS").', [['Lamp']]],
  ['similar, strictly', 'q(N) :- item(N, _, _) & similar(N, "LAMPS", 0.9).', []],
];

test.each(RULES)('%s', (_what, rules, rows) => expect(rowsOf(rules, TABLES)).toEqual(rows));

test.each([
  ['0.1 + 0.2', 0.3],
  ['100.1 - 100', 0.1],
  ['2 + 3 * -4', -10],
  ['10 - 2 - 3', 5],
  ['1 / 0', null],
  ['"$20.50" * 2', 41],
  ['"$20.50" - "3 €"', null],
  ['mod(-1, 3)', 2],
  ['round(1.005, 2)', 1.01],
  ['number("1.234,5")', 1234.5],
  ['number("1.234", "de")', 1234],
  ['money("now $1,200")', 1200],
  ['currency("9,50 €")', 'EUR'],
  ['date("3 April 2024")', '2024-04-03'],
  ['date("03/04/2024", "en-GB")', '2024-04-03'],
  ['duration("1 h 30 min")', 'PT1H30M'],
  ['concat(upper("a"), "-", fold("Éb!"))', 'A-eb'],
  ['replace("a-b", "(.)-(.)", "$2$1")', 'ba'],
])('%s is %j', (term, value) => expect(rowsOf(`q(X) :- X = ${term}.`)).toEqual([[value]]));

test.each([
  ['q(sum(N)) :- item(N, _, _).', 3],
  ['q(N) :- item(N, _, _) & "sold" < 20.', 25],
])('text for a number warns at its place, once: %s', (rules, column) => {
  const problems = [];
  rowsOf(rules, TABLES, { warn: (problem) => problems.push(problem) });
  expect(problems).toMatchObject([{ code: 'not-a-number', at: { line: 1, column } }]);
});

test.each([
  ['q(Name) :- item(Name, _, _) & item(Nmae, 11, _).', [36, 'Did you mean "Name" for "Nmae"?']],
  ['q(N) :- item(N, _, South).', [20, expect.stringContaining('double quotes')]],
  ['q(N) :- item(N, P, S).', [17, expect.stringContaining('write _')]],
  ['q(N) :- item(N, _Price, _) r(1) s(N) :- q(N)', []],
])('a variable that occurs once warns, and the rule still runs: %s', (rules, warning) => {
  const problems = [];
  expect(rowsOf(rules, TABLES, { warn: (problem) => problems.push(problem) })).toHaveLength(3);
  expect(problems.flatMap(({ at, remedy }) => [at.column, remedy])).toEqual(warning);
});

test('a goal may pick rows', () => {
  expect(rowsOf('q(1).', TABLES, { goal: 'item("Lamp", _, "south")' })).toEqual([['Lamp', 11, 'south']]);
});

describe('derivations', () => {
  const rules = program('dear(N) :- item(N, P, _) & P > 50.\nq(N, min(P)) :- item(N, P, _) & ~dear(N) & P > 0.');

  test('provenance leads to the row that holds the minimum', () => {
    expect([...runDatalog(rules, tablesOf(TABLES), { provenance: true }).records]).toMatchObject([
      { min: 11, _source: ['item#1', 'item#3'], _provenance: { min: { page: 'item', line: 3, text: '11' } } },
    ]);
  });

  test('why names the rule, the rows and the conditions', () => {
    expect([...explainDatalog(rules, tablesOf(TABLES), { goal: 'dear' })]).toEqual([
      'dear("Desk")  % q.dl:1\n  item("Desk", 80, "north")  % item#2\n  80 > 50\n',
    ]);
  });
});

test.each([
  ['q(X) :- edge(Y, _).', '1:3: nothing gives "X" a value'],
  ['q(X) :- edge(X, _) & ~edge(Y, X).', '1:28: nothing gives "Y" a value'],
  ['q(X) :- edge(X, _) & X < Y.', '1:26: nothing gives "Y" a value'],
  ['q(X) :- edge(X, _) &\n  ~q(X).', '2:4: "q" depends on itself through the negation of "q"'],
  ['q(count(X)) :- q(X).', '1:16: "q" depends on itself through an aggregate'],
  ['q(X) :- edg(X, _).', '1:9: there is no table or view "edg". Did you mean "edge"?'],
  ['q(X) :- edge(X).', '1:9: "edge" has 2 columns (from, to), not 1'],
  ['q(X) :- edge(form: X).', '1:14: "edge" has no column "form"'],
  ['q(X) :- edge(X, Y) Y > 1.', '1:20: expected "&" or the end of the rule, but found "Y". Put & between'],
  ['q(X) :- edge(X, Y)\n  edge(Y, _).', '2:3: expected "&" or the end of the rule, but found "edge"'],
  ['q(X) :- edge(X, Y) and edge(Y, _).', '1:20: expected "&" or the end of the rule, but found "and"'],
  ['q(X) :- edge(X, Y) ~edge(Y, _).', '1:20: expected "&" or the end of the rule, but found "~"'],
  ['q(X) :- edge(X, north).', '1:17: "north" is neither a variable nor a value'],
  ['q(X) :- edge(X, _) & matches(X, "(").', '1:22: this regular expression is faulty'],
])('refuses %j', (rules, message) => expect(() => rowsOf(rules, TABLES)).toThrow(message));

test.each([
  ['n(0). n(M) :- n(N) & M = N + 1.', '1:7: the rules derive more than the limit of 1,000 rows'],
  ['s("a"). s(concat(T, T)) :- s(T).', 'characters of text'],
])('the endless recursion %j stops', (rules, message) => {
  expect(() => rowsOf(rules, {}, { maxRows: 1000 })).toThrow(message);
});

test('a damaged program gives rows or an error with a place', () => {
  const finite = RULES.map(([, rules]) => rules).filter((rules) => !rules.includes('N + 1'));
  fuzz(finite, (text) => rowsOf(text, TABLES));
});
