import { describe, expect, test } from 'vitest';
import { cutsFor } from '../../src/learn/fields/cuts.js';
import { weakRulesOf } from '../../src/learn/verify.js';
import { each, learnFrom } from './support.js';

const rows = (facts) =>
  `<table>${each(Object.entries(facts), ([label, text]) => `<tr><td>${label}<td>${text}`)}</table>`;
const lines = (facts) => `<div>${each(Object.entries(facts), ([label, text]) => `<b>${label}:</b> ${text}<br>`)}</div>`;
const links = (names) => names.map((name) => `<a href="#${name}">${name}</a>`).join(', ');
const jsonLd = (data) => `<h1>Lamp</h1><script type="application/ld+json">${JSON.stringify(data)}</script>`;

describe('one example carries over to another page', () => {
  test.each([
    [
      'a label, when rows come and go',
      [rows({ Colour: 'Red', Weight: '2 kg' }), { mass: '2 kg' }],
      [rows({ Size: 'L', Colour: 'Blue', Weight: '5 kg', Age: '3' }), { mass: '5 kg' }],
    ],
    [
      'nothing, and not the neighbour, when the label is gone',
      [`<h1>Lamp</h1>${rows({ Colour: 'Red', Weight: '2 kg' })}`, { name: 'Lamp', weight: '2 kg' }],
      [`<h1>Rug</h1>${rows({ Colour: 'Blue', Size: 'L' })}`, { name: 'Rug', weight: null }],
    ],
    [
      'bare text after a label',
      [lines({ Author: 'Ann Lee', Publisher: 'Reed' }), { house: 'Reed' }],
      [lines({ Publisher: 'Finch & Co', Pages: '12' }), { house: 'Finch & Co' }],
    ],
    [
      'labels that differ in a number only',
      [lines({ 'ISBN 10': '0306406152', 'ISBN 13': '9780306406157' }), { code: '9780306406157' }],
      [lines({ Pages: '9', 'ISBN 10': '1861978766', 'ISBN 13': '9781861978769' }), { code: '9781861978769' }],
    ],
    [
      'a label with a count in it',
      ['<h3>About</h3><p>Brass</p><h3>Reviews (12)</h3><p>Fine</p>', { verdict: 'Fine' }],
      ['<h3>Reviews (7)</h3><p>Poor</p><h3>About</h3><p>Oak</p>', { verdict: 'Poor' }],
    ],
    [
      "the label that is the field's name, of two places with the value",
      [
        '<p><b>Admissions:</b> <i>elm.example</i></p><p><span>Website</span> <i>elm.example</i></p>',
        { website: 'elm.example' },
      ],
      [
        '<p><b>Admissions:</b> <i>join.ash.example</i></p><p><span>Website</span> <i>ash.example</i></p>',
        { website: 'ash.example' },
      ],
    ],
    [
      'no label that holds the data',
      ['<h1>Rosa Diner</h1><h3>Menu for Rosa Diner</h3><p class="x1">Soup</p>', { name: 'Rosa Diner', dish: 'Soup' }],
      ['<h1>Blue Cafe</h1><h3>Menu for Blue Cafe</h3><p class="x1">Cake</p>', { name: 'Blue Cafe', dish: 'Cake' }],
    ],
    [
      'itemprop, when classes change',
      ['<span class="a">Acme</span><span class="big" itemprop="model">K2</span>', { kind: 'K2' }],
      ['<span class="big">Acme</span><b class="huge" itemprop="model">K9</b>', { kind: 'K9' }],
    ],
    [
      'the lasting part of a generated class',
      ['<p class="Card_note__a1B2c">New</p><p class="Card_price__x7Yz9">$5</p>', { cost: '$5' }],
      ['<p class="Card_price__Qq3r4">$7</p><p class="Card_note__0Pp8w">Old</p>', { cost: '$7' }],
    ],
    [
      'part of a text, after a label',
      ['<p class="meta">Ref: A-17 | Weight: 2 kg | Made in Peru</p>', { weight: '2 kg' }],
      ['<p class="meta">Weight: 14.5 kg | Ref: B-2</p>', { weight: '14.5 kg' }],
    ],
    [
      'parts of a text, between signs',
      ['<h1>Night Train (1999)</h1>', { title: 'Night Train', year: '1999' }],
      ['<h1>A Very Long Way Home (2004)</h1>', { title: 'A Very Long Way Home', year: '2004' }],
    ],
    [
      'a run of siblings',
      ['<div class="post"><h2>Hi</h2><p>One.</p><p>Two.</p><footer>Share</footer></div>', { body: 'One. Two.' }],
      ['<div class="post"><h2>Yo</h2><p>A.</p><p>B.</p><p>C.</p><footer>Share</footer></div>', { body: 'A. B. C.' }],
    ],
    [
      'an attribute',
      ['<div class="stars" data-rating="4.5"></div><p>Nice</p>', { rating: '4.5' }],
      ['<p>Poor</p><div class="stars" data-rating="2.0"></div>', { rating: '2.0' }],
    ],
    [
      'embedded JSON',
      [jsonLd({ mpn: 'Z1', offers: { sku: 'LL-17' } }), { sku: 'LL-17' }],
      [jsonLd({ offers: { price: 3, sku: 'LL-99' }, mpn: 'Z2' }), { sku: 'LL-99' }],
    ],
    [
      "an image's address",
      ['<img src="/logo.png"><img class="photo" src="a.jpg">', { photo: 'https://shop.example/list/a.jpg' }],
      ['<img src="/logo.png"><img class="photo" src="/b.jpg">', { photo: 'https://shop.example/b.jpg' }],
    ],
    [
      'a list',
      [`<p><b>Cast:</b> ${links(['Al'])}<p><b>Genres:</b> ${links(['Drama', 'War'])}`, { kinds: ['Drama', 'War'] }],
      [`<p><b>Genre:</b> ${links(['Comedy'])}<p><b>Cast:</b> ${links(['Bo', 'Cy'])}`, { kinds: ['Comedy'] }],
    ],
    [
      'a list that shares its element with other fields',
      [lines({ By: links(['Al', 'Bo']), Tags: links(['Red', 'Old']), Shop: links(['Elm']) }), { tags: ['Red', 'Old'] }],
      [
        lines({ By: links(['Cy']), Tags: links(['A1', 'B2', 'C3']), Shop: links(['Ash']) }),
        { tags: ['A1', 'B2', 'C3'] },
      ],
    ],
    [
      'a list in one text',
      ['<p class="tags">Tags: red, old oak</p>', { tags: ['red', 'old oak'] }],
      ['<p class="tags">Tags: new, tall, thin</p>', { tags: ['new', 'tall', 'thin'] }],
    ],
    [
      'a list without its subheadings',
      ['<ul class="parts"><li>1 egg<li><b>For the sauce</b><li>Salt<li>Oil</ul>', { parts: ['1 egg', 'Salt', 'Oil'] }],
      ['<ul class="parts"><li><b>Dough</b><li>Flour<li>Water</ul>', { parts: ['Flour', 'Water'] }],
    ],
    [
      'a list without the lines that end in a colon',
      ['<ul class="parts"><li>1 egg<li>For the sauce:<li>Salt<li>Oil</ul>', { parts: ['1 egg', 'Salt', 'Oil'] }],
      ['<ul class="parts"><li>Dough:<li>Flour<li>Water</ul>', { parts: ['Flour', 'Water'] }],
    ],
    [
      'a list that comes in several parts, by the headings around it',
      ['<h2>Parts</h2><ul><li>1 egg<li>Salt</ul><h2>Method</h2><ul><li>Mix<li>Bake</ul>', { parts: ['1 egg', 'Salt'] }],
      [
        '<h2>Parts</h2><p>Dough</p><ul><li>Flour<li>Water</ul><p>Filling</p><ul><li>Jam</ul><h2>Method</h2><ul><li>Roll</ul>',
        { parts: ['Flour', 'Water', 'Jam'] },
      ],
    ],
    [
      'a code whose letters and digits come in another order',
      ['<p class="ref">Code: B07FW264 Available</p>', { code: 'B07FW264' }],
      ['<p class="ref">Code: 9XK41LMQ Sold out</p>', { code: '9XK41LMQ' }],
    ],
    [
      "no id that is made of the page's heading",
      ['<h1 id="brass-desk-lamp">Brass desk lamp</h1>', { name: 'Brass desk lamp' }],
      ['<h1 id="wool-rug">Wool rug</h1>', { name: 'Wool rug' }],
    ],
    [
      'a list without its check boxes',
      ['<ul class="parts"><li>▢ 1 egg<li>▢ Salt</ul>', { parts: ['1 egg', 'Salt'] }],
      ['<ul class="parts"><li>▢ Flour<li>▢ Water</ul>', { parts: ['Flour', 'Water'] }],
    ],
    [
      'a list whose values are wrapped to different depths',
      [
        '<p class="parts"><span><span>Egg</span></span><br><u><span>Salt</span></u><br><span><span><span>Oil</span></span></span> Mix well',
        { parts: ['Egg', 'Salt', 'Oil'] },
      ],
      [
        '<p class="parts"><span><span><span>Flour</span></span></span><br><span>Water</span> Knead',
        { parts: ['Flour', 'Water'] },
      ],
    ],
    [
      'a list of one value',
      ['<ul class="authors"><li>Ann Lee</ul><ul><li>Home</ul>', { authors: ['Ann Lee'] }],
      ['<ul class="authors"><li>Bo Yu<li>Cy Oz</ul><ul><li>Home</ul>', { authors: ['Bo Yu', 'Cy Oz'] }],
    ],
    [
      'a value without the separator before it',
      ['<p><b>Colour</b>: Red</p><p><b>Size</b>: L</p>', { colour: 'Red' }],
      ['<p><b>Size</b>: M</p><p><b>Colour</b>: Sea green</p>', { colour: 'Sea green' }],
    ],
    [
      'Japanese',
      ['<dl><dt>色<dd>赤<dt>産地<dd>京都府</dl>', { 産地: '京都府' }],
      ['<dl><dt>産地<dd>奈良県<dt>色<dd>青</dl>', { 産地: '奈良県' }],
    ],
    [
      'field names that are no pattern names',
      [
        '<h1>Lamp</h1><p class="cost">$5</p><p id="by">Al</p>',
        { document: 'Lamp', 'Price ($)': '$5', '2nd "name"': 'Al' },
      ],
      [
        '<h1>Rug</h1><p class="cost">$9</p><p id="by">Bo</p>',
        { document: 'Rug', 'Price ($)': '$9', '2nd "name"': 'Bo' },
      ],
    ],
  ])('%s', (_why, example, [html, record]) => {
    const { run } = learnFrom([example]);
    expect(run(example[0])).toEqual([example[1]]);
    expect(run(html)).toEqual([record]);
  });
});

