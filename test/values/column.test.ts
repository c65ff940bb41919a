import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inferColumn, readColumn } from '../../src/values/column.js';
import { findValues } from '../../src/values/find.js';

const now = new Date('2024-03-31T10:00:00Z');
const read = (type, texts, hints = {}) =>
  readColumn(
    type,
    texts.map((text) => ({ text })),
    hints,
  );
const money = (amount, currency) => ({ amount, currency });

// Each row: the text, its value, the page's language, and the code of the warning, if one is due.
const cases = {
  number: [
    ['1,234', 1234],
    ['1.234', 1.234],
    ['1.234', 1234, 'de'],
    ['1,234', 1.234, 'de'],
    ['12,5', 12.5],
    ['12.5', 12.5, 'de'],
    ['0,125', 0.125],
    ['0.125', 0.125, 'de'],
    ['1.234,56', 1234.56],
    ['1,234.56', 1234.56, 'de'],
    ['1.234.567', 1234567],
    ['12,34,567.5', 1234567.5],
    ["1'234.50", 1234.5],
    ['1’234’567', 1234567],
    ['1\u202f902\u202f344,50', 1902344.5],
    ['−6 208,40', -6208.4],
    ['–5', -5],
    ['+3.5%', 3.5],
    ['12 %', 12],
    ['(1,234.50)', -1234.5],
    ['1.234,50-', -1234.5],
    ['(12)', 12],
    ['1.299,-', 1299],
    ['12.–', 12],
    ['.5', 0.5],
    ['Rs.500', 500],
    ['1.5e3', 1500],
    ['2E-3', 0.002],
    ['1½ cups', 1.5],
    ['1 1/2', 1.5],
    ['¾', 0.75],
    ['１２，３４５', 12345],
    ['١٢٣٫٥', 123.5],
    ['१२३', 123],
    ['1.1万', 11000],
    ['1億2000万', 120_000_000],
    ['3万5000', 35000],
    ['3만 5천', 35000],
    ['2千5百万', 25_000_000],
    ['5千克', 5],
    ['1.2K views', 1200],
    ['4.1 million', 4_100_000],
    ['2,5 Mio.', 2_500_000],
    ['3 lakh', 300_000],
    ['5m', 5],
    ['5 km', 5],
    ['5MB', 5],
    ['85 m2', 85],
    ['EUR12', 12],
    ['-$5.20', -5.2],
    ['Price: $1,200', 1200],
    ['007', 7],
    ['', null],
    ['—', null],
    ['N/A', null],
    ['10-20', 10, 'en', 'several-values'],
    ['4.5 out of 5', 4.5, 'en', 'several-values'],
    ['none', null, 'en', 'not-a-value'],
    ['1.2.3', null, 'en', 'not-a-value'],
    ['1e999', '1e999', 'en', 'unreadable-value'],
    ['12345678901234567', '12345678901234567', 'en', 'unreadable-value'],
  ],
  money: [
    ['$12.50', money(12.5, 'USD')],
    ['$12.50', money(12.5, 'CAD'), 'en-CA'],
    ['$5 AUD', money(5, 'AUD')],
    ['AU $5', money(5, 'AUD')],
    ['US $5', money(5, 'USD'), 'en-AU'],
    ['R$ 1.234,56', money(1234.56, 'BRL')],
    ['1.299 €', money(1299, 'EUR'), 'de'],
    ['12,- €', money(12, 'EUR')],
    ['12€50', money(12.5, 'EUR')],
    ['DM 80', money(80, 'DEM')],
    ["CHF 1'250.–", money(1250, 'CHF')],
    ['₹1,23,456', money(123456, 'INR')],
    ['Rs. 2 crore', money(20_000_000, 'INR')],
    ['￥1,980', money(1980, 'JPY')],
    ['¥99', money(99, 'CNY'), 'zh'],
    ['3万5000円', money(35000, 'JPY')],
    ['1억 2,000만원', money(120_000_000, 'KRW')],
    ['1 299 zł', money(1299, 'PLN')],
    ['499 kr', money(499, 'SEK'), 'sv'],
    ['£1.5m', money(1_500_000, 'GBP')],
    ['-$5', money(-5, 'USD')],
    ['$-5', money(-5, 'USD')],
    ['($1,200)', money(-1200, 'USD')],
    ['2 for $5', money(5, 'USD')],
    ['Size 2 $5.00', money(5, 'USD')],
    ['TOP 10 at $5', money(5, 'USD')],
    ['12.50', money(12.5, null)],
    ['20 Euro', money(20, 'EUR')],
    ['499 kr', money(499, null), 'en', 'ambiguous-currency'],
    ['$5-$10', money(5, 'USD'), 'en', 'several-values'],
    ['5 € 10 €', money(5, 'EUR'), 'en', 'several-values'],
    ['3 left', null, 'en', 'not-a-value'],
    ['5 Europeans', null, 'en', 'not-a-value'],
  ],
  date: [
    ['2024-04-03', '2024-04-03'],
    ['2024/4/3', '2024-04-03'],
    ['2024. 4. 3.', '2024-04-03'],
    ['03.04.2024', '2024-04-03', 'de'],
    ['03/04/2024', '2024-03-04', 'en-US'],
    ['03/04/2024', '2024-04-03', 'en_GB'],
    ['25/12/2024', '2024-12-25'],
    ['4/4/24', '2024-04-04'],
    ['24/04/03', '2024-04-03', 'ja'],
    ['9 April 1999', '1999-04-09'],
    ['Wednesday, April 3rd, 2024', '2024-04-03'],
    ['Sept. 5, 2021', '2021-09-05'],
    ['03-Apr-24', '2024-04-03'],
    ['1er février 2024', '2024-02-01'],
    ['3 de abril de 2024', '2024-04-03'],
    ['3. März 2024', '2024-03-03'],
    ['3 Okt. 2024', '2024-10-03'],
    ['3 апреля 2024 г.', '2024-04-03'],
    ['3 listopada 2024', '2024-11-03', 'pl'],
    ['3. listopada 2024', '2024-10-03', 'hr'],
    ['2024. április 3.', '2024-04-03'],
    ['3 tháng 4 năm 2024', '2024-04-03'],
    ['3 เมษายน 2567', '2024-04-03'],
    ['3 अप्रैल 2024', '2024-04-03'],
    ['２０２４年４月３日', '2024-04-03'],
    ['令和6年4月3日(水) 午後3時5分', '2024-04-03T15:05:00'],
    ['2024년 4월 3일 오후 3:05', '2024-04-03T15:05:00'],
    ['April 2024', '2024-04'],
    ['2024年4月', '2024-04'],
    ['1994', '1994'],
    ['20240403', '2024-04-03'],
    ['2024-04-03T14:30:00.5+02:00', '2024-04-03T14:30:00.5+02:00'],
    ['2024-04-03T14:30-05:00', '2024-04-03T14:30:00-05:00'],
    ['Wed, 03 Apr 2024 14:30:00 GMT', '2024-04-03T14:30:00Z'],
    ['Apr 3, 2024 at 12:05 a.m. EDT', '2024-04-03T00:05:00-04:00'],
    ['3 April 2024, 7pm', '2024-04-03T19:00:00'],
    ['3 avril 2024 à 14h30', '2024-04-03T14:30:00'],
    ['3.4.2024, 14.30 Uhr', '2024-04-03T14:30:00', 'de'],
    ['3 April 2024 10:00-12:00', '2024-04-03T10:00:00'],
    ['14:30, 3 April 2024', '2024-04-03T14:30:00'],
    ['Wed Apr 3 14:30:00 UTC 2024', '2024-04-03T14:30:00Z'],
    ['3 days ago', '2024-03-28'],
    ['an hour ago', '2024-03-31T09:00:00Z'],
    ['1 month ago', '2024-02-29'],
    ['Yesterday at 5:30 PM', '2024-03-30T17:30:00'],
    ['vor 2 Wochen', '2024-03-17', 'de'],
    ['hace 5 minutos', '2024-03-31T09:55:00Z', 'es'],
    ['3日前', '2024-03-28', 'ja'],
    ['in 2 days', '2024-04-02'],
    ['03/04/2024', '03/04/2024', 'en', 'ambiguous-date'],
    ['3-5 April 2024', '2024-04-03', 'en', 'several-values'],
    ['31 February 2024', null, 'en', 'not-a-value'],
    ['2023-02-29', null, 'en', 'not-a-value'],
    ['Sun Valley', null, 'en', 'not-a-value'],
    ['Phone 15 Pro 2023', null, 'en', 'not-a-value'],
    ['10.0.12.20', null, 'en', 'not-a-value'],
  ],
  duration: [
    ['PT90M', 'PT1H30M'],
    ['P0DT0H20M', 'PT20M'],
    ['1h 30m', 'PT1H30M'],
    ['1H 30M', 'PT1H30M'],
    ['1h30', 'PT1H30M'],
    ['1 hour and 5 mins', 'PT1H5M'],
    ['1½ hours', 'PT1H30M'],
    ['142 min.', 'PT2H22M'],
    ['1,5 Stunden', 'PT1H30M'],
    ['2 godziny 5 minut', 'PT2H5M', 'pl'],
    ['1時間30分', 'PT1H30M'],
    ['1시간 30분', 'PT1H30M'],
    ['3:45', 'PT3M45S'],
    ['1:02:03', 'PT1H2M3S'],
    ['1:30 h', 'PT1H30M'],
    ['2 weeks', 'P2W'],
    ['1 year 2 months', 'P1Y2M'],
    ['2 days 3 hours', 'P2DT3H'],
    ['0 min', 'PT0S'],
    ['20-25 min', 'PT20M', 'en', 'several-values'],
    ['5 miles', null, 'en', 'not-a-value'],
  ],
};

