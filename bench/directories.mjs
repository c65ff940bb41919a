// Two made-up directories of the same businesses, as different people would have typed them.
const SYLLABLES = [...'bcdfghklmnprstvw'].flatMap((consonant) => [...'aeiou'].map((vowel) => consonant + vowel));
const TRADES = ['Bakery', 'Garage', 'Dental Care', 'Books', 'Grill', 'Florist', 'Hardware', 'Hotel'];
const WAYS = [
  ['Street', 'St.'],
  ['Road', 'Rd'],
  ['Avenue', 'Ave'],
];

/** Each directory has `size` rows, and four fifths of them are in both. Rows of one business have the same `id`. */
export function directories(size) {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = (choices) => choices[below(choices.length)];
  const word = (length) =>
    Array.from({ length }, () => pick(SYLLABLES))
      .join('')
      .replace(/^./, (first) => first.toUpperCase());
  const mistype = (text, at = 1 + below(text.length - 2)) => text.slice(0, at) + text.slice(at + 1);
  const [left, right] = [[], []];
  for (let id = 0; id < size * 1.2; id++) {
    const [name, trade] = [`${word(2)} ${word(3)}`, pick(TRADES)];
    const [place, [way, short]] = [`${1 + below(200)} ${word(2)}`, pick(WAYS)];
    const retyped = pick([`${mistype(name)} ${trade}`, name, `${trade} ${name}`, `${name} ${trade} Ltd`.toUpperCase()]);
    if (id < size) left.push({ id, name: `${name} ${trade}`, street: `${place} ${way}` });
    if (id >= size * 0.2) right.push({ id, name: retyped, street: `${place} ${short}` });
  }
  return [left, right.reverse()];
}

/** The F1 of the pairs of rows that share a fused record. */
export function pairScore(records, [left, right]) {
  let [found, correct] = [0, 0];
  for (const { _source: rows } of records) {
    const idsIn = (table, name) =>
      rows.filter((row) => row.includes(name)).map((row) => table[row.split('#')[1] - 1].id);
    const [these, those] = [idsIn(left, 'left'), idsIn(right, 'right')];
    found += these.length * those.length;
    correct += these.filter((id) => those.includes(id)).length;
  }
  return (2 * correct) / (found + left.length * 0.8);
}
