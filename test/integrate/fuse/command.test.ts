import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSchema } from '../../../src/engine/load.js';
import { folderWith, jsonLines, root, wrapsmith } from '../../support/cli.js';
import { violationsIn } from '../../support/xml.js';

const DIRECTORIES = ['city.csv', 'guide.csv', 'maps.json', 'reviews.csv', '--map', 'restaurant=name'];

async function fuse(words, cwd = join(root, 'examples/directories')) {
  const result = await wrapsmith(['fuse', '--format', 'jsonl', ...words], { cwd });
  return { ...result, records: words.includes('--format') ? [] : jsonLines(result.stdout) };
}

test('four directories become one list', async () => {
  const usual = await fuse([...DIRECTORIES, '--match', 'name,street']);
  expect(usual.records).toHaveLength(7);
  expect(usual.records[0]).toMatchObject({
    seats: 80,
    _source: ['city.csv#1', 'guide.csv#1', 'maps.json#1', 'reviews.csv#1'],
  });
});

test('a doubtful pair is listed, and the threshold decides it', async () => {
  const cwd = folderWith({
    'a.csv': 'name\nOrla T8 Phone\n',
    'b.csv': 'name\nOrla T8 Phone Green\nOrla T8 Phone White\n',
  });
  const strict = await fuse(['a.csv', 'b.csv', '--match', 'name', '--threshold', '0.9'], cwd);
  expect(strict.stderr).toContain('kept apart: "Orla T8 Phone" (a.csv#1) and "Orla T8 Phone Green" (b.csv#1)');
  const lax = await fuse(['a.csv', 'b.csv', '--match', 'name', '--threshold', '0.2'], cwd);
  expect(lax.records).toHaveLength(2);
  expect(lax.stderr).toContain('merged: "Orla T8 Phone"');
});

test('for four directories that disagree, it says why each value won', async () => {
  const trust = ['--trust', 'guide=0.9', '--strategy', 'cuisine=majority'];
  const { records } = await fuse([...DIRECTORIES, '--match', 'name,street', ...trust, '--why']);
  const claims = (name, field) =>
    records
      .filter((claim) => claim.record === name && claim.field === field)
      .map(({ value, row, verdict }) => `${value} ${row} ${verdict}`);
  expect(claims('The Blue Heron', 'phone')).toEqual([
    '555 0199 guide.csv#3 won by trust',
    '555-0103 city.csv#3 lost',
    '555-0199 maps.json#2 agrees',
  ]);
  expect(claims('Golden Dragon', 'Cuisine')).toEqual([
    'Chinese guide.csv#1 won by majority',
    'Cantonese maps.json#1 lost',
    'Chinese reviews.csv#1 agrees',
  ]);
  expect(claims('Golden Dragon', 'phone')).toEqual([]);
});

test('XML is valid against the schema, and rejections are reported', async () => {
  const cwd = folderWith({
    'cars.dtd':
      '<!ELEMENT cars (car+)><!ELEMENT car EMPTY><!ATTLIST car model CDATA #REQUIRED fuel (petrol|diesel) #IMPLIED>',
    'a.csv': 'model,fuel\nA<1>,Diesel\n,petrol\nB,steam\n',
  });
  const { stdout, stderr } = await fuse(['a.csv', '--schema', 'cars.dtd', '--format', 'xml'], cwd);
  expect(stdout).toMatch(/<car model="A&lt;1&gt;" fuel="diesel"\/>\s+<car model="B"\/>/);
  expect(violationsIn(await readSchema(join(cwd, 'cars.dtd')), stdout)).toEqual([]);
  expect(stderr).toContain('a.csv#2: rejected, because the required field "model" is empty');
});

test('a repeated job keeps one trace, and says which source changed a result', async () => {
  const cwd = folderWith({
    'a.csv': 'sku,price\nlamp,10\n',
    'b.csv': 'SKU;Price\r\nLAMP;9,5\r\n',
    'lowest.mjs': 'export default (candidates) => Math.min(...candidates.map(({ value }) => value));',
  });
  const words = 'a.csv b.csv --key sku --strategy price=lowest.mjs --trace t.json --since t.json'.split(' ');
  expect((await fuse(words, cwd)).records).toMatchObject([{ price: 9.5 }]);
  writeFileSync(join(cwd, 'a.csv'), 'sku,price\nlamp,8\n');
  expect((await fuse(words, cwd)).stderr).toContain('lamp: price went from "9.5" to "8" (a.csv)');
  expect(JSON.parse(readFileSync(join(cwd, 't.json'), 'utf8')).changes).toHaveLength(1);
});

test.each([
  [['city.csv', 'city.csv'], 'named twice'],
  [['city.csv', '--strategy', 'best'], '"best" is no strategy'],
  [['city.csv', '--strategy', 'none.mjs'], 'cannot be loaded'],
  [['city.csv', '--trust', 'city.csv=90'], 'from 0 to 1'],
])('refuses %j', async (words, message) => {
  expect(await fuse(words)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
