import { join } from 'node:path';
import { expect, test } from 'vitest';
import { select } from '../../src/index.js';
import { folderWith } from '../support/cli.js';

test('matches that would repeat thousands of levels are refused, and a few of them are not', async () => {
  const html = `<html><body>${'<table><tr><td>a<td>'.repeat(3000)}<b>end</b>${'</table>'.repeat(3000)}</body></html>`;
  const page = join(folderWith({ 'deep.html': html }), 'deep.html');
  const reporter = { warn() {} };
  await expect(select('td', page, { reporter })).rejects.toMatchObject({ problem: { code: 'too-deep' } });
  expect((await select('b', page, { reporter })).map(({ text }) => text)).toEqual(['end']);
});
