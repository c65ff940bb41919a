/** A double holds no more than this many digits exactly. */
export const EXACT_DIGITS = 15;

/** Drops the noise of binary fractions, so that 0.1 + 0.2 is 0.3. */
export function withoutNoise(number: number): number {
  return Number(number.toPrecision(EXACT_DIGITS));
}

/** A number written out in full, however large or small. */
export function withoutExponent(number: number): string {
  const text = String(number);
  return text.includes('e') ? number.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 21 }) : text;
}
