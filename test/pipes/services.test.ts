// Each service is a local server that refuses what the real one's documentation says it refuses.
import { describe, expect, test } from 'vitest';
import { serviceAt } from '../../src/pipes/delivery/services.js';
import { startSite } from '../support/site.js';
import { delivering } from './support.js';

/** Each gives the text that people would see, or throws. */
const READERS = {
  slack({ body }) {
    const { text, blocks } = JSON.parse(body);
    const shown = blocks?.[0].text.text ?? text;
    if (!shown || shown.length > (blocks ? 3000 : 4000)) throw new Error('invalid_blocks');
    if (/<[!@#]/.test(shown) || (blocks && shown.includes('@everyone'))) throw new Error('called everyone');
    return shown.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
  },
  discord({ body, query }) {
    const { content, allowed_mentions: allowed } = JSON.parse(body);
    if (!content || content.length > 2000 || query.wait !== 'true') throw new Error('Invalid Form Body');
    if (allowed?.parse.length !== 0 && /@everyone|<@\d/.test(content)) throw new Error('called everyone');
    if (/(?<!\\)\[.*\]\(/.test(content)) throw new Error('made a link');
    return content.replace(/\\(.)/g, '$1');
  },
  teams({ body }) {
    const { type, attachments } = JSON.parse(body);
    if (2 * body.length > 28_000) throw new Error('too large');
    if (type !== 'message' || attachments[0].contentType !== 'application/vnd.microsoft.card.adaptive')
      throw new Error('no card');
    return attachments[0].content.body.map(({ inlines }) => inlines[0].text).join('\n');
  },
  telegram({ body }) {
    const { chat_id: chat, text, parse_mode: mode } = JSON.parse(body);
    if (!chat || !text || text.length > 4096) throw new Error('Bad Request');
    if (mode && text.includes('<')) throw new Error("can't parse entities");
    return mode ? text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&') : text;
  },
  ntfy({ body, headers }) {
    if (Buffer.byteLength(body) > 4096 || headers.title.length > 1024) throw new Error('attachments not allowed');
    return body;
  },
};

/** `answers` are given first, in turn. An empty one lets that request through. */
async function startService(service, settings = {}, answers = []) {
  const texts = [];
  const site = await startSite((request) => {
    const answer = answers.shift();
    if (answer) return answer;
    try {
      texts.push(READERS[service](request).replaceAll('\u200b', ''));
      return { status: 200 };
    } catch (error) {
      return { status: 400, body: error.message };
    }
  });
  const made = await delivering({ chat: { webhook: site.url('/hook?chat_id=7'), service, ...settings } });
  const add = (names) => made.set([{ name: 'Lamp', price: 10 }, ...names.map((name) => ({ name, price: 1 }))]);
  return { ...made, texts, add, site };
}

const MARKUP = '@everyone <!channel> <@12> *now* [here](https://shop.example) & 灯😀';
const namesOf = (count) => Array.from({ length: count }, (_, n) => `Item ${n} ${MARKUP}`);
const shownNames = (texts) => texts.join('\n').match(/(?<=^\+ ).*(?=: price)/gm);

test.each([
  ...Object.keys(READERS).map((service) => [service, {}]),
  ['slack', { body: { blocks: [{ type: 'section', text: { type: 'mrkdwn', text: '{{text}}' } }] } }],
  ['discord', { body: { content: '{{#changes}}{{line}}\n{{/changes}}' } }],
  ['telegram', { body: { chat_id: 7, parse_mode: 'HTML', text: '{{text}}' } }],
  ['ntfy', { headers: { Title: '{{subject}}' }, body: '{{text}}' }],
])('%s %j gets all of 100 changes, as text', async (service, settings) => {
  const { add, texts, site } = await startService(service, settings);
  expect((await add(namesOf(100))).failures).toEqual([]);
  expect(shownNames(texts)).toEqual(namesOf(100));
  expect(texts.length).toBeGreaterThan(1);
  expect(new Set(site.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(texts.length);
});

test('what ten parts cannot hold is counted, and a line that none can hold is cut', async () => {
  const { add, texts } = await startService('discord');
  expect((await add(['x'.repeat(5000), ...namesOf(999)])).failures).toEqual([]);
  expect(texts[0]).toMatch(/^\+ x+…/m);
  const left = Number(/… and (\d+) more$/.exec(texts[9])[1]);
  expect([texts.length, texts.join('\n').match(/^\+ /gm).length + left]).toEqual([10, 1000]);
});

describe('a busy service', () => {
  test.each([
    ['down', { status: 503 }, 1],
    ['throttling with the status 200', { body: 'Microsoft Teams endpoint returned HTTP error 429' }, 1],
    ['asking for a short wait', { status: 429, headers: { 'retry-after': '0' } }, 0],
  ])('that is %s halfway gets each part once', async (_why, answer, failures) => {
    const { add, run, texts } = await startService('teams', {}, [undefined, answer]);
    expect((await add(namesOf(100))).failures).toHaveLength(failures);
    await run();
    expect(shownNames(texts)).toEqual(namesOf(100));
  });

  test.each([
    { status: 429, headers: { 'retry-after': '3000' } },
    { status: 503, headers: { 'retry-after': new Date(Date.now() + 3_000_000).toUTCString() } },
    { status: 429, json: { ok: false, parameters: { retry_after: 3000 } } },
  ])('is left alone for as long as it asks: %j', async (answer) => {
    const { add, run, site, outbox } = await startService('telegram', {}, [answer]);
    await add(['Vase']);
    await run();
    expect(site.requests).toHaveLength(1);
    expect(Date.parse((await outbox())[0].dueAt) - Date.now()).toBeGreaterThan(2_000_000);
  });
});

test.each([
  ['https://hooks.slack.com/services/T0/B0/x', 'slack'],
  ['https://hooks.slack.com/triggers/T0/1/x', undefined],
  ['https://discord.com/api/webhooks/1/x-y', 'discord'],
  ['https://discord.com/api/webhooks/1/x/slack', undefined],
  ['https://proxy.example/api/webhooks/123456789012345678/x', 'discord'],
  ['https://shop.example/api/webhooks/1/orders', undefined],
  ['https://firm.webhook.office.com/webhookb2/x', 'teams'],
  ['https://api.telegram.org/bot1:x/sendMessage?chat_id=1', 'telegram'],
  ['https://ntfy.sh/lamps', 'ntfy'],
])('%s is %s', (address, service) => expect(serviceAt(new URL(address))).toBe(service));
