// Parsers for the values of flags, in the shape that commander takes.
import { InvalidArgumentError } from 'commander';

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
    return Number(text);
  };
}

export function fraction(text: string): number {
  const value = Number(text.replace(',', '.'));
  if (!text.trim() || !(value >= 0 && value <= 1))
    throw new InvalidArgumentError('Give a number from 0 to 1, such as 0.8.');
  return value;
}

/** For a flag that may be given several times. */
export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

/** For a repeatable flag of the form NAME=VALUE. */
export function pairs(text: string, earlier: Readonly<Record<string, string>> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

/** For a repeatable flag of the form NAME,NAME. */
export function nameList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())];
}
