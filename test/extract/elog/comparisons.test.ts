import { expect, test } from 'vitest';
import { extract, textsOf } from './support.js';

const list = (texts, language = 'en') => `<html lang=${language}>${texts.map((text) => `<li>${text}`).join('')}`;
const FIND = 'document(_,S), subelem(S,css("li"),X)';

test.each([
  ['money', 'X < 50', ['$49.90', '$1,249.00', '$9.00', 'sold out'], ['$49.90', '$9.00']],
  ['money', 'X >= "1.000 €"', ['1.299 €', '999 €', '$2,000'], ['1.299 €']],
  ['money', 'X = 5', ['$5.00', '$50'], ['$5.00']],
  ['money', 'X < 20', ['<s>$25</s> $19<sup>99</sup>', '$21'], ['$25 $19⁹⁹']],
  ['money', 'X != "sold out"', ['$5', 'sold out'], ['$5']],
  ['number locale "de"', 'X > 1000', ['1.250', '12,5'], ['1.250']],
  ['number scale 0.01', 'X < 20', ['1999', '2500'], ['1999']],
  ['date locale "en-GB"', 'X < "2024-04-01"', ['03/04/2024', '04/03/2024', 'soon'], ['04/03/2024']],
  ['duration', 'X <= "1 h"', ['1/2 hour', '60 min', '2 hours'], ['1/2 hour', '60 min']],
  ['text', 'X < 50', ['$1,249.00', '12 left', '$9', '-', '(none)'], ['12 left', '$9']],
  ['text', 'X > 50', ['sold out', '60'], ['60']],
  ['text', 'X > "2024-01-01"', ['soon', 'Due 3 May 2024'], ['Due 3 May 2024']],
  ['text', 'X = 50', ['Room 50', '50.0'], ['50.0']],
])('as %s, %s keeps the right ones of %j', (options, condition, texts, kept) => {
  expect(textsOf(`@field x ${options}\nx(S,X) <- ${FIND}, ${condition}.`, list(texts))).toEqual(kept);
});

test('a field that another rule tests is read as its whole column is', () => {
  const rules = `@field day date\nday(S,X) <- ${FIND}.\nx(S,X) <- day(S,X), X > "2024-04-01".`;
  expect(textsOf(rules, list(['03/04/2024', '25/03/2024']))).toEqual(['03/04/2024']);
});

test('a variable has the type of the pattern that binds it', () => {
  const rules = `@field price money
    item(S,X) <- ${FIND}.
    price(S,X) <- item(_,S), subelem(S,.b,X).
    x(S,X) <- item(S,X), price(X,P), P < 1000.`;
  expect(textsOf(rules, list(['A <b>1.299 €</b>', 'B <b>999 €</b>']))).toEqual(['B 999 €']);
});

test('a value that cannot be compared is reported', () => {
  const { records, warnings } = extract(`@field x date\nx(S,X) <- ${FIND}, X > "2024-01-01".`, list(['03/04/2024']));
  expect(records).toEqual([]);
  expect(warnings.map(({ code }) => code)).toContain('ambiguous-date');
});

test('a limit of another type is refused', () => {
  expect(() => textsOf(`@field x duration\nx(S,X) <- ${FIND}, X < 30.`, '')).toThrow(/declared as duration.*"30 min"/);
});
