import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alignedTables } from '../../../src/extract/tables/aligned/tables.js';
import { linesOf, tablesIn } from './support.js';

const PORTS = ['Port|Ships|Tonnes', 'Le Havre|120|4500', 'Cadiz||3100', 'Gdynia|7|990'];
const SPACED = `Port       Ships   Tonnes
Le Havre     120     4500
Cadiz                3100
Gdynia         7      990`;
const DRAWN = `+----------+-------+--------+
| Port     | Ships | Tonnes |
+----------+-------+--------+
| Le Havre |   120 |   4500 |
| Cadiz    |       |   3100 |
| Gdynia   |     7 |    990 |
+----------+-------+--------+`;

test.each([
  ['spaces', SPACED],
  ['a BOM and CRLF', `\ufeff${SPACED.replaceAll('\n', '\r\n')}\r\n`],
  ['no-break spaces', SPACED.replaceAll(' ', '\u00a0')],
  ['a rule under the header', SPACED.replace('\n', '\n--------   -----   ------\n')],
  ['a blank line under the header', SPACED.replace('\n', '\n\n')],
  ['prose around it', `The ports reported these figures for the season.\n\n${SPACED}\n\nAll of them are provisional.`],
  ['terminal colours', SPACED.replace('Port', '\x1b[32mPort\x1b[0m')],
  ['tabs', PORTS.join('\n').replaceAll('|', '\t')],
  ['Markdown', PORTS.toSpliced(1, 0, '---|--:|--:').join('\n').replace(/^|$/gm, '|')],
  ['drawn borders', DRAWN],
  ['box characters', DRAWN.replaceAll('|', '│').replaceAll('-', '─').replaceAll('+', '┼')],
  ['markup in a pre', `<pre>${SPACED.replace('Cadiz', '<a href=c>Cadiz</a>')}</pre>`],
])('a table with %s', (_, text) => {
  expect(tablesIn(text).map(linesOf)).toEqual([PORTS]);
});

test.each([
  [
    'units under the names',
    '#Day  Wind  Rain\n#no    m/s    mm\n   1   4.5   0.0\n   2  11.0  12.5',
    ['Day / no|Wind / m/s|Rain / mm', '1|4.5|0.0', '2|11.0|12.5'],
  ],
  [
    'single spaces between figures',
    'yr mo value\n24 01 13.50\n24 02 14.25\n24 03 15.00',
    ['yr|mo|value', '24|01|13.50', '24|02|14.25', '24|03|15.00'],
  ],
  [
    'a figure that overflows its column',
    'Day Wind Sky\n  1   17 1.6\n  2   23 3.3\n  3  100 9.5\n  4  12 10.0',
    ['Day|Wind|Sky', '1|17|1.6', '2|23|3.3', '3|100|9.5', '4|12|10.0'],
  ],
  [
    'labels set flush right',
    '      K index: 23.8\n   Lift index: 1.5\nMeanest depth: 4\n  Sweat index: 81.4\n Totals index: 46.8',
    [
      'column_1|column_2',
      'K index:|23.8',
      'Lift index:|1.5',
      'Meanest depth:|4',
      'Sweat index:|81.4',
      'Totals index:|46.8',
    ],
  ],
  ['wide characters', 'City    People\n東京        14\nOsaka        3', ['City|People', '東京|14', 'Osaka|3']],
  [
    'no header',
    'Bergen   120\nCadiz     85\nGdynia   240',
    ['column_1|column_2', 'Bergen|120', 'Cadiz|85', 'Gdynia|240'],
  ],
])('%s', (_, text, lines) => {
  expect(alignedTables(text).map(linesOf)).toEqual([lines]);
});

test('a short line above is the caption', () => {
  expect(alignedTables(`Traffic in May\n\n${SPACED}`)).toMatchObject([{ caption: 'Traffic in May' }]);
});

test.each([
  ['prose', 'The harbour was busy.  Ships came\nand went all day, and nobody had\ntime to count them.  It rained.'],
  ['a numbered list', '1.  Open the box\n2.  Take out the parts\n3.  Read the leaflet'],
  ['a program', 'const width  = 10;\nconst height = 20;\nconst depth  = 30;'],
  ['highlighted code', `<pre><code class="language-js">${SPACED}</code></pre>`],
])('%s is no table', (_, text) => {
  expect(tablesIn(text)).toEqual([]);
});

test('any text gives rectangular tables or none', () => {
  const piece = fc.constantFrom(' ', '  ', '    ', '\n', '\n', '\t', '|', '---', '12', '3.5', 'Name', 'a:', '東', '#');
  const property = fc.property(fc.array(piece, { maxLength: 80, size: 'max' }), (pieces) => {
    for (const { columns, grid } of alignedTables(pieces.join(''))) {
      expect(grid.map((row) => row.length)).toEqual(grid.map(() => columns.length));
    }
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});
