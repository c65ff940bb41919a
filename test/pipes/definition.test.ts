import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { compileCondition } from '../../src/pipes/definition/condition.js';
import { pipeJsonSchema } from '../../src/pipes/definition/format.js';
import { parsePipe } from '../../src/pipes/definition/pipe.js';
import { cronSchedule, intervalSchedule, nextTime, parseInterval } from '../../src/pipes/definition/schedule.js';
import { renderTemplate, renderValue } from '../../src/pipes/definition/template.js';
import { root } from '../support/cli.js';
import { fuzz } from '../support/fuzz.js';

const parse = (text) => parsePipe({ file: 'p.yaml', text });
const SOURCE = 'sources:\n  shop:\n    wrapper: w.elog\n';
const HOOK = `${SOURCE}deliver:\n  chat:\n    webhook: https://example.org\n`;
const SAMPLE = readFileSync(join(import.meta.dirname, 'samples/version-1.pipe.yaml'), 'utf8');

describe('a pipe file', () => {
  test('of version 1 is read, with its stages in the order of their inputs', () => {
    const { sources, stages, deliveries, ends, subscribers } = parse(SAMPLE);
    expect(sources.map(({ name }) => name)).toEqual(['shop', 'fresh', 'rates', 'terms', 'wanted']);
    expect(stages.map(({ name }) => name)).toEqual(['all', 'best', 'cheap', 'top', 'brief', 'joined', 'shaped']);
    expect([deliveries.length, ends]).toEqual([7, ['rates', 'terms', 'joined', 'shaped']]);
    expect(subscribers.get('first')).toEqual({ name: 'first', phone: '+15555550101', code: '0042', limit: 30 });
  });

  test.each([
    ['no-break spaces', SAMPLE.replace(/^ +/gm, (indent) => '\u00a0'.repeat(indent.length))],
    ['carriage returns', SAMPLE.replaceAll('\n', '\r')],
  ])('is the same with %s', (_what, text) => {
    const definitionsOf = ({ sources }) => sources.map(({ definition }) => definition);
    expect(definitionsOf(parse(text))).toEqual(definitionsOf(parse(SAMPLE)));
  });

  test('is the same with a byte order mark and CRLF', () => {
    expect(parse(`\uFEFF${SAMPLE.replaceAll('\n', '\r\n')}`).definition).toEqual(parse(SAMPLE).definition);
  });

  test.each([
    ['', 'p.yaml:1:1: a pipe must be a block'],
    ['title: x', '"sources" is missing'],
    ['sources: {}', 'there is no source'],
    ['sources:\n\tshop: 1', 'p.yaml:2:1: this is not valid YAML'],
    [`version: 2\n${SOURCE}`, 'Upgrade Wrapsmith'],
    [`${SOURCE}    evrey: 1h`, 'p.yaml:4:5: there is no setting "evrey" here. Did you mean "every"?'],
    [`${SOURCE}    every: 60`, 'p.yaml:4:5: "every" must be an interval with a unit'],
    [`${SOURCE}    every: 1h\n    cron: 0 7 * * *`, 'p.yaml:5:5: both "every" and "cron"'],
    [`${SOURCE}    cron: 0 25 * * *`, 'p.yaml:4:5: this cron expression is faulty'],
    [`${SOURCE}    cron: 0 0 30 2 *`, 'names no time in the future'],
    [`${SOURCE}timezone: Vienna`, 'p.yaml:4:1: there is no time zone "Vienna"'],
    [`${SOURCE}    maxLoss: 50`, '"maxLoss" must be at most 1'],
    [`${SOURCE}  shop:\n    file: a.csv`, 'p.yaml:4:3: this is not valid YAML: Map keys must be unique'],
    ['sources:\n  shop:\n    url: x', 'p.yaml:2:3: "shop" does not say what it is'],
    ['sources:\n  a:\n    text: x\n    select: "p["', 'p.yaml:4:5:'],
    [`${SOURCE}stages:\n  a: {from: shpo, sort: x}`, 'p.yaml:5:7: there is no source or stage "shpo". Did you mean'],
    [`${SOURCE}stages:\n  a: {from: b, sort: x}\n  b: {from: a, sort: x}`, 'these stages wait for each other: a, b'],
    [`${SOURCE}stages:\n  shop: {from: shop, sort: x}`, 'a source is called "shop" too'],
    [`${SOURCE}stages:\n  a: {fuse: shop, trust: {shpo: 1}}`, 'there is no source or stage "shpo"'],
    [`${SOURCE}  b: {file: b.csv}\ndeliver:\n  out: {file: o.csv}`, '"out" does not say what to deliver'],
    [`${SOURCE}deliver:\n  out: {file: run.sh}`, '"file" must be a file ending in .csv'],
    [`${SOURCE}deliver:\n  m: {mail: a@b.c, smtp: "smtp://a:hunter2@b.c"}`, '"smtp" must be without a password'],
    [`${HOOK}    secret: hunter2`, '"secret" must be a variable'],
    [`${HOOK}    when: price dropped`, 'p.yaml:7:5: expected a comparison'],
    [`${HOOK}    line: "{{name"`, 'p.yaml:7:5: a "{{" in "{{name" is never closed'],
    [`${HOOK}    line: {{name}}`, 'p.yaml:7:'],
    [`${HOOK}    when: a = subscriber.a`, 'there is no subscriber here'],
    [`${HOOK}    subscribers: true\n    when: a = subscriber.flihgt\nsubscribers: {x: {flight: 1}}`, '"flight"?'],
  ])('%j is refused', (text, message) => expect(() => parse(text)).toThrow(message));

  test('has a JSON Schema, of which the package holds the present version', () => {
    expect(JSON.parse(readFileSync(join(root, 'data/pipe.schema.json'), 'utf8'))).toEqual(pipeJsonSchema());
  });

  test('gives a pipe or a placed error, however it is mangled', () => fuzz([SAMPLE], parse, 300));
});

