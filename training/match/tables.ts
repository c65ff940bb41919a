// Labelled tables to match, and the means that their generators share.
import type { Value } from '../../src/records/record.js';
import { Random } from '../random.js';

export interface LabelledRow {
  readonly source: number;
  /** Rows of one thing have the same. */
  readonly thing: number;
  readonly values: readonly Value[];
}

export interface Tables {
  /** The data set or generator, which is held out as a whole. */
  readonly origin: string;
  readonly variant: string;
  readonly fields: readonly string[];
  readonly rows: readonly LabelledRow[];
}

const ONSETS = 'b br c ch cl d dr f fl g gr h j k l m n p pl pr r s sh st t tr v w z'.split(' ');
const RHYMES = 'a an ar e el en er i in is o on or u um ur ai ea ock ight ast'.split(' ');

export class Draws extends Random {
  readonly chance = (percent: number): boolean => this.below(1000) < 10 * percent;
  readonly between = (low: number, high: number): number => low + (this.below(10_001) / 10_000) * (high - low);
  readonly from = <Item>(items: readonly Item[]): Item => items[this.below(items.length)]!;
  readonly list = <Item>(count: number, make: () => Item): Item[] => Array.from({ length: count }, make);
  readonly digits = (count: number): string => this.list(count, () => this.below(10)).join('');
  readonly letters = (count: number): string => this.list(count, () => this.from([...'ABCDEFGHKLMNPRSTVWXZ'])).join('');
  readonly word = (): string =>
    this.list(this.pick(1, 2, 2, 2, 3), () => this.from(ONSETS) + this.from(RHYMES)).join('');

  /** Early items far more often than late ones, as with the words of a language. */
  readonly zipf = <Item>(items: readonly Item[]): Item =>
    items[Math.floor((items.length + 3) ** this.between(Math.log(3) / Math.log(items.length + 3), 0.9999) - 3 + 1e-9)]!;

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, order: this.below(1e9) }))
      .sort((a, b) => a.order - b.order)
      .map(({ item }) => item);
  }

  mistyped(word: string): string {
    if (word.length < 4 || /[\d ]/.test(word)) return word;
    const at = 1 + this.below(word.length - 2);
    const [head, letter, next, tail] = [word.slice(0, at), word[at]!, word[at + 1]!, word.slice(at + 2)];
    return head + this.pick(next, next + letter, letter + letter + next, this.from([...'aeinrst']) + next) + tail;
  }
}

/** A made-up world: things in families of near relatives, and sources that each write them down in their own way. */
export interface World<Thing> {
  readonly fields: readonly string[];
  readonly family: () => Thing[];
  readonly writer: (isCareful?: boolean) => (thing: Thing) => Value[];
}

/** Lists about `size` things in two sources, or sometimes in one or three, which overlap little or much. */
export function tablesOf<Thing>(origin: string, draws: Draws, size: number, world: World<Thing>): Tables {
  const sourceCount = draws.pick(1, 2, 2, 2, 2, 2, 3);
  // Small tables are often typed by one careful hand.
  const hand = size <= 50 && draws.chance(50) ? world.writer(true) : undefined;
  const sources = Array.from({ length: sourceCount }, (_, at) => ({
    write: hand ?? world.writer(),
    share:
      sourceCount === 1 ? 100 : at === 0 && size > 50 ? draws.between(15, 80) : draws.between(size > 50 ? 45 : 30, 90),
    repeats: sourceCount === 1 ? draws.pick(0, 5, 15, 40) : at === 0 ? draws.pick(0, 0, 2) : draws.pick(0, 0, 8, 20),
  }));
  const strangers = draws.pick(0, 20, 50, 70);
  const rows: LabelledRow[] = [];
  for (let thing = 0; thing < size;) {
    const onlyIn = draws.chance(strangers) ? Math.min(draws.below(sourceCount + 1), sourceCount - 1) : undefined;
    for (const member of world.family()) {
      for (const [source, { write, share, repeats }] of sources.entries()) {
        if ((onlyIn ?? source) !== source || !draws.chance(share)) continue;
        rows.push({ source, thing, values: write(member) });
        // A repeat was written by someone else, as on a marketplace.
        while (draws.chance(repeats)) rows.push({ source, thing, values: world.writer()(member) });
      }
      thing++;
    }
  }
  const kept = world.fields.map((_, at) => at === 0 || draws.chance(size > 50 ? 85 : 55));
  const isKept = (_: unknown, at: number): boolean => kept[at]!;
  return {
    origin,
    variant: size > 50 ? 'large' : 'small',
    fields: world.fields.filter(isKept),
    rows: draws
      .shuffled(rows)
      .sort((a, b) => a.source - b.source)
      .map((row) => ({ ...row, values: row.values.filter(isKept) })),
  };
}
