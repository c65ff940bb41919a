import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { writeRecords } from '../../src/formats/write.js';

/** A reporter that keeps the problems it hears of. */
export function listener() {
  const problems = [];
  const note = (problem) => void problems.push(problem);
  return { problems, codes: () => problems.map(({ code }) => code), warn: note, fail: note, inform() {} };
}

/** A stream whose columns are the keys of its first record, unless `more` names them. */
export const streamOf = (records, more = {}) => ({
  columns: Object.keys(records[0] ?? {}).map((name) => ({ name })),
  records,
  ...more,
});

export const COMPLETE = { isComplete: true, hasGaps: () => false };
export const INCOMPLETE = { isComplete: false, hasGaps: () => false };

export async function printed(stream, format, screen = {}) {
  const stdout = Object.assign(new PassThrough(), screen);
  const all = text(stdout);
  await writeRecords(stream, { format, stdout }, listener());
  stdout.end();
  return all;
}

export const shop = {
  columns: [
    { name: 'name' },
    { name: 'price', type: 'money' },
    { name: 'added', type: 'date' },
    { name: 'tags', many: true },
    { name: 'seller', children: [{ name: 'name' }, { name: 'rating', type: 'number' }] },
  ],
  records: [
    {
      name: 'Kettle, "Deluxe"',
      price: { amount: 12.5, currency: 'EUR' },
      added: '2024-03-04',
      tags: ['steel', 'new'],
      seller: { name: 'A & B', rating: 4 },
      _source: 'a.html',
    },
    { name: '007', price: null, added: null, tags: [], seller: null, _source: 'a.html' },
  ],
};
