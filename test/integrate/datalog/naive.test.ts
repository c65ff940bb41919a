// Compares the engine with an evaluator that tries every value for every variable until nothing is new.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowsOf } from './support.js';

const VALUES = [0, 1, 2, 3];
const BINDINGS = VALUES.flatMap((X) => VALUES.flatMap((Y) => VALUES.map((Z) => ({ X, Y, Z }))));
const TABLES = ['a', 'b'];
/** The views of one stratum may depend on each other. */
const STRATA = [
  ['p', 'q'],
  ['r', 's'],
];
const COMPARISONS = { '<': (a, b) => a < b, '>=': (a, b) => a >= b, '=': (a, b) => a === b, '!=': (a, b) => a !== b };

const oneOf = (items) => fc.constantFrom(...items);

function rulesOf(views, earlier) {
  const term = oneOf(['X', 'X', 'Y', 'Y', 'Z', 'Z', '_', 1]);
  const atom = fc.tuple(oneOf([...earlier, ...earlier, ...views]), term, term);
  const rule = fc.array(atom, { minLength: 1, maxLength: 3 }).chain((atoms) => {
    const variables = atoms.flatMap(([, ...terms]) => terms).filter((one) => /[XYZ]/.test(one));
    const safe = oneOf([...variables, ...variables, 2]);
    return fc.record({
      head: fc.tuple(oneOf(views), safe, safe),
      atoms: fc.constant(atoms),
      absent: fc.array(fc.tuple(oneOf(earlier), safe, fc.oneof(safe, fc.constant('_'))), { maxLength: 1 }),
      tests: fc.array(fc.tuple(safe, oneOf(Object.keys(COMPARISONS)), safe), { maxLength: 1 }),
    });
  });
  const copies = views.map((view, at) => ({
    head: [view, 'X', 'Y'],
    atoms: [[earlier.at(-at), 'X', 'Y']],
    absent: [],
    tests: [],
  }));
  return fc.array(rule, { minLength: 1, maxLength: 5 }).map((rules) => [...rules, ...copies]);
}

function textOf({ head, atoms, absent, tests }) {
  const written = ([name, ...terms]) => `${name}(${terms})`;
  const body = [
    ...tests.map((parts) => parts.join(' ')),
    ...absent.map((atom) => `~${written(atom)}`),
    ...atoms.map(written),
  ];
  return `${written(head)} :- ${body.join(' & ')}.`;
}

function naiveModel(tables, strata) {
  const model = { ...tables, ...Object.fromEntries(STRATA.flat().map((view) => [view, []])) };
  const derive = ({ head, atoms, absent, tests }, binding) => {
    const valueOf = (term) => binding[term] ?? term;
    const holds = ([name, ...terms]) =>
      model[name].some((row) => terms.every((term, at) => term === '_' || valueOf(term) === row[at]));
    const passes = ([left, sign, right]) => COMPARISONS[sign](valueOf(left), valueOf(right));
    if (holds(head) || !atoms.every(holds) || absent.some(holds) || !tests.every(passes)) return false;
    return model[head[0]].push(head.slice(1).map(valueOf));
  };
  for (const rules of strata) while (rules.some((rule) => BINDINGS.some((binding) => derive(rule, binding))));
  return model;
}

test('random stratified programs give what naive evaluation gives', () => {
  const rows = fc.array(fc.tuple(oneOf(VALUES), oneOf(VALUES)), { maxLength: 6 });
  const strata = fc.tuple(...STRATA.map((views, at) => rulesOf(views, [...TABLES, ...STRATA.slice(0, at).flat()])));
  const property = fc.property(rows, rows, strata, (a, b, rules) => {
    const model = naiveModel({ a, b }, rules);
    const text = `${rules.flat().map(textOf).join('\n')}\ntotal(X, sum(Y)) :- s(X, Y).`;
    const grids = { a: [['x', 'y'], ...a], b: [['x', 'y'], ...b] };
    for (const goal of STRATA.flat()) expect(rowsOf(text, grids, { goal }), text).toEqual(model[goal].toSorted());
    const groups = VALUES.map((x) => model.s.filter(([first]) => first === x)).filter(({ length }) => length > 0);
    expect(rowsOf(text, grids)).toEqual(groups.map((group) => [group[0][0], group.reduce((sum, [, y]) => sum + y, 0)]));
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});
