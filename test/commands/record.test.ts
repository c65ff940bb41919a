// A person, played by Playwright from outside, uses a register behind a consent dialog and a login.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { check, record, run } from '../../src/index.js';
import { collect } from '../../src/records/record.js';
import { hasChromium } from '../support/browser.js';
import { folderWith } from '../support/cli.js';
import { runningBrowser } from '../support/running-browser.js';
import { startSite } from '../support/site.js';

const PASSWORD = 'open-$esame{1}';
const DIALOG = `<div id=consent role=dialog style="position:fixed;inset:0;background:#fff">We use cookies.
  <button class=refuse onclick="document.cookie='asked=1';this.parentNode.remove()">Refuse</button></div>`;
const firmsOf = (town, page) => [1, 2, 3].map((at) => `${town} Firm ${3 * page - 3 + at}`);
const rowsOf = (names) =>
  names
    .map(
      (name) =>
        `<li class=firm><a class=name href="/firm?name=${name}">${name}</a> <span class=staff>${name.length * name.at(-1)}</span></li>`,
    )
    .join('');

/** With `isScripted`, the search is made by a script, and further results come by a button. */
function startRegister(isScripted) {
  return startSite(({ path, query, headers: { cookie = '' }, body }) => {
    const page = (title, content) =>
      `<!doctype html><title>${title}</title><h1>${title}</h1>${content}${cookie.includes('asked') ? '' : DIALOG}</html>`;
    if (path === '/enter' && new URLSearchParams(body).get('word') === PASSWORD)
      return { status: 302, headers: { location: '/', 'set-cookie': 'member=1' } };
    if (!cookie.includes('member'))
      return page(
        'Sign in',
        '<form method=post action=/enter><input name=user><input type=password name=word><button type=button onclick="word.type=`text`">Reveal</button><button>Sign in</button></form>',
      );
    const number = Number(query.page ?? 1);
    if (path === '/firm') return page(query.name, `<dl><dt>Number<dd class=number>No. ${query.name.at(-1)}00</dl>`);
    if (path === '/rows') return rowsOf(firmsOf(query.town, number));
    if (path === '/found') {
      const next =
        number < 3 ? `<a rel=next href="/found?town=${query.town}&open=${query.open}&page=${number + 1}">Next</a>` : '';
      return page('Firms', `<ul>${query.open === 'yes' ? rowsOf(firmsOf(query.town, number)) : ''}</ul>${next}`);
    }
    if (!isScripted)
      return page(
        'Search',
        `<ul>${rowsOf(['Sponsor 1'])}</ul><form action=/found><input name=town><label><input type=checkbox name=open value=yes>Open</label><button>Find</button></form>`,
      );
    return page(
      'Search',
      `<input id=town><button id=find onclick="load(1)">Find</button><ul></ul><button id=more hidden onclick="load(at+1)">Show more</button>
      <script>let at; async function load(page) { at = page; document.querySelector('ul').innerHTML += await (await fetch('/rows?town=' + town.value + '&page=' + page)).text(); more.hidden = page === 3; }</script>`,
    );
  });
}

async function recorded(site, act) {
  const { cdp, context } = await runningBrowser();
  const output = join(folderWith(), 'register.elog');
  const [opening, recording] = [context.waitForEvent('page'), record(site.url(), { cdp, output })];
  recording.catch(() => {});
  const tab = await opening;
  const press = (name) => tab.getByRole('button', { name }).click();
  async function point(picks) {
    await press('Point at values');
    for (const [name, selector] of picks) {
      await tab.click(selector);
      await tab.getByLabel('Name of the field').fill(name);
    }
    await press('Go on browsing');
  }
  await press('Refuse');
  await tab.fill('[name=user]', 'ada');
  await press('Reveal');
  await tab.fill('[name=word]', PASSWORD);
  await tab.press('[name=word]', 'Enter');
  await act({ tab, press, point });
  await press('Done').catch(() => {});
  return { output, recording };
}

async function namesBy(output, options) {
  vi.stubEnv('PASSWORD', PASSWORD);
  const paramSets = join(folderWith({ 'towns.csv': 'town\nBath\nLeeds\n' }), 'towns.csv');
  const { records, verdict } = await run(output, [], { paramSets, resume: false, ...options });
  const all = await collect(records);
  expect(verdict.failures).toEqual([]);
  return all;
}

const EXPECTED = ['Bath', 'Leeds'].flatMap((town) => [1, 2, 3].flatMap((page) => firmsOf(town, page)));
const FIRST_ROW = [
  ['name', 'li:first-child .name'],
  ['staff', 'li:first-child .staff'],
];

describe.skipIf(!hasChromium)('record', () => {
  test('replaces a login and a search by their forms, and follows the pages and the link that were shown', async () => {
    const { output, recording } = await recorded(await startRegister(false), async ({ tab, press, point }) => {
      await tab.fill('[name=town]', 'York');
      await tab.getByText('Open').click();
      await press('Find');
      await tab.getByText('Next').click();
      await tab.waitForURL(/page=2/);
      await point(FIRST_ROW);
      await tab.click('li:first-child .name');
      await tab.waitForURL(/firm/);
      await point([['number', '.number']]);
    });
    expect(await recording).toMatchObject({
      usesBrowser: false,
      params: { user: 'ada', town: 'York' },
      variables: ['PASSWORD'],
    });
    const elog = readFileSync(output, 'utf8');
    expect([elog.includes('esame'), elog.includes('@fingerprint')]).toEqual([false, true]);
    const records = await namesBy(output);
    expect([records.map(({ name }) => name), records[1]]).toMatchObject([
      EXPECTED,
      { town: 'Bath', staff: 22, number: 'No. 200' },
    ]);
    expect((await check(output)).status).toBe('healthy');
  });

  test('keeps the browser for a search that a script makes', async () => {
    const { output, recording } = await recorded(await startRegister(true), async ({ tab, press, point }) => {
      await tab.fill('#town', 'York');
      await press('Find');
      await press('Show more');
      await tab.getByText('York Firm 6').waitFor();
      await point(FIRST_ROW);
    });
    expect((await recording).usesBrowser).toBe(true);
    expect((await namesBy(output)).map(({ name }) => name)).toEqual(EXPECTED);
  });

  test('saves no wrapper that gives something else than the person saw', async () => {
    let visits = 0;
    const site = await startSite(() => `<!doctype html><ul>${rowsOf(firmsOf('York', ++visits))}</ul></html>`);
    const { cdp, context } = await runningBrowser();
    const output = join(folderWith(), 'w.elog');
    const [opening, recording] = [context.waitForEvent('page'), record(site.url(), { cdp, output })];
    const failing = expect(recording).rejects.toMatchObject({ problem: { code: 'not-repeatable' } });
    const tab = await opening;
    await tab.getByText('Point at values').click();
    await tab.click('li:first-child .name');
    await tab
      .getByText('Done')
      .click()
      .catch(() => {});
    await failing;
    expect([existsSync(output), existsSync(output.replace('.elog', '.draft.elog'))]).toEqual([false, true]);
  });
});
