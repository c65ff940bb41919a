import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { harvest } from '../../../src/commands/harvest.js';
import { schemaOfJson } from '../../../src/records/schema/json-schema.js';
import { folderWith } from '../../support/cli.js';
import { harvested, jsonLd, repeat } from './support.js';

const [text, number] = [{ type: 'string' }, { type: 'number' }];
const object = (properties, more) => ({ type: 'object', properties, ...more });
const listOf = (properties) => ({ type: 'array', items: object(properties) });
const ask = (properties, html) =>
  harvested(`<html lang="en-GB"><h1>Quay House</h1>${html}`, {
    schema: 's.json',
    files: { 's.json': JSON.stringify(object({ name: text, ...properties })) },
  });

test.each([
  [
    'Viewings start on 2 March 2031. Offers must reach us by 19 April 2031.',
    { ends: { ...text, format: 'date', description: 'the last day for offers' } },
    '2031-04-19',
  ],
  ['Please apply by 31 March.', { deadline: text }, '31 March'],
  ['It was built in 1974 and extended in 1990.', { year_built: { type: 'integer' } }, 1974],
  ['The deposit is £1,200, and the rent is £900 a month.', { rent: number }, 900],
  ['The deposit is £1,200, and the rent is £900 a month.', { rent: text }, '£900 a month'],
  [
    'We are a firm of 40. The keeper earns a salary of £24,000 a year, with a free flat.',
    { salary: text },
    '£24,000 a year',
  ],
  ['It has three floors and 14 windows.', { floors: { type: 'integer' } }, 3],
  ['The tour lasts 45 minutes.', { tour: { ...text, format: 'duration' } }, 'PT45M'],
  ['The architect was Ann Example, who lived in Leeds.', { architect: text }, 'Ann Example'],
  ['The heating runs on gas.', { heating: { enum: ['gas', 'oil'] } }, 'gas'],
  ['Tickets were £35 and are now £28.', { tickets: number }, 28],
  ['The rent is £850, down from £900.', { rent: number }, 850],
  ["The deposit is five weeks' rent, £1,038.", { deposit: number }, 1038],
  ['The notice is four weeks.', { notice: number }, 4],
  ['The flat is furnished, but not heated.', { furnishing: { enum: ['furnished', 'unfurnished'] } }, 'furnished'],
  ['Die Miete beträgt 750 € im Monat. Ein Stellplatz kostet 40 €.', { miete: number }, 750],
])('%j fills %j', async (sentences, field, value) => {
  const { records } = await ask(field, `<p>${sentences}`);
  expect(records).toEqual([{ name: 'Quay House', [Object.keys(field)[0]]: value }]);
});

test.each([
  ['Parking costs £5.', { price: number }],
  ['It was sold in 1974.', { year_built: number }],
  ['The flat is not furnished.', { furnishing: { enum: ['furnished', 'unfurnished'] } }],
  ['Furnishing: not furnished', { furnishing: { enum: ['furnished', 'unfurnished'] } }],
  ['The bedroom is 14 square metres.', { bedrooms: number }],
  ['The deposit is 10% of the price.', { deposit: number }],
  ['No deposit is needed and the rent is £900 a month.', { deposit: number }],
  ['Built in the Victorian era, it was rewired in 2019.', { built: number }],
  ['We like the colour of the door.', { colour: text }],
])('%j does not fill %j', async (sentences, field) => {
  const { records } = await ask({ floor: text, ...field }, `<p>Floor: third<p>${sentences}`);
  expect(records).toMatchObject([{ [Object.keys(field)[0]]: null }]);
});

test('"respectively" pairs fields with values in order', async () => {
  const { records } = await ask(
    { rent: number, deposit: number },
    '<p>Rent and deposit are £900 and £1,200 respectively.',
  );
  expect(records).toMatchObject([{ rent: 900, deposit: 1200 }]);
});

test('a member that shows only its name is kept, and a mail address stays out of a name', async () => {
  const hosts = [
    { name: 'Ann Example', email: 'ann@quay.example' },
    { name: 'Bo Sample', email: null },
    { name: 'Cy Instance', email: 'cy@quay.example' },
  ];
  const item = ({ name, email }) => `<li><b>${name}</b> ${email ? `<a href="mailto:${email}">${email}</a>` : ''}`;
  const fields = { hosts: listOf({ name: text, email: { ...text, format: 'email' } }) };
  expect((await ask(fields, `<h2>Hosts</h2><ul>${repeat(hosts, item)}</ul>`)).records).toMatchObject([{ hosts }]);
});

const ROOMS = [
  { name: 'Attic', price: 60 },
  { name: 'Garden room', price: 75 },
  { name: 'Suite', price: 120 },
];

