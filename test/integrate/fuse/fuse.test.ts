import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { agree, meaningOf } from '../../../src/integrate/fuse/agreement.js';
import { tableOfRecords } from '../../../src/formats/readers/column-types.js';
import { fuseRecords } from '../../../src/integrate/fuse/fuse.js';
import { parseTrace, traceText } from '../../../src/integrate/fuse/trace.js';
import { parseOntology } from '../../../src/records/ontology/ontology.js';
import { parseSchema } from '../../../src/records/schema/parse.js';

/** Sources named a, b, c and so on. */
const sourcesOf = (...tables) => tables.map((records, at) => ({ name: 'abcdef'[at], ...tableOfRecords(records) }));
const claims = (...values) => sourcesOf(...values.map((value) => [{ id: 1, value }]));

const schema = await parseSchema({
  file: 'car.xsd',
  text: `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="car"><xs:complexType>
    <xs:attribute name="model" type="xs:string" use="required"/><xs:attribute name="price" type="xs:decimal"/>
    <xs:attribute name="engine" type="xs:string"/><xs:attribute name="country" type="xs:string"/>
  </xs:complexType></xs:element></xs:schema>`,
});
const ontology = await parseOntology({
  file: 'car.ttl',
  text: `@prefix : <https://example.org/#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    :model a owl:Class; skos:altLabel "vehicle" . :price a owl:Class; skos:altLabel "MSRP" .
    :engine a owl:Class; skos:altLabel "motor" . :country a owl:Class .
    :us a :country; skos:prefLabel "United States"; skos:altLabel "USA", "EE.UU" .
    :Australia a :country; owl:differentFrom :Australie . :Australie a :country .`,
});

describe('settling', () => {
  test.each([
    ['the most trusted wins', ['x', 'y', 'y'], { trust: { a: 0.9 } }, 'x', 'trust'],
    ['equal trust goes to the majority', ['x', 'y', 'y'], {}, 'y', 'majority'],
    ['an empty value never wins', ['', 'y'], { trust: { a: 1 } }, 'y', 'unopposed'],
    ['a majority outvotes trust', ['x', 'y', 'y'], { trust: { a: 1 }, strategy: 'majority' }, 'y', 'majority'],
    ['a tied vote goes to summed trust', ['x', 'y'], { trust: { b: 0.6 }, strategy: 'majority' }, 'y', 'trust'],
    ['input order settles the rest', ['x', 'y'], {}, 'x', 'order'],
    ['spellings vote together', ['6-8', '6-9', `6' 9"`], { strategy: 'majority' }, '6-9', 'majority'],
    [
      'a field has its own strategy',
      ['x', 'y', 'y'],
      { trust: { a: 1 }, strategies: { value: 'majority' } },
      'y',
      'majority',
    ],
    ['a function makes a value', [1, 4], { strategies: { value: ([a, b]) => a.value + b.value } }, 5, 'function'],
    ['a function may pass', ['x', 'y'], { trust: { b: 1 }, strategy: () => undefined }, 'y', 'trust'],
  ])('%s', (_why, values, options, value, ground) => {
    const { records, trace } = fuseRecords(claims(...values), { key: ['id'], ...options });
    expect(records.map((record) => record.value)).toEqual([value]);
    expect(trace.records[0].fields.value.ground).toBe(ground);
  });

  test('a source that repeats itself has one vote', () => {
    const row = (value) => ({ id: 1, value });
    const sources = sourcesOf([row('x'), row('x'), row('x')], [row('y')], [row('y')]);
    expect(fuseRecords(sources, { key: ['id'], strategy: 'majority' }).records[0].value).toBe('y');
  });

  test('recency reads the column of updates in any spelling', () => {
    const sources = sourcesOf(
      [{ id: 1, value: 'old', seen: '2024-03-01' }],
      [{ id: 1, value: 'new', seen: '2 June 2024' }],
    );
    const { records } = fuseRecords(sources, { key: ['id'], strategy: 'recency', updated: 'seen', trust: { a: 1 } });
    expect(records).toEqual([{ id: 1, value: 'new', seen: '2 June 2024', _source: ['a#1', 'b#1'] }]);
  });

  test('a site is trusted by the address in its records', () => {
    const records = ['shop.example.com', 'www.example.org'].map((host) => ({
      id: 1,
      host,
      _source: `https://${host}/1`,
    }));
    expect(fuseRecords(sourcesOf(records), { key: ['id'], trust: { 'example.org': 0.9 } }).records[0].host).toBe(
      'www.example.org',
    );
  });

  test.each([
    ['6-9', `6' 9"`, true],
    ['6 ft 9 in', '206 cm', true],
    ['1.5 kg', '1500g', true],
    ['240 lbs', 240, true],
    ['$1,200.00', 1200, true],
    ['3 March 2024', '2024-03-03', true],
    ['Café Olé', 'CAFE OLE', true],
    ['12 Harbour St.', '12 Harbour Street', true],
    ['Hauptstraße 5', 'Hauptstr. 5', true],
    ['Smith & Sons Ltd', 'Smith and Sons Limited', true],
    ['(555) 010-1234', '5550101234', true],
    ['+44 113 555 0104', '(0113) 555-0104', true],
    ['+49 (0)221 555010', '0049 221 555010', true],
    ['+1 212 555 0104', '212-555-0104', true],
    ['https://www.example.org/', 'example.org', true],
    ['Köln', 'KOELN', true],
    ['+44 113 555 0104', '+33 113 555 0104', false],
    ['Noel', 'Nol', false],
    ['6-9', '69', false],
    ['6-9', '6-8', false],
    ['2 m', '6 ft', false],
    ['5 kg', '5 km', false],
    ['$5', '€5', false],
    ['1.5', '15', false],
    ['-5', '5', false],
    ['A+', 'A', false],
  ])('%j and %j agree: %s', (one, other, expected) => {
    expect(agree(meaningOf(one, {}), meaningOf(other, {}))).toBe(expected);
  });
});

