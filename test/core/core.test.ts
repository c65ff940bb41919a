// The built `wrapsmith/core`, as a user's bundler takes it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createContext, runInContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import * as core from '../../dist/core/index.js';
import { findChromium } from '../../src/fetch/chromium.js';
import * as main from '../../src/index.js';
import { encodeQuery, encodeText } from '../../src/page/encoding.js';
import { collect } from '../../src/records/record.js';
import { hasChromium } from '../support/browser.js';
import { root } from '../support/cli.js';

async function bundleOf(contents) {
  const options = { bundle: true, minify: true, write: false, globalName: 'wrapsmith' };
  return (await build({ ...options, stdin: { contents, resolveDir: root } })).outputFiles[0].text;
}

const example = (name) => readFileSync(join(root, 'examples', name), 'utf8');
const LINK =
  '@field link url one\n@field text one\nlink(S,X) <- document(_,S), subelem(S,?.a,X).\ntext(S,X) <- document(_,S), subelem(S,?.a,X).';
const LEGACY = {
  'windows-1252': '5 € für',
  'windows-1251': 'мир €',
  shift_jis: '表示 ｶ é',
  gbk: '价格',
  big5: '價格',
  'euc-kr': '가격',
};
const INPUTS = {
  shop: example('shop/page-1.html'),
  second: example('shop/page-2.html'),
  harbour: example('tables/hafen.html'),
  film: example('films/pages/revista.html'),
  products: example('programs/products.elog'),
  w4f: example('shop.w4f'),
  link: LINK,
  legacy: Object.entries(LEGACY).map(([encoding, text]) => [
    ...encodeText(`<meta charset=${encoding}><a href="?q=${text}">${text}</a>`, encoding),
  ]),
};

/** Is sent to each platform as text, and so stands alone. */
async function tryAll({ auto, compile, learn, mainContent, read, tables }, inputs) {
  const options = { reporter: { warn() {} }, provenance: true };
  const url = 'https://shop.example/page-1.html';
  const shop = { html: inputs.shop, url };
  const article = '@field text one\ntext(S,X) <- document(_,S), maincontent(S,X).';
  const results = {
    elog: compile(inputs.products).extract(shop, options),
    w4f: compile(inputs.w4f).extract(inputs.shop, options),
    legacy: inputs.legacy.map((bytes) => compile(inputs.link).extract({ html: Uint8Array.from(bytes), url })),
    article: compile(article, { mainContent }).extract(inputs.film),
    read: await read([new Response(inputs.film), new TextEncoder().encode(inputs.harbour)], options),
    tables: await tables(inputs.harbour, options),
    auto: await auto([shop, inputs.second], options).then(({ verdict, ...rest }) => [rest, verdict.isComplete]),
    learn: await learn([{ page: shop, values: { name: 'Brass desk lamp', price: '$49.90' } }], options),
    cutOff: await tables(inputs.harbour.slice(0, inputs.harbour.indexOf('</td>') + 3)).catch(({ problem }) => problem),
  };
  return JSON.stringify(results);
}

let expected, whole;
beforeAll(async () => {
  expected = JSON.parse(await tryAll(main, INPUTS));
  whole = await bundleOf("export * from 'wrapsmith/core';");
});

test('a bundle of compile alone is under 150 kB gzipped', async () => {
  expect(gzipSync(await bundleOf("export { compile } from 'wrapsmith/core';")).length).toBeLessThan(150_000);
});

test('the main library gives what the platforms are compared with', () => {
  expect(expected).toMatchObject({
    elog: { length: 4 },
    read: { length: 2 },
    auto: [{ records: { length: 8 } }, true],
    learn: { records: { length: 4 } },
    cutOff: { code: 'cut-off' },
  });
  expect(expected.legacy.map(([{ link, text }]) => [new URL(link).search, text])).toEqual(
    Object.entries(LEGACY).map(([encoding, text]) => [`?q=${encodeQuery(text, encoding)}`, text]),
  );
});

test('it gives the same as an edge runtime would run it: with the web globals alone, and no code from text', async () => {
  const globals = { URL, URLSearchParams, TextDecoder, TextEncoder, Response, TransformStream, atob, performance };
  const context = createContext({ ...globals, inputs: INPUTS }, { codeGeneration: { strings: false, wasm: false } });
  expect(JSON.parse(await runInContext(`${whole}; (${tryAll})(wrapsmith, inputs)`, context))).toEqual(expected);
  expect(whole).not.toMatch(/\bBuffer[.(]|\bprocess\.\w/);
});

test.skipIf(!hasChromium)('it gives the same in Chromium', async () => {
  const browser = await chromium.launch({ executablePath: findChromium() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: whole });
  expect(JSON.parse(await page.evaluate(`(${tryAll})(wrapsmith, ${JSON.stringify(INPUTS)})`))).toEqual(expected);
});

test('one bad page among many goes to the reporter, and the verdict says so', async () => {
  const heard = [];
  const found = await core.tables(['<p>Words</p>', INPUTS.harbour], { reporter: { fail: (each) => heard.push(each) } });
  expect(found[0]._source).toBe('page 2');
  expect(heard).toMatchObject([{ code: 'no-tables', at: { file: 'page 1' } }]);
  expect(found.verdict).toMatchObject({ isComplete: false, failures: heard });
});

test('a PDF among the pages costs only itself', async () => {
  const found = await core.tables(['%PDF-1.7\n', INPUTS.harbour], { reporter: { fail() {} } });
  expect(found[0]._source).toBe('page 2');
  expect(found.verdict.failures).toMatchObject([{ cause: 'wrapsmith/core reads no XML or PDF' }]);
});

test.each([
  ['needs-fetching', () => core.read('https://shop.example/')],
  ['needs-models', async () => core.compile('text(S,X) <- document(_,S), maincontent(S,X).')],
  ['not-found', () => core.auto(new Response('Gone', { status: 404 }))],
  [
    'cut-off',
    async () => core.compile(INPUTS.products).extract(INPUTS.shop.slice(0, INPUTS.shop.indexOf('189.00') + 2)),
  ],
  ['no-list', () => core.auto('<p>Words</p>')],
])('it throws %s', (code, call) => expect(call()).rejects.toMatchObject({ problem: { code } }));

test('the main library runs its wrappers', async () => {
  const { records } = await main.run(core.compile(INPUTS.products), INPUTS.shop);
  expect(await collect(records)).toHaveLength(4);
});
