import { expect, test } from 'vitest';
import { pipeJsonSchema } from '../../src/pipes/definition/format.js';
import { partsOf, withoutPart, withPart, withPartNamed, withSetting } from '../../workbench/pipes/model.js';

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
