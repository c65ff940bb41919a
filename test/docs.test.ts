// Runs the manual's examples. A block marked `file=NAME` is saved, and in a `console` block each `$` line is run
// and must print the lines below it, where `...` stands for any text. A page's blocks share one folder.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { escapeRegex } from '../src/syntax/regex.js';
import { bin, folderWith, root } from './support/cli.js';

const squeeze = (text) => text.replace(/\s+/g, ' ').trim();
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md'))
  .map((page) => [
    page,
    [...readFileSync(join(root, page), 'utf8').matchAll(/^```(\w*)(?: file=(\S+))?\n(.*?)^```/gms)],
  ])
  .filter(([, blocks]) => blocks.some(([, language]) => language === 'console'));

test.each(pages)('the examples in %s', (_page, blocks) => {
  const cwd = folderWith();
  cpSync(join(root, 'examples'), join(cwd, 'examples'), { recursive: true });
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(root, join(cwd, 'node_modules/wrapsmith'));
  symlinkSync(bin, join(cwd, 'node_modules/.bin/wrapsmith'));
  const env = { ...process.env, PATH: join(cwd, 'node_modules/.bin') + delimiter + process.env.PATH };

  for (const [, language, file, text] of blocks) {
    if (file) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), text);
    }
    if (language !== 'console') continue;
    for (const example of text.replaceAll('\\\n', ' ').split(/^\$ /m).slice(1)) {
      const [command, ...lines] = example.split('\n');
      const wanted = squeeze(lines.join('\n'));
      const { stdout, status } = spawnSync('bash', ['-c', `exec 2>&1; ${command}`], { cwd, env, encoding: 'utf8' });
      if (!/\berror:/.test(wanted) && !command.includes('# exits with 1'))
        expect(status, `${command}\n${stdout}`).toBe(0);
      if (wanted)
        expect(squeeze(stdout), command).toMatch(
          new RegExp(
            `^${wanted
              .split(/ ?\.\.\. ?/)
              .map(escapeRegex)
              .join('.*')}$`,
          ),
        );
    }
  }
});
