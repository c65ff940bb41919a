import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { root, wrapsmith } from '../support/cli.js';

const names = readdirSync(join(root, 'src/cli/commands')).map((file) => basename(file, '.ts'));

function helpOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help;
}

test.each(names)('the help of %s has an example, which uses only flags that exist', async (name) => {
  const command = new Command(name);
  (await import(`../../src/cli/commands/${name}.ts`)).define(command);
  for (const each of [command, ...command.commands]) {
    const words = each === command ? name : `${name} ${each.name()}`;
    const examples = helpOf(each).match(new RegExp(`^  wrapsmith ${words}\\b.*`, 'gm')) ?? [];
    expect(examples, words).not.toEqual([]);
    const known = each.options.flatMap(({ short, long }) => [short, long]);
    expect(known, words).toEqual(expect.arrayContaining(examples.join(' ').match(/(?<= )--?[a-z][a-z-]*/g) ?? []));
  }
});

test('every command is in the main help and in the manual', async () => {
  const { stdout } = await wrapsmith(['--help']);
  const manual = readFileSync(join(root, 'docs/cli.md'), 'utf8');
  expect(names.filter((name) => !stdout.includes(`\n  ${name} `) || !manual.includes(`\`${name}\``))).toEqual([]);
});
