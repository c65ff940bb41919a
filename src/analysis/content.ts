// A page's content: what a reader came for, be it an article, every post of a thread or a grid of products.
import { isUnseen, markdownOf } from '../page/markdown.js';
import { walk } from '../page/markup.js';
import type { Page } from '../page/page.js';
import { TreeBuilder } from '../page/tree-builder.js';
import type { NodeId, Tree } from '../page/tree.js';
import { plainTextOf } from '../page/writing/plain-text.js';
import type { Omits } from '../page/writing/sources.js';
import { documentOf, runningTextOf } from './selection.js';

/** The page's running text, in paragraphs. It is empty if the page has no content. */
export function contentText({ tree }: Pick<Page, 'tree'>): string {
  const { span, omits } = runningTextOf(tree);
  return span.to === 0 ? '' : plainTextOf(tree, omits);
}

/** The same as Markdown, with the headline and the figures. */
export function contentMarkdown(page: Page): string {
  const { span, omits } = documentOf(page.tree);
  return span.to === 0 ? '' : markdownOf(page, 0, 0, omits);
}

/** Whether a node has text that is part of the page's running text. */
export function isContent(tree: Tree, node: NodeId): boolean {
  const { blocks, omits } = runningTextOf(tree);
  return blocks.index.hasText(node) && !omits(tree, node);
}

/** The innermost element that holds all of the running text, if there is any. */
export function contentRootOf(tree: Tree): NodeId | undefined {
  const { blocks, span } = runningTextOf(tree);
  if (span.to === 0) return undefined;
  let root = blocks.list[span.from]!.element;
  while (tree.end[root]! <= blocks.index.runs[blocks.list[span.to - 1]!.to - 1]!.node) root = tree.parent[root]!;
  return root;
}

/** The attributes that hide an element. A copy holds only what is shown, and so does without them. */
const isHiding = (name: string, value: string): boolean =>
  name === 'hidden' || (name === 'style' && /display\s*:\s*none/i.test(value));

function copyOf(tree: Tree, root: NodeId, omits: Omits): Tree {
  const builder = new TreeBuilder(tree.kind, { maxNodes: Infinity });
  const enter = (node: NodeId): boolean => {
    if (node !== root && omits(tree, node)) return false;
    builder.line = tree.line(node) ?? 0;
    if (tree.isText(node)) builder.text(tree.data(node));
    if (!tree.isElement(node)) return node === 0;
    const name = tree.name(node);
    builder.open(
      name === 'noscript' ? 'div' : name,
      tree.attributes(node).filter((attribute) => !isHiding(...attribute)),
    );
    return true;
  };
  walk(tree, root, root, enter, (node) => node > 0 && builder.close());
  return builder.finish();
}

/** A copy of the content in `scope`, or nothing if there is none. A part of a page is analysed as if it were the page. */
export function mainContent(tree: Tree, scope: NodeId): Tree | undefined {
  if (scope > 0 && !tree.isTransparent(scope)) return mainContent(copyOf(tree, scope, isUnseen), 0);
  const root = contentRootOf(tree);
  return root === undefined ? undefined : copyOf(tree, root, documentOf(tree).omits);
}
