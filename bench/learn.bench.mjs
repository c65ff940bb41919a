// Learning must feel instant, and what it writes must cost little beside parsing.
import { shopPage } from './pages.mjs';
import { importSource, report, timeOf } from './support.mjs';

const { compileCss, compileElog, findLists, learnPlan, parsePage, planOfList, printPlan, textOf } = await importSource(
  'extract/elog/compile.ts',
  'learn/auto/auto.ts',
  'learn/auto/lists.ts',
  'learn/learn.ts',
  'learn/plan/print.ts',
  'page/css.ts',
  'page/page.ts',
  'page/text.ts',
);

const PRODUCTS = 200;
const RUN_PAGES = 30;
const pagesOf = (count) => Array.from({ length: count }, (_, index) => shopPage(index + 1, PRODUCTS));
const samples = pagesOf(3);

/** The first two products of a page, as a user would copy them. */
function examplesOn(html) {
  const { tree } = parsePage(html);
  const textIn = (product, css) => textOf(tree, compileCss(css)(tree, product)[0]);
  return compileCss('div.product')(tree, 0)
    .slice(0, 2)
    .map((product) =>
      Object.fromEntries(['name', 'price', 'summary'].map((name) => [name, textIn(product, `.${name}`)])),
    );
}

const examples = samples.map(examplesOn);
const learn = (recordsOn) =>
  printPlan(learnPlan({ examples: samples.map((html, index) => ({ page: parsePage(html), ...recordsOn(index) })) }));
const learnList = () => learn((index) => ({ records: examples[index] }));
const learnOneRecord = () =>
  learn((index) => ({ records: [{ title: `Catalogue, page ${index + 1}`, ...examples[index][0] }], isList: false }));

const size = `${Math.round(samples[0].length / 1000)} KB`;
const start = performance.now();
const extractor = compileElog({ file: 'learned.elog', text: learnList() });
report(`learning a list from three ${size} pages, cold`, `${(performance.now() - start).toFixed(0)} ms`, 'under 1000');
report('the same, warm', `${(await timeOf(learnList)).toFixed(0)} ms`);
report('learning one record a page from them, warm', `${(await timeOf(learnOneRecord)).toFixed(0)} ms`, 'under 1000');
const finding = await timeOf(() => planOfList(findLists(parsePage(samples[0]))[0], {}));
report('auto on one of them, warm', `${finding.toFixed(0)} ms`);

const pages = pagesOf(RUN_PAGES);
const extract = (html, options) => extractor.ownRecords(extractor.evaluate(parsePage(html), options), () => {});
if (!pages.every((html) => extract(html, {}).length === PRODUCTS))
  throw new Error('the learned wrapper misses products');
const parsing = await timeOf(() => pages.forEach((html) => parsePage(html)), 9);
for (const raw of [true, false]) {
  const running = await timeOf(() => pages.forEach((html) => extract(html, { raw })), 9);
  report(
    `the learned wrapper, ${raw ? 'raw' : 'typed'}`,
    `${(running / parsing).toFixed(2)} times parsing alone`,
    'under 2',
  );
}
