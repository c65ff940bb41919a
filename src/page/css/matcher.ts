import { NONE, type NodeId, type Tree } from '../tree.js';

/** A search in one tree. `scope` is the node that the current call started from. */
export interface Search {
  readonly tree: Tree;
  scope: NodeId;
}

export type Matcher = (node: NodeId) => boolean;

/** A compiled selector. Binding it to a tree looks up tag ids and makes room for what matching remembers. */
export type Binder = (search: Search) => Matcher;

/** What is wrong with a selector. `compileCss` adds the place. */
export class SelectorFault extends Error {
  readonly remedy: string;

  constructor(cause: string, remedy = 'Write a selector such as div.item > a[href]') {
    super(cause);
    this.remedy = remedy;
  }
}

/** The nearest element along `links`, which are a tree's next or previous siblings. */
export function adjacentElement(tree: Tree, links: Int32Array, node: NodeId): NodeId {
  let sibling = links[node]!;
  while (sibling !== NONE && !tree.isElement(sibling)) sibling = links[sibling]!;
  return sibling;
}

export function allOf(matchers: readonly Matcher[]): Matcher {
  return matchers.reduce((first, second) => (node) => first(node) && second(node));
}

export function anyOf(matchers: readonly Matcher[]): Matcher {
  return matchers.reduce((first, second) => (node) => first(node) || second(node));
}
