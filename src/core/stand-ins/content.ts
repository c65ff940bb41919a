// What stands in for analysis/content.ts in Elog's `maincontent`. Its models weigh more than all the rest of `compile`,
// so a program that needs them imports them and hands them over.
import type * as Content from '../../analysis/content.js';

/** What `mainContent` of `wrapsmith/core` is. Treat it as opaque. */
export type ContentFinder = (...args: never[]) => unknown;

let lent: typeof Content.mainContent;

export const mainContent: typeof Content.mainContent = (tree, scope) => lent(tree, scope);

export function lendContent(finder: ContentFinder): void {
  lent = finder as typeof Content.mainContent;
}