test('layouts that differ get a rule each', () => {
  const { run, elog } = learnFrom([
    ['<h1>Lamp</h1><span class="price">$5</span>', { price: '$5' }],
    ['<h1>Rug</h1><p>Soft</p><div id="deal">$9</div>', { price: '$9' }],
  ]);
  expect(run('<div id="deal">$1</div>')).toEqual([{ price: '$1' }]);
  expect(run('<span class="price">$2</span>')).toEqual([{ price: '$2' }]);
  expect(elog).toContain('% Or else by');
});

test('a rule by a label is likelier to hold than one by position', () => {
  const probabilityOf = (html) => learnFrom([[html, { weight: '2 kg' }]]).plan.fields[0].probability;
  const labelled = probabilityOf(rows({ Colour: 'Red', Weight: '2 kg' }));
  expect(labelled).toBeGreaterThan(0.8);
  expect(probabilityOf('<p>14</p><p>15</p><p>16</p><p>2 kg</p><p>17</p>')).toBeLessThan(labelled);
});

test('a rule that is unlikely to hold gets a warning', () => {
  const fieldWith = (probability) => ({ name: 'price', routes: [{ basis: 'its position' }], probability });
  expect(weakRulesOf({ fields: [0.45, 0.9, undefined].map(fieldWith) })).toMatchObject([
    { code: 'weak-rule', cause: expect.stringMatching(/"price" rests on its position.* 0\.45/) },
  ]);
});

