// Redesigns of real pages that keep their data, or drop some of it. Elements of one kind all change in the same way.
import { createHash } from 'node:crypto';
import { lettersOf, viewOf, type View } from '../src/learn/view.js';
import { pageOf } from '../src/page/page.js';
import { TreeBuilder } from '../src/page/tree-builder.js';
import type { NodeId } from '../src/page/tree.js';
import { remember } from '../src/values/lazy.js';

const NEW_TAGS: Readonly<Record<string, readonly string[]>> = {
  div: ['section', 'div'],
  p: ['div'],
  ul: ['div', 'ol'],
  li: ['div', 'article'],
  span: ['em', 'span'],
  b: ['span', 'strong'],
  strong: ['span'],
  h1: ['h1', 'h1', 'h2'],
  h2: ['h3', 'div'],
  h3: ['h2', 'p'],
  h4: ['h3', 'div'],
};
const TABLE_PARTS = /^(?:table|thead|tbody|tfoot|tr|th|td|caption)$/;
const WRAPPED = /^(?:div|ul|ol|table|p|h[1-3])$/;
const PARENTS_OF_ADVERTS = /^(?:div|ul|ol|tbody|section)$/;
const ADVERTS = ['Save 20% on car insurance today', 'Free delivery from $49.00', 'Sign up for our newsletter'];
const LONGEST_LABEL = 30;

/** A number from 0 to 1 that follows from some words. */
export const chance = (...words: (string | number)[]): number =>
  createHash('md5').update(words.join(' ')).digest().readUInt32BE() / 2 ** 32;

/** `dropped` are the letters of values that the new page no longer shows. */
export function redesigned(view: View, seed: string, dropped: ReadonlySet<string> = new Set()): View {
  const { tree } = view;
  const builder = new TreeBuilder('html', { maxNodes: Infinity });
  const chances = new Map<string, number>();
  const roll = (what: string): number => remember(chances, what, () => chance(seed, what));
  const does = (change: string, kind = '', share = 1): boolean => roll(change) < 0.5 && roll(change + kind) < share;
  const kindOf = (node: NodeId): string => `${tree.name(node)} ${tree.attribute(node, 'class')?.split(/\s/)[0] ?? ''}`;
  const renamed = (name: string): string => roll(name).toString(26).slice(2, 8).replace(/\d/g, 'q');

  function attributesOf(node: NodeId): [string, string][] {
    return tree.attributes(node).flatMap(([name, value]): [string, string][] => {
      if (!/^(?:class|id|itemprop|data-.*)$/.test(name)) return [[name, value]];
      if (name !== 'class') return roll('marks') < 0.7 ? [] : [[name, value]];
      return [[name, value.replace(/\S+/g, (one) => (roll(`keep ${one}`) < roll('marks') - 0.5 ? one : renamed(one)))]];
    });
  }

  function tagOf(node: NodeId): string {
    const name = tree.name(node);
    if (TABLE_PARTS.test(name)) return does('tables') ? 'div' : name;
    const others = does('tags', kindOf(node), 0.7) ? NEW_TAGS[name] : undefined;
    return others?.[Math.floor(roll(`tag ${kindOf(node)}`) * others.length)] ?? name;
  }

  function isDropped(node: NodeId): boolean {
    if (dropped.size === 0 || view.length(node) === 0 || view.length(node) > 1000) return false;
    const letters = view.letters.slice(view.start(node), view.end(node));
    if (tree.isText(node)) return [...dropped].some((value) => letters.includes(value));
    if (dropped.has(letters)) return true;
    const isRow = (value: string): boolean => letters.endsWith(value) && letters.length - value.length < LONGEST_LABEL;
    return does('labels go too') && [...dropped].some(isRow);
  }

  function childrenOf(node: NodeId): NodeId[] {
    const [children, cells] = [tree.children(node), view.elementChildren(node)];
    const hasOwnText = children.some((child) => tree.isText(child) && lettersOf(tree.data(child)));
    const areColumns = tree.name(node) === 'tr' || (!hasOwnText && new Set(cells.map(kindOf)).size === cells.length);
    const turns = cells.length >= 3 && areColumns && view.length(node) < 1500 && does('order', kindOf(node), 0.8);
    return turns ? [...cells.slice(cells.length >> 1), ...cells.slice(0, cells.length >> 1)] : children;
  }

  function advert(like: NodeId): void {
    builder.open(tagOf(like), [['class', renamed('promo')]]);
    builder.open('a', [['href', '/offer']]);
    builder.text(ADVERTS[Math.floor(roll('advert') * ADVERTS.length)]!);
    builder.close();
    builder.close();
  }

  function copy(node: NodeId): void {
    if (isDropped(node)) return;
    if (tree.isText(node))
      return builder.text(does('colons') ? tree.data(node).replace(/:(\s*)$/, '$1') : tree.data(node));
    if (!tree.isElement(node)) return;
    const [name, kind, children] = [tree.name(node), kindOf(node), childrenOf(node)];
    const isWrapped = WRAPPED.test(name) && does('wrappers', kind, 0.4);
    const hasAdverts = PARENTS_OF_ADVERTS.test(name) && children.length > 4 && does('adverts', kind, 0.3);
    if (isWrapped) builder.open('div', [['class', renamed(`box ${kind}`)]]);
    builder.open(tagOf(node), attributesOf(node));
    let count = 0;
    for (const child of children) {
      if (hasAdverts && /^(?:div|li|tr|article)$/.test(tree.name(child)) && count++ % 5 === 1) advert(child);
      copy(child);
    }
    builder.close();
    if (isWrapped) builder.close();
  }

  tree.children(0).forEach(copy);
  return viewOf(pageOf(builder.finish(), { source: view.page.source, url: view.page.url }));
}
