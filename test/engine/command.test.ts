import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { statusLine } from '../../src/cli/progress.js';
import { openPages } from '../../src/engine/samples.js';
import { collect } from '../../src/records/record.js';
import { bin, folderWith, jsonLines, wrapsmith } from '../support/cli.js';
import { crawl, LIST, listPage } from '../support/crawl.js';
import { startSite } from '../support/site.js';

const pagesNamed = (...paths) => Object.fromEntries(paths.map((path) => [path, `<li>${path}`]));
const manyPages = (count) => pagesNamed(...Array.from({ length: count }, (_, index) => `pages/${index}.html`));

async function runIn(files, words, options) {
  const cwd = folderWith({ 'list.elog': LIST, ...files });
  const result = await wrapsmith(['run', 'list.elog', '--format', 'jsonl', ...words], { cwd, ...options });
  const records = jsonLines(result.stdout);
  return { ...result, cwd, records, names: records.map(({ name }) => name) };
}

test('files, folders, globs, ranges, lists and standard input come in the order given', async () => {
  const files = {
    ...pagesNamed(
      'z.html',
      'in/p10.html',
      'in/p2.html',
      'in/sub/a.HTM',
      'g/a.html',
      'g/b.html',
      'r1.html',
      'r2.html',
      'lists/l.html',
    ),
    ...pagesNamed('in/.hidden.html', 'in/p2_files/frame.html', 'in/style.css'),
    'lists/all.txt': 'l.html\r\n',
  };
  const words = ['z.html', 'in', '-', 'g/*.html', 'r{1..}.html', '@lists/all.txt'];
  const { status, records } = await runIn(files, words, { input: '<li>-' });
  const expected = 'z.html in/p2.html in/p10.html in/sub/a.HTM - g/a.html g/b.html r1.html r2.html lists/l.html'.split(
    ' ',
  );
  expect([status, records]).toEqual([0, expected.map((name) => ({ name, _source: name }))]);
});

test('each bad page gets a message, and the records of the others still come', async () => {
  const files = {
    ...pagesNamed('a.html', 'b.html'),
    'empty.html': '',
    'binary.html': Buffer.from([0x50, 0x4b, 3, 4, 0, 0, 0, 0]),
    'large.html': '<li>'.repeat(300_000),
    'deep.html': `${'<span>'.repeat(100_000)}<li>deep`,
  };
  const pages = [
    'a.html',
    'empty.html',
    'binary.html',
    'missing.html',
    'large.html',
    'no*.html',
    'deep.html',
    'b.html',
  ];
  const { status, names, stderr, cwd } = await runIn(files, [
    ...pages,
    '--max-page-size',
    '1MB',
    '--failed',
    'failed.txt',
  ]);
  expect([status, names]).toEqual([1, ['a.html', 'deep', 'b.html']]);
  for (const message of [
    'empty.html: the page is empty',
    'binary.html: this is a binary',
    'missing.html: there is no',
    '--max-page-size',
    'no*.html: no file matches',
    '5 failed.',
  ])
    expect(stderr).toContain(message);
  expect(readFileSync(join(cwd, 'failed.txt'), 'utf8').match(/^[^#].*/gm)).toHaveLength(5);
});

describe('threads', () => {
  test('give the records and failures of one thread, in the same order', async () => {
    const files = { ...manyPages(3000), 'pages/2900.html': '' };
    const [one, three] = [
      await runIn(files, ['pages', '-q', '-j', '1']),
      await runIn(files, ['pages', '-q', '-j', '3']),
    ];
    expect(one.names).toEqual(Object.keys(files).filter((name) => files[name]));
    expect([three.status, three.stdout === one.stdout, three.stderr]).toEqual([1, true, one.stderr]);
  });

  test('outlive a runaway regular expression', async () => {
    const folder = folderWith({ ...manyPages(4), 'pages/1.html': `<li>${'a'.repeat(60)}!` });
    const wrapper = LIST.replace('".+"', '"^(?:a+)+$|^p.*"');
    const { names, failed } = await crawl(wrapper, folder, { jobs: 2, limits: { maxSeconds: 2 } });
    expect([names.length, failed]).toEqual([3, ['too-slow']]);
  });
});

test('a rule that matches on no page gets a warning, and no records is a failure', async () => {
  const { status, stderr } = await runIn({ 'a.html': '<p>Nothing' }, ['a.html']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/warning: list.elog:3.*\n(.*\n)*error: no records were found/);
});

test('--raw gives money one column', async () => {
  const files = { 'list.elog': `@field name money one\n${LIST}`, 'a.html': '<li>$49.90' };
  const { stdout } = await wrapsmith(['run', 'list.elog', 'a.html', '--raw', '--format', 'csv'], {
    cwd: folderWith(files),
  });
  expect(stdout.split(/\r?\n/)).toEqual(['name,_source', '$49.90,a.html', '']);
});

test('| head ends quietly', () => {
  const cwd = folderWith({ 'list.elog': LIST, 'a.html': '<li>row'.repeat(50_000) });
  const script = `set -o pipefail; "${process.execPath}" "${bin}" run list.elog a.html --format jsonl | head -1`;
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script], { cwd, encoding: 'utf8' });
  expect([status, jsonLines(stdout).length, stderr]).toEqual([0, 1, '']);
});

test('a saved page leads to saved pages, but not to other files or to the web', async () => {
  const site = await startSite({ '/': listPage(['web']) });
  const folder = folderWith({
    'saved/1.html': listPage(['a'], '2.html', '../secret.txt', site.url()),
    'saved/2.html': listPage(['b']),
    'secret.txt': listPage(['secret']),
  });
  const start = join(folder, 'saved/1.html');
  expect(await crawl(LIST, start)).toMatchObject({ names: ['a', 'b'], warned: ['not-saved'] });
  expect((await crawl(LIST, start, { hosts: ['127.0.0.1'] })).names).toEqual(['a', 'b', 'web']);
});

test('other commands get the same forms of page', async () => {
  const site = await startSite(({ query: { p }, headers }) => (headers.key && p <= 3 ? listPage([p]) : undefined));
  const pages = await collect(openPages([site.url('/?p={1..}')], { headers: { key: 'k' } }));
  expect(pages.map(({ page }) => page.source.at(-1))).toEqual(['1', '2', '3']);
});

test('the status line', () => {
  expect(statusLine({ pages: 1490, failed: 10, queued: 500, records: 1 }, 60)).toBe(
    '███████████████░░░░░ 1,490 pages, 500 queued, 10 failed, 1 record, 25.0 pages/s',
  );
});