describe('a condition', () => {
  const euros = (amount) => ({ amount, currency: 'EUR' });
  const moved = (from, to) => ({ kind: 'changed', old: { price: from }, record: { price: to }, fields: ['price'] });
  const lamp = { kind: 'added', record: { name: 'Café lamp', price: euros(9.5), 'in stock': true, tags: [] } };
  const cases = [
    ['price fell by over 5%', moved(100, 94.99), true],
    ['price fell by over 5%', moved(100, 95), false],
    ['price fell by over 5%', moved(euros(19.8), euros(18.81)), false],
    ['price fell by 5%', moved(100, 95), true],
    ['price fell by over 5%', moved(100, 200), false],
    ['price fell by over 5%', moved(100, null), false],
    ['price fell', moved(euros(100), { amount: 50, currency: 'GBP' }), false],
    ['price fell', moved('$1,200.00', '$999.00'), true],
    ['price fell', { old: { price: 100, currency: 'EUR' }, record: { price: 50, currency: 'GBP' } }, false],
    [
      'price fell and price < 60',
      { old: { price: 100, currency: 'EUR' }, record: { price: 50, currency: 'EUR' } },
      true,
    ],
    ['price fell', lamp, false],
    ['price rose by at least 10', moved(5, 15), true],
    ['price fell below 50', moved(50, 49), true],
    ['price fell below 50', moved(49, 48), false],
    ['price changed and old.price > price', moved(2, 1), true],
    ['name changed', moved(2, 1), false],
    ['added and price < 10', lamp, true],
    ['removed or not (price.amount >= 9.5)', lamp, false],
    ['name contains "CAFE" and name matches "lamp$"', lamp, true],
    ['`in stock` = true and tags is empty', lamp, true],
    ['price < subscriber.limit', { ...lamp, subscriber: { limit: 10 } }, true],
    ['name = subscriber.wish', { ...lamp, subscriber: {} }, false],
  ];
  test.each(cases)('%s of %j is %s', (text, subject, holds) =>
    expect(compileCondition(text).holds(subject)).toBe(holds),
  );

  test('gives a test or an error, however it is mangled', () =>
    fuzz(
      cases.map(([text]) => text),
      (text) => parse(`${HOOK}    when: ${JSON.stringify(text)}`).deliveries[0].condition?.holds(lamp),
      500,
    ));
});

