// The labelled pairs of tables of the corpus `matches`, as published and made harder.
import { join } from 'node:path';
import { readTable } from '../../src/formats/read-table.js';
import { getField, type Value } from '../../src/records/record.js';
import { lexicalForm } from '../../src/records/schema/xml.js';
import { casesOf, folderOf } from '../corpora.js';
import { Draws, type LabelledRow, type Tables } from './tables.js';

interface Case {
  readonly id: string;
  readonly left: { readonly page: string };
  readonly right: { readonly page: string };
  readonly fields: readonly string[];
  readonly pairs: readonly (readonly [number, number])[];
}

const SMALL_TABLES = 120;
const CODE = /(?<!\S)(?=\S*\d)[A-Z\d][A-Z\d/-]{4,}(?!\S)/g;

async function read({ id, left, right, fields, pairs }: Case): Promise<Tables> {
  const rows: { source: number; thing: number; values: Value[] }[] = [];
  for (const [source, { page }] of [left, right].entries()) {
    for (const record of (await readTable(join(folderOf('matches'), page))).records)
      rows.push({ source, thing: rows.length, values: fields.map((field) => getField(record, field)) });
  }
  const leftCount = rows.findIndex(({ source }) => source === 1);
  for (const [a, b] of pairs) {
    const [kept, dropped] = [rows[a - 1]!.thing, rows[leftCount + b - 1]!.thing];
    for (const row of rows) if (row.thing === dropped) row.thing = kept;
  }
  return { origin: id, variant: 'as published', fields, rows };
}

function variantsOf(whole: Tables, draws: Draws): Tables[] {
  const thinned = (...shares: number[]): LabelledRow[] =>
    whole.rows.filter(({ source }) => draws.chance(shares[source]!));
  const edited = (rows: LabelledRow[], edit: (values: readonly Value[]) => Value[]): LabelledRow[] =>
    rows.map((row) => ({ ...row, values: edit(row.values) }));
  const variants: Tables[] = [
    { ...whole, variant: 'partners removed', rows: thinned(50, 50) },
    {
      ...whole,
      variant: 'names only',
      fields: whole.fields.slice(0, 1),
      rows: edited(thinned(60, 60), ([name]) => [name!]),
    },
    { ...whole, variant: 'one table', rows: thinned(60, 25).map((row) => ({ ...row, source: 0 })) },
  ];

  const codesIn = (name: Value): string[] => lexicalForm(name).match(CODE) ?? [];
  if (whole.rows.filter(({ values }) => codesIn(values[0]!).length > 0).length > whole.rows.length / 2) {
    const uncoded = (value: Value): Value => (typeof value === 'string' ? value.replace(CODE, '') : value);
    const inColumns = ([name, ...rest]: readonly Value[]): Value[] => [
      draws.chance(60) ? uncoded(name!) : name!,
      ...rest,
      lexicalForm(name!).split(' ')[0]!,
      codesIn(name!).at(-1) ?? null,
    ];
    variants.push(
      { ...whole, variant: 'codes removed', rows: edited(thinned(75, 75), (values) => values.map(uncoded)) },
      {
        ...whole,
        variant: 'codes in a column',
        fields: [...whole.fields, 'brand', 'model'],
        rows: edited(thinned(90, 45), inColumns),
      },
    );
  }

  // Neighbours in the alphabet are each other's near misses.
  const sorted = whole.rows.toSorted((a, b) => (lexicalForm(a.values[0]!) < lexicalForm(b.values[0]!) ? -1 : 1));
  for (let count = 0; count < SMALL_TABLES; count++) {
    const start = draws.below(sorted.length);
    const things = new Set(sorted.slice(start, start + 2 + draws.below(12)).map(({ thing }) => thing));
    variants.push({
      ...whole,
      variant: 'small',
      rows: whole.rows.filter(({ thing }) => things.has(thing) && draws.chance(70)),
    });
  }
  return variants;
}

export async function publishedTables(): Promise<Tables[]> {
  const wholes = await Promise.all(casesOf<Case>('matches').map(read));
  return wholes.flatMap((whole, at) => [whole, ...variantsOf(whole, new Draws(at))]);
}
