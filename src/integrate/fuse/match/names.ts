// Ways in which names differ by very little, some harmless and some not.

const SHORTEST_MISTYPED_NAME = 6;
const DIGIT = /\d/;
/** A last letter on its own numbers things too, as in `Hall B`. */
const NUMBERS = /\d+|(?<= )(?:ii|iii|iv|vi|vii|viii|ix)(?= |$)|(?<= )[a-z]$/g;
/** Words that make another thing of the same name. */
const EDITIONS = /\b(?:pro|plus|max|ultra|mini|lite|jr|sr)\b/g;

/** Whether one letter was added, dropped, replaced or swapped with its neighbour. */
export function differByTypo(one: string, other: string): boolean {
  if (Math.abs(one.length - other.length) > 1 || one === other) return false;
  if (Math.max(one.length, other.length) < SHORTEST_MISTYPED_NAME) return false;
  const shorter = Math.min(one.length, other.length);
  let start = 0;
  while (start < shorter && one[start] === other[start]) start++;
  let end = 0;
  while (start + end < shorter && one.at(-1 - end) === other.at(-1 - end)) end++;
  const [these, those] = [one.slice(start, one.length - end), other.slice(start, other.length - end)];
  // A letter on its own, as in `Vitamin C`, is a designation.
  if (DIGIT.test(these + those) || (one[start - 1] === ' ' && (one[start + 1] ?? ' ') === ' ')) return false;
  return (these.length <= 1 && those.length <= 1) || (these.length === 2 && these[1]! + these[0] === those);
}

/** What sets `Phone Pro` apart from `Phone`, and a junior from a senior. */
export function editionOf(name: string): string {
  return [...new Set(name.replace('professional', 'pro').match(EDITIONS))].sort().join(' ');
}

/** A name or code with its numbers taken out. Models of one series, and sequels, have the same. */
export function seriesOf(name: string): string {
  return name.replace(NUMBERS, '').replaceAll(' ', '');
}
