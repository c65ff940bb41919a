import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileHel } from '../../../src/extract/hel/compile.js';
import { nslOf } from '../../../src/extract/hel/nsl.js';
import { helPathsOf } from '../../../src/extract/hel/wizard.js';
import { parsePage } from '../../../src/page/page.js';
import { randomPages } from '../../support/random-pages.js';

const find = (text, html) => compileHel({ file: 'query', text })(parsePage(html));

const towns = `<h1>Towns</h1><img src=map.png><table><tbody><tr><td>Shady Grove<td>Aeolian
<tr><td><a href=o><b>Over the River</b>, Charlie</a><td>Dorian</table><a href=end>End</a>`;
const quotes = `${'<table></table>'.repeat(5)}<table><tr><td>AOL<td>1<td>90<tr><td>IBM<td>2<td>120<tr><td>LU<td>3</table>`;
const stock = `<center><table><tr><td colspan=7><b>IBM Corp</b> (NYSE:IBM)
<tr><td>Last <b>120</b><td>+2 (+1.7%)<td><td>Volume<br>900
<tr><td>Day’s Range 118 - 121<tr><td>Year Range 80 - 139</table></center>`;

test.each([
  // The examples of the W4F slides.
  ['html.body->a[*].txt', towns, ['Over the River, Charlie', 'End']],
  ['html.body.table[0].tr[1-].td[0].txt', towns, ['Over the River, Charlie']],
  ['html.body.img[0].getAttr(src)', towns, 'map.png'],
  ['html.body.table[0].tr[1].td[0].a[0].b[0].pcdata[0].txt', towns, 'Over the River'],
  ['html->img[0].getAttr(src)', towns, 'map.png'],
  ['html.h1[0]->img[0].getAttr(src)', towns, 'map.png'],
  ['html->tr[1]->pcdata[0].txt', towns, 'Over the River'],
  ['html->pcdata[6].txt', towns, 'End'],
  ['html->pcdata[7].txt', towns, null],
  ['html->table[5].tr[i].td[2].txt where html->table[5].tr[i].td[0].txt = “IBM”', quotes, ['120']],
  ['table.tr[1].td[1].txt, match /[(](.*?)[)]/', stock, '+1.7%'],
  ['table.tr[2].td[0].txt, match/Day’s Range (.*)/, split /-/', stock, ['118', '121']],
  [
    'table.tr[i].td[0].txt where table.tr[i].td[0].txt =~ /Range/',
    stock,
    ['Day’s Range 118 - 121', 'Year Range 80 - 139'],
  ],
  ['table.tr[i].td[0].txt where table.tr[i].td[0].txt =~ /Range/ !', stock, 'Day’s Range 118 - 121'],
  // Indexes, nulls and levels.
  ['table[5].tr[*].td[2].txt', quotes, ['90', '120', null]],
  ['table[5].tr[2,0].td.txt', quotes, ['AOL', 'LU']],
  ['table[5].tr[0-1,1-1].td.txt', quotes, ['AOL', 'IBM']],
  ['table[5].tr[7-].txt', quotes, []],
  ['table[6].tr[*].txt', quotes, null],
  ['table[5].tr[i:1-].td[i].txt', quotes, ['2', null]],
  ['table[5].tr[i].td[j].txt where table[5].tr[i].td[j].txt =~ /^\\d\\d/', quotes, [['90'], ['120'], []]],
  ['table[5].tr[i].td.txt where table[5].tr[i].td[2].txt != "90"', quotes, ['IBM']],
  ['table[5].tr[i].td.txt where table[5].tr[i].td[1].txt > 1 and table[5].tr[i].numberOf(td) = 3', quotes, ['IBM']],
  ['table[5].tr[i].txt where table[5].tr[i].td[*].txt = 7 !', quotes, null],
  ['table.tr[1] ( .td[1].txt # .td.a ( .getAttr(href) # .b.src ) )', towns, ['Dorian', ['o', '<b>Over the River</b>']]],
  ['table.tr[2].txt, match /(\\d+) - (\\d+)(x)?/', stock, ['118', '121', null]],
  ['table.tr[2].txt, split /-/, match /\\d$/', stock, ['8', '1']],
  ['html.items[*].name.txt', '{"items": [{"name": "a"}, {"name": "b"}]}', ['a', 'b']],
])('%s', (rule, html, nsl) => {
  expect(nslOf(find(rule, html))).toEqual(nsl);
});

test("both of the wizard's paths lead back to the node", () => {
  const property = fc.property(randomPages, (html) => {
    const page = parsePage(html);
    for (let node = 1; node < page.tree.size; node++) {
      if (!page.tree.isSelectable(node)) continue;
      for (const path of Object.values(helPathsOf(page.tree, node))) {
        expect(compileHel({ file: 'query', text: `${path}.txt` })(page).node, path).toBe(node);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
