import { expect, test } from 'vitest';
import { embeddedDataOf, propertyTexts } from '../../src/analysis/embedded-data.js';
import { parsePage } from '../../src/page/page.js';

const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const item = (html, attributes = '') =>
  `<div itemscope itemtype="https://schema.org/Thing" ${attributes}>${html}</div>`;

test.each([
  ['the value of a data element', item('<data itemprop="p" value="1299">1.3k</data>'), ['1299']],
  ['the value of a meter', item('<meter itemprop="p" value="4">four</meter>'), ['4']],
  ['the data of an object', item('<object itemprop="p" data="a.svg"></object>'), ['a.svg']],
  ['a time', item('<time itemprop="p" datetime="2024-04-03">Wednesday</time>'), ['2024-04-03']],
  ['several names on one element', item('<i itemprop="o p">a</i>'), ['a']],
  ['no property of a nested item', item('<p itemprop="o" itemscope><i itemprop="p">a</i></p>'), []],
  ['itemref', `${item('', 'itemref="far"')}<p id="far"><i itemprop="p">a</i>`, ['a']],
  ["RDFa's resource", '<p typeof="Thing"><i property="p" resource="urn:a">text</i>', ['urn:a']],
  [
    'a reference in RDFa',
    '<p typeof="Thing"><link property="p" href="#b"><p typeof="Brand" resource="#b"><i property="name">Lumo</i>',
    ['Lumo'],
  ],
  [
    'a reference in a graph',
    jsonLd({
      '@graph': [
        { '@type': 'Thing', p: { '@id': '#b' } },
        { '@id': '#b', name: 'Lumo' },
      ],
    }),
    ['Lumo'],
  ],
  [
    'two descriptions of one thing',
    jsonLd({ '@type': 'Thing', '@id': '#a', name: 'A' }) + jsonLd({ '@id': '#a', p: 'later' }),
    ['later'],
  ],
  ['a list', jsonLd({ '@type': 'Thing', p: { '@list': ['a', { '@value': 'b' }] } }), ['a', 'b']],
  ['escaped HTML', jsonLd({ '@type': 'Thing', p: '&lt;b&gt;Sea&lt;/b&gt; &amp;amp; sky' }), ['Sea & sky']],
])('embedded data gives %s', (_what, html, texts) => {
  const thing = embeddedDataOf(parsePage(html).tree).entities.find(({ types }) => types.includes('Thing'));
  expect(propertyTexts(thing, 'p')).toEqual(texts);
});
