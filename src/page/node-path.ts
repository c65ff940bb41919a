import { NONE, perTree, type NodeId, type Tree } from './tree.js';

const PLAIN_NAME = /^[\p{L}_][\p{L}\p{N}_.-]*(?::[\p{L}_][\p{L}\p{N}_.-]*)?$/u;

/** By node: its position from 1 among the siblings of its name, negated if it is the only one. 0 until counted. */
const positionsOf = perTree((tree) => new Int32Array(tree.size));

function countSiblings(tree: Tree, parent: NodeId, positions: Int32Array): void {
  const counts = new Map<number, number>();
  const siblings = tree.children(parent);
  for (const node of siblings) counts.set(tree.tag[node]!, (positions[node] = (counts.get(tree.tag[node]!) ?? 0) + 1));
  for (const node of siblings) if (counts.get(tree.tag[node]!) === 1) positions[node] = -1;
}

function stringLiteral(text: string): string {
  if (!text.includes('"')) return `"${text}"`;
  return text.includes("'") ? `concat("${text.split('"').join(`",'"',"`)}")` : `'${text}'`;
}

/** The absolute XPath of a node, such as `/html/body/ul/li[2]`. */
export function xpathOf(tree: Tree, node: NodeId): string {
  const positions = positionsOf(tree);
  let path = '';
  for (let step = node; tree.parent[step] !== NONE; step = tree.parent[step]!) {
    if (positions[step] === 0 && tree.isSelectable(step)) countSiblings(tree, tree.parent[step]!, positions);
    const name = tree.name(step);
    const test = tree.isText(step) ? 'text()' : PLAIN_NAME.test(name) ? name : `*[name()=${stringLiteral(name)}]`;
    path = `/${test}${positions[step]! > 0 ? `[${positions[step]}]` : ''}${path}`;
  }
  return path || '/';
}
