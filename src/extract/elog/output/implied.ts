// The fields that no rule of their own finds: one for each label under `labels`, and a post's place in a `@thread`.
import { factsIn } from '../../../analysis/facts.js';
import { parentsOfPosts } from '../../../analysis/replies.js';
import { addToGroup } from '../../../values/groups.js';
import type { ExtractOptions } from '../../extractor.js';
import type { Page } from '../../../page/page.js';
import type { Region } from '../matching/region.js';
import type { Pattern } from '../program/patterns.js';
import { POST_ID, PARENT_ID } from '../program/shape.js';
import type { Implied, Unread } from './items.js';
import { readValues } from './values.js';

/** Gives each item a value for each of its labels. The values are returned by label, with their regions. */
export function readLabels(
  pattern: Pattern,
  { items, regions }: Unread,
  page: Page,
  options: ExtractOptions,
): Unread[] {
  const found = new Map<string, [Implied, Region][]>();
  for (const [index, item] of items.entries()) {
    const region = regions[index]!;
    const facts = region.hasNodes ? factsIn(region.scope.page.tree, region.first, region.last) : [];
    item.value = null;
    item.implied = facts.map(({ name, text, node }) => {
      const [implied, holder] = [{ pattern: item.pattern, rule: item.rule, name }, region.node(node)];
      addToGroup(found, name, [implied, holder.text === text ? holder : holder.slice(text, 0)]);
      return implied;
    });
  }
  return [...found].map(([label, pairs]) => {
    const column = { items: pairs.map(([item]) => item), regions: pairs.map(([, region]) => region) };
    readValues({ label, options: pattern.labels.get(label) ?? {} }, column, page, options);
    return column;
  });
}

/** A post is known by its `id` attribute if all have one of their own, and otherwise by its number on the page. */
export function readThread({ items, regions }: Unread): void {
  if (items.length === 0) return;
  const { tree } = regions[0]!.scope.page;
  const posts = [...new Set(regions.map(({ first }) => first))].sort((a, b) => a - b);
  const given = posts.map((post) => tree.attribute(post, 'id') ?? '');
  const ids = new Set(['', ...given]).size > posts.length ? given : posts.map((_, place) => String(place + 1));
  const parents = parentsOfPosts(tree, posts);
  const places = new Map(posts.map((post, place) => [post, place]));
  for (const [index, item] of items.entries()) {
    const { pattern, rule } = item;
    const place = places.get(regions[index]!.first)!;
    item.implied = [
      { pattern, rule, name: POST_ID, value: ids[place] },
      { pattern, rule, name: PARENT_ID, value: ids[parents[place] ?? -1] ?? null },
    ];
  }
}
