// Filling the holes that links leave. The walks are generators, so that one serves with and without fetching.
import type { Extraction, Follow, Link } from '../../extractor.js';
import type { Pattern } from '../program/patterns.js';
import { applyChoices, checkNesting, isHole, type Content, type Entry, type Item } from './items.js';

/** A request for the result of a linked page, which the walk is resumed with. */
export class Need {
  constructor(
    readonly link: Link,
    readonly from: Extraction,
    readonly isShared = false,
  ) {}
}

export type Walk<Yielded, Result> = Generator<Yielded | Need, Result, Extraction | undefined>;

/** An item with no hole in it. */
export interface WholeItem extends Item {
  children?: WholeItem[];
}

export function contentOf(extraction: Extraction): Content {
  return extraction.content as Content;
}

const isLeaf = (entry: Entry): boolean => !isHole(entry) && !entry.children;

export function* fillHoles(
  entries: readonly Entry[],
  from: Extraction,
  patterns: readonly Pattern[],
  isShared = false,
  depth = 0,
): Walk<never, WholeItem[]> {
  if (from.links.length === 0 || entries.every(isLeaf)) return entries as WholeItem[];
  checkNesting(depth, from.source);
  const items: WholeItem[] = [];
  // A chain of hidden pages can be thousands long, so it is walked without recursion.
  const pending = [{ rest: entries.values(), from }];
  for (let top = pending.at(-1); top; top = pending.at(-1)) {
    const { value: entry, done } = top.rest.next();
    if (done) pending.pop();
    else if (isHole(entry)) {
      const linked = yield new Need(top.from.links[entry.link]!, top.from, isShared);
      if (linked) pending.push({ rest: contentOf(linked).entries.values(), from: linked });
    } else if (!entry.children) items.push(entry as WholeItem);
    else items.push({ ...entry, children: yield* fillHoles(entry.children, top.from, patterns, isShared, depth + 1) });
  }
  return applyChoices(items, ({ pattern, rule }) => ({ pattern: patterns[pattern]!, rule }));
}

/** Drives a walk, getting the pages that it needs from `follow`. */
export async function* following<T>(walk: Walk<T, void>, follow: Follow): AsyncGenerator<T> {
  for (let step = walk.next(); !step.done;) {
    if (step.value instanceof Need)
      step = walk.next(await follow(step.value.link, step.value.from, step.value.isShared));
    else {
      yield step.value;
      step = walk.next();
    }
  }
}
