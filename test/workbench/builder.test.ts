import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { root, wrapsmith } from '../support/cli.js';
import { checkNarrow, checkScreen, dragOver, eventually, IN_CHROMIUM, withBrowser } from './support.js';

const OFFERS = `<!doctype html><title>Offers</title><ul>
  <li class="offer"><h3>Lamp</h3><p class="price">$20</p><p class="facts">Size 10 cm, red</p>
  <li class="offer"><h3>Desk</h3><p class="price">$90</p><p class="facts">Size 120 cm, oak</p>
  <li class="offer"><h3>Win a trip</h3><p class="price">$0</p><p class="facts">Size 1 cm, gold</p><small>Sponsored</small>
  <li class="offer"><h3>Rug</h3><div><em>35</em></div><p class="facts">Size 200 cm, red</p></ul>`;
const player = (name, shirt) =>
  `<li class="player"><span class="who">${name}</span> <span class="shirt">${shirt}</span>`;
const TEAMS = `<section class="team"><h2>Red</h2><ul>${player('Ann', 7)}${player('Bo', 9)}</ul></section>
  <section class="team"><h2>Blue</h2><ul>${player('Cy', 3)}</ul></section>`;

describe('the builder', IN_CHROMIUM, () => {
  const open = withBrowser();

  test('twelve clicks give a list with its next pages and detail pages, as CSV and as a file', async () => {
    const { page, folder, frame, button, name, column, downloaded } = await open();
    let clicks = 0;
    const click = (locator) => ++clicks && locator.click();
    await page.getByText('will be listed here').waitFor();
    await checkScreen(page, 'start');

    await click(page.getByText('Try the example shop'));
    await page.getByText('A list of 4 items').waitFor();
    await checkScreen(page, 'offers');
    for (const [text, field] of Object.entries({
      'Brass desk lamp': 'name',
      '$49.90': 'price',
      '4.6 stars': 'rating',
    })) {
      await click(frame.getByText(text));
      await name(field);
    }
    await click(frame.getByText('Next'));
    await page.getByText('goes on to the next page').waitFor();
    await click(frame.getByText('Oak bookshelf'));
    await click(button('Follow link'));
    await click(frame.getByText('LL-0108'));
    await eventually(() => column(4)).toEqual(['LL-0101', 'LL-0108', 'LL-0115', 'LL-0122']);
    await checkScreen(page, 'builder');
    await name('sku');
    await click(button('Export'));
    const csv = await downloaded(() => click(page.getByRole('menuitem', { name: 'CSV' })));
    await click(button('Save'));
    await page.getByText('Saved shop.elog').waitFor();

    expect(clicks).toBeLessThanOrEqual(12);
    const lines = csv.trim().split(/\r?\n/);
    expect(lines).toHaveLength(13);
    expect(lines.at(-1)).toBe('Glass carafe,22.5,USD,4.5 stars,LL-0178');
    const { stdout } = await wrapsmith(['run', 'shop.elog', '--format', 'csv'], { cwd: folder });
    expect(stdout.replace(/,[^,\r\n]*$/gm, '')).toBe(csv);

    await page.reload();
    await button('Side by side').click();
    await eventually(() => page.locator('iframe:visible').count()).toBe(2);
    await eventually(() => column(4)).toHaveLength(4);
  });

  test('a miss, an exclusion, a part of a text, a concept and a condition, and undoing them', async () => {
    const { page, frame, button, name, rows, column, tab } = await open({ 'offers.html': OFFERS }, 'offers.html');
    await frame.getByText('Lamp').click();
    await name('name');
    await frame.getByText('$20').click();
    await name('price');
    await eventually(() => column(1)).toEqual(['20', '90', '0', '']);

    await frame.getByText('35').click();
    await button('Add to').click();
    await page.getByRole('menuitem', { name: 'price', exact: true }).click();
    await eventually(() => column(1)).toEqual(['20', '90', '0', '35']);

    await frame.getByText('Win a trip').click();
    await button('Exclude this item').click();
    await eventually(() => column(0)).toEqual(['Lamp', 'Desk', 'Rug']);

    await dragOver(page, '120');
    await name('size');
    await eventually(() => column(3)).toEqual(['10', '120', '200']);

    await page.getByRole('treeitem', { name: 'item' }).click();
    await button('Condition').click();
    await page.getByLabel('What to look for').fill('red');
    await page.getByText('in place of 3').waitFor();
    await checkScreen(page, 'condition');
    await button('Add').click();
    await eventually(() => column(0)).toEqual(['Lamp', 'Rug']);

    await button('Concepts').click();
    await page.getByRole('dialog').getByLabel('Name').fill('isLight');
    await page.getByLabel('Words, one a line').fill('lamp\ntorch');
    await checkScreen(page, 'concepts');
    await button('Define').click();
    await page.getByRole('treeitem', { name: 'name' }).click();
    await button('Condition').click();
    await page.getByLabel('Keep a match if it').selectOption('Is an instance of a concept');
    await button('Add').click();
    await eventually(() => column(0)).toEqual(['Lamp', '']);

    for (let step = 0; step < 3; step++) await button('Undo').click();
    await eventually(rows).toHaveLength(3);
    await button('Redo').click();
    await eventually(() => column(0)).toEqual(['Lamp', 'Rug']);
    await tab('XML');
    await page.getByText('<size>200</size>').waitFor();
  });

  test('an exclusion shows the other rows that it would take, and a test on a price drops records', async () => {
    const prices = { Lamp: 20, Trip: 0, Desk: 90, Cruise: 1, Rug: 35, Vase: 70 };
    const items = Object.entries(prices).map(
      ([title, price]) =>
        `<li class="offer ${price < 2 ? 'advert' : ''}"><h3>${title}</h3><p class="price">$${price}</p>`,
    );
    const files = { 'offers.html': `<!doctype html><ul>${items.join('')}</ul></html>` };
    const { page, frame, button, name, column } = await open(files, 'offers.html');
    await frame.getByText('Lamp').click();
    await name('name');
    await frame.getByText('$20').click();
    await name('price');

    await frame.getByText('Trip').click();
    await checkNarrow(page, 'match');
    await button('Exclude this item').click();
    await page.getByRole('dialog').getByText('Cruise').waitFor();
    await checkScreen(page, 'proposal');
    await checkNarrow(page, 'proposal');
    await button('Only this one').click();
    await eventually(() => column(0)).toEqual(['Lamp', 'Desk', 'Cruise', 'Rug', 'Vase']);

    await frame.getByText('$90').click();
    await button('Keep only some records').click();
    await page.keyboard.type('50');
    await page.getByText('in place of 5').waitFor();
    await checkScreen(page, 'keep');
    await page.keyboard.press('Enter');
    await eventually(() => column(0)).toEqual(['Lamp', 'Cruise', 'Rug']);
    await page.getByText('price is under 50').waitFor();
    await checkNarrow(page, 'kept');
    await button('Remove this test').click();
    await eventually(() => column(0)).toHaveLength(5);
  });

  test('a dropped page gets nested patterns and types, and its saved wrapper opens with it', async () => {
    const { page, folder, frame, button, name, column } = await open();
    await page.locator('.start').evaluate((screen, html) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([html], 'teams.html'));
      screen.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    }, TEAMS);
    await frame.getByText('Red').click();
    await name('team');
    await frame.getByText('Ann').click();
    await button('Wider').click();
    await page.getByLabel('Many').click();
    await page.getByText('3 matches').waitFor();
    await name('player');
    await frame.getByText('7').click();
    await name('shirt');
    await page.getByLabel('Type').selectOption('text');
    await page.getByPlaceholder('shirt').fill('Shirt');
    await page.keyboard.press('Enter');
    await page.getByTitle('Sort by player.Shirt').waitFor();
    await button('Save').click();
    await page.getByText('Saved teams.elog').waitFor();
    const { stdout } = await wrapsmith(['run', 'teams.elog'], { cwd: folder });
    expect(JSON.parse(stdout)[0]).toMatchObject({ team: 'Red', player: [{ Shirt: '7' }, { Shirt: '9' }] });

    await button('Close teams.html').click();
    await page.getByRole('link', { name: 'Start' }).click();
    await page.getByRole('button', { name: 'teams.elog Wrapper' }).click();
    await eventually(() => column(0)).toEqual(['Red', 'Blue']);
  });

  test('the keyboard picks, and the editor stays in step with the page', async () => {
    const { page, frame, name, column } = await open({ 'offers.html': OFFERS }, 'offers.html');
    await frame.getByText('Lamp').waitFor();
    await page.getByRole('application').focus();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await name('name');
    await eventually(() => column(0)).toEqual(['Lamp', 'Desk', 'Win a trip', 'Rug']);

    await page.getByLabel("The wrapper's text").press('Control+End');
    await page.keyboard.insertText('note(S, X) <- iten(_, S), ');
    await page.keyboard.type('subel');
    await page.getByRole('option', { name: 'subelem' }).click();
    await page.keyboard.insertText('small');
    await eventually(() => page.locator('.cm-lintRange-error').textContent()).toBe('iten');
    await checkScreen(page, 'editor');
    await page.locator('.cm-lintRange-error').dblclick();
    await page.keyboard.insertText('item');
    await eventually(() => column(1)).toEqual(['', '', 'Sponsored', '']);
    expect(await frame.getByText('Sponsored').getAttribute('data-wrapsmith')).toMatch(/value/);
    await page.getByRole('treeitem', { name: 'note' }).press('Delete');
    await eventually(() => page.getByLabel("The wrapper's text").textContent()).not.toContain('note(');
    await page.keyboard.press('Control+z');
    await page.getByRole('treeitem', { name: 'note' }).waitFor();
  });

  test('a W4F wrapper shows paths, nested lists, XML and its DTD', async () => {
    const example = (file) => readFileSync(join(root, 'examples', file));
    const files = { 'shop.w4f': example('shop.w4f'), 'page.html': example('shop/page-1.html') };
    const { page, frame, button, tab, column } = await open(files, 'shop.w4f');
    await button('Choose a page').click();
    await page.getByLabel('Address or file').fill('page.html');
    await button('Open').click();
    await eventually(() => column(1)).toContain('Oak bookshelf');
    await tab('Nested lists');
    await page.getByText('"49.90"').waitFor();
    await frame.getByText('4.8 stars').hover();
    await page.getByText('html.body[0].main[0].ul[0].li[1].p[1]').waitFor();
    await checkScreen(page, 'w4f');
    await tab('XML');
    await page.getByText('<Name>Brass desk lamp</Name>').waitFor();
    await tab('DTD');
    await page.getByText('<!ELEMENT Product').waitFor();
  });

  test('a page that cannot be opened is explained, and so are empty screens', async () => {
    const { page, button, faults } = await open({ 'empty.html': '' });
    await page.getByLabel('Address of a page').fill('empty.html');
    await button('Open').click();
    expect(await page.getByRole('alert').textContent()).toContain('The page is empty');
    await checkScreen(page, 'failure');
    for (const [screen, emptiness] of [
      ['Builder', 'No page is open'],
      ['Data', 'No tables yet'],
      ['Pipes', 'No pipes yet'],
    ]) {
      await page.getByRole('link', { name: screen, exact: true }).click();
      await page.getByText(emptiness).waitFor();
    }
    await button('Switch the theme').click();
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(23, 24, 28)');
    expect(faults.splice(0)).toEqual([expect.stringContaining('422')]);
  });
});
