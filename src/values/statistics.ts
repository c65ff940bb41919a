export const sum = (figures: readonly number[]): number => figures.reduce((total, figure) => total + figure, 0);

/** Of no figures, the mean and the median are 0. */
export const mean = (figures: readonly number[]): number => sum(figures) / (figures.length || 1);

/** Of two middle figures, the higher. */
export function median(figures: readonly number[]): number {
  return new Float64Array(figures).sort()[figures.length >> 1] ?? 0;
}

/** A share of nothing is 0. */
export const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);

export function shareOf<Item>(items: readonly Item[], test: (item: Item) => unknown): number {
  let count = 0;
  for (const item of items) if (test(item)) count++;
  return count / (items.length || 1);
}

/** How often each item occurs, in the order of their first occurrences. */
export function countsOf<Item>(items: Iterable<Item>): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** The distinct items that occur at least `least` times, the commonest first. */
export function commonest<Item>(items: readonly Item[], least = 1): Item[] {
  return [...countsOf(items)]
    .filter(([, count]) => count >= least)
    .sort(([, a], [, b]) => b - a)
    .map(([item]) => item);
}

/** Turns log odds into a probability. */
export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** To two decimals, which is all that a confidence or a share is good for. */
export const rounded = (figure: number): number => Math.round(figure * 100) / 100;