describe('nested fields', () => {
  const nested = [{ id: 1, place: { city: 'Leeds', zip: 'LS1' } }];

  test.each([
    ['stay whole', [{ id: 1 }], {}, { place: { city: 'Leeds', zip: 'LS1' } }],
    [
      'meet the dotted columns of a flat file',
      [{ id: 1, 'place.city': 'LEEDS' }],
      {},
      { 'place.city': 'Leeds', 'place.zip': 'LS1' },
    ],
    [
      'are mapped by their parts',
      [{ id: 1, town: 'LEEDS' }],
      { map: { 'place.city': 'town' } },
      { town: 'Leeds', 'place.zip': 'LS1' },
    ],
  ])('%s', (_why, flat, options, fields) => {
    const { records } = fuseRecords(sourcesOf(nested, flat), { key: ['id'], ...options });
    expect(records).toEqual([{ id: 1, ...fields, _source: ['a#1', 'b#1'] }]);
  });

  test('the amount of a price keeps the origin of the price', () => {
    const origin = { page: 'shop.html', text: '$5' };
    const priced = [{ id: 1, price: { amount: 5, currency: 'USD' }, _provenance: { price: origin } }];
    const { records } = fuseRecords(sourcesOf(priced, [{ id: 1, 'price.amount': 6 }]), {
      key: ['id'],
      provenance: true,
    });
    expect(records[0]._provenance['price.amount']).toEqual(origin);
  });
});

describe('what goes with a price', () => {
  const lowest = (candidates) => Math.min(...candidates.map(({ value }) => value));
  const dear = { price: 30, shop: 'North', url: 'https://north.example/1', inStock: true, colour: 'red' };
  const cheap = { price: 20, shop: 'South', url: 'https://south.example/1', inStock: false, colour: 'ruby' };

  test.each([
    ['comes from its row', [dear, cheap], {}, { ...cheap, colour: 'red' }],
    ['is not outvoted', [dear, dear, cheap], { strategy: 'majority' }, { ...cheap, colour: 'red' }],
    ['is not borrowed from another shop', [dear, { price: 20 }], {}, { shop: null, url: null, inStock: null }],
    ['nor from one with the same price', [{ price: 30, shop: 'West' }, dear], {}, { shop: 'West', url: null }],
    ['nor from one that is sold out', [{ ...dear, price: null }, { price: 20 }], {}, { url: null }],
    ['is filled in by a source without prices', [{ price: 20 }, { inStock: true }], {}, { inStock: true }],
    [
      'may have a strategy of its own',
      [dear, cheap],
      { strategies: { price: lowest, shop: 'trust' } },
      { shop: 'North' },
    ],
  ])('%s', (_why, rows, options, expected) => {
    const sources = sourcesOf(...rows.map((row) => [{ id: 1, ...row }]));
    const { records } = fuseRecords(sources, { key: ['id'], strategies: { price: lowest }, ...options });
    expect(records).toMatchObject([expected]);
  });
});

