import type { NodeId, Tree } from '../../page/tree.js';
import type { Path } from './ast.js';
import { textOfValue, unify, type Binding } from './binding.js';

/** A node that a path has reached, with the tag names that it bound on the way. */
export interface Position {
  readonly node: NodeId;
  readonly binding: Binding;
}

/** The root element of W4F's XML gateway, which other documents lack. */
const OPTIONAL_ROOT = 'W4F_DOC';

/** Where `path` leads from any of `starts`: each position once, in document order. `base` is what all have bound. */
export function follow(tree: Tree, path: Path, starts: readonly Position[], base: Binding): Position[] {
  const keyOf = ({ node, binding }: Position): string | number => {
    let names = '';
    for (let entry = binding; entry && entry !== base; entry = entry.rest)
      names += ` ${entry.name}=${textOfValue(entry.value)}`;
    return names === '' ? node : `${node}${names}`;
  };

  /** The positions `from`, and all that `step` leads to from them, again and again. */
  function closure(from: readonly Position[], step: (positions: Position[]) => Position[]): Position[] {
    const reached = new Map<string | number, Position>();
    for (let next = from; next.length > 0;) {
      const fresh = next.filter((position) => reached.size < reached.set(keyOf(position), position).size);
      next = step(fresh);
    }
    return [...reached.values()];
  }

  const distinct = (positions: readonly Position[]): Position[] => closure(positions, () => []);
  const children = (from: readonly Position[], fits: (node: NodeId) => boolean): Position[] =>
    from.flatMap(({ node, binding }) =>
      tree
        .children(node)
        .filter(fits)
        .map((child) => ({ node: child, binding })),
    );
  const elements = (from: readonly Position[]): Position[] => children(from, (node) => tree.isElement(node));

  function advance(part: Path, from: readonly Position[]): Position[] {
    switch (part.kind) {
      case 'tag': {
        if (part.name === 'PCDATA') return children(from, (node) => tree.isText(node));
        const tag = tree.tagId(tree.hasHtmlNames ? part.name.toLowerCase() : part.name);
        const found = children(from, (node) => tree.tag[node] === tag);
        return part.name === OPTIONAL_ROOT ? distinct([...found, ...from]) : found;
      }
      case 'variable':
        return elements(from).flatMap(({ node, binding }) =>
          unify(binding, part, tree.name(node)).map((extended) => ({ node, binding: extended })),
        );
      case 'any-levels':
        return closure(from, elements);
      case 'repeat':
        return closure(from, (positions) => advance(part.part, positions));
      case 'sequence':
        return part.parts.reduce((positions, step) => advance(step, positions), [...from]);
      case 'choice':
        return distinct(part.parts.flatMap((option) => advance(option, from)));
    }
  }

  return advance(path, starts).sort((a, b) => a.node - b.node);
}
