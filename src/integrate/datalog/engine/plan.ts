import { bindsOf, needsOf, readsRow, type Literal } from '../program/rule.js';

/** Both are more urgent than any relation. */
const [TEST, COMPUTATION] = [2e9, 1e9];

/**
 * The positions of a body's literals in the order of trying them. Tests come as early as their variables allow.
 * Of the relations, `first` leads, and then always the one with the most columns known, which an index can find.
 */
export function planOf(body: readonly Literal[], first?: number): number[] {
  const bound = new Set<string>();
  const urgency = (position: number): number => {
    const literal = body[position]!;
    if (position === first) return Infinity;
    if (readsRow(literal)) {
      const joined = literal.args.filter((arg) => arg.kind === 'variable' && bound.has(arg.name));
      const constants = literal.args.filter(({ kind }) => kind === 'constant');
      // Any shared variable beats constants, which would still leave a cross product.
      return joined.length + Math.min(constants.length, 1) / 2;
    }
    if (!needsOf(literal).every(({ name }) => bound.has(name))) return -1;
    return bindsOf(literal).length === 0 ? TEST : COMPUTATION;
  };

  const waiting = new Set(body.keys());
  return body.map(() => {
    const next = [...waiting].reduce((best, position) => (urgency(position) > urgency(best) ? position : best));
    waiting.delete(next);
    for (const { name } of bindsOf(body[next]!)) bound.add(name);
    return next;
  });
}
