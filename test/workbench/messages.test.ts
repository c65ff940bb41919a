import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMAND_LINE, remediesOf, sentenceOf } from '../../workbench/ui/messages.js';
import { root } from '../support/cli.js';

/** The lines of code in a folder, without comments. */
function linesIn(folder) {
  const files = readdirSync(join(root, folder), { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  return files
    .flatMap((file) => readFileSync(join(root, folder, file), 'utf8').split('\n'))
    .filter((line) => !/^\s*(?:\/\/|\/?\*)/.test(line));
}

test.each([
  ['Name the locale with --locale, such as en or de', '', ['--locale']],
  ['Select a smaller part, or use --raw to keep it', ' Select a smaller part.', ['--raw']],
  ['Slow down with --rate, try --browser, or ask for access', ' Ask for access.', ['--rate', '--browser']],
  ['Try again later. If it is right, use "wrapsmith pipe run --accept"', ' Try again later.', ['pipe', '--accept']],
  [
    'Allow it by starting Wrapsmith with --allow-browser',
    ' Whoever starts the server can allow it.',
    ['--allow-browser'],
  ],
  ['Choose one as in "shop.db#prices"', '', ['#']],
  ['Did you mean "price"?', ' Did you mean "price"?', []],
])('on a screen, the remedy %j', (remedy, shown, controls) => {
  const problem = { code: 'any', cause: 'it failed', remedy };
  expect([sentenceOf(problem, ['--browser']), remediesOf(problem)]).toEqual([`It failed.${shown}`, controls]);
});

test.each([
  ['Raise it with --max-nodes', [], 'The limit can be raised only on the command line.'],
  [
    'Use a smaller page, or raise --max-seconds',
    [],
    'Use a smaller page. The limit can be raised only on the command line.',
  ],
  [
    'Allow more time with --timeout',
    [],
    'Try again later. A pipe’s source can wait longer with its setting “Timeout”.',
  ],
  ['Ask more slowly with --rate, or try again later', ['--rate'], 'Try again later.'],
])('the advice %j is put in plain words unless a control stands for it', (remedy, controlled, shown) => {
  expect(sentenceOf({ code: 'any', cause: 'it failed', remedy }, controlled)).toBe(`It failed. ${shown}`);
});

test('a flag in a cause becomes a setting, and quoted text stays', () => {
  const cause = '--max-pages stops at "--more"';
  expect(sentenceOf({ code: 'any', cause })).toBe('The setting “max pages” stops at "--more".');
});

test('no advice of the engine reaches a screen with its flag or command', () => {
  const texts = linesIn('src').flatMap((line) => [...line.matchAll(/(['"`])([A-Z].* .*)\1/g)].map((found) => found[2]));
  const advice = texts.filter((text) => /\s--[a-z]|wrapsmith [a-z]+ [A-Z-]/.test(text));
  expect(advice.length).toBeGreaterThan(50);
  const shown = advice.map((remedy) => sentenceOf({ code: 'any', cause: 'it failed', remedy }));
  expect(shown.filter((text) => /\s--[a-z]|wrapsmith [a-z]+ [A-Z-]/.test(text))).toEqual([]);
});

test('the screens themselves name no flag and no command', () => {
  // Left out are the keys of controls, patterns, and the variables of style sheets.
  const wording = (line) => line.replace(/'--[a-z-]+'|\(--[a-z-]+|\[\/--.*/g, '');
  const lines = [...linesIn('workbench'), ...linesIn('extension')];
  expect(lines.filter((line) => wording(line).match(COMMAND_LINE))).toEqual([]);
});
