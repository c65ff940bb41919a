import type { Item, Profiles } from './profiles.js';
const P = (globalThis as any).P;

/** What a pair's signs weigh, in log odds, before anything is learned from the tables at hand. */
export function priorWeights(fieldCount: number): number[] {
  const whole = [P.bias, P.sim, P.lead, P.code, P.cover];
  const perField = (field: number): number[] => [0, 0, field === 0 ? P.conf0 : P.conf, 0];
  return [...whole, ...Array.from({ length: fieldCount }, (_, field) => perField(field)).flat()];
}
export const SIMILARITY = 1;
export const LEAD = 2;
const SHORTEST_CODE = 4;

export function fieldShares(profiles: Profiles): number[] {
  const { fields, fieldCount } = profiles;
  return Array.from({ length: fieldCount }, (_, f) => {
    const seen = new Set();
    let n = 0;
    for (let v = f; v < fields.count; v += fieldCount)
      if (!fields.isEmpty(v)) {
        n++;
        seen.add(fields.termsOf(v).join());
      }
    return (f === 0 ? P.first : 1) * (P.auto ? Math.sqrt(seen.size / (n || 1)) : 1);
  });
}

export function signsOf(
  profiles: Profiles,
  shares: number[],
  items: readonly Item[],
  first: number,
  second: number,
): number[] {
  const { fields, fieldCount, codes, squeezed } = profiles;
  const whole = profiles.wholes.compare(first, second);
  const signs = [1, 0, 0, 0, Math.max(whole.firstShared, whole.secondShared)];
  let [sum, total, code] = [0, 0, 0];
  for (let field = 0; field < fieldCount; field++) {
    const [a, b] = [first * fieldCount + field, second * fieldCount + field];
    const lacksA = codes[a]!.filter((word) => !squeezed[second]!.includes(word));
    const lacksB = codes[b]!.filter((word) => !squeezed[first]!.includes(word));
    for (const [all, lacking] of [
      [codes[a]!, lacksA],
      [codes[b]!, lacksB],
    ] as const)
      for (const word of all)
        if (word.length > SHORTEST_CODE && !lacking.includes(word) && profiles.isRare(word)) code = 1;
    if (fields.isEmpty(a) || fields.isEmpty(b)) {
      signs.push(0, 0, 0, 0);
      continue;
    }
    const { cosine, firstShared, secondShared } = fields.compare(a, b);
    const x = profiles.amounts[a]!,
      y = profiles.amounts[b]!;
    const isAmount = x > 0 && y > 0;
    const sim = isAmount ? Math.min(x, y) / Math.max(x, y) : cosine;
    if (!isAmount) {
      const w = shares[field]!;
      sum += w * cosine;
      total += w;
    }
    signs.push(
      sim - 0.7,
      isAmount ? 0 : Math.max(firstShared, secondShared) - 0.8,
      !isAmount && lacksA.length > 0 && lacksB.length > 0 ? 1 : 0,
      cosine > 0.999 ? 0.5 : 0,
    );
  }
  signs[SIMILARITY] = total ? (P.mix * sum) / total + (1 - P.mix) * whole.cosine : whole.cosine;
  signs[3] = code;
  return signs;
}