describe.each(Object.entries(cases))('%s', (type, rows) => {
  test.each(rows.map(([text, value, language, code]) => [text, value, language, code]))(
    '%j is %j (%s)',
    (text, value, language, code) => {
      const [reading] = read(type, [text], { language, now });
      expect([reading.value, reading.problem?.code]).toEqual([value, code]);
    },
  );
});

test.each([
  ['other values outrank the language', 'number', ['1.234', '5,5'], { language: 'en' }, [1234, 5.5]],
  ['the locale outranks other values', 'number', ['1.234', '5,5'], { locale: 'en' }, [1.234, 5.5]],
  ['brackets among plain numbers are a loss', 'number', ['(1,200)', '300'], {}, [-1200, 300]],
  [
    'one date settles the others',
    'date',
    ['03/04/2024', '25/04/2024'],
    { language: 'en-US' },
    ['2024-04-03', '2024-04-25'],
  ],
  [
    'dates in both orders settle nothing',
    'date',
    ['03/04/2024', '25/04/2024', '04/25/2024'],
    { language: 'de' },
    ['03/04/2024', '2024-04-25', '2024-04-25'],
  ],
  ['a ledger names its currency once', 'money', ['$5', '(7)'], {}, [money(5, 'USD'), money(-7, 'USD')]],
  ['a faulty language is ignored', 'number', ['1,234'], { language: '{{ lang }}' }, [1234]],
  ['a relative date needs the time of fetching', 'date', ['yesterday'], {}, ['yesterday']],
])('%s', (_why, type, texts, hints, values) => {
  expect(read(type, texts, hints).map(({ value }) => value)).toEqual(values);
});

