/**
 * The strongly connected components of a graph, each after all that it depends on: the order in which
 * recursive rules are evaluated. This is Tarjan's algorithm, with a stack of its own.
 */
export function componentsOf<T>(nodes: Iterable<T>, dependenciesOf: (node: T) => Iterable<T>): T[][] {
  const components: T[][] = [];
  const open: T[] = [];
  /** A node's place in `open`, or Infinity once its component is closed. */
  const places = new Map<T, number>();
  const path: { place: number; lowest: number; rest: Iterator<T> }[] = [];

  function enter(node: T): void {
    places.set(node, open.length);
    path.push({ place: open.length, lowest: open.length, rest: dependenciesOf(node)[Symbol.iterator]() });
    open.push(node);
  }

  for (const start of nodes) {
    if (!places.has(start)) enter(start);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.rest.next();
      if (!next.done) {
        if (places.has(next.value)) top.lowest = Math.min(top.lowest, places.get(next.value)!);
        else enter(next.value);
        continue;
      }
      path.pop();
      if (top.lowest < top.place) {
        path.at(-1)!.lowest = Math.min(path.at(-1)!.lowest, top.lowest);
      } else {
        components.push(open.splice(top.place));
        for (const node of components.at(-1)!) places.set(node, Infinity);
      }
    }
  }
  return components;
}
