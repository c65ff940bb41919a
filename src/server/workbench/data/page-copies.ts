// Pages as they were when their values were read. A copy is the engine's tree and not the page's source, so an origin
// names the same node in it for any kind of page, and whatever a later parser would make of the source.
import { gunzipSync, gzipSync } from 'node:zlib';
import { digestOf, type Referrer } from '../../../fetch/target.js';
import type { Page } from '../../../page/page.js';
import { Tag } from '../../../page/tags.js';
import { TreeBuilder } from '../../../page/tree-builder.js';
import type { Attribute, NodeId, Tree, TreeKind } from '../../../page/tree.js';
import type { DataRecord, Origin } from '../../../records/record.js';
import type { OpenPage } from '../pages/open-page.js';
import type { OpenPages } from '../pages/open-pages.js';

/** Plain data. */
export interface PageCopy {
  readonly kind: TreeKind;
  readonly url?: string;
  readonly baseUrl?: string;
  readonly referrer?: Referrer;
  /** A list of `CopiedNode`, as JSON, gzipped, in Base64. */
  readonly nodes: string;
}

type CopiedNode = [parent: NodeId, text: string] | [parent: NodeId, name: string, attributes: Attribute[]];

/** By `keyOf` their origins. A page of a long run may have neither. */
export type ReadPages = ReadonlyMap<string, { readonly open?: OpenPage; readonly copy?: PageCopy }>;

export const keyOf = ({ page, fetchedAt }: Pick<Origin, 'page' | 'fetchedAt'>): string => `${fetchedAt} ${page}`;
export const keyOfPage = ({ source, fetchedAt }: Page): string => keyOf({ page: source, fetchedAt });
export const idOfCopy = (copy: PageCopy): string => digestOf(copy);

/** Of two open readings of one file, the records come from the one that was used last. */
export function openPagesOf(records: readonly DataRecord[], pages: OpenPages): ReadPages {
  const named = new Set(records.flatMap(({ _provenance = {} }) => Object.values(_provenance).map(keyOf)));
  const used = pages.all().filter(({ page }) => named.has(keyOfPage(page)));
  return new Map(used.reverse().map((open) => [keyOfPage(open.page), { open }]));
}

export function copyOf({ page, referrer }: Pick<OpenPage, 'page' | 'referrer'>): PageCopy {
  const { tree, url, baseUrl } = page;
  const nodes: CopiedNode[] = [];
  for (let node = 1; node < tree.size; node++) {
    const parent = tree.parent[node]!;
    // Scripts are never shown, and are often most of a page.
    const isScript = tree.hasHtmlNames && tree.tag[parent] === Tag.Script;
    if (tree.isText(node)) nodes.push([parent, (!isScript && tree.data(node)) || ' ']);
    else nodes.push([parent, tree.name(node), tree.attributes(node)]);
  }
  return { kind: tree.kind, url, baseUrl, referrer, nodes: gzipSync(JSON.stringify(nodes)).toString('base64') };
}

function treeOf({ kind, nodes: packed }: PageCopy): Tree {
  const nodes = JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()) as CopiedNode[];
  const builder = new TreeBuilder(kind, { maxNodes: Infinity });
  const open = [0];
  nodes.forEach(([parent, content, attributes], index) => {
    for (; open.at(-1) !== parent; open.pop()) builder.close();
    if (!attributes) return builder.text(content);
    builder.open(content, attributes);
    open.push(index + 1);
  });
  return builder.finish();
}

export function openCopy(id: string, copy: PageCopy, source: string): OpenPage {
  const { url, baseUrl, referrer } = copy;
  const page = { tree: treeOf(copy), source, url, baseUrl, problems: [] };
  return { id, page, target: { request: { url: url ?? source }, source }, referrer };
}
