/** Draws that are the same each time for the same seed. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed * 7919 + 1;
    // The first draws of neighbouring seeds lie close together.
    this.below(2);
  }

  readonly below = (limit: number): number =>
    Math.floor(((this.state = (this.state * 48271) % 2147483647) / 2147483647) * limit);

  readonly pick = <Items extends readonly unknown[]>(...items: Items): Items[number] =>
    items[this.below(items.length)]!;

  /** The text, in so many cases of a hundred. */
  readonly maybe = (percent: number, text: string): string => (this.below(100) < percent ? text : '');
}

/** The texts for the numbers from 1 to `count`, joined by spaces. */
export const times = (count: number, make: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index + 1)).join(' ');