describe('with a schema', () => {
  const fuseCars = (...tables) => fuseRecords(sourcesOf(...tables), { schema, ontology, trust: { a: 0.9 } });

  test('columns map by synonyms, and the trace has the winner, its rivals and each step', () => {
    const { records, trace, key } = fuseCars(
      [{ Vehicle: 'Fiat 500', MSRP: '$16,000' }],
      [{ Model: 'FIAT 500', Price: 'Price: $15,500', Motor: '1.4L' }],
    );
    expect(records).toEqual([
      { model: 'Fiat 500', price: 16000, engine: '1.4L', country: null, _source: ['a#1', 'b#1'] },
    ]);
    expect(key).toEqual(['model']);
    const steps = [
      { step: 'strip-label', result: '$15,500' },
      { step: 'convert', result: 15500 },
    ];
    expect(trace.records[0].fields.price).toMatchObject({
      winner: { value: 16000, text: '$16,000', source: 'a', trust: 0.9 },
      rivals: [{ value: 15500, row: 'b#1', trust: 0.5, agrees: false, steps }],
      conflict: true,
    });
  });

  test('the names of one instance become its representative', () => {
    const { records, trace } = fuseCars(
      ...['the country is EE.UU', 'USA', 'United States'].map((country) => [{ model: 'T', country }]),
    );
    expect(records[0].country).toBe('United States');
    expect(trace.records[0].fields.country.conflict).toBe(false);
  });

  test('a misfit gives way to a less trusted value, with a warning', () => {
    const { records, problems } = fuseCars([{ model: 'T', price: 'on request' }], [{ model: 'T', price: '9' }]);
    expect(records[0].price).toBe(9);
    expect(problems).toMatchObject([{ code: 'misfit', at: { file: 'a#1' } }]);
  });

  test('a record that lacks a required value is rejected, with the reason', () => {
    const { records, trace } = fuseCars([{ model: ' ', price: '9' }, { model: 'T' }]);
    expect(records).toHaveLength(1);
    expect(trace.rejected).toMatchObject([
      { rows: ['a#1'], reason: 'the required field "model" is empty', record: { price: '9' } },
    ]);
  });

  test('things declared different never merge', () => {
    const sources = sourcesOf([{ country: 'Australia' }], [{ country: 'Australie' }]);
    expect(fuseRecords(sources, { match: ['country'] }).records).toHaveLength(1);
    expect(fuseRecords(sources, { match: ['country'], ontology }).records).toHaveLength(2);
  });
});

