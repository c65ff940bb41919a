import { expect, test } from 'vitest';
import { pipeJsonSchema } from '../../src/pipes/definition/format.js';
import { layOut, SIZE } from '../../workbench/pipes/layout.js';
import {
  isEditable,
  partsOf,
  settingsOf,
  withInputs,
  withoutPart,
  withPart,
  withPartNamed,
  withSetting,
} from '../../workbench/pipes/model.js';

const FORMAT = pipeJsonSchema();
const PIPE = `version: 1
# Our rival.
sources:
  shop: {wrapper: shop.elog}
stages:
  cheap: {from: shop, filter: price < 30}
deliver:
  feed: {atom: cheap.atom}
`;
const parts = partsOf(PIPE, FORMAT);
const [shop, cheap] = parts;

test.each([
  ['a setting', withSetting(PIPE, ['every'], '1h'), 'shop< cheap<shop feed<cheap'],
  ['a new name', withPartNamed(PIPE, parts, shop, 'rival'), 'rival< cheap<rival feed<cheap'],
  ['a removal', withoutPart(PIPE, parts, cheap), 'shop< feed<shop'],
  ['a stage', withPart(PIPE, FORMAT, 'stages', 'sort').text, 'shop< cheap<shop sort<cheap feed<cheap'],
  ['a second source', withPart(PIPE, FORMAT, 'sources', 'text').text, 'shop< text< cheap<shop feed<cheap'],
])('%s keeps the graph connected, and its comments', (_, text, graph) => {
  const lines = partsOf(text, FORMAT).map(({ name, inputs }) => `${name}<${inputs}`);
  expect(lines.join(' ')).toBe(graph);
  expect(text).toContain('# Our rival.');
});

const FUSED = `sources:
  a: &shop {file: a.csv}
  b: *shop
  c: {file: c.csv}
stages:
  cheap: {from: b, filter: price < 30}
  all: {fuse: [a, cheap, c], trust: {a: 0.9, cheap: 0.5}}
  best: {from: all, sort: price}
deliver:
  raw: {from: b, file: b.csv}
  most: {from: all, file: all.csv}
  feed: {from: best, atom: best.atom}
`;
const fused = partsOf(FUSED, FORMAT);
const named = (wanted) => fused.find(({ name }) => name === wanted);

test.each([
  ['a new name', withPartNamed(FUSED, fused, named('a'), 'z'), { z: 0.9, cheap: 0.5 }],
  ['a removed source', withoutPart(FUSED, fused, named('c')), { a: 0.9, cheap: 0.5 }],
  ['a removed stage', withoutPart(FUSED, fused, named('cheap')), { a: 0.9, b: 0.5 }],
  ['an input that is no longer read', withInputs(FUSED, named('all'), ['a', 'c']), { a: 0.9 }],
])('"trust" follows %s', (_, text, trust) => expect(settingsOf(text).stages.all.trust).toEqual(trust));

test('a part that is an alias is changed alone', () => {
  const { sources } = settingsOf(withSetting(FUSED, ['sources', 'b', 'file'], 'b.csv'));
  expect([sources.a.file, sources.b.file]).toEqual(['a.csv', 'b.csv']);
});

test.each(['', 'sources: {a', '- a list', 'sources: *nothing'])('%j is not edited in the graph', (text) =>
  expect(isEditable(text)).toBe(false),
);

test('a link passes each column that it skips clear of its parts', () => {
  const { places, links } = layOut(fused);
  const columns = [...new Set([...places.values()].map(({ x }) => x))];
  for (const { from, to, lanes } of links) {
    expect(lanes.map(({ x }) => x)).toEqual(columns.filter((x) => x > places.get(from).x && x < places.get(to).x));
    for (const lane of lanes) {
      const hiding = [...places.values()].filter(({ x, y }) => x === lane.x && Math.abs(y - lane.y) <= SIZE.height / 2);
      expect(hiding).toEqual([]);
    }
  }
  expect(links.flatMap(({ lanes }) => lanes)).toHaveLength(6);
});
