import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explain } from '../../src/commands/explain.js';
import { folderWith, root } from '../support/cli.js';

const example = (name) => join(root, 'examples', name);
const ruleFor = ({ rules }, head) => rules.find(({ text }) => text.startsWith(`${head}(`));

test('it counts the candidates of each step, and says which step lost the last', async () => {
  const folder = folderWith({
    'w.elog': 'cost(S,X) <- document(_,S), subelem(S,?.td,X), before(S,X,"Cost",0,0).',
    'p.html': '<table><tr><td>Price<td>4</table>',
  });
  const { steps, matches } = ruleFor(await explain(join(folder, 'w.elog'), join(folder, 'p.html')), 'cost');
  expect(matches).toBe(0);
  expect(steps.at(-2).count).toBe(2);
  expect(steps.at(-1)).toEqual({ text: 'before(S,X,"Cost",0,0)', count: 0, failure: expect.any(String) });
});

test('a rule for a linked page says how to try it, and that works', async () => {
  const onList = await explain(example('shop.elog'), example('shop/page-1.html'));
  expect(ruleFor(onList, 'sku').steps[0].failure).toContain('--pattern details');
  const onDetails = await explain(example('shop.elog'), example('shop/products/oak-bookshelf.html'), {
    pattern: 'details',
  });
  expect(ruleFor(onDetails, 'sku').samples).toEqual(['LL-0108']);
});

test('the normal form of an Elog wrapper is a program that marks the same text', async () => {
  const folder = folderWith({
    'w.elog': 'cell(S,X) <- document(_,S), subelem(S,.table.tr.td,X), lastsibling(X).',
    'p.html': '<table><tr><td>Price<td>4</table>',
  });
  const { tmnf } = await explain(join(folder, 'w.elog'), undefined, { tmnf: true });
  const translated = join(folderWith({ 'w.mdl': tmnf }), 'w.mdl');
  const { rules } = await explain(translated, join(folder, 'p.html'));
  expect(rules.find(({ text }) => text === 'cell').samples).toEqual(['4']);
});
