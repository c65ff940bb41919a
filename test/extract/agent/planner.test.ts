import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKnowledgeBase } from '../../../src/extract/agent/knowledge-base.js';
import { planFor, planText } from '../../../src/extract/agent/planner.js';
import { bindActions } from '../../../src/extract/agent/procedures.js';
import { after, canRun, firstUnmet, keyOf, knowledgeOf, stepsOf } from '../../../src/extract/agent/steps.js';
import { root } from '../../support/cli.js';
import { fuzz } from '../../support/fuzz.js';

const STOCKS = readFileSync(join(root, 'examples/stocks/stocks.kb'), 'utf8');
const parse = (text) => parseKnowledgeBase({ file: 'a.kb', text });
const squeeze = (text) => text.replace(/\s+/g, ' ').trim();
const planOf = (text) => squeeze(planText(planFor(parse(text))));
const sensed = (name, found, notFound = 'FAIL();') => `${name}(); if (${name}_T) { ${found} } else { ${notFound} }`;

test("the stock market's knowledge base yields the paper's plan", () => {
  const extract = 'EXTRACTDATE(); EXTRACTPRICE(); EXTRACTNAME();';
  const fromTable = sensed('FINDCOLNAME', sensed('FINDCOLPRICE', extract));
  const fromText = sensed('FINDBIGPRETABLE', sensed('FINDPRECOLNAME', sensed('FINDPRECOLPRICE', extract)));
  expect(planOf(STOCKS)).toBe(sensed('FINDDATE', sensed('FINDBIGTABLE', fromTable, fromText)));
});

test.each([
  [
    'a needless step is left out',
    'P: logo -> [L; not L]. P: look -> [X; not X]. X: get -> G.',
    sensed('LOOK', 'GET();'),
  ],
  ['ordinary actions that suffice come first', 'P: look -> [G; not G]. P: get -> G.', 'GET();'],
  ['dependencies outrank file order', 'A: second -> G. P: first -> A.', 'FIRST(); SECOND();'],
  ['a step that a later one makes needless', 'P: half -> A. P: both -> A & B. A & B: get -> G.', 'BOTH(); GET();'],
  [
    'alternatives are tried in turn',
    'P: one -> [G; not A]. P: two -> [G; not B].',
    squeeze(sensed('ONE', '', sensed('TWO', ''))),
  ],
  ['a class implies the one above', 'class A is B. P: look -> [A; not A]. B: get -> G.', sensed('LOOK', 'GET();')],
  [
    'what is not of a class is not of one below',
    'class A is B. P: look -> [B; not B]. not A: get -> G.',
    sensed('LOOK', 'FAIL();', 'GET();'),
  ],
  [
    'a page is read before it is left',
    'P: leave -> Q & not P. P: read -> R. Q & R: get -> G.',
    'READ(); LEAVE(); GET();',
  ],
  [
    'a way back is taken once',
    'P: go -> Q & not P. Q: back -> P & not Q. Q: read -> R. P & R: get -> G.',
    'GO(); READ(); BACK(); GET();',
  ],
])('%s', (_why, axioms, plan) => {
  expect(planOf(`init P. goal G. ${axioms}`)).toBe(plan);
});

const numbered = (count, write) => Array.from({ length: count }, (_, at) => write(at));

test('independent fields do not multiply the search', () => {
  const axioms = numbered(30, (n) => `P: find${n} -> [C${n}; not C${n}]. C${n}: get${n} -> G${n}.`);
  const plan = planOf(`init P. goal ${numbered(30, (n) => `G${n}`).join(' & ')}. ${axioms.join(' ')}`);
  expect(plan.match(/FAIL/g)).toHaveLength(30);
});

test('a plan of a billion branches is refused', () => {
  const axioms = numbered(30, (n) => `P: a${n} -> [G${n}; not A${n}]. P: b${n} -> [G${n}; not B${n}].`);
  expect(() => planOf(`init P. goal ${numbered(30, (n) => `G${n}`).join(' & ')}. ${axioms.join(' ')}`)).toThrow(
    'too many branches',
  );
}, 30_000);

