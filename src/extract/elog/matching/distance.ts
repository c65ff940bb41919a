// Finding the nearest context before or after a region. Distance counts non-blank visible characters.
import { firstIndexWhere } from '../../steps.js';
import { countNonBlank, type Region } from './region.js';
import { rulerFor } from './ruler.js';

/** One end of a region, negated for `after`, so that in both directions a nearer context has the greater edge. */
interface Edge {
  readonly characters: number;
  /** Orders nodes that have no text between them. Text has none. */
  readonly node: number | undefined;
}

export type FindNearest = (target: Region, min: number) => { region: Region; distance: number } | undefined;

/** Sorts the contexts found in `within` once, so that each target costs a binary search. */
export function indexContexts(within: Region, contexts: readonly Region[], side: 'before' | 'after'): FindNearest {
  if (contexts.length === 0) return () => undefined;
  const sign = side === 'before' ? 1 : -1;
  const ruler = within.hasNodes ? rulerFor(within) : undefined;

  function edgeOf(region: Region, atEnd: boolean): Edge {
    if (region.kind === 'text' && region.part === within.part) {
      const offset = region.offset + (atEnd ? countNonBlank(region.text) : 0);
      const characters = ruler ? Math.min(ruler(region.first) + offset, ruler(region.end)) : offset;
      return { characters: sign * characters, node: undefined };
    }
    const node = atEnd ? region.end : region.first;
    return { characters: sign * (ruler?.(node) ?? 0), node: sign * node };
  }

  // Of nested contexts that end together, the outermost is the nearest.
  const sorted = contexts
    .filter((region) => !region.hasNodes || (region.first >= within.innerStart && region.first < within.end))
    .map((region) => ({ region, edge: edgeOf(region, side === 'before') }))
    .sort(
      (a, b) =>
        a.edge.characters - b.edge.characters ||
        (a.edge.node ?? 0) - (b.edge.node ?? 0) ||
        b.region.first - a.region.first,
    );

  return (target, min) => {
    let place: Region | undefined = target;
    while (place && place.scope !== within.scope) place = place.scope.host;
    if (!place) return undefined;
    const { characters, node = Infinity } = edgeOf(place, side === 'after');
    const isTooNear = ({ edge }: { edge: Edge }): boolean =>
      edge.characters > characters - min || (edge.node ?? -Infinity) > node;
    const nearest = sorted[firstIndexWhere(sorted.length, (index) => isTooNear(sorted[index]!)) - 1];
    return nearest && { region: nearest.region, distance: characters - nearest.edge.characters };
  };
}
