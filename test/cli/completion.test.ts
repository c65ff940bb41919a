import { execFile, spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { bin, folderWith } from '../support/cli.js';

const hasZsh = spawnSync('zsh', ['--version']).status === 0 || Boolean(process.env.CI);

const LINES = {
  tab: 'tables',
  'auto page.html --foll': 'auto page.html --follow',
  'schema a.elog --as json-': 'schema a.elog --as json-schema',
  'schema a.elog --as=x': 'schema a.elog --as=xsd',
  'completion z': 'completion zsh',
  'types lam': 'types lamps.elog',
};

/** Types the keys into a shell on a terminal of its own, which zsh provides. */
const TYPIST = `zmodload zsh/zpty
zpty shell $1
zpty -r shell greeting '*ready*'
zpty -w shell $2
while zpty -r shell line; do :; done`;

test.skipIf(!hasZsh).each([
  ['bash', 'bash --rcfile setup -i', ''],
  ['zsh', 'zsh -d -i', 'bindkey -e'],
])('Tab completes commands, flags, their values and files in %s', async (shell, command, preparation) => {
  const setup = `${preparation}\nsource <(wrapsmith completion ${shell})\nPS1='ready> '`;
  const cwd = folderWith({ setup, '.zshrc': setup, 'lamps.elog': '' });
  symlinkSync(bin, join(cwd, 'wrapsmith'));
  // Ctrl-A and Ctrl-E go to the ends of the line, which is then written down and not run.
  const keys = Object.keys(LINES).map((line) => `wrapsmith ${line}\t\x01echo \x05 >> lines\n`);
  const env = { PATH: cwd + delimiter + process.env.PATH, HOME: cwd, TERM: 'xterm' };
  await promisify(execFile)('zsh', ['-fc', TYPIST, 'typist', command, `${keys.join('')}exit`], {
    cwd,
    env,
    timeout: 100_000,
  });
  const completed = Object.values(LINES).map((line) => `wrapsmith ${line}\n`);
  expect(readFileSync(join(cwd, 'lines'), 'utf8')).toBe(completed.join(''));
});
