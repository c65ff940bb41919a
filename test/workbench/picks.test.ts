// What the builder learns from clicks, at the routes behind them.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startServer } from './support.js';

let folder, server;
let pageCount = 0;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'wrapsmith-'));
  server = await startServer(folder);
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

async function ask(method, path, body) {
  const headers = { ...server.headers, ...(body && { 'content-type': 'application/json' }) };
  return (
    await fetch(`${server.origin}/api/workbench/${path}`, { method, headers, body: JSON.stringify(body) })
  ).json();
}

/** A builder with these pages open. A pick is named by its text on the first, and which of such texts it is. */
async function builderOn(htmls, text = '') {
  const pages = [];
  for (const html of [htmls].flat()) {
    const address = `page-${++pageCount}.html`;
    writeFileSync(join(folder, address), `<!doctype html><body>${html}</body></html>`);
    pages.push({ id: (await ask('POST', 'pages', { address })).id, pattern: 'document' });
  }
  const nodes = await ask('GET', `pages/${pages[0].id}/nodes`);
  const builder = {
    draft: { file: `picked-${pageCount}.elog`, text, pages },
    pick(at, { nth = 0, isText, ...rest } = {}) {
      const [node, parent] = nodes.filter((one) => one.length === 3 && one[2].trim() === at)[nth];
      return { page: pages[0].id, node: isText ? node : parent, ...rest };
    },
    async edit(edit) {
      const result = await ask('POST', 'edit', { ...builder.draft, edit });
      builder.draft.text = result.text ?? builder.draft.text;
      return result;
    },
    add: (name, at, { many, ...how } = {}) =>
      builder.edit({ kind: 'add-field', name, many, pick: builder.pick(at, how) }),
    include: (pattern, at, { scope, ...how } = {}) =>
      builder.edit({ kind: 'include', pattern, scope, pick: builder.pick(at, how) }),
    exclude: (pattern, at, { scope, ...how } = {}) =>
      builder.edit({ kind: 'exclude', pattern, scope, pick: builder.pick(at, how) }),
    rows: async () => (await ask('POST', 'preview', builder.draft)).table.rows.map(String),
  };
  return builder;
}

const list = (items, write) => `<ul class="results">${items.map(write).join('')}</ul>`;

describe('Exclude and Add to, on records', () => {
  const TITLES = [
    'Tides',
    'Knots <i>anew</i>',
    'Sails',
    'Trip',
    'Ropes <i>again</i>',
    'Masts',
    'Cruise',
    'Oars',
    'Spa',
  ];
  const ADVERTS = ['Trip', 'Cruise', 'Spa'];
  const NEWS = list(TITLES, (title, index) => {
    const label = ADVERTS.includes(title) ? '<span class="paid">Advertisement</span>' : '';
    return `<li class="story"><h3>${title}</h3><p class="by">Writer ${index % 2}</p>${label}</li>`;
  });
  const withTitles = async () => {
    const builder = await builderOn(NEWS);
    await builder.add('title', 'Tides');
    return builder;
  };

  test('an item like any other goes alone, whatever stressed words it shares', async () => {
    const builder = await withTitles();
    expect((await builder.exclude('item', 'Ropes')).proposal).toBeUndefined();
    expect((await builder.rows()).join()).toBe('Tides,Knots anew,Sails,Trip,Masts,Cruise,Oars,Spa');
    await builder.include('title', 'Ropes');
    expect(await builder.rows()).toHaveLength(TITLES.length);
    expect(builder.draft.text).not.toContain('notcontains');
  });

  test('other rows that would go are shown first, and nothing changes until a scope is chosen', async () => {
    const builder = await withTitles();
    const { proposal } = await builder.exclude('item', 'Trip');
    expect(proposal).toMatchObject({ count: 2, canBeAlone: true, reason: expect.stringContaining('.paid') });
    expect(proposal.rows.map(({ row, isAdded }) => [row.split(' ')[0], isAdded]).join()).toBe('Cruise,false,Spa,false');
    expect(await builder.rows()).toHaveLength(TITLES.length);
    await builder.exclude('item', 'Trip', { scope: 'one' });
    expect((await builder.rows()).join()).toBe('Tides,Knots anew,Sails,Ropes again,Masts,Cruise,Oars,Spa');
  });

  test.each([
    ['all', ['Cruise', 'Spa']],
    ['one', ['Cruise']],
  ])('adding for %s never brings back what was excluded, also after saving and opening anew', async (scope, back) => {
    const first = await withTitles();
    await first.exclude('item', 'Trip', { scope: 'all' });
    await ask('PUT', 'wrapper', first.draft);
    const builder = await builderOn(NEWS, (await ask('GET', `wrapper?file=${first.draft.file}`)).text);
    await builder.edit({ kind: 'rename', pattern: 'item', name: 'story' });
    expect((await builder.include('title', 'Cruise')).proposal.rows).toMatchObject([{ isAdded: true }]);
    await builder.include('title', 'Cruise', { scope });
    expect((await builder.rows()).filter((title) => ADVERTS.includes(title))).toEqual(back);
  });

  test('a class that names one post is not taken for its kind', async () => {
    const posts = (...names) =>
      list(names, (name) => `<li class="post about-${name}"><h3>${name} ${names.length}</h3></li>`);
    const builder = await builderOn(posts('tides', 'knots', 'sails', 'ropes', 'masts'));
    await builder.add('title', 'tides 5');
    await builder.exclude('item', 'sails 5');
    expect(await builder.rows()).toHaveLength(4);
    expect(await (await builderOn(posts('sails', 'oars'), builder.draft.text)).rows()).toEqual(['sails 2', 'oars 2']);
  });
});

