import { compileElog } from '../../src/extract/elog/compile.js';
import { learnPlan } from '../../src/learn/learn.js';
import { printPlan } from '../../src/learn/plan/print.js';
import { compileCss } from '../../src/page/css.js';
import { parsePage } from '../../src/page/page.js';

export const pageOf = (html) => parsePage(html, { source: 'page.html', url: 'https://shop.example/list/' });

export const nodesAt = ({ tree }, css) => compileCss(css)(tree, 0);

/** A plan's Elog, and a function that gives what the engine finds with it on a page. */
export function wrapperOf(plan) {
  const elog = printPlan(plan);
  const extractor = compileElog({ file: 'learned.elog', text: elog });
  const run = (html, options = { raw: true }) =>
    extractor
      .ownRecords(extractor.evaluate(pageOf(html), options), () => {})
      .map((record) => Object.fromEntries(Object.entries(record).filter(([name]) => name !== '_source')));
  return { plan, elog, run };
}

/** Each example is a page's HTML with its one record, or with a list of some of its many. */
export function learnFrom(examples, { also = [], ...options } = {}) {
  const exampleOf = ([html, given]) => ({ page: pageOf(html), records: [given].flat(), isList: Array.isArray(given) });
  return wrapperOf(learnPlan({ examples: examples.map(exampleOf), also: also.map(pageOf), ...options }));
}

export const each = (items, write) => items.map(write).join('\n');