describe('a template', () => {
  const view = { name: '{{n}} ${KEY}', n: 2, price: { amount: 9.5, currency: 'EUR' }, items: [{ n: 1 }, {}], none: [] };
  const cases = [
    ['{{ price }}, {{price.amount}}, {{missing}}{{constructor}}', '9.50 EUR, 9.5, '],
    ['{{#items}}<{{n}}>{{/items}}', '<1><2>'],
    ['{{^none}}empty{{/none}}{{#none}}full{{/none}}', 'empty'],
    ['${KEY}: {{name}}', 'secret: {{n}} ${KEY}'],
  ];
  test.each(cases)('%s gives %s', (template, text) => {
    expect(renderTemplate(template, view, { secret: () => 'secret' })).toBe(text);
  });

  test('of one field keeps its type', () => expect(renderValue('{{n}}', view)).toBe(2));

  test('gives a text or an error, however it is mangled', () =>
    fuzz(
      cases.map(([template]) => template),
      (text) => parse(`${HOOK}    line: ${JSON.stringify(text)}`) && renderTemplate(text, view),
      500,
    ));
});

describe('a schedule', () => {
  /** Each next time is asked for as a run would: a little after the last. */
  function times(schedule, start, count) {
    let time = Date.parse(start);
    return Array.from({ length: count }, () =>
      new Date((time = nextTime(schedule, time + 1500))).toISOString().slice(5, 16),
    );
  }

  test.each([
    ['90s', 90],
    ['1h30m', 5400],
    ['2 Days', 172_800],
    ['hour', 3600],
  ])('%s is %i seconds', (written, seconds) => expect(parseInterval(written)).toBe(seconds * 1000));

  test.each([
    ['keeps its local hour', '0 7 * * *', '2031-03-29T00:00Z', ['03-29T06:00', '03-30T05:00', '03-31T05:00']],
    ['runs in a skipped hour once', '30 2 * * *', '2031-03-29T00:00Z', ['03-29T01:30', '03-30T01:00', '03-31T00:30']],
    ['runs in a repeated hour once', '30 2 * * *', '2031-10-25T00:00Z', ['10-25T00:30', '10-26T00:30', '10-27T01:30']],
    ['runs hourly as clocks go on', '0 * * * *', '2031-03-29T23:30Z', ['03-30T00:00', '03-30T01:00', '03-30T02:00']],
    ['runs hourly as clocks go back', '0 * * * *', '2031-10-25T23:30Z', ['10-26T00:00', '10-26T01:00', '10-26T02:00']],
    [
      'goes on within a repeated hour',
      '*/20 * * * *',
      '2031-10-26T01:10Z',
      ['10-26T01:20', '10-26T01:40', '10-26T02:00'],
    ],
    [
      'is not repeated after a late run',
      '30 2 * * *',
      '2031-10-26T01:10Z',
      ['10-27T01:30', '10-28T01:30', '10-29T01:30'],
    ],
  ])('across daylight saving, cron %s', (_why, cron, start, wanted) => {
    expect(times(cronSchedule(cron, 'Europe/Vienna'), start, 3)).toEqual(wanted);
  });

  test('of an interval does not drift, and starts pipes at different moments', () => {
    const [a, b] = ['a', 'b'].map((name) => intervalSchedule('1m', name));
    const first = nextTime(a, 1e12);
    expect(nextTime(a, first + 7000)).toBe(first + 60_000);
    expect(nextTime(b, 1e12)).not.toBe(first);
  });
});