test('a cut that counts commas counts each once, and so gives up at once on a long text', () => {
  const cuts = cutsFor('a, '.repeat(20), 'Ann Lee', ' und Bo', { isTemplate: () => true });
  const counting = new RegExp(cuts.find(({ regex }) => /,.*\{20\}.*und/.test(regex)).regex, 'u');
  expect(counting.exec(`${'b, '.repeat(20)}Cy Oz und Al`)[1]).toBe('Cy Oz');
  expect(counting.test('b, '.repeat(60))).toBe(false);
});

test('null rules out what would find something there', () => {
  const sale = (price) => `<h1>A</h1><div class="sale"><b class="price">${price}</b></div>`;
  const plain = '<h1>A</h1><div><b class="price">$7</b></div>';
  const { run } = learnFrom([
    [sale('$5'), { name: 'A', offer: '$5' }],
    [plain, { name: 'A', offer: null }],
  ]);
  expect([sale('$6'), plain].map((html) => run(html)[0].offer)).toEqual(['$6', null]);
});

test('pages without examples rule out a mark that only the example has', () => {
  const page = (kind, name) => `<div class="maker"><span class="firm-${kind}">${name}</span></div><span>Help</span>`;
  const example = [page('gold', 'Acme'), { firm: 'Acme' }];
  expect(learnFrom([example]).run(page('iron', 'Dyne'))).not.toEqual([{ firm: 'Dyne' }]);
  const { run } = learnFrom([example], { also: [page('silver', 'Bolt'), page('bronze', 'Core')] });
  expect(run(page('iron', 'Dyne'))).toEqual([{ firm: 'Dyne' }]);
});