test.each([
  [
    'a table',
    `<table><tr><th>Room<th>Price${repeat(ROOMS, ({ name, price }) => `<tr><td>${name}<td>£${price}`)}</table>`,
  ],
  ['cards', `<h2>Rooms</h2>${repeat(ROOMS, ({ name, price }) => `<div><h3>${name}</h3><p>£${price}</p></div>`)}`],
  ['labels', repeat(ROOMS, ({ name, price }) => `<p>Room: ${name}<p>Price: £${price}`)],
  ['JSON-LD', jsonLd({ '@type': 'Hotel', name: 'Quay House', rooms: ROOMS })],
])('a repeated group gets all its members from %s', async (_what, html) => {
  const { records } = await ask({ rooms: listOf({ name: text, price: number }) }, html);
  expect(records).toEqual([{ name: 'Quay House', rooms: ROOMS }]);
});

test('the names after a label are the members of a group, and a nested object is filled', async () => {
  const fields = { hosts: listOf({ name: text }), contact: object({ mail: { ...text, format: 'email' } }) };
  const { records } = await ask(fields, '<p>Hosts: Ann Example, Bo Sample<p>desk@quay.example');
  expect(records).toMatchObject([
    { hosts: [{ name: 'Ann Example' }, { name: 'Bo Sample' }], contact: { mail: 'desk@quay.example' } },
  ]);
});

test('a value that breaks the schema is left out with a warning', async () => {
  const fields = { floor: { ...number, maximum: 5 }, gate: { ...text, pattern: '^\\d' }, wing: text };
  const { records, warnings } = await ask(fields, '<p>Floor: 9<p>Gate: north<p>Wing: east');
  expect(records).toMatchObject([{ floor: null, gate: null, wing: 'east' }]);
  expect(warnings).toHaveLength(2);
});

test.each([
  [{ $ref: '#/$defs/day' }, { type: 'date' }],
  [{ anyOf: [number, { type: 'null' }] }, { type: 'number', required: false }],
  [{ type: ['integer', 'null'] }, { xsdType: 'integer', required: false }],
  [{ oneOf: [{ const: 'a' }, { const: 'b' }] }, { facets: { enumeration: ['a', 'b'] }, required: true }],
  [{ allOf: [object({ a: text }), object({ b: text })] }, { children: [{ name: 'a' }, { name: 'b' }] }],
  [{ $ref: '#/$defs/tree' }, { children: [{ name: 'leaf' }] }],
])('the property %j is read', (property, field) => {
  const $defs = { day: { ...text, format: 'date' }, tree: object({ leaf: text, up: { $ref: '#/$defs/tree' } }) };
  expect(schemaOfJson(object({ a: property }, { $defs, required: ['a'] }), 's.json').fields).toMatchObject([field]);
});

test.each([
  ['{\n"properties": {"a": {} "b": {}}}', 'not valid JSON'],
  ['{"name": "string"}', 'names no field'],
  ['{"properties": {"a": "string"}}', '#/properties/a is no schema'],
  ['{"properties": {"a": {"type": "strng"}}}', 'has the type "strng"'],
  ['{"properties": {"a": {"$ref": "other.json"}}}', 'no other file is read'],
  ['{"properties": {"a": {"$ref": "#/$defs/b"}}}', 'is not there'],
  ['{"properties": {"a": {"pattern": "("}}}', 'no regular expression'],
])('the schema %j is refused', async (schema, cause) => {
  await expect(harvested('<h1>A</h1>', { schema: 's.json', files: { 's.json': schema } })).rejects.toMatchObject({
    problem: { at: { file: expect.stringContaining('s.json') }, cause: expect.stringContaining(cause) },
  });
});

test('a Zod schema is a request, and every record has passed through it', async () => {
  const folder = folderWith({ 'a.html': '<h1>Quay House</h1><p>Rent: £900', 'b.html': '<h1>Mill</h1><p>Floor: 2' });
  const flat = z.object({
    name: z.string().transform((name) => name.toUpperCase()),
    rent: z.number(),
    floor: z.number().default(0),
    wing: z.string().nullable(),
  });
  for (const schema of [flat, z.array(flat)]) {
    const warnings = [];
    const reporter = { warn: (problem) => warnings.push(problem), fail() {}, inform() {} };
    expect(await harvest(folder, { schema, reporter })).toEqual([
      { name: 'QUAY HOUSE', rent: 900, floor: 0, wing: null, _source: join(folder, 'a.html') },
    ]);
    expect(warnings).toMatchObject([{ code: 'rejected-record', cause: expect.stringContaining('rent') }]);
  }
  await expect(harvest(folder, { schema: z.object({ day: z.date() }) })).rejects.toThrow('has no JSON Schema');
});
