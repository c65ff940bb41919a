// Finds the way to each example's values, and makes sure that it is the way to all records of its kind.
import { isBoilerplate } from '../../analysis/boilerplate.js';
import { nextPagesOf } from '../../analysis/paging/next-page.js';
import { leavesOf, type NestedExample, type NestedRecord } from '../example.js';
import { wantedOf } from '../fields/wanted.js';
import { notOnPage } from '../not-found.js';
import { viewOf, type View } from '../view.js';
import { isFrontPage } from './front-page.js';
import { addressOfPage, type GroupedLink } from './links.js';
import { isOnPage, missingOn, MOST_LINKS_DEEP, searchFrom, valuesIn, type SearchLimits, type Trail } from './search.js';
import type { Site } from './site.js';

export interface Found extends Trail {
  readonly start: View;
  readonly record: NestedRecord;
}

/** Whether some value of an example is not on its page. */
export function lacksValues({ page, records }: NestedExample): boolean {
  return records.some((record) => valuesIn(record).some((value) => !isOnPage(viewOf(page), value)));
}

/** A front page shows a few records itself. Those are no list of them all, so the way by a department is the better one. */
async function byDepartments(
  start: View,
  found: readonly Found[],
  site: Site,
  budget: SearchLimits['budget'],
): Promise<Found[]> {
  const longest = Math.max(...found.map(({ links }) => links.length));
  const isFront = isFrontPage(start);
  const mayBeShowcase = longest === 1 && nextPagesOf(start.page).length === 0;
  const leastLinks = mayBeShowcase ? MOST_LINKS_DEEP : longest;
  const short = found.filter(({ links }) => links.length < leastLinks);
  const taken = new Set(
    short.flatMap(({ links }) => links.slice(0, 1).flatMap(({ group }) => group.map(({ address }) => address))),
  );
  const ends = new Set(short.flatMap(({ links }) => links.map(({ address }) => address)));
  const isDepartment = ({ address, node, group }: GroupedLink): boolean =>
    !taken.has(address) &&
    (longest > 1 ||
      ((isFront || !isBoilerplate(start.tree, node)) &&
        group.length > (isFront ? 0 : 1) &&
        !group.some((other) => other.address === addressOfPage(start))));
  const allows = (link: GroupedLink, { links }: Trail): boolean =>
    links.length === 0 ? isDepartment(link) : ends.has(link.address) && link.group.length > 0;
  if (short.length === 0) return [...found];
  const trails = await searchFrom(
    start,
    short.map(({ record }) => record),
    site,
    { budget, allows, leastLinks },
  );
  const isWhole = (trail: Trail, at: number): boolean =>
    trail.links.length >= leastLinks && missingOn(trail, short[at]!.record).length === 0;
  if (mayBeShowcase && !trails.every(isWhole)) return [...found];
  return found.map((one) => {
    const at = short.indexOf(one);
    return at >= 0 && isWhole(trails[at]!, at) ? { ...one, ...trails[at]! } : one;
  });
}

/** Throws for a value that is nowhere, naming the page that has most of the values beside it. */
export async function findTrails(examples: readonly NestedExample[], site: Site, mostPages: number): Promise<Found[]> {
  const budget = { left: mostPages, spentOn: new Set<string>() };
  const all: Found[] = [];
  for (const { page, records } of examples) {
    const start = viewOf(page);
    const trails = await searchFrom(start, records, site, { budget });
    const found = trails.map((trail, index) => ({ ...trail, start, record: records[index]! }));
    for (const trail of found) {
      const [value] = missingOn(trail, trail.record);
      if (value === undefined) continue;
      const field = Object.keys(trail.record).find((name) => leavesOf(trail.record[name]!).includes(value))!;
      throw notOnPage(trail.end, field, wantedOf(trail.end, value));
    }
    all.push(...(await byDepartments(start, found, site, budget)));
  }
  return all;
}
