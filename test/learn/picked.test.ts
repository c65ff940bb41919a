// Examples that are nodes of a page, as clicks and repairs give them.
import { expect, test } from 'vitest';
import { learnPlan } from '../../src/learn/learn.js';
import { learnFieldUnder } from '../../src/learn/relearn.js';
import { each, nodesAt, pageOf, wrapperOf } from './support.js';

const item = ([name, old, price, kind = '']) =>
  `<li class="item ${kind}"><a href="/${name}" title="All about ${name}">${name}</a>
   <p>${old ? `<span class="price old">${old}</span>` : ''} <span class="price">${price}</span></p>
   <small>Sold by ${name} Ltd since 1999</small>`;
const HTML = `<ul>${each(
  [
    ['Lamp', '', '$5'],
    ['Rug', '$9', '$7'],
    ['Gift', '', '$1', 'sponsored'],
    ['Mug', '', '$5'],
  ],
  item,
)}</ul>
  <a class="more" href="/2">More</a>`;
const page = pageOf(HTML);
const at = (css, index = 0) => nodesAt(page, css)[index];

const learnPicks = (example, request) =>
  wrapperOf(learnPlan({ examples: [{ page, isList: true, ...example }], ...request }));
const valuesOf = (example) =>
  learnPicks(example)
    .run(HTML)
    .map(({ value }) => value);

test.each([
  ['text', { node: at('a') }, 'Rug'],
  ['address', { node: at('a'), address: true }, 'https://shop.example/Rug'],
  ['attribute', { node: at('a'), attribute: 'title' }, 'All about Rug'],
  ['part', { node: at('small'), span: [8, 16] }, 'Rug Ltd'],
])("one node's %s gives that of every record", (_what, value, second) => {
  const values = valuesOf({ records: [{ value }] });
  expect(values).toHaveLength(4);
  expect(values[1]).toBe(second);
});

test('a rejected value is no longer found, in a record that has no example', () => {
  const records = [{ value: { node: at('.price') } }];
  expect(valuesOf({ records, excludedValues: { value: [at('.old')] } })).toEqual(['$5', '$7', '$1', '$5']);
});

test('a rejected record is no longer found', () => {
  const records = [{ value: { node: at('a') } }];
  expect(valuesOf({ records, excludedRecords: [at('.sponsored a')] })).toEqual(['Lamp', 'Rug', 'Mug']);
});

test('some values of a list give the rest', () => {
  const records = [
    { name: { node: at('a', 1) }, value: { some: [{ node: at('.price', 1) }, { node: at('.price', 2) }] } },
  ];
  expect(valuesOf({ records })).toEqual([['$5'], ['$9', '$7'], ['$1'], ['$5']]);
});

test('a picked next-page link becomes a rule', () => {
  const records = [{ url: { node: at('a'), address: true } }];
  const { elog } = learnPicks({ records }, { nextPage: { page, node: at('.more') } });
  expect(elog).toMatch(/^next_page\(S, X\) <- .*more/im);
});

test('a field is learned inside records that were found otherwise', () => {
  const parents = nodesAt(page, 'li').map((first, index) => ({ page, first, value: ['$5', '$7'][index] }));
  const field = learnFieldUnder(parents, { name: 'value', many: false });
  const records = [{ stages: [{ kind: 'select', css: 'li' }], basis: 'the tag li' }];
  const found = wrapperOf({ title: 'Prices', records, fields: [field] }).run(HTML);
  expect(found.map(({ value }) => value)).toEqual(['$5', '$7', '$1', '$5']);
});
