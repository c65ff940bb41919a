// What several pages of one site tell about each other: what never changes is template, and a field keeps its place.
import type { Page } from '../../page/page.js';
import { setLikeness } from '../../values/similarity.js';
import { choose } from './choose.js';
import { markupNamesOf } from '../../analysis/markup-names.js';
import type { Search } from './finders/find.js';
import type { Candidate } from './fit.js';
import { positioned, reweighed } from './placement.js';
import type { Target } from './request/targets.js';
import { Seats } from './seats.js';

/** A page about one thing. */
export interface Subject {
  readonly search: Search;
  readonly candidates: readonly Candidate[];
}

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
const CONSTANT_FACTOR = { labelled: 0.7, unlabelled: 0.35, name: 0.12 };
/** Where a constant name has a rival of this weight, it is the site's. Without one, the pages show variants of a thing. */
const LEAST_RIVAL_NAME = 0.15;
const SURE_LABEL = 0.8;
const VARYING_NAME_BONUS = 1;
const USUAL_PLACE_BONUS = 0.5;

const bonusFactor = ({ weight }: Candidate, bonus: number): number => 1 + bonus * (1 - weight);
const isSurelyLabelled = (field: Target, candidates: readonly Candidate[]): boolean =>
  candidates.some(({ target, family, weight }) => target === field && family === 'label' && weight >= SURE_LABEL);

export class Template {
  private readonly places = new Map<string, PlaceHistory>();
  private readonly seats = new Seats();
  /** Two copies of a page prove nothing. */
  private readonly pagesSeen = new Set<string>();

  constructor(readonly shape: ReadonlySet<string>) {}

  /** Takes in a batch of pages, and weighs the candidates of each by where they stand and what the others have there. */
  weigh(pages: readonly Subject[]): Candidate[][] {
    const isNew = pages.map(({ candidates }) => this.admit(candidates));
    const others = this.pagesSeen.size - 1;
    if (others < 1) return pages.map(({ search, candidates }) => positioned(search, candidates));
    const weighed = pages.map(({ search, candidates }) => positioned(search, this.byVariation(candidates)));
    for (const [index, { search }] of pages.entries()) if (isNew[index]) this.countWins(search, weighed[index]!);
    return pages.map(({ search }, index) => [
      ...weighed[index]!.map((candidate) => {
        const share = Math.max(0, (this.places.get(candidate.place)?.wins ?? 0) - 1) / others;
        return reweighed(candidate, bonusFactor(candidate, USUAL_PLACE_BONUS * share));
      }),
      ...this.seats.candidatesOn(search).filter(({ target }) => !isSurelyLabelled(target, weighed[index]!)),
    ]);
  }

  private admit(candidates: readonly Candidate[]): boolean {
    if (this.pagesSeen.size >= MOST_PAGES) return false;
    const content = candidates.map(({ key }) => key).join();
    if (this.pagesSeen.has(content)) return false;
    this.pagesSeen.add(content);
    this.countValues(candidates);
    return true;
  }

  private countWins(search: Search, candidates: readonly Candidate[]): void {
    const choices = [...choose(candidates).values()];
    const winners = new Set(choices.flatMap((choice) => choice.candidates.map(({ place }) => place)));
    for (const place of winners) this.places.get(place)!.wins++;
    this.seats.note(search, choices);
  }

  private countValues(candidates: readonly Candidate[]): void {
    const keysAt = new Map<string, Set<string>>();
    for (const { place, key } of candidates) keysAt.set(place, (keysAt.get(place) ?? new Set()).add(key));
    for (const [place, keys] of keysAt) {
      const history = this.places.get(place) ?? { pages: 0, wins: 0, values: new Map<string, number>() };
      this.places.set(place, history);
      history.pages++;
      for (const key of keys) history.values.set(key, (history.values.get(key) ?? 0) + 1);
    }
  }

  private isUsual(pages = 0): boolean {
    return pages >= Math.max(2, this.pagesSeen.size * CONSTANT_SHARE);
  }

  private isConstant({ place, key, target }: Candidate): boolean {
    const values = this.places.get(place)?.values;
    if (!values || !this.isUsual(values.get(key)) || target.kind === 'currency') return false;
    // Of a short list of values, one may well hold for all pages. A menu shows many at once.
    return target.kind === 'name' || !target.term?.instances.length || values.size > 2;
  }

  /** Whether it stands where each page shows one name of its own. */
  private isVaryingName({ place, key, target, span }: Candidate): boolean {
    const history = target.kind === 'name' && span ? this.places.get(place) : undefined;
    if (!history || !this.isUsual(history.pages) || this.isUsual(history.values.get(key))) return false;
    if (history.values.size > 2 * history.pages) return false;
    let varying = 0;
    for (const pages of history.values.values()) if (!this.isUsual(pages)) varying++;
    return varying > history.pages / 2 && varying <= history.pages;
  }

  private byVariation(candidates: readonly Candidate[]): Candidate[] {
    // Two pages agree by chance more often than ten do.
    const proof = 1 - 0.5 ** (this.pagesSeen.size - 1);
    const ownNames = candidates.filter((each) => each.target.kind === 'name' && !this.isConstant(each));
    const hasOwnName = ownNames.some(({ weight }) => weight >= LEAST_RIVAL_NAME);
    const hasLabelledName = hasOwnName && isSurelyLabelled(ownNames[0]!.target, ownNames);
    return candidates.map((candidate) => {
      const { family, target } = candidate;
      if (family !== 'label' && !hasLabelledName && this.isVaryingName(candidate))
        return reweighed(candidate, bonusFactor(candidate, VARYING_NAME_BONUS * proof));
      if (!this.isConstant(candidate)) return candidate;
      const isSiteName = target.kind === 'name' && hasOwnName;
      const isLabelled = family === 'entity' || (!isSiteName && (family === 'label' || target.kind === 'name'));
      const factor = CONSTANT_FACTOR[isLabelled ? 'labelled' : isSiteName ? 'name' : 'unlabelled'];
      return reweighed(candidate, 1 - (1 - factor) * proof);
    });
  }
}

/** The host of a web page, or the folder of a file. */
function siteOf({ url = '' }: Page): string {
  return /^https?:\/\/[^/]+/.exec(url)?.[0] ?? url.replace(/[^/]*$/, '');
}

function shapeOf({ tree }: Page): Set<string> {
  const shape = new Set(markupNamesOf(tree).distinct.map((names) => names[0] ?? ''));
  const tags: boolean[] = [];
  for (let node = 1; node < tree.size; node++) tags[tree.tag[node]!] = true;
  tags.forEach((_, tag) => shape.add(`<${tag}`));
  return shape;
}

export function isBuiltAlike(page: Page, other: Page): boolean {
  return siteOf(page) === siteOf(other) && setLikeness(shapeOf(page), shapeOf(other)) >= LEAST_LIKENESS;
}

/** The templates met so far. One folder may hold the pages of several sites, so their markup tells them apart too. */
export class Templates {
  private readonly bySite = new Map<string, Template[]>();

  of(page: Page): Template {
    const [site, shape] = [siteOf(page), shapeOf(page)];
    const known = this.bySite.get(site) ?? [];
    const match = known.find((template) => setLikeness(template.shape, shape) >= LEAST_LIKENESS);
    if (match) return match;
    const template = new Template(shape);
    this.bySite.set(site, [...known.slice(1 - MOST_TEMPLATES_A_SITE), template]);
    if (this.bySite.size > MOST_SITES) this.bySite.delete(this.bySite.keys().next().value!);
    return template;
  }
}
