import { expect, test } from 'vitest';
import { cleanColumn } from '../../src/records/clean/clean.js';
import { parseOntology } from '../../src/records/ontology/ontology.js';
import { columnTypeOf } from '../../src/records/schema/schema.js';

const ontology = await parseOntology({
  file: 'films.ttl',
  text: `@prefix : <https://example.org/films#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    :país a owl:Class ; skos:altLabel "origen" ; owl:equivalentClass :home_country, :city ; owl:disjointWith :city ;
      skos:closeMatch <http://schema.org/countryOfOrigin> .
    :home_country rdfs:label "nation" ; owl:equivalentClass <https://schema.org/Country> .
    :island rdfs:subClassOf :home_country . :Cuba a :island . :Havana a :city .
    :us a :país ; skos:prefLabel "United States" ; skos:altLabel "EE.UU", "US" ; owl:sameAs :USA .
    :guinea a :país ; skos:prefLabel "Guinea" . :png a :país ; skos:prefLabel "Papua New Guinea" .
    [] a owl:AllDifferent ; owl:distinctMembers (:guinea :png) .`,
});
const rdfXml = (body) => ({
  file: 'films.owl',
  text: `<?xml version="1.0"?><!DOCTYPE rdf:RDF [<!ENTITY f "https://example.org/films#">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#">
${body}`,
});
const field = (xsdType, facets?) => ({ name: 'país', type: columnTypeOf(xsdType), xsdType, facets });

test('a term gathers equivalent classes, subclasses and variants, but nothing disjoint', () => {
  expect(ontology.term('PAIS')).toEqual({
    synonyms: ['país', 'origen', 'home country', 'nation'],
    schemaOrg: ['countryOfOrigin', 'Country'],
    instances: [
      { label: 'United States', variants: ['EE.UU', 'US', 'USA'] },
      { label: 'Guinea', variants: [] },
      { label: 'Papua New Guinea', variants: [] },
      { label: 'Cuba', variants: [] },
    ],
    disjoint: ['city'],
  });
  expect(ontology.term('year')).toBeUndefined();
});

test.each([
  ['guinea', 'Papua New Guinea', true],
  ['Cuba', 'Havana', true],
  ['USA', 'EE.UU', false],
  ['Cuba', 'Atlantis', false],
])('%s and %s are declared different: %s', (first, second, expected) => {
  expect(ontology.areDifferent(first, second)).toBe(expected);
});

test('reads RDF/XML and leaves its imports alone', async () => {
  const films = await parseOntology(
    rdfXml(`<owl:Ontology rdf:about=""><owl:imports rdf:resource="missing.owl"/></owl:Ontology>
    <owl:Class rdf:about="&f;año"><owl:equivalentClass rdf:resource="&f;year"/></owl:Class></rdf:RDF>`),
  );
  expect(films.term('año').synonyms).toEqual(['año', 'year']);
});

test.each([
  [{ file: 'a.ttl', text: '@prefix : <urn:a#> .\n:a owl:b :c .' }, /^a.ttl:2:1: undefined prefix "owl:"/],
  [{ file: 'a.ttl', text: '# nothing' }, /states nothing/],
  [rdfXml('<owl:Class rdf:about="&f;a"/>'), /^films.owl:3:/],
  [rdfXml('\n<owl:Class rdf:about="&f;a" rdf:ID="b"/></rdf:RDF>'), /^films.owl:4:.*rdf:ID/],
])('a broken ontology is refused at its place: %#', async (source, message) => {
  await expect(parseOntology(source)).rejects.toThrow(message);
});

test.each([
  ['the country is EE.UU', field('string'), 'United States'],
  ['Origen: eeuu / Papua New Guinea, USA', field('string'), 'United States, Papua New Guinea'],
  ['ask us', field('string'), 'ask us'],
  ['Note: Narnia', field('string'), 'Note: Narnia'],
  ['Nation:', field('string'), null],
  ['$16,000', field('decimal'), 16000],
  ['2.5', field('int'), null],
  ['-1', field('positiveInteger'), null],
  ['9007199254740993', field('long'), '9007199254740993'],
  ['12 May 2005', field('gYear'), 2005],
  ['120 min', field('duration'), 'PT2H'],
  ['9 April 1999', field('date'), '1999-04-09'],
  ['03/04/2024', field('date'), null],
  ['7:30 pm', field('time'), '19:30:00'],
  ['Sí', field('boolean'), true],
  ['No', field('boolean'), false],
  ['RED', field('string', { enumeration: ['red'] }), 'red'],
  ['ab-1', field('string', { patterns: ['\\w+\\-\\d\\d'] }), null],
  ['11', field('int', { maxInclusive: 10 }), null],
])('cleans %j', (text, wanted, value) => {
  expect(cleanColumn([{ text: text }], wanted, ontology.term('país'))[0].value).toBe(value);
});

test('cleaning records its steps, and a column shares one spelling', () => {
  expect(cleanColumn([{ text: 'País: USA' }], field('string'), ontology.term('país'))[0].steps).toEqual([
    { step: 'strip-label', result: 'USA' },
    { step: 'homogenise', result: 'United States' },
  ]);
  const cells = ['1.250', '', '3,75'].map((text) => ({ text }));
  expect(cleanColumn(cells, field('decimal')).map(({ value }) => value)).toEqual([1250, null, 3.75]);
});
