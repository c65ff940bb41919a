import type { NodeId } from '../../page/tree.js';

/** A nested string list: what a HEL rule gives. */
export type Nsl = null | string | Nsl[];

export interface Leaf {
  readonly text: string;
  readonly node: NodeId;
  /** Where the value that read it stands in the wrapper. */
  readonly start: number;
}

/** A nested string list whose strings know where they came from. */
export type Found = null | Leaf | Found[];

export function nslOf(found: Found): Nsl {
  return Array.isArray(found) ? found.map(nslOf) : (found?.text ?? null);
}

export function leavesOf(found: Found): Leaf[] {
  return Array.isArray(found) ? found.flatMap(leavesOf) : found ? [found] : [];
}
