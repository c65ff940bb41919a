const MOST_NAMES_LISTED = 12;

/** The number of insertions, deletions, substitutions and swaps of neighbours that turn one text into the other. */
function editDistance(a: string, b: string): number {
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const substituted = last[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(last[j]! + 1, row[j - 1]! + 1, substituted, swapped ? beforeLast[j - 2]! + 1 : Infinity));
    }
    [beforeLast, last] = [last, row];
  }
  return last[b.length]!;
}

/** The known name that `name` is probably a misspelling of. */
export function closestName(name: string, known: Iterable<string>): string | undefined {
  const [closest] = [...known]
    .map((other) => ({ other, distance: editDistance(name.toLowerCase(), other.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return closest && closest.distance <= Math.max(1, name.length / 3) ? closest.other : undefined;
}

/** A remedy for an unknown name: the known one that it resembles, or else the choices. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...new Set(known)];
  const closest = closestName(name, names);
  if (closest !== undefined) return `Did you mean "${closest}"?`;
  if (names.length === 0) return 'Define it first';
  return `Use one of: ${names.slice(0, MOST_NAMES_LISTED).join(', ')}${names.length > MOST_NAMES_LISTED ? ', …' : ''}`;
}
