// Unicode's raised and lowered characters. Each stands for one plain character, so offsets hold for both texts.
const RAISED = { plain: '0123456789+-−–()n', script: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ⁿ' };
const LOWERED_DIGITS = '₀₁₂₃₄₅₆₇₈₉';

/** Raises digits, signs, brackets and a lone `n`. */
export function raised(text: string): string {
  return text.replace(/[-−–+()\d]|(?<!\p{L})n(?!\p{L})/gu, (plain) => RAISED.script[RAISED.plain.indexOf(plain)]!);
}

export function lowered(text: string): string {
  return text.replace(/\d/g, (digit) => LOWERED_DIGITS[Number(digit)]!);
}

/** Spells raised and lowered digits and signs on the line again. */
export function plainDigits(text: string): string {
  return text.normalize('NFKC').replaceAll('−', '-');
}
