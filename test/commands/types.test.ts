import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { types } from '../../src/index.js';
import { folderWith, root } from '../support/cli.js';

const PRODUCTS = readFileSync(join(root, 'examples/programs/products.elog'), 'utf8');
const RATED = '@field stars number one\nstars(S,X) <- document(_,S), subelem(S,?.b,X).';

test('a check fails where declarations are missing, out of date or left over', async () => {
  const folder = folderWith({ 'a/shop.elog': PRODUCTS, 'node_modules/other.elog': 'faulty' });
  const [wrapper, declarations] = ['', '.d.ts'].map((ending) => join(folder, `a/shop.elog${ending}`));
  const check = () => types(folder, { check: true });
  await expect(check()).rejects.toThrow(`missing or out of date: ${declarations}`);
  expect(await types(folder)).toEqual([declarations]);
  writeFileSync(declarations, readFileSync(declarations, 'utf8').replaceAll('"', "'").replaceAll('\n', '\r\n'));
  expect(await check()).toEqual([]);
  appendFileSync(wrapper, 'stock(S,X) <- product(_,S), subelem(S,css(".stock"),X).');
  await expect(check()).rejects.toThrow('out of date');
  rmSync(wrapper);
  await expect(check()).rejects.toThrow('the wrapper of these declarations is gone');
  await expect(types(folderWith(), { check: true })).rejects.toThrow('no wrapper was found');
});

const PROGRAM = `
import { auto, fuse, loadWrapper, query, run, save, type DataRecord, type Wrapper } from 'wrapsmith';
import { compile } from 'wrapsmith/core';
import text, { type ShopRecord } from './a/shop.elog.js';

const shop = await loadWrapper('./a/shop.elog');
const amount: number | undefined = shop.extract('')[0].price?.amount;
for await (const { name } of shop.run('')) name.length;
for await (const { stars } of (await run('b/shop.elog')).records) stars?.toFixed();
for await (const { name } of (await run(shop)).records) name.length;
(await loadWrapper('../wrappers/rated.elog')).extract('')[0].stars?.toFixed();
(await loadWrapper<ShopRecord>(new URL('file:///shop.elog'))).extract('')[0].name.length;
compile(text).extract('')[0].name.length;
const untyped: DataRecord[] = (await loadWrapper('other.elog')).extract('');
await save(await run(shop), 'shop.csv');
await fuse([{ name: 'shop', records: shop.extract('') }]);
await query('cheap.dl', { shop: shop.extract(''), found: (await auto('')).records });
const wrappers: Wrapper[] = [shop];

// @ts-expect-error
shop.extract('')[0].stars;
// @ts-expect-error
shop.extract('', { raw: true })[0].price?.amount;
// @ts-expect-error
compile(text).extract('')[0].stars;
// @ts-expect-error
await loadWrapper<{ foo: number }>('a/shop.elog');`;

// `npm test` builds the library's own declarations, and `npm run build` does not.
test.skipIf(!existsSync(join(root, 'dist/index.d.ts')) && !process.env.CI)(
  'records are typed with no cast',
  async () => {
    const wrappers = { 'a/shop.elog': PRODUCTS, 'b/shop.elog': RATED, 'rated.elog': RATED };
    const folder = folderWith({
      ...wrappers,
      'package.json': '{"type": "module"}',
      'main.ts': PROGRAM,
      'node_modules/.keep': '',
    });
    symlinkSync(root, join(folder, 'node_modules/wrapsmith'));
    const files = [join(folder, 'main.ts'), ...(await types(folder))];
    const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, types: [] };
    const program = ts.createProgram(files, options);
    const faults = files.flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)));
    expect(faults.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
  },
);