describe('keys', () => {
  test.each([
    ['Fiat 500', 'FIAT  500', 1],
    [7, '7', 1],
    ['007', '7', 2],
    ['1.5', '15', 2],
    [-1, 1, 2],
    ['C++', 'C#', 2],
    ['C++17', 'C17', 2],
    ['B-', 'B', 2],
    ['5%', '$5', 2],
    ['ACME Inc.', 'Acme inc', 1],
    ['PayLane', 'paylane', 1],
    ['AB-123', 'ab 123', 1],
    ['Ann@Example.org', 'ann@example.org', 1],
    ['a.b@example.org', 'a-b@example.org', 2],
    ['/v/kT7q', '/v/Kt7Q', 2],
    ['/wiki/Red', '/wiki/RED', 2],
    ['kT7q', 'kt7q', 2],
    ['Corn Hall', 'Co\u200brn\u00a0Hall\u200e', 1],
    ['/v/kT7q', '\ufeff/v/kT7q', 1],
    ...['NULL', 'NaN', 'unknown', 'None', '#N/A', '?', '\u200b'].map((text) => [text, text, 2]),
    ['Nan', 'Nan', 1],
    [null, null, 2],
  ])('%j and %j give %i', (one, other, count) => {
    expect(fuseRecords(sourcesOf([{ id: one }], [{ id: other }]), { key: ['id'] }).records).toHaveLength(count);
  });

  test('NA is missing, except among codes of two letters', () => {
    const fused = (other) => fuseRecords(sourcesOf([{ id: 'NA' }, { id: other }], [{ id: 'NA' }]), { key: ['id'] });
    expect(fused('DE')).toMatchObject({ records: { length: 2 }, key: ['id'] });
    expect(fused('Leeds')).toMatchObject({ records: { length: 3 }, key: undefined });
  });

  test('with no key nothing merges, and a warning says so', () => {
    expect(fuseRecords(claims('x', 'x'))).toMatchObject({ records: { length: 2 }, problems: [{ code: 'no-key' }] });
  });

  test.each([
    [{ key: ['idd'] }, 'Did you mean "id"?'],
    [{ map: { cost: 'value' } }, '--map names "cost"'],
    [{ trust: { z: 1 } }, 'no such source'],
    [{ trust: { a: 9 } }, 'not from 0 to 1'],
    [{ key: ['id'], strategy: () => JSON.parse('') }, 'the strategy failed on "id" of a#1'],
  ])('refuses %j', (options, message) => {
    expect(() => fuseRecords(claims('x', 'y'), options)).toThrow(message);
  });

  test('every row ends in exactly one record, and every value comes from one of its rows', () => {
    const cell = fc.constantFrom(null, '', 'Blue Heron', 'blue heron inn', 'Red Lion', 5, 2.5, '__proto__');
    const table = fc.array(fc.record({ name: cell, place: cell }), { minLength: 1, maxLength: 8 });
    const options = fc.constantFrom(
      { key: ['name'] },
      { match: ['name', 'place'] },
      { key: ['place'], match: ['name'] },
    );
    const property = fc.property(fc.array(table, { minLength: 1, maxLength: 4 }), options, (tables, chosen) => {
      const sources = sourcesOf(...tables);
      const rows = new Map(
        sources.flatMap(({ name, records }) => records.map((row, at) => [`${name}#${at + 1}`, row])),
      );
      const { records } = fuseRecords(sources, chosen);
      expect(records.flatMap(({ _source }) => _source).sort()).toEqual([...rows.keys()].sort());
      for (const { name, _source } of records) expect(_source.map((row) => rows.get(row).name || null)).toContain(name);
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });
});

describe('changes', () => {
  const version1 = `{"format":"wrapsmith-fusion","version":1,"records":[
    {"names":["lamp"],"rows":["a#1","b#1"],"fields":{
      "id":{"value":"lamp","strategy":"trust","ground":"unopposed","conflict":false,"rivals":[],
        "winner":{"value":"lamp","text":"lamp","source":"a","row":"a#1","trust":0.5,"steps":[]}},
      "price":{"value":10,"strategy":"trust","ground":"order","conflict":true,
        "winner":{"value":10,"text":"10","source":"a","row":"a#1","trust":0.5,"steps":[]},
        "rivals":[{"value":11,"text":"11","source":"b","row":"b#1","trust":0.5,"steps":[],"agrees":false}]}}},
    {"names":["desk"],"rows":["b#2"],"fields":{
      "id":{"value":"desk","strategy":"trust","ground":"unopposed","conflict":false,"rivals":[],
        "winner":{"value":"desk","text":"desk","source":"b","row":"b#2","trust":0.5,"steps":[]}}}}
    ],"rejected":[],"doubtful":[]}`;
  const sources = sourcesOf([{ id: 'sofa' }, { id: 'lamp', price: 12 }], [{ id: 'lamp', price: 11 }]);
  const changesSince = (text) =>
    fuseRecords(sources, { key: ['id'], since: parseTrace({ file: 't', text }) }).trace.changes;

  test('a trace of version 1 tells what changed, and through which source', () => {
    expect(changesSince(version1)).toEqual([
      { kind: 'added', name: 'sofa', sources: ['a'] },
      { kind: 'changed', name: 'lamp', field: 'price', before: 10, after: 12, sources: ['a'] },
      { kind: 'removed', name: 'desk', sources: ['b'] },
    ]);
  });

  test('the same sources change nothing', () => {
    expect(changesSince([...traceText(fuseRecords(sources, { key: ['id'] }).trace)].join(''))).toEqual([]);
  });

  test.each([
    [version1.slice(0, 200), 'not a whole trace'],
    ['[]', 'not a whole trace'],
    [version1.replace('"version":1', '"version":2'), 'Upgrade Wrapsmith'],
  ])('refuses the damaged trace %#', (text, message) => {
    expect(() => changesSince(text)).toThrow(message);
  });
});

describe('a cell that is no value', () => {
  const offers = (...prices) => sourcesOf(...prices.map((price, at) => [{ id: 1, price, shop: `shop ${at}` }]));

  test.each(['#DIV/0!', '#NAME?', 'inf', 'about 1299.50', 'Call 0800 12'])('such as %s loses to a price', (cell) => {
    for (const strategy of ['trust', 'majority', ([first]) => first.value]) {
      const { records, trace } = fuseRecords(offers(cell, cell, '$1,399.00'), {
        key: ['id'],
        strategy,
        trust: { a: 1 },
      });
      expect(records).toMatchObject([{ price: '$1,399.00', shop: 'shop 2' }]);
      expect(trace.records[0].fields.price.rivals[0]).toMatchObject({ text: cell, value: null });
    }
  });

  test('is kept where no row has better, and a failed calculation loses in any field', () => {
    expect(fuseRecords(offers('#REF!', 'On request'), { key: ['id'] }).records[0].price).toBe('On request');
    expect(fuseRecords(claims('#VALUE!', 'nan', 'Oak'), { key: ['id'] }).records[0].value).toBe('Oak');
  });

  test('is not made by a function that takes texts for numbers', () => {
    const strategy = (candidates) => Math.min(...candidates.map(({ value }) => value));
    expect(() => fuseRecords(offers('$5', '$6'), { key: ['id'], strategy })).toThrow('returns NaN for ["$5","$6"]');
  });
});