test.each([
  ['number', ['1,234', '1,5', '2.5'], {}, 'ambiguous-number'],
  ['date', ['25/12/2024'], { locale: 'en-US' }, 'date-against-locale'],
])('a %s column %j that contradicts itself or its locale warns', (type, texts, hints, code) => {
  expect(read(type, texts, hints)[0].problem.code).toBe(code);
});

test('a value written for programs has no locale and proves none', () => {
  const cells = [{ text: '1.234', machine: true }, { text: '1.5', machine: true }, { text: '1.234' }];
  expect(readColumn('number', cells, { language: 'de' })).toEqual([{ value: 1.234 }, { value: 1.5 }, { value: 1234 }]);
});

test.each([
  [['15', '0', '', '–'], { type: 'number' }],
  [['4.718,25', '12.500'], { type: 'number', locale: 'de' }],
  [['5%', '0', '-1.5%'], { type: 'number', locale: 'en' }],
  [['(1,200)', '300'], { type: 'number' }],
  [['$5', '7'], { type: 'money' }],
  [['03/04/2024', '25/04/2024'], { type: 'date', locale: 'en-GB' }],
  [['Mon, 1 Apr 2024'], { type: 'date' }],
  [['1h 5m', '20 min'], { type: 'duration' }],
  [['https://example.com/a'], { type: 'url' }],
  [['03/04/2024'], { type: 'text', problem: expect.objectContaining({ code: 'ambiguous-date' }) }],
  [['1,234', '1,5', '2.5'], { type: 'text', problem: expect.objectContaining({ code: 'ambiguous-number' }) }],
  ...[
    [],
    ['10233', '00417'],
    ['1234567890123456'],
    ['4K', '8K'],
    ['12E3'],
    ['5', '5%'],
    ['(1994)'],
    ['+34 912 345 678'],
    ['192.168.100.200'],
    ['1.2.10'],
    ['2011-12'],
    ['9:30'],
    ['5 m'],
    ['1990s'],
    ['5\' 11"'],
    ['12 kg'],
    ['TOP 10'],
    ['today'],
  ].map((texts) => [texts, { type: 'text' }]),
])('the column %j is %j', (texts, inferred) => {
  expect(inferColumn(texts)).toEqual(inferred);
});

test('values are found with their places', () => {
  const text = 'Was ＄２０, now $15.50 until 3 May 2024';
  expect(findValues('money', text).map(({ start, end }) => text.slice(start, end))).toEqual(['＄２０', '$15.50']);
  expect(findValues('date', text)).toEqual([{ start: 26, end: 36, value: '2024-05-03' }]);
});

const LOCALES = 'en-US en-GB en-IN de de-CH fr es it pt-BR nl pl cs ru uk sv fi hu tr el ja zh ko hi th vi id'.split(
  ' ',
);

test.each(LOCALES)('what Intl writes for %s is read back', (locale) => {
  const numbers = new Intl.NumberFormat(locale);
  const dates = ['long', 'medium'].map((dateStyle) => new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' }));
  const property = fc.property(
    fc.integer({ min: -1e9, max: 1e9 }),
    fc.integer({ min: 0, max: 20_000 }),
    (thousandths, days) => {
      const number = thousandths / 1000;
      expect(read('number', [numbers.format(number)], { locale })).toEqual([{ value: number }]);
      const day = new Date(days * 86_400_000);
      for (const format of dates)
        expect(read('date', [format.format(day)], { locale }), format.format(day)).toEqual([
          { value: day.toISOString().slice(0, 10) },
        ]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});
