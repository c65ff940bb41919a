import { markdownOf } from '../page/markdown.js';
import type { Page } from '../page/page.js';
import { textOf } from '../page/text.js';
import { perTree, type Tree } from '../page/tree.js';
import { mainContent } from './boilerplate.js';

const copyOf = perTree((tree): { copy?: Tree } => ({ copy: mainContent(tree, 0) }));

/** A copy of the page that holds only its content, or nothing if it has none. */
export function contentOf(page: Page): Page | undefined {
  const { copy } = copyOf(page.tree);
  return copy && { ...page, tree: copy };
}

/** The page's content as plain text. It is empty if the page has none. */
export function contentText(page: Page): string {
  const content = contentOf(page);
  return content ? textOf(content.tree, 0) : '';
}

/** The page's content as Markdown. It is empty if the page has none. */
export function contentMarkdown(page: Page): string {
  const content = contentOf(page);
  return content ? markdownOf(content, 0) : '';
}
