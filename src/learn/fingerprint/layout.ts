// A short signature of how a site builds its pages, to tell a redesign from new data.
import type { Page } from '../../page/page.js';
import { perTree } from '../../page/tree.js';

const SIGNATURE_LENGTH = 20;
const HASH_DIGITS = 4;
/** Any two pages share a few kinds, such as `html body`. */
const FEWEST_KINDS = 10;

/** FNV-1a, folded to 16 bits. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 16)) & 0xffff;
}

/** A hash for each kind of element: its tag and first class, under its parent's tag. */
const kindsOf = perTree((tree): Set<number> => {
  const kinds = new Set<string>();
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isElement(node)) continue;
    const className = /[^\s\d]+/.exec(tree.attribute(node, 'class') ?? '')?.[0] ?? '';
    kinds.add(`${tree.name(tree.parent[node]!)} ${tree.name(node)} ${className}`);
  }
  return new Set([...kinds].map(hashOf));
});

/** The lowest hashes of the kinds that all these pages have, which makes a fair sample of them. */
export function layoutOf(pages: readonly Page[]): string {
  const [first = [], ...others] = pages.map(({ tree }) => kindsOf(tree));
  return [...first]
    .filter((kind) => others.every((kinds) => kinds.has(kind)))
    .sort((a, b) => a - b)
    .slice(0, SIGNATURE_LENGTH)
    .map((kind) => kind.toString(16).padStart(HASH_DIGITS, '0'))
    .join('');
}

/** From 0 to 1. A page that only lacks things, as an empty list does, or only adds things, has the layout still. */
export function shareOfLayout(layout: string, { tree }: Page): number {
  const old = (layout.match(/.{4}/g) ?? []).map((kind) => parseInt(kind, 16));
  if (old.length === 0) return 1;
  const highest = old.length < SIGNATURE_LENGTH ? Infinity : old.at(-1)!;
  const comparable = [...kindsOf(tree)].filter((kind) => kind <= highest);
  const shared = comparable.filter((kind) => old.includes(kind)).length;
  return shared / Math.min(old.length, Math.max(FEWEST_KINDS, comparable.length));
}
