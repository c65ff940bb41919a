import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { auto, compile, read, run, select, tables } from '../../src/index.js';
import { folderWith, jsonLines, wrapsmith } from '../support/cli.js';
import { warcRecord, warcResponse } from '../support/warc.mjs';

const SITE = 'https://shop.example';
const pageOf = (body) => `<!doctype html><html><body>${body}</body></html>`;
const named = (name, options) => warcResponse(`${SITE}/${name}`, pageOf(`<h1>${name}</h1>`), options);
const chunked = (bytes) =>
  Buffer.concat([`${bytes.length.toString(16)}\r\n`, bytes, '\r\n0\r\n\r\n'].map((part) => Buffer.from(part)));

const PACKINGS = {
  plain: (records) => Buffer.concat(records),
  'gzipped by record': (records) => Buffer.concat(records.map((record) => gzipSync(record))),
  'gzipped whole': (records) => gzipSync(Buffer.concat(records)),
};

async function headingsIn(bytes, part = '', options = {}) {
  const problems = [];
  const reporter = { warn: (each) => problems.push(`warn ${each.code}`), fail: (each) => problems.push(each.code) };
  const file = join(folderWith({ 'a.warc.gz': bytes }), 'a.warc.gz');
  const records = await select('h1', file + part, { reporter, ...options });
  return { texts: records.map(({ text }) => text), problems, records, isComplete: records.verdict.isComplete };
}

describe.each(Object.entries(PACKINGS))('an archive that is %s', (_, pack) => {
  test('gives its pages with their own addresses and headers, and nothing else', async () => {
    const archive = pack([
      warcRecord('warcinfo', '', 'software: test'),
      warcRecord('request', `${SITE}/a`, 'GET /a HTTP/1.1\r\nHost: shop.example\r\n\r\n'),
      named('a'),
      warcResponse(`<${SITE}/b>`, Buffer.from(pageOf('<h1>\xe4\xee\xec</h1>'), 'latin1'), {
        headers: { 'Content-Type': 'text/html; charset=windows-1251' },
      }),
      warcResponse(`${SITE}/c`, chunked(gzipSync(pageOf('<h1>c</h1>'))), {
        headers: { 'Transfer-Encoding': 'chunked', 'Content-Encoding': 'gzip' },
      }),
      warcResponse(`${SITE}/d`, brotliCompressSync(pageOf('<h1>d</h1>')), { headers: { 'Content-Encoding': 'br' } }),
      named('unpacked', { headers: { 'Transfer-Encoding': 'chunked', 'Content-Encoding': 'gzip' } }),
      warcResponse(`${SITE}/film.mp4`, randomBytes(5e6), { headers: { 'Content-Type': 'video/mp4' } }),
      warcResponse(`${SITE}/robots.txt`, 'User-agent: *', { headers: { 'Content-Type': 'text/plain' } }),
      named('moved', { status: 301 }),
      named('gone', { status: 404 }),
      named('busy', { status: 503 }),
      warcRecord('resource', `${SITE}/e`, pageOf('<h1>e</h1>'), { 'Content-Type': 'text/html' }),
      named('a'),
    ]);
    const { texts, problems, records, isComplete } = await headingsIn(archive);
    expect([texts, problems, isComplete]).toEqual([
      ['a', 'дом', 'c', 'd', 'unpacked', 'e', 'a'],
      ['warn site-busy'],
      true,
    ]);
    expect(records.slice(0, 2).map(({ _source }) => _source)).toEqual([`${SITE}/a`, `${SITE}/b`]);
    expect((await headingsIn(archive, '#/unp')).texts).toEqual(['unpacked']);
  });

  test.each([
    ['a length that is too short', named('x', { warc: { 'Content-Length': 70 } }), 'damaged-record'],
    ['a length that is too long', named('x', { warc: { 'Content-Length': 170 } }), 'damaged-record'],
    ['no length', named('x', { warc: { 'Content-Length': 'many' } }), 'damaged-record'],
    ['no record at all', Buffer.from('Lost+found\r\n\r\n'), 'damaged-record'],
    ['a page that the crawler cut', named('x', { warc: { 'WARC-Truncated': 'length' } }), 'cut-off'],
  ])('loses only the record with %s', async (_, damaged, code) => {
    expect(await headingsIn(pack([named('a'), damaged, named('b')]))).toMatchObject({
      texts: ['a', 'b'],
      problems: [code],
      isComplete: false,
    });
  });

  test('gives the pages that match their digests, in any spelling', async () => {
    const digest = (name, encoding) =>
      createHash('sha1')
        .update(pageOf(`<h1>${name}</h1>`))
        .digest(encoding);
    const signed = (name, written) => named(name, { warc: { 'WARC-Payload-Digest': written } });
    const archive = pack([
      signed('a', 'sha1:MYLDNGYLZEJBWYSILRWJORJXIGYFXDSY'),
      signed('b', `sha1:${digest('b', 'hex')}`),
      signed('c', `SHA-1:${digest('c', 'base64')}`),
      signed('d', 'blake3:unknown'),
    ]);
    expect(await headingsIn(archive)).toMatchObject({ texts: ['a', 'b', 'c', 'd'], problems: [] });
  });

  test('gives what comes before a cut', async () => {
    const archive = pack([
      named('a'),
      named('b'),
      warcResponse(`${SITE}/c`, pageOf(`<h1>c</h1>${randomBytes(900).toString('hex')}`)),
    ]);
    expect(await headingsIn(archive.subarray(0, -500))).toMatchObject({
      texts: ['a', 'b'],
      problems: ['damaged-record'],
    });
  });

  test('has the links of its pages lead to its other pages, and never to the web', async () => {
    const list = (links) => pageOf(links.map((link) => `<a class=item href=${link}>More</a>`).join(''));
    const archive = pack([
      named('oak'),
      warcResponse(`${SITE}/list/1`, list(['/oak', '/old#top'])),
      named('old', { status: 301, headers: { Location: '/elm' } }),
      warcResponse(`${SITE}/list/2`, list(['/lost'])),
      named('elm'),
    ]);
    const wrapper = await compile(`@record item
      @hide details
      item(S,X) <- document(_,S), subelem(S,css(".item"),X).
      details(S,X) <- item(_,S), getDocument(S,X).
      name(S,X) <- details(_,S), subelem(S,css("h1"),X).`);
    const warnings = [];
    const file = join(folderWith({ 'a.warc': archive }), 'a.warc');
    const { records } = await run(wrapper, `${file}#/list/`, { reporter: { warn: ({ code }) => warnings.push(code) } });
    const names = [];
    for await (const { name } of records) names.push(name);
    expect([names.flat().filter(Boolean), warnings]).toEqual([['oak', 'elm'], ['not-saved']]);
  });
});