test.each([
  ['en', '$1,249.00', '$1,249.00', 'money'],
  ['de', '1.249,50', '1.249,50', 'number'],
  ['de', '1.249,50', 1249.5, 'number'],
  ['en', '3 March 2024', '3 March 2024', 'date'],
  ['en', '3 March 2024', '2024-03-03', 'date'],
  ['en', '00417', '00417', undefined],
])('in %s, %s given as %j has the type %s', (language, shown, given, type) => {
  const { plan } = learnFrom([[`<html lang="${language}"><h1>Lamp</h1><p class="v">${shown}</p>`, { value: given }]]);
  expect(plan.fields[0].type).toBe(type);
});

test('the locale is written into the wrapper', () => {
  const { run } = learnFrom([['<html lang="de"><p class="weight">1.249,50</p>', { weight: '1.249,50' }]]);
  expect(run('<p class="weight">2.500</p>', {})).toEqual([{ weight: 2500 }]);
});

test.each([
  ['<h1>Brass desk lamp</h1><p>Oak</p>', { name: 'Bras desk lamps' }, /nearest text is "Brass desk lamp"/],
  ['<div id="app"></div><script src="app.js"></script>', { name: 'Lamp' }, /--browser/],
  ['<p>45</p>', { rating: '4.5' }, /"4.5" of "rating" is not on the page/],
  ['<script type=application/ld+json>{}</script><p>Rug</p>', { name: 'Lamp' }, /Copy the value as the page shows/],
  ['<p>Lampshade</p>', { name: 'Lamp' }, /not on the page/],
  ['<p>Lamp</p>', { name: 'Lamp', price: null }, /no example has a value for "price"/],
  ['<p>Lamp</p>', {}, /there is no example/],
])('%s with %j is refused', (html, record, message) => {
  expect(() => learnFrom([[html, record]])).toThrow(message);
});
