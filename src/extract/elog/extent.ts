// How much of its list a page holds, by the page's own account.
import { envelopeOf, listAround, signOfMore } from '../../analysis/envelope.js';
import { moreButtonOf, statedTotalOf } from '../../analysis/list-notes.js';
import { linkedByHeader } from '../../fetch/continuation.js';
import type { Page } from '../../page/page.js';
import { textOf } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import { quote } from '../../syntax/problem.js';
import type { Extent } from '../extractor.js';
import type { InstanceBase } from './instance-base.js';
import type { Region } from './matching/region.js';
import type { Pattern } from './program/patterns.js';
import type { Shape } from './program/shape.js';
import type { Rule } from './syntax/ast.js';

const picks = ({ conditions, range }: Rule): boolean => conditions.length > 0 || range !== undefined;

function jsonExtent({ tree, linkHeader, total: stated }: Page, first: NodeId, last: NodeId): Extent | undefined {
  const list = listAround(tree, first, last);
  if (!tree.isItem(list.items[0]!)) return undefined;
  const count = list.items.length;
  const envelope = envelopeOf(tree, list);
  const [sign, { total, pages }] = [signOfMore(envelope, count), envelope];
  const byHeader = linkedByHeader(linkHeader, 'next') ? 'its Link header' : undefined;
  if (stated) return { count, more: 'a header', total: { value: stated, note: 'a header of the answer' } };
  return {
    count,
    more: sign ? quote(tree.name(sign.node)) : byHeader,
    total: total && { value: Number(total.text), note: quote(tree.name(total.node)) },
    pages: pages && Number(pages.text),
  };
}

/** Whether elements like the records stand among them and were left out, as by a selector for those on sale. */
function leavesSomeOut(tree: Tree, records: readonly Region[]): boolean {
  const lookOf = (node: NodeId): string => `${tree.tag[node]} ${tree.attribute(node, 'class')?.split(' ')[0] ?? ''}`;
  let level = new Set(records.map(({ first }) => first));
  for (let depth = 0; depth < 2 && level.size > 1; depth++) {
    const [parents, looks] = [new Set([...level].map((node) => tree.parent[node]!)), new Set([...level].map(lookOf))];
    const isLeftOut = (node: NodeId): boolean => tree.isElement(node) && !level.has(node) && looks.has(lookOf(node));
    const isHeader = (node: NodeId): boolean => tree.children(node).some((cell) => tree.name(cell) === 'th');
    if ([...parents].some((parent) => tree.children(parent).some((node) => isLeftOut(node) && !isHeader(node))))
      return true;
    level = parents;
  }
  return false;
}

function htmlExtent({ tree }: Page, records: readonly Region[], first: Region, last: Region): Extent {
  const [span, count] = [{ from: first.first, to: last.end }, records.length];
  const [stated, button] = [statedTotalOf(tree, span, count), moreButtonOf(tree, span)];
  const counts = stated && !stated.isLastPage && (first.kind === 'run' || !leavesSomeOut(tree, records));
  return {
    count,
    total: counts ? { value: stated.total, note: quote(stated.text) } : undefined,
    button: button === undefined ? undefined : textOf(tree, button),
  };
}

/** Nothing, where the wrapper takes no list from the page, or decides by itself how much of one. */
export function extentOf(base: InstanceBase, { record }: Shape, patterns: readonly Pattern[]): Extent | undefined {
  const records = [...record].flatMap(({ id }) => base.relations[id]!.instances.map(({ region }) => region));
  const page = records[0]?.scope.page;
  if (!page || records.some((each) => !each.hasNodes || each.first === 0 || each.scope.page !== page)) return undefined;
  const isTurned = (pattern: Pattern): boolean =>
    [...pattern.children].some((child) => child.rules.some(({ extraction }) => extraction?.kind === 'getDocument'));
  const stopsByValue = ({ conditions }: Rule): boolean =>
    conditions.some((each) => each.kind === 'predicate' || (each.kind === 'comparison' && each.right.text !== '0'));
  const rules = [...record].flatMap((pattern) => pattern.rules);
  const paging = [patterns[0]!, ...patterns.filter(isTurned)].flatMap((pattern) => pattern.rules);
  if (rules.some(({ range }) => range) || paging.some(stopsByValue)) return undefined;
  const first = records.reduce((a, b) => (b.first < a.first ? b : a));
  const last = records.reduce((a, b) => (b.first >= a.end ? b : a), first);
  if (page.tree.kind === 'json') return jsonExtent(page, first.first, last.first);
  if (page.tree.kind !== 'html' || rules.some(picks)) return undefined;
  return records.length > 1 ? htmlExtent(page, records, first, last) : { count: 1 };
}
