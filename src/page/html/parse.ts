import { parse, type DefaultTreeAdapterTypes } from 'parse5';
import { TreeBuilder } from '../tree-builder.js';
import type { Tree } from '../tree.js';

/** Parses by the HTML standard, with scripting off. */
export function parseHtml(source: string, maxNodes: number): Tree {
  const builder = new TreeBuilder('html', { maxNodes });
  const pending: (DefaultTreeAdapterTypes.ChildNode | 'close')[] = parse(source, {
    scriptingEnabled: false,
  }).childNodes.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node === 'close') builder.close();
    else if ('value' in node) builder.text(node.value);
    else if ('tagName' in node) {
      builder.open(
        node.tagName,
        node.attrs.map(({ prefix, name, value }) => [prefix ? `${prefix}:${name}` : name, value] as const),
      );
      pending.push('close');
      for (const child of ('content' in node ? node.content : node).childNodes.toReversed()) pending.push(child);
    }
  }
  return builder.finish();
}
