import { parsePage } from '../../src/page/page.js';
import { readPage } from '../../src/page/read-page.js';
import { compileCss } from '../../src/page/css.js';

export const treeOf = (html) => parsePage(html, { source: 'page.html' }).tree;
export const first = (tree, selector) => compileCss(selector)(tree, 0)[0];
export const read = (source, content, options = {}) => readPage(Buffer.from(content), { source, ...options });

/** The problem that `work` throws. */
export async function problemFrom(work) {
  try {
    await work();
  } catch (error) {
    if (error.problem) return error.problem;
    throw error;
  }
  throw new Error('nothing was thrown');
}
