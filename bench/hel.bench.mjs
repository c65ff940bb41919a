// One job in HEL and in cheerio, from bytes to nested lists of strings.
import { deepStrictEqual } from 'node:assert';
import { loadBuffer } from 'cheerio';
import { compile } from '../dist/index.js';
import { shopPage } from './pages.mjs';
import { report, timeOf } from './support.mjs';

const pages = Array.from({ length: 100 }, (_, number) => Buffer.from(shopPage(number)));

const wrapper = compile(String.raw`EXTRACTION_RULES
main.div[i] ( .h2.txt # .h2.a.getAttr(href) # .div[1].span[0].txt, match /[\d.]+/ )
where main.div[i].div[1].span[1].txt = "In stock";`);

function withCheerio(page) {
  const $ = loadBuffer(page, { encoding: { defaultEncoding: 'utf-8' } });
  return $('main > div')
    .toArray()
    .map((element) => $(element))
    .filter((product) => product.find('.stock').text() === 'In stock')
    .map((product) => [
      product.children('h2').text(),
      product.find('h2 > a').attr('href'),
      /[\d.]+/.exec(product.find('.price').text())[0],
    ]);
}

const withHel = (page) => wrapper.extractValue(page);
deepStrictEqual(pages.map(withHel), pages.map(withCheerio));

const [ours, theirs] = [await timeOf(() => pages.map(withHel), 9), await timeOf(() => pages.map(withCheerio), 3)];
report(`${pages.length} pages`, `HEL ${ours.toFixed(0)} ms, cheerio ${theirs.toFixed(0)} ms`);
report('HEL against cheerio', `${(theirs / ours).toFixed(1)} times as fast`, '7');
