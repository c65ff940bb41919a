import { Tag, tagsNamed } from '../../tags.js';
import type { Construction } from '../construction.js';

export type TagRule = (page: Construction, tag: number) => void;

/** Makes one rule of many. Each key lists the names that its rule is for, and `other` is for the rest. */
export function byTag(other: TagRule, rules: Readonly<Record<string, TagRule>>): TagRule {
  const table = new Array<TagRule>(Tag.FirstCustom).fill(other);
  for (const [names, rule] of Object.entries(rules)) for (const tag of tagsNamed(names)) table[tag] = rule;
  return (page, tag) => (tag < Tag.FirstCustom ? table[tag]! : other)(page, tag);
}
