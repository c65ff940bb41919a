import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bin, folderWith, root, wrapsmith } from '../support/cli.js';
import { startRegister } from '../support/register.js';

test('the guide collects the register, its PDFs and the source of each value', async () => {
  const origin = await startRegister();
  const guide = readFileSync(join(root, 'docs/guide-login.md'), 'utf8').replaceAll('http://127.0.0.1:8123', origin);
  const blocks = (language) =>
    [...guide.matchAll(new RegExp(`^\`{3}${language}\\b.*?\n(.*?)^\`{3}`, 'gms'))].map((match) => match[1]);
  const cwd = folderWith({ 'register.elog': blocks('elog')[0] });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');

  const script = [`wrapsmith() { "${process.execPath}" "${bin}" "$@"; }`, ...blocks('sh').slice(1)].join('\n');
  const { status, stderr } = spawnSync('bash', ['-ec', script], { cwd, encoding: 'utf8' });
  expect(status, stderr).toBe(0);

  const records = JSON.parse(read('register.json'));
  expect(records.map(({ number }) => number)).toEqual(Array.from({ length: 12 }, (_, index) => `R-${101 + index}`));
  expect(records[11]).toMatchObject({
    name: 'Elm Tools',
    founded: '2012-03-12',
    capital: { amount: 60000, currency: 'EUR' },
  });
  expect(records[0]._provenance.capital).toMatchObject(JSON.parse(blocks('json')[0]));
  expect(records[11]._provenance.name.page).toBe(`${origin}/companies?page=3`);
  expect([readdirSync(join(cwd, 'extracts')).length, read(records[11].extract_path)]).toEqual([
    12,
    expect.stringMatching(/^%PDF.*Elm Tools/s),
  ]);
  expect(['first.csv', 'second.csv'].map((name) => read(name).match(/^R-/gm)?.length ?? 0)).toEqual([12, 0]);
  expect(statSync(join(cwd, 'session.json')).mode & 0o777).toBe(0o600);
  expect(read('session.json') + read('register.json') + stderr).not.toContain('open-sesame');

  writeFileSync(join(cwd, 'session.json'), read('session.json').replace(/"value": "/, '$&old'));
  const expired = await wrapsmith(['run', 'register.elog', '--session', 'session.json', '-o', 'register.json'], {
    cwd,
  });
  expect([expired.status, JSON.parse(read('register.json')).length]).toEqual([1, 12]);
  expect(expired.stderr).toContain(blocks('text')[0]);
}, 300_000);
