// What several pages of one site tell about each other: what never changes is template, and a field keeps its place.
import type { Page } from '../../page/page.js';
import { choose } from './choose.js';
import { markupNamesOf } from './evidence/markup-names.js';
import type { Placed } from './placement.js';

interface PlaceHistory {
  pages: number;
  wins: number;
  /** On how many pages each value stood there. */
  readonly values: Map<string, number>;
}

/** More pages add little, and would let memory grow with a crawl. */
const MOST_PAGES = 32;
const MOST_SITES = 200;
const MOST_TEMPLATES_A_SITE = 8;
const LEAST_LIKENESS = 0.5;
const CONSTANT_SHARE = 0.8;
/** What is left of the weight of a value that is the same on every page. All of a site's books may have one publisher. */
const CONSTANT_FACTOR = { labelled: 0.7, unlabelled: 0.35 };
const USUAL_PLACE_BONUS = 0.25;

export class Template {
  private readonly places = new Map<string, PlaceHistory>();
  /** Two copies of a page prove nothing. */
  private readonly pagesSeen = new Set<string>();

  constructor(readonly shape: ReadonlySet<string>) {}

  /** Takes in a batch of pages, each as its candidates. */
  study(pages: readonly (readonly Placed[])[]): void {
    const added: (readonly Placed[])[] = [];
    for (const candidates of pages) {
      const content = candidates.map(({ key }) => key).join();
      if (this.pagesSeen.size >= MOST_PAGES || this.pagesSeen.has(content)) continue;
      this.pagesSeen.add(content);
      added.push(candidates);
      this.countValues(candidates);
    }
    const winners = added.flatMap((candidates) => {
      const choices = [...choose(this.discounted(candidates)).values()];
      return [...new Set(choices.flatMap((choice) => choice.candidates.map(({ place }) => place)))];
    });
    for (const place of winners) this.places.get(place)!.wins++;
  }

  private countValues(candidates: readonly Placed[]): void {
    const keysAt = new Map<string, Set<string>>();
    for (const { place, key } of candidates) keysAt.set(place, (keysAt.get(place) ?? new Set()).add(key));
    for (const [place, keys] of keysAt) {
      const history = this.places.get(place) ?? { pages: 0, wins: 0, values: new Map<string, number>() };
      this.places.set(place, history);
      history.pages++;
      for (const key of keys) history.values.set(key, (history.values.get(key) ?? 0) + 1);
    }
  }

  private discounted(candidates: readonly Placed[]): Placed[] {
    const pages = this.pagesSeen.size;
    // Two pages agree by chance more often than ten do.
    const proof = 1 - 1 / pages;
    return candidates.map((candidate) => {
      const { place, key, family, target } = candidate;
      const history = this.places.get(place);
      if (!history || (history.values.get(key) ?? 0) < Math.max(2, pages * CONSTANT_SHARE)) return candidate;
      // Of a short list of values, one may well hold for all pages. A menu shows many at once.
      const isCommonplace =
        target.kind === 'currency' ||
        (target.kind !== 'name' && Boolean(target.term?.instances.length) && history.values.size <= 2);
      if (isCommonplace) return candidate;
      const isLabelled = (family === 'label' && target.kind !== 'name') || family === 'entity';
      const factor = isLabelled ? CONSTANT_FACTOR.labelled : CONSTANT_FACTOR.unlabelled;
      return { ...candidate, weight: candidate.weight * (1 - (1 - factor) * proof) };
    });
  }

  /** A page's candidates, weighed by what the other pages have in their places. */
  weigh(candidates: readonly Placed[]): readonly Placed[] {
    const pages = this.pagesSeen.size;
    if (pages < 2) return candidates;
    return this.discounted(candidates).map((candidate) => {
      const { weight, place } = candidate;
      const share = Math.max(0, (this.places.get(place)?.wins ?? 0) - 1) / (pages - 1);
      return { ...candidate, weight: weight + USUAL_PLACE_BONUS * share * weight * (1 - weight) * 2 };
    });
  }
}

/** The host of a web page, or the folder of a file. */
export function siteOf({ url = '' }: Page): string {
  return /^https?:\/\/[^/]+/.exec(url)?.[0] ?? url.replace(/[^/]*$/, '');
}

function shapeOf({ tree }: Page): Set<string> {
  const shape = new Set(markupNamesOf(tree).distinct.map((names) => names[0] ?? ''));
  for (const tag of new Set(tree.tag)) shape.add(`<${tag}`);
  return shape;
}

function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const name of a) if (b.has(name)) shared++;
  return (2 * shared) / (a.size + b.size);
}

/** The templates met so far. One folder may hold the pages of several sites, so their markup tells them apart too. */
export class Templates {
  private readonly bySite = new Map<string, Template[]>();

  of(page: Page): Template {
    const [site, shape] = [siteOf(page), shapeOf(page)];
    const known = this.bySite.get(site) ?? [];
    const match = known.find((template) => likeness(template.shape, shape) >= LEAST_LIKENESS);
    if (match) return match;
    const template = new Template(shape);
    this.bySite.set(site, [...known.slice(1 - MOST_TEMPLATES_A_SITE), template]);
    if (this.bySite.size > MOST_SITES) this.bySite.delete(this.bySite.keys().next().value!);
    return template;
  }
}
