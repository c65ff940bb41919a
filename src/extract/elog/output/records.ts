// Finding the records among a root's items, across linked pages, and no further ahead than the next record needs.
import type { DataRecord } from '../../../records/record.js';
import type { Problem } from '../../../syntax/problem.js';
import type { Extraction } from '../../extractor.js';
import type { Patterns } from '../program/patterns.js';
import type { Shape } from '../program/shape.js';
import { recordOf } from './fields.js';
import { contentOf, fillHoles, Need, type Walk, type WholeItem } from './holes.js';
import { isHole, type Entry } from './items.js';

/** The entries under one ancestor of the records, and what is copied into each record below. */
interface Level {
  readonly rest: Iterator<Entry, undefined>;
  readonly from: Extraction;
  readonly copied: readonly WholeItem[];
}

/** What a page of a list gives, less its links to further pages of that list. */
function listedOn(page: Extraction, pattern: string): string {
  return JSON.stringify(contentOf(page).entries, (name, value: unknown) => {
    if (name === 'origin' || name === 'problem') return undefined;
    if (name !== 'link') return value;
    const link = page.links[value as number]!;
    return link.pattern === pattern ? undefined : link.request;
  }).replace(/,?\{\},?/g, '');
}

/** Some lists offer a next page for ever, and answer with the last one again. Those of roots are ended by the crawl. */
function repeats(linked: Extraction, from: Extraction, pattern: string): boolean {
  const onward = ({ links }: Extraction): number => links.filter((link) => link.pattern === pattern).length;
  if (onward(linked) !== 1 || onward(from) !== 1) return false;
  const listed = listedOn(linked, pattern);
  return listed !== '[]' && listed === listedOn(from, pattern);
}

export function* walkRecords(
  root: Extraction,
  patterns: Patterns,
  shape: Shape,
  warn: (problem: Problem) => void,
): Walk<DataRecord, void> {
  const { all } = patterns;
  const content = contentOf(root);

  function leadsToRecords(entry: Entry, from: Extraction): boolean {
    if (!isHole(entry)) return shape.record.has(all[entry.pattern]!) || shape.ancestors.has(all[entry.pattern]!);
    return shape.recordPages.has(from.links[entry.link]!.pattern);
  }

  /** A problem with a copied value is reported once, and not with each record. */
  function reported(item: WholeItem): WholeItem {
    if (item.problem) warn(item.problem);
    return { ...item, problem: undefined, children: item.children?.map(reported) };
  }

  function* levelOf(entries: readonly Entry[], from: Extraction, above: readonly WholeItem[]): Walk<never, Level> {
    const beside = yield* fillHoles(
      entries.filter((entry) => !leadsToRecords(entry, from)),
      from,
      all,
      true,
    );
    const own = beside.filter(({ pattern }) => shape.copied.has(all[pattern]!));
    // The nearest ancestor's value wins.
    const inherited = above.filter((item) => !own.some(({ pattern }) => pattern === item.pattern));
    const copied = [...inherited, ...own.map(reported)];
    return { rest: entries.filter((entry) => leadsToRecords(entry, from)).values(), from, copied };
  }

  if (shape.record.has(patterns.document)) {
    const items = yield* fillHoles(content.entries, root, all);
    const record = items.length > 0 && recordOf(shape.fields, items, root.source, content, warn);
    if (record) yield record;
    return;
  }

  const levels = [yield* levelOf(content.entries, root, [])];
  for (let level = levels.at(-1); level; level = levels.at(-1)) {
    const { from, copied } = level;
    const { value: entry, done } = level.rest.next();
    if (done) levels.pop();
    else if (isHole(entry)) {
      const link = from.links[entry.link]!;
      const linked = yield new Need(link, from);
      if (linked && !repeats(linked, from, link.pattern))
        levels.push(yield* levelOf(contentOf(linked).entries, linked, copied));
    } else if (shape.record.has(all[entry.pattern]!)) {
      const own = entry.value === undefined ? yield* fillHoles(entry.children ?? [], from, all) : [entry as WholeItem];
      const items = copied.length > 0 ? [...copied, ...own] : own;
      const place = all[entry.pattern]!.isThread ? entry.implied : undefined;
      const record = recordOf(shape.fields, items, from.source, content, warn, place);
      if (record) yield record;
    } else levels.push(yield* levelOf(entry.children ?? [], from, copied));
  }
}
