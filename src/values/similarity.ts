import { fold } from './fold.js';

function characterPairs(text: string): Set<string> {
  const characters = [...text];
  return new Set(characters.slice(1).map((character, index) => characters[index] + character));
}

/** The Dice coefficient of the folded texts' sets of character pairs: 1 if they are equal, 0 if they share none. */
export function dice(a: string, b: string): number {
  const [left, right] = [fold(a), fold(b)];
  if (left === right) return 1;
  return setLikeness(characterPairs(left), characterPairs(right));
}

/** The Dice coefficient of two sets: 1 if they are equal, 0 if they share nothing. */
export function setLikeness<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}