describe('a crawl that is parted into several archives', () => {
  const list = pageOf('<a class=item href=/oak>More</a><a class=item href=/old>More</a>');
  const parts = {
    'a-0.warc': Buffer.concat([warcResponse(`${SITE}/list`, list), named('oak')]),
    'a-1.warc': named('old', { status: 301, headers: { Location: '/elm' } }),
    'a-2.warc': Buffer.concat([named('elm'), warcResponse(`${SITE}/oak`, pageOf('<h1>later oak</h1>'))]),
    'a-meta.warc': warcRecord('warcinfo', '', 'software: test'),
  };

  test.each([
    ['a glob', ['a-*.warc']],
    ['one by one', Object.keys(parts)],
  ])('is read as one, if named as %s', async (_, files) => {
    const folder = folderWith(parts);
    const pages = files.map((file) => join(folder, `${file}#/list`));
    const wrapper = await compile(`@record item
      @hide details
      item(S,X) <- document(_,S), subelem(S,css(".item"),X).
      details(S,X) <- item(_,S), getDocument(S,X).
      name(S,X) <- details(_,S), subelem(S,css("h1"),X).`);
    const { records, verdict } = await run(wrapper, pages, { strict: true });
    const names = [];
    for await (const { name } of records) names.push(name);
    expect([names.flat(), verdict.isComplete]).toEqual([['oak', 'elm'], true]);
  });

  test('fails once if no part has a page', async () => {
    const problems = [];
    await select('h1', join(folderWith(parts), '*.warc#/none'), {
      reporter: { fail: ({ code }) => problems.push(code) },
    });
    expect(problems).toEqual(['no-pages']);
  });
});

test('pages that an archive only refers to are told of', async () => {
  const revisit = warcRecord('revisit', `${SITE}/b`, 'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n');
  const { texts, problems } = await headingsIn(Buffer.concat([named('a'), revisit]));
  expect([texts, problems]).toEqual([['a'], ['warn revisit']]);
});

