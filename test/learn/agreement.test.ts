// The learner tries rules with a quick evaluator of its own, and writes them as Elog. Both must find the same.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planOfList } from '../../src/learn/auto/auto.js';
import { findLists } from '../../src/learn/auto/lists.js';
import { valueIn } from '../../src/learn/fields/wanted.js';
import { learnPlan } from '../../src/learn/learn.js';
import { findsOf } from '../../src/learn/plan/apply.js';
import { recordsOn } from '../../src/learn/records/learn-list.js';
import { regionAt, viewOf } from '../../src/learn/view.js';
import { pageOf, wrapperOf } from './support.js';

const TEXTS = ['Price:', 'Lamp "X" (1+1)', '$5.00', 'a\\b, c | d', 'by Ann', '50% [off]', "it's", '12', '<br>', '東京'];
const MARKS = ['', '', ' class="a b"', ' class="b"', ' class="w-1/2 2x"', ` id="it's"`, ' itemprop="x y"', ' hidden'];
const { content } = fc.letrec((tie) => ({
  content: fc.array(tie('node'), { minLength: 1, maxLength: 4 }).map((nodes) => nodes.join(' ')),
  node: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'page' },
    fc.constantFrom(...TEXTS),
    fc
      .tuple(fc.constantFrom('div', 'span', 'b', 'h2', 'x-y', 'o:p'), fc.constantFrom(...MARKS), tie('content'))
      .map(([tag, mark, inner]) => `<${tag}${mark}>${inner}</${tag}>`),
  ),
}));
const pages = fc
  .tuple(content, content, content)
  .map(
    ([item, other, rest]) => `${[item, item + other, item].map((one) => `<section>${one}</section>`).join('')}${rest}`,
  );

function expectAgreement(plan, html) {
  const view = viewOf(pageOf(html));
  const records = plan.records.length > 0 ? recordsOn(view, plan.records) : [regionAt(view, 0)];
  const { run, elog } = wrapperOf({ ...plan, fields: plan.fields.map((field) => ({ ...field, trim: undefined })) });
  const found = run(html);
  for (const field of plan.fields) {
    const tried = records.flatMap((record) => findsOf(field, record).map((one) => valueIn(one, field.type === 'url')));
    expect(found.flatMap((record) => record[field.name]).filter(Boolean), elog).toEqual(tried.filter(Boolean));
  }
}

test('on rules learned from any text of any page', () => {
  const property = fc.property(pages, fc.nat(), fc.boolean(), fc.boolean(), (html, pick, isList, isMany) => {
    const page = pageOf(html);
    const shown = TEXTS.filter((text) => viewOf(page).text(0).includes(text));
    fc.pre(shown.length > 0);
    const text = shown[pick % shown.length];
    expectAgreement(learnPlan({ examples: [{ page, isList, records: [{ value: isMany ? [text] : text }] }] }), html);
  });
  fc.assert(property, { seed: 5, numRuns: 150 });
});

test('on the rules of auto', () => {
  const property = fc.property(pages, (html) => {
    const [list] = findLists(pageOf(html));
    fc.pre(list !== undefined);
    expectAgreement(planOfList(list, {}), html);
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});
