import { expect, test } from 'vitest';
import { compareTexts } from '../../src/values/compare.js';
import { builtInConcept, conceptFromRegex, conceptFromWords } from '../../src/values/concepts.js';
import { fold } from '../../src/values/fold.js';
import { dice } from '../../src/values/similarity.js';

const concepts = {
  cities: conceptFromWords(['York', 'New York', 'St. Ives']),
  codes: conceptFromRegex(/(?<letters>[a-c]+)-(\d)x/isu),
};

test.each([
  ['isCurrency', 'DM80, US$ 5, 3 Euro, ADMIT, Europe, 4 €', ['DM', 'US$', 'Euro', '€']],
  ['isNumber', 'A4 costs 1,200.50, not -3 or 10-20', ['1,200.50', '-3', '10', '20']],
  ['isDate', 'from 9 April 1999 to 2024-04-03, room 12', ['9 April 1999', '2024-04-03']],
  ['isCountry', 'Papua New Guinea, Österreich, Romanian, SPAIN', ['Papua New Guinea', 'Österreich', 'SPAIN']],
  ['cities', 'new york, Yorkshire, St. Ives', ['new york', 'St. Ives']],
  ['codes', 'AB-1X zab-2x c-3x', ['AB-1X', 'c-3x']],
])('%s in %j', (name, text, instances) => {
  const concept = builtInConcept(name) ?? concepts[name];
  expect([...text.matchAll(new RegExp(concept.source, 'gsu'))].map((match) => [...match])).toEqual(
    instances.map((instance) => [instance]),
  );
  expect(instances.filter((instance) => concept.test(instance))).toEqual(instances);
  expect(concept.test(text)).toBe(false);
});

test('a concept cannot hold a back reference', () => {
  expect(() => conceptFromRegex(/(a)\1/u)).toThrow('cannot refer back');
});

test.each([
  ['9', '10', -1],
  ['1,200', '999.5', 1],
  ['1.0', '1', 0],
  ['12345678901234567', '12345678901234568', -1],
  ['9 April 1999', '2 May 1999', -1],
  ['2024-01-01T01:00:00+02:00', '2024-01-01', -1],
  ['4K', '4000', 1],
  ['Z', 'a', -1],
  ['10', '9 lives', -1],
  ['\uffff', '😀', -1],
  ['ab', 'a', 1],
])('%j against %j is %i', (a, b, sign) => {
  expect(compareTexts(a, b)).toBe(sign);
});

test.each([
  ['  List-Price: ', 'list price'],
  ['Año de Producción', 'ano de produccion'],
  ['STRAßE Łódź', 'strasse lodz'],
  ['ＡＢ™ がぎ', 'ab がぎ'],
])('%j folds to %j', (text, folded) => {
  expect(fold(text)).toBe(folded);
});

test.each([
  ['night', 'nacht', 0.25],
  ['Café', 'cafe', 1],
  ['a', 'b', 0],
])('dice(%j, %j) is %d', (a, b, coefficient) => {
  expect(dice(a, b)).toBe(coefficient);
});
