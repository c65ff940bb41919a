import { describe, expect, test } from 'vitest';
import { auto } from '../../src/commands/auto.js';
import { learn } from '../../src/commands/learn.js';
import { hasChromium } from '../support/browser.js';
import { crawl, LIST } from '../support/crawl.js';
import { startSite } from '../support/site.js';

const KINDS = ['Hemp rope', 'Brass cleat', 'Oak oar', 'Storm lantern', 'Canvas sail'];
const GOODS = Array.from({ length: 35 }, (_, index) => ({
  id: 500 + index,
  name: `${KINDS[index % 5]} ${index + 1}`,
  cents: 1250 + 115 * index,
}));
const NAMES = GOODS.map(({ name }) => name);
const TOKEN = 'k3y9x7q2m5w8z1v4b6n0';
const from = (offset = 0) => GOODS.slice(Number(offset), Number(offset) + 8);
const card = ({ id, name, cents }) =>
  `<article class="card"><h2><a href="/goods/${id}">${name}</a></h2><span class="price">$${(cents / 100).toFixed(2)}</span></article>`;

/** `load` is the body of a function that gives the next goods, and sets `isOver` after the last. */
const shop = (load, { button = false, first = [], replaces = false } = {}) => `<!DOCTYPE html><html lang="en">
  <style>.card { height: 150px }</style><h1>Chandlery</h1><main><div id="goods">${first.map(card).join('')}</div>
  ${button ? `<button class="btn">${button}</button>` : ''}</main><script>
  let isBusy, isOver, cursor, count = ${first.length};
  const [card, button] = [${card}, document.querySelector('button')];
  const get = async (...request) => (await fetch(...request)).json();
  async function more() {
    if (isBusy || isOver) return;
    isBusy = true;
    const items = await (async () => { ${load} })();
    count += items.length;
    goods.innerHTML = (${replaces} ? '' : goods.innerHTML) + items.map(card).join('');
    if (isOver) button?.remove();
    isBusy = false;
  }
  if (button) button.onclick = more;
  else onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 50 && more();
  if (count === 0) more();</script></html>`;

const cursorApi = ({ query: { c = 'x0' } }) => {
  const offset = Number(c.slice(1));
  return {
    json: { csrf_token: TOKEN, goods: from(offset), resume: offset + 8 < GOODS.length ? `x${offset + 8}` : null },
  };
};
const BY_CURSOR = `const answer = await get('/api?t=' + Date.now() + '&key=${TOKEN}' + (cursor ? '&c=' + cursor : ''), { headers: { 'x-csrf': '${TOKEN}' } });
  isOver = !(cursor = answer.resume);
  return answer.goods;`;
const OPTIONS = { browser: true, resume: false };

describe.skipIf(!hasChromium)('a site that scripts build', { timeout: 120_000 }, () => {
  test('gives an endless list by its cursor API, with no browser and no secret in the wrapper', async () => {
    const site = await startSite({
      '/': { body: shop(BY_CURSOR), headers: { 'set-cookie': 'visit=c00k1e-v4lue' } },
      '/api': cursorApi,
    });
    const { records, elog, verdict } = await auto(site.url(), OPTIONS);
    expect([records, verdict.isComplete]).toMatchObject([GOODS, true]);
    expect(records[34].url).toBe(site.url('/goods/534'));
    expect(elog).not.toMatch(/@browser|k3y9|c00k1e/);
    expect((await crawl(elog, [])).names).toEqual(NAMES);
  });

  test('gives the fields of the examples by GraphQL, though the page came with its first records', async () => {
    const query = 'query($after: String) { goods(after: $after) { edges { node {id} } } }';
    const load = `const body = JSON.stringify({ query: '${query}', variables: { after: cursor ?? 'c8' } });
      const { goods } = (await get('/graphql', { method: 'POST', headers: { 'content-type': 'application/json' }, body })).data;
      [cursor, isOver] = [goods.pageInfo.endCursor, !goods.pageInfo.hasNextPage];
      return goods.edges.map(({ node }) => node);`;
    const site = await startSite({
      '/': shop(load, { button: 'Load more', first: from() }),
      '/graphql': ({ body }) => {
        const offset = Number(JSON.parse(body).variables.after?.slice(1) ?? 0);
        const pageInfo = { endCursor: `c${offset + 8}`, hasNextPage: offset + 8 < GOODS.length };
        return JSON.parse(body).query === query
          ? { json: { data: { goods: { edges: from(offset).map((node) => ({ node })), pageInfo } } } }
          : undefined;
      },
    });
    const values = { title: 'Hemp rope 1', price: '$12.50', link: site.url('/goods/500') };
    const { elog } = await learn([{ page: site.url(), values }], OPTIONS);
    expect(elog).not.toContain('@browser');
    const { records, problems } = await crawl(elog, []);
    const expected = GOODS.map(({ id, name, cents }) => ({
      title: name,
      price: { amount: cents / 100, currency: 'USD' },
      link: site.url(`/goods/${id}`),
    }));
    expect([records, problems]).toMatchObject([expected, []]);
  });

  test('keeps the browser where the API needs a token, and turns its pages there', async () => {
    const site = await startSite({
      '/': shop(BY_CURSOR, { button: 'Next', replaces: true }),
      '/api': (request) => (request.query.key === TOKEN ? cursorApi(request) : { status: 403 }),
    });
    const { records, elog } = await auto(site.url(), OPTIONS);
    expect(records.map(({ title }) => title)).toEqual(NAMES);
    expect(elog).toMatch(/^@browser .*"keep".*"click".*"all"/m);
    expect(elog).not.toContain(TOKEN);
  });

  test('keeps the browser where the page shows only some of what the API gives', async () => {
    const load = `isOver = true; return (await get('/api')).filter(({ name }) => /rope/.test(name));`;
    const site = await startSite({ '/': shop(load), '/api': { json: GOODS } });
    const { records, elog } = await auto(site.url(), OPTIONS);
    expect([records.length, /^@browser/m.test(elog)]).toEqual([7, true]);
  });

  test('has its consent dialog declined', async () => {
    const site = await startSite({
      '/': `<!DOCTYPE html><html><ul></ul><div role="dialog" style="position: fixed; inset: 0; background: white">
        <p>We use cookies to improve your experience.</p><button>Accept all</button><button>Reject all</button></div>
        <script>onclick = ({ target }) => {
          document.querySelector('ul').innerHTML = '<li>' + target.textContent;
          target.parentNode.remove();
        };</script></html>`,
    });
    expect((await crawl(LIST, site.url(), OPTIONS)).names).toEqual(['Reject all']);
  });
});