test('pages of an archive that have no table are no failure', async () => {
  const table = pageOf('<table><tr><th>Size<th>Chest<tr><td>S<td>90<tr><td>M<td>98</table>');
  const folder = folderWith({ 'a.warc': Buffer.concat([named('a'), warcResponse(`${SITE}/sizes`, table)]) });
  const found = await tables(join(folder, 'a.warc'));
  expect([found.length, found.verdict.isComplete]).toEqual([1, true]);
});

test('a flipped bit costs its own gzip member, wherever it is', async () => {
  const members = ['a', 'x', 'b'].map((name) => gzipSync(named(name)));
  // The bytes from 4 to 9 of a member's header, and its last four, say nothing about its content.
  for (const at of [0, 1, 10, 11, 40, 80, 120, members[1].length - 12, members[1].length - 6]) {
    const archive = Buffer.concat(members);
    archive[members[0].length + at] ^= 0x10;
    expect(await headingsIn(archive), `byte ${at}`).toMatchObject({ texts: ['a', 'b'], problems: ['damaged-record'] });
  }
});

test('a file that is no archive, or holds no page, says so', async () => {
  for (const [bytes, code] of [
    ['', 'no-pages'],
    [pageOf('<h1>a'), 'damaged-record'],
    [warcRecord('conversion', SITE, 'Text'), 'no-pages'],
  ])
    expect((await headingsIn(bytes)).problems).toEqual([code]);
});

test('read and auto take an archive, with the date of its crawl', async () => {
  const items = ['Oak shelf', 'Elm stool', 'Ash table', 'Yew chair'].map(
    (name, index) => `<li class=product><h2><a href=/p/${index}>${name}</a></h2><span class=price>$${index}9.00</span>`,
  );
  const file = join(
    folderWith({ 'a.warc': warcResponse(`${SITE}/all`, pageOf(`<h1>Furniture</h1><ul>${items.join('')}</ul>`)) }),
    'a.warc',
  );
  expect((await read(file))[0].markdown).toContain(`(${SITE}/p/1)`);
  const { records } = await auto(file, { provenance: true, baseUrl: 'https://other.example/' });
  expect(records[1]).toMatchObject({ url: `${SITE}/p/1`, _provenance: { url: { fetchedAt: '2024-05-01T08:00:00Z' } } });
});

test('a folder of archives is read in order by threads, and its failed pages can be read again', async () => {
  const names = Array.from({ length: 40 }, (_, index) => `n${index}`);
  const cwd = folderWith({
    'crawl/2.warc.gz': PACKINGS['gzipped by record'](names.slice(0, 20).map((name) => named(name))),
    'crawl/10.warc.gz': PACKINGS['gzipped whole']([
      ...names.slice(20).map((name) => named(name)),
      warcResponse(`${SITE}/other`, pageOf(`<h2>Other</h2>${' '.repeat(5000)}`)),
    ]),
    'tmp/.keep': '',
  });
  const options = { cwd, env: { TMPDIR: join(cwd, 'tmp') } };
  const first = await wrapsmith(
    ['select', 'h1', 'crawl', '-j', '2', '--max-page-size', '2kB', '--failed', 'failed.txt', '--format', 'jsonl'],
    options,
  );
  expect([first.status, jsonLines(first.stdout).map(({ text }) => text)]).toEqual([1, names]);
  expect(readFileSync(join(cwd, 'failed.txt'), 'utf8')).toMatch(/^crawl\/10.warc.gz#record=0\.\d+$/m);
  const again = await wrapsmith(['select', 'h2', '@failed.txt', '--format', 'jsonl'], options);
  expect([again.status, jsonLines(again.stdout)]).toMatchObject([0, [{ text: 'Other', _source: `${SITE}/other` }]]);
  expect(readdirSync(join(cwd, 'tmp')).filter((name) => name.startsWith('wrapsmith'))).toEqual([]);
});

test.each(['WARC-Payload-Digest', 'WARC-Block-Digest'])(
  'a plain record that is unlike its %s fails alone',
  async (name) => {
    const damaged = named('x', { warc: { [name]: 'sha1:MYLDNGYLZEJBWYSILRWJORJXIGYFXDSY' } });
    expect(await headingsIn(Buffer.concat([named('a'), damaged, named('b')]))).toMatchObject({
      texts: ['a', 'b'],
      problems: ['damaged-record'],
    });
  },
);
