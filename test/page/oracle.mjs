// Writes our tree and stock parse5's in one form, a line for each node, so that they can be compared.
import { parse } from 'parse5';

const element = (depth, name, attributes) => `${depth} <${name}> ${JSON.stringify(attributes)}`;
const text = (depth, data) => `${depth} ${JSON.stringify(data)}`;

export function outline(tree) {
  const depths = [0];
  const lines = [];
  for (let node = 1; node < tree.size; node++) {
    const depth = (depths[node] = depths[tree.parent[node]] + 1);
    lines.push(
      tree.isText(node) ? text(depth, tree.data(node)) : element(depth, tree.name(node), tree.attributes(node)),
    );
  }
  return lines;
}

/** Comments and the doctype are left out, and a template's content counts as its children, as in our tree. */
export function parse5Outline(html) {
  const lines = [];
  const pending = [[parse(html, { scriptingEnabled: false }), 0]];
  while (pending.length > 0) {
    const [node, depth] = pending.pop();
    if (node.nodeName === '#text') lines.push(text(depth, node.value));
    if (node.tagName) {
      const attributes = node.attrs.map(({ prefix, name, value }) => [prefix ? `${prefix}:${name}` : name, value]);
      lines.push(element(depth, node.tagName, attributes));
    }
    for (const child of (node.content ?? node).childNodes?.toReversed() ?? []) pending.push([child, depth + 1]);
  }
  return lines;
}
