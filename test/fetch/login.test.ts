import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { login } from '../../src/commands/login.js';
import { hasChromium } from '../support/browser.js';
import { folderWith } from '../support/cli.js';
import { crawl, LIST, listPage } from '../support/crawl.js';
import { startRegister } from '../support/register.js';
import { runningBrowser } from '../support/running-browser.js';
import { redirect, startSite } from '../support/site.js';

const COMPANIES = LIST.replace('"li"', '"td a"').replace('a.next', 'a[rel=next]');
const FIELDS = { user: 'reader', password: '${PASSWORD}' };
const FORM = '<form><input name=user><input type=password name=password></form>';
const SESSION_VERSION_1 = `{"version": 1, "loginUrl": "https://shop.example/login", "origins": [], "cookies": [
  {"name": "id", "value": "7", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": true, "secure": false, "sameSite": "Lax"}]}`;

const sessionFile = (text) => join(folderWith(text && { 'session.json': text }), 'session.json');
const companiesWith = async (origin, options) => (await crawl(COMPANIES, `${origin}/companies`, options)).names;

afterEach(() => vi.unstubAllEnvs());

test('a form login with a CSRF token, begun at a page that redirects to it', async () => {
  vi.stubEnv('PASSWORD', 'open-sesame');
  const [origin, session] = [await startRegister(), sessionFile()];
  await login(`${origin}/companies`, session, { fields: FIELDS });
  expect(JSON.parse(readFileSync(session, 'utf8')).loginUrl).toBe(`${origin}/login`);
  expect(await companiesWith(origin, { session })).toHaveLength(12);
});

test.each([
  [FIELDS, 'the login failed: the site asks for a login again'],
  [{ user: 'reader', password: 'wrong' }, 'the login failed: the site asks for a login again'],
  [{ name: 'reader' }, 'Its forms have token, user, password'],
])('the fields %j save no session', async (fields, message) => {
  vi.stubEnv('PASSWORD', 'wrong');
  const [origin, session] = [await startRegister(), sessionFile()];
  await expect(login(`${origin}/login`, session, { fields })).rejects.toThrow(message);
  expect(existsSync(session)).toBe(false);
});

test('a wrapper logs in by itself, is still logged in when resumed, and fails on a wrong password', async () => {
  const origin = await startRegister();
  const wrapper = `${COMPANIES}form(S,X) <- document(_,S), subelem(S,?.form,X).
    document(S,X) <- form(_,S), submit(S,${JSON.stringify(FIELDS)},X).`;
  vi.stubEnv('PASSWORD', 'wrong');
  expect((await crawl(wrapper, `${origin}/login`)).failed).toEqual(['session-expired']);

  vi.stubEnv('PASSWORD', 'open-sesame');
  const [options, stopper] = [{ resume: true, state: folderWith() }, new AbortController()];
  const onRequest = ({ url }) => void (url.endsWith('page=2') && stopper.abort());
  const stopped = await crawl(wrapper, `${origin}/login`, { ...options, signal: stopper.signal, hooks: { onRequest } });
  expect(stopped.progress.cutShort).toBe('stopped');
  vi.stubEnv('PASSWORD', 'not needed again');
  expect((await crawl(wrapper, `${origin}/login`, options)).names).toHaveLength(12);
});

describe('a session', () => {
  test.each([
    ['401', { status: 401 }, true],
    ['a redirect to a login form', redirect('/sign-in'), true],
    ['a login form in place of the page', FORM, true],
    ['403 with a login form', { status: 403, body: FORM }, true],
    ['a login form beside a link to log out', `${FORM}<a href=/logout>Leave</a>`, false],
    ['a form to change the password', FORM + FORM, false],
    ['a login form in a template', `<template>${FORM}</template>`, false],
  ])('has expired on %s: %s', async (_name, reply, hasExpired) => {
    const site = await startSite({ '/': listPage(['a'], '/2'), '/2': reply, '/sign-in': FORM });
    const { names, failed } = await crawl(LIST, site.url(), { session: sessionFile(SESSION_VERSION_1) });
    expect([names, failed, site.requests[0].headers.cookie]).toEqual([
      ['a'],
      hasExpired ? ['session-expired'] : [],
      'id=7',
    ]);
  });

  test.each([
    ['id=secret', 'this is not a saved session'],
    ['{"cookies": [{"name": "id"}]}', 'this is not a saved session'],
    ['{"version": 2}', 'Upgrade Wrapsmith'],
  ])('in the file %s is refused', async (text, message) => {
    const site = await startSite({});
    await expect(crawl(LIST, site.url(), { session: sessionFile(text) })).rejects.toThrow(message);
  });
});

describe.skipIf(!hasChromium)('in Chromium', () => {
  test('a login serves plain HTTP too', async () => {
    vi.stubEnv('PASSWORD', 'open-sesame');
    const [origin, session] = [await startRegister(), sessionFile()];
    await login(`${origin}/login`, session, { fields: FIELDS, browser: true });
    expect(await companiesWith(origin, { session })).toHaveLength(12);
  });

  test('steps log in to a page that keeps a token, and the end of that token is an error', async () => {
    vi.stubEnv('PASSWORD', 'open-sesame');
    let token = 'open-sesame!';
    const site = await startSite({
      '/login': `<input id=code><button onclick="localStorage.token = code.value + '!'; location = '/'">Go</button>`,
      '/': `<ul></ul><script>fetch('/api', { headers: { token: localStorage.token } })
        .then(async (response) => (document.querySelector('ul').innerHTML = await response.text()))</script>`,
      '/api': ({ headers }) => (headers.token === token ? '<li>private' : { status: 401 }),
    });
    const session = sessionFile();
    await login(site.url('/login'), session, {
      steps: [{ fill: { '#code': '${PASSWORD}' } }, { click: 'button' }, { wait: 'li' }],
    });
    expect((await crawl(LIST, site.url(), { session, browser: true })).names).toEqual(['private']);
    token = 'another';
    expect((await crawl(LIST, site.url(), { session, browser: true })).failed).toEqual(['session-expired']);
  });

  test("a login by hand is saved when the tab closes, without the browser's other logins", async () => {
    const [origin, session, { cdp, context }] = [await startRegister(), sessionFile(), await runningBrowser()];
    await context.addCookies([{ name: 'bank', value: 'secret', domain: 'bank.example', path: '/' }]);
    const [opening, saving] = [context.waitForEvent('page'), login(`${origin}/login`, session, { cdp })];
    const tab = await opening;
    await tab.fill('[name=user]', 'reader');
    await tab.fill('[name=password]', 'open-sesame');
    await tab.click('button');
    await tab.waitForURL('**/companies');
    await tab.close();
    await saving;
    expect(JSON.parse(readFileSync(session, 'utf8')).cookies.map(({ name }) => name)).toEqual(['visitor']);
    expect(await companiesWith(origin, { session })).toHaveLength(12);
  });
});
