/**
 * Gives a function that hands out names which differ even without their case: `price`, then `Price_2`.
 * `shorten` cuts a name so that it fits its limit together with the given number of further characters.
 */
export function uniqueNamer(
  shorten: (name: string, room: number) => string = (name) => name,
): (name: string) => string {
  const uses = new Map<string, number>();
  return (wanted) => {
    const plain = shorten(wanted, 0);
    let name = plain;
    let count = uses.get(plain.toLowerCase()) ?? 1;
    while (uses.has(name.toLowerCase())) name = `${shorten(wanted, `_${++count}`.length)}_${count}`;
    uses.set(name.toLowerCase(), 1).set(plain.toLowerCase(), count);
    return name;
  };
}