test('there is a plan exactly where exhaustive search finds a route, and its branches are sound', () => {
  const literals = fc
    .uniqueArray(fc.tuple(fc.constantFrom(...'ABCDE'), fc.constantFrom('', '', 'not ')), {
      minLength: 1,
      maxLength: 2,
      selector: ([fact]) => fact,
    })
    .map((parts) => parts.map(([fact, sign]) => sign + fact).join(' & '));
  const outcome = fc.oneof(
    literals,
    fc.constantFrom(...'BCDE').map((fact) => `[${fact}; not ${fact}]`),
  );
  const axioms = fc.array(fc.tuple(fc.oneof(fc.constant('A'), literals), outcome), { minLength: 3, maxLength: 8 });
  const property = fc.property(axioms, literals, (written, goal) => {
    const base = parse(
      `init A. goal ${goal}. ${written.map(([needs, gives], n) => `${needs}: a${n} -> ${gives}.`).join(' ')}`,
    );
    const [steps, start] = [stepsOf(base), knowledgeOf(base.init, base)];
    const states = new Map([[keyOf(start), start]]);
    for (const state of states.values()) {
      for (const step of steps) if (canRun(step, state)) states.set(keyOf(after(step, state)), after(step, state));
    }
    const check = (plan, state) => {
      if (!plan.action) return expect(plan.kind === 'done').toBe(!firstUnmet(base.goal, state));
      const own = steps.filter(({ axiom }) => axiom.action.value === plan.action);
      expect(canRun(own[0], state)).toBe(true);
      own.forEach((step, at) => check(plan.next ?? [plan.found, plan.notFound][at], after(step, state)));
    };
    if ([...states.values()].some((state) => !firstUnmet(base.goal, state))) check(planFor(base), start);
    else expect(() => planFor(base)).toThrow('no plan reaches the goal');
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

function compile(text) {
  const base = parse(text);
  planFor(base);
  bindActions(base, { keys: ['NAME', 'PRICE', 'DATE'], wrappers: new Map() });
}

test.each([
  ['init P. goal G. C: get -> G.', '1:17: no plan reaches the goal: G needs C, and nothing gives C.'],
  [
    'init P. goal Prise. P: get -> Price.',
    '1:14: no plan reaches the goal: nothing gives Prise. Did you mean "Price"?',
  ],
  ['init P. goal G. not T: get -> G.', 'nothing gives not T'],
  ['init P. goal G. A: a -> G. G: b -> A.', 'G needs A needs G, and that is a circle'],
  ['init P. goal A & B. P: s -> [A; B].', 'exclude each other'],
  ['init P. goal G. P: s -> [G; G].', '1:29: both outcomes of "s" are the same'],
  ['init P & not Q. class P is Q. goal P.', '1:10: this makes Q both true and false'],
  ['init P.\ngoal G\nP: a -> G.', '2:7: this statement has no end'],
  ['init P.', 'has no goal'],
  ['init P. goal G. P: get -> G.', '1:20: nothing says what "get" does'],
  ['init P. goal G. P: a -> G. action a = emitt(NAME).', 'Did you mean "emit"?'],
  ['init P. goal G. P: a -> G. action a = emit(COST).', '1:44: "COST" is not a field of the output'],
  ['init P. goal G. P: a -> G. action a = table().', 'Write table(rows)'],
  ['init P. goal G. P: a -> G. action a = column(NAME, "(", text).', '1:52: this regular expression is faulty'],
  ['init P. goal G. P: a -> [G; not G]. action a = emit(NAME).', 'emit senses nothing'],
])('refuses %j', (text, message) => {
  expect(() => compile(text)).toThrow(message);
});

test('a damaged knowledge base gives a plan or an error with a place', () => {
  const own = `class A is P. init A. goal G. P: a → [B; not B]. B: b -> [C; not C]. C: c -> G.
    action a = exists("table tr"). action b = column(NAME, "(?i)name", isCountry). action c = pretable(3).`;
  fuzz([STOCKS, own], compile);
});