describe('Exclude and Add to, on values', () => {
  const GAMES = list(
    [
      ['Chess', '20'],
      ['Go', '30', '12'],
      ['Dice', '5'],
      ['Cards', '8', '6'],
      ['Darts', '20'],
    ],
    ([name, price, sale]) =>
      `<li class="game"><h3>${name}</h3><div class="cost">${sale ? `<s>${price} in all</s><br>${sale} in all` : `${price} in all`}</div></li>`,
  );
  const BY_HAND = `@field cost one
game(S, X) <- document(_, S), subelem(S, css(".game"), X).
cost(S, X) <- game(_, S), subelem(S, css(".cost"), X).`;

  test.each([
    ['all', '20 in all|12 in all|5 in all|6 in all|20 in all'],
    ['one', '20 in all|12 in all|5 in all|8 in all 6 in all|20 in all'],
  ])('a value inside a wrong match takes its place, for %s', async (scope, rows) => {
    const builder = await builderOn(GAMES, BY_HAND);
    const { proposal } = await builder.include('cost', '12 in all', { isText: true });
    expect(proposal.rows).toMatchObject([{ before: '8 in all 6 in all', after: '6 in all' }]);
    await builder.include('cost', '12 in all', { isText: true, scope });
    expect((await builder.rows()).join('|')).toBe(rows);
    expect(builder.draft.text).toContain('subelem(S, css(".cost"), X).');
  });

  test('an addition that would change nothing says so', async () => {
    const { problem } = await (await builderOn(GAMES, BY_HAND)).include('cost', '5 in all');
    expect(problem.code).toBe('no-change');
  });

  test('a value is excluded alone, though another row has the same', async () => {
    const builder = await builderOn(GAMES, BY_HAND);
    await builder.exclude('cost', '20 in all', { nth: 1 });
    expect((await builder.rows()).filter((row) => row === '20 in all')).toHaveLength(1);
  });

  test('a learned rule is replaced, and not added to', async () => {
    const prices = list(['lamp', 'desk', 'rug', 'vase'], (name, index) => {
      const price = index === 2 ? '<b class="cut">7</b>' : `<b class="plain">${index + 1}0</b>`;
      return `<li class="thing"><h3>A ${name}</h3><p>${price}</p></li>`;
    });
    const builder = await builderOn(prices);
    await builder.add('name', 'A lamp');
    await builder.add('price', '10');
    await builder.include('price', '7');
    await builder.exclude('price', '40');
    expect(await builder.rows()).toEqual(['A lamp,10', 'A desk,20', 'A rug,7', 'A vase,']);
    expect(builder.draft.text.match(/^price\(/gm)).toHaveLength(1);
  });

  test('values that a page shows twice are excluded in one of the places, on every page', async () => {
    const links = (genres) => genres.map((genre) => `<a href="/genre/${genre}">${genre}</a>`).join(' | ');
    const film = (...genres) =>
      `<h1>A film</h1><div class="summary">${links(genres)} <a href="/dates">1962</a></div><div class="more">${links(genres)}</div>`;
    const wrapper = `@field genre many\ngenre(S, X) <- document(_, S), subelem(S, css("[href*='/genre/']"), X).`;
    const builder = await builderOn([film('Drama', 'Western'), film('Musical')], wrapper);
    expect((await builder.exclude('genre', 'Drama', { nth: 1 })).proposal).toMatchObject({
      count: 2,
      canBeAlone: false,
    });
    await builder.exclude('genre', 'Drama', { nth: 1, scope: 'all' });
    expect(await builder.rows()).toEqual(['Drama; Western', 'Musical']);
  });
});

describe('a first click', () => {
  const FACTS = { Company: 'Harbour Works', Location: 'Kiel', Pay: '$40,000', Type: 'Full time', Posted: '3 May 2026' };
  const facts = (write) => `<h1>Rigger</h1><div class="facts">${Object.entries(FACTS).map(write).join('')}</div>`;

  test.each([
    [
      'a colon',
      ([label, value]) => `<div class="row"><div class="key">${label}:</div><div class="value">${value}</div></div>`,
    ],
    [
      'no colon',
      ([label, value]) =>
        `<div class="row"><span class="key">${label}</span> <span class="value">${value}</span></div>`,
    ],
  ])('on a value with a label and %s makes a field of the page', async (_, write) => {
    const builder = await builderOn(
      `${facts(write)}<p>About the company</p><footer><a href="/us">Company</a></footer>`,
    );
    expect((await builder.add('company', 'Harbour Works')).placement.madeList).toBe(false);
    expect(await builder.rows()).toEqual(['Harbour Works']);
  });

  test.each([
    [
      'under a label that each item has',
      (name, index) => `<li><h3>${name}</h3><b>Price:</b> <span>$${index + 1}</span></li>`,
    ],
    ['in a column of figures', (name, index) => `<li><b>${name}</b> <span>$${index + 1}</span></li>`],
  ])('%s makes a list', async (_, write) => {
    const builder = await builderOn(list(['Lamp', 'Desk', 'Rug', 'Vase'], write));
    await builder.add('price', '$2');
    expect(await builder.rows()).toHaveLength(4);
  });

  test('on one of several like parts of a card makes a list of the cards', async () => {
    const names = ['Lamp', 'Desk', 'Rug', 'Vase', 'Shelf', 'Stool', 'Clock', 'Mirror'];
    const card = (name, index) =>
      `<li class="result"><a href="/${name}"><img src="${name}.png"></a><div><span><a href="/${name}">How to make a ${name}</a></span>
       <span>by <a href="/u/${index}">Maker ${index}</a></span> <span>in <a href="/c/${index}">Room ${index}</a></span></div>
       <p>A guide in ${index + 3} steps, with a picture of each of them.</p></li>`;
    const builder = await builderOn(`<main><h1>Results</h1>${list(names, card)}</main>`);
    await builder.add('title', 'How to make a Lamp');
    expect(await builder.rows()).toEqual(names.map((name) => `How to make a ${name}`));
  });

  const POSTS = [
    ['Which lamp is best for a small desk?', 'Mine gives too little light in winter.', 'Thanks!'],
    ['I have had a brass one for ten years now.'],
    ['Take one with a long arm, and clamp it on.', 'That leaves the whole desk free for work.'],
    ['Any lamp will do if the bulb is strong.', 'Look for a warm colour, too.'],
  ];
  const THREAD = `<h1>Lamps</h1>${POSTS.map(
    (lines, index) =>
      `<article class="post"><a class="user" href="/u/${index}">user${index}</a> <time>${index + 1} May 2026</time>
       <div class="body">${lines.map((line) => `<p>${line}</p>`).join('')}</div></article>`,
  ).join('')}`;

  test.each([[[]], [['user0']]])(
    'on a paragraph of a post takes the whole post, after clicks on %j',
    async (earlier) => {
      const builder = await builderOn(THREAD);
      for (const at of earlier) await builder.add('author', at);
      await builder.add('text', POSTS[0][1]);
      expect((await builder.rows()).map((row) => row.replace(/^user\d,/, ''))).toEqual(
        POSTS.map((lines) => lines.join(' ')),
      );
    },
  );

  test('on a post that is a value already names its field', async () => {
    const builder = await builderOn(THREAD);
    const { text } = await builder.add('body', POSTS[0][1]);
    expect(await builder.add(undefined, POSTS[2][0])).toMatchObject({ text, pattern: 'body' });
  });

  test('that is made narrower takes the paragraph alone', async () => {
    const builder = await builderOn(THREAD);
    await builder.add('author', 'user0');
    await builder.add('opening', POSTS[0][0], { isExact: true });
    expect((await builder.rows())[0]).toBe(`user0,${POSTS[0][0]}`);
  });
});

test('a test on a field drops the other records, is counted beforehand, and outlives other settings', async () => {
  const prices = { Lamp: '$20', Desk: '$1,090', Rug: '$49.90', Vase: '$50' };
  const builder = await builderOn(
    list(Object.entries(prices), ([name, price]) => `<li><h3>${name}</h3><p>${price}</p></li>`),
  );
  await builder.add('name', 'Lamp');
  const { marked } = await builder.add('price', '$20');
  const setting = (options) => ({ kind: 'settings', pattern: 'price', settings: { options } });
  const edit = setting({ ...marked.outline.patterns.at(-1).options, keep: [{ operator: '<', value: '50' }] });
  expect(await ask('POST', 'effect', { ...builder.draft, edit })).toMatchObject({ before: 4, after: 2, isSame: false });
  const kept = await builder.edit(edit);
  await builder.edit(setting({ ...kept.marked.outline.patterns.at(-1).options, required: true }));
  const { table } = await ask('POST', 'preview', builder.draft);
  expect([table.rows.map(([name]) => name), table.problems]).toEqual([['Lamp', 'Rug'], []]);
});
