// A seeded source of numbers, choices and made-up words. Its members are bound, so that they can be taken apart.

const SYLLABLES = 'ba ren tol mi sul ko vi dor lum pa nor te wi gan sho fel'.split(' ');
export const capital = (text: string): string => text[0]!.toUpperCase() + text.slice(1);

export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = ((seed + 1) * 104729) % 2147483647;
    // The first number still follows the seed too closely.
    this.between(0, 1);
  }

  between = (low: number, high: number): number =>
    low + Math.floor(((this.state = (this.state * 48271) % 2147483647) / 2147483647) * (high - low + 1));
  pick = <Item>(...items: Item[]): Item => items[this.between(0, items.length - 1)]!;
  chance = (percent: number): boolean => this.between(1, 100) <= percent;
  maybe = (percent: number, html: string): string => (this.chance(percent) ? html : '');
  times = <Item>(count: number, make: (index: number) => Item): Item[] =>
    Array.from({ length: count }, (_, index) => make(index));
  words = (count: number): string =>
    this.times(count, () => this.times(this.between(2, 3), () => this.pick(...SYLLABLES)).join('')).join(' ');
  proper = (count: number): string => this.words(count).split(' ').map(capital).join(' ');
  shuffled = <Item>(items: readonly Item[]): Item[] =>
    items
      .map((item) => ({ item, key: this.between(0, 1e6) }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
}
