// From a cell to its place in the page, as that page was when the value was read.
import { isWebAddress } from '../../../fetch/request.js';
import { textOf } from '../../../page/text.js';
import type { NodeId, Tree } from '../../../page/tree.js';
import { problemOf, WrapsmithError, type Problem } from '../../../syntax/problem.js';
import type { WorkbenchContext } from '../context.js';
import type { OpenPage } from '../pages/open-page.js';
import { nodeAt } from '../pages/places.js';
import type { CellOrigin, CellPlace } from '../protocol.js';
import type { Result } from './datasets.js';
import { keyOf, openCopy } from './page-copies.js';
import { originOf } from './table.js';

const NO_COPY: Problem = { code: 'no-copy', cause: 'no copy of this page was kept, so it is shown as it is now' };
const CHANGED: Problem = {
  code: 'page-changed',
  cause: 'no copy of this page was kept, and the page no longer has this text at that place',
};

const withoutSpace = (text: string): string => text.replace(/\s+/g, '');

function holds(tree: Tree, node: NodeId, text: string): boolean {
  const own = tree.isText(node) ? [] : tree.attributes(node).map(([, value]) => value);
  return [textOf(tree, node), ...own].some((held) => withoutSpace(held) === withoutSpace(text));
}

async function pageAsRead(
  { tables, pages, folder }: WorkbenchContext,
  table: Result,
  origin: CellOrigin,
): Promise<OpenPage | undefined> {
  const open = table.pages?.get(keyOf(origin))?.open;
  if (open) return pages.find(open.id);
  const copy = origin.copy === undefined ? undefined : await tables.copy(origin.copy);
  if (!copy) return undefined;
  const source = isWebAddress(origin.page) ? origin.page : folder.pathOf(origin.page);
  const opened = pages.copies.get(origin.copy!) ?? openCopy(origin.copy!, copy, source);
  pages.copies.set(opened.id, opened);
  return opened;
}

export async function placeOf(
  context: WorkbenchContext,
  table: Result,
  row: number,
  column: string,
): Promise<CellPlace> {
  const { pages } = context;
  const origin = originOf(table, row, column);
  if (origin?.xpath === undefined) return { origin };
  const asRead = await pageAsRead(context, table, origin);
  if (asRead) return { origin, page: pages.infoOf(asRead), node: nodeAt(asRead.page.tree, origin) };
  try {
    const now = await pages.open(origin.page);
    const node = nodeAt(now.page.tree, origin);
    if (node === undefined || !holds(now.page.tree, node, origin.text)) return { origin, problem: CHANGED };
    return { origin, page: pages.infoOf(now), node, problem: NO_COPY };
  } catch (error) {
    if (error instanceof WrapsmithError) return { origin, problem: problemOf(error) };
    throw error;
  }
}
