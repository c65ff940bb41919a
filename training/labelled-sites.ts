// The corpora whose pages have labelled fields, in one form, for the models of learn and repair.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerOf } from '../src/learn/answers.js';
import type { FieldTask } from '../src/learn/fields/learn-field.js';
import { isWanted, wantedOf, type Wanted } from '../src/learn/fields/wanted.js';
import { textIn } from '../src/learn/plan/apply.js';
import { lettersOf, regionAt, viewOf, type PageRegion, type View } from '../src/learn/view.js';
import { decodePage, parsePage } from '../src/page/page.js';
import { WrapsmithError } from '../src/syntax/problem.js';
import { addToGroup } from '../src/values/groups.js';
import { casesOf, folderOf } from './corpora.js';

export type Labels = Readonly<Record<string, readonly (string | number)[]>>;

export interface LabelledPage {
  readonly corpus: string;
  readonly file: string;
  readonly labels: Labels;
}

export interface Site {
  /** A host or a name, which decides the fold. */
  readonly name: string;
  /** Sites of one topic have the same fields. */
  readonly topic: string;
  /** The fields that hold lists. */
  readonly many: readonly string[];
  readonly pages: readonly LabelledPage[];
}

export interface RawPage {
  readonly page: string;
  readonly record: Readonly<Record<string, string | string[]>>;
}

export function labelledPage(corpus: string, { page, record }: RawPage): LabelledPage {
  const labels = Object.fromEntries(Object.entries(record).map(([field, values]) => [field, [values].flat()]));
  return { corpus, file: page, labels };
}

export const recipeSites = (): Site[] =>
  casesOf<{ id: string; pages: RawPage[] }>('recipes').map(({ id, pages }) => ({
    name: id,
    topic: 'recipe',
    many: ['ingredients', 'steps'],
    pages: pages.map((page) => labelledPage('recipes', page)),
  }));

export const detailSites = (): Site[] =>
  casesOf<{ id: string; domain: string; pages: RawPage[] }>('details').map(({ id, domain, pages }) => ({
    name: id,
    topic: domain,
    many: Object.keys(pages[0]!.record).filter((field) => pages.some(({ record }) => record[field]!.length > 1)),
    pages: pages.map((page) => labelledPage('details', page)),
  }));

function bySite(pages: readonly (LabelledPage & Omit<Site, 'pages'>)[]): Site[] {
  const sites = new Map<string, (typeof pages)[number][]>();
  for (const page of pages) addToGroup(sites, `${page.name} ${page.topic}`, page);
  return [...sites.values()].map((own) => ({ ...own[0]!, pages: own }));
}

export function articleSites(): Site[] {
  type Article = { id: string; url?: string; page: string; title?: string; authors?: string[]; published?: string[] };
  return bySite(
    ['news', 'content'].flatMap((corpus) =>
      casesOf<Article>(corpus).map(({ id, url = '', page, title, authors = [], published = [] }) => ({
        corpus,
        file: page,
        // Articles leave out what their labellers did not find, so an empty label says nothing.
        labels: {
          ...(title && { title: [title] }),
          ...(authors.length > 0 && { authors }),
          ...(published.length === 1 && { published }),
        },
        name: URL.canParse(url) ? new URL(url).host : id.replace(/_\d.*/, ''),
        topic: corpus === 'news' ? 'article' : id.split('/')[0]!,
        many: ['authors'],
      })),
    ),
  );
}

export const productSites = (): Site[] =>
  bySite(
    casesOf<{ url: string; page: string; record: { price: string[]; sku: string[] } }>('products').map(
      ({ url, page, record: { price, sku } }) => ({
        corpus: 'products',
        file: page,
        labels: { ...(price.length === 1 && { price: [Number(price[0])] }), ...(sku.length === 1 && { sku }) },
        name: new URL(url).host,
        topic: 'offer',
        many: [],
      }),
    ),
  );

/** A page, or a variant of it. */
export function openPage({ corpus, file }: Omit<LabelledPage, 'labels'>, change?: (html: string) => string): View {
  const bytes = readFileSync(join(folderOf(corpus), file));
  return viewOf(parsePage(change ? change(decodePage(bytes, {}).text) : bytes, { source: file }));
}

/** What `work` gives, or nothing where the product refuses it. */
export function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof WrapsmithError) return undefined;
    throw error;
  }
}

/** The labelled values of a field, if the page shows all of them. */
export function wantedOn(view: View, field: string, labels: Labels): readonly Wanted[] | undefined {
  return labels[field] && unlessRefused(() => answerOf(view, field, labels[field]!).wanted);
}

/** The task that `learn` sets for each field that the first of these pages shows. */
export function tasksFor(site: Site, examples: readonly { view: View; labels: Labels }[]): FieldTask[] {
  const data = new Set(examples.flatMap(({ labels }) => Object.values(labels).flat().map(String).map(lettersOf)));
  return Object.keys(examples[0]!.labels).flatMap((name) => {
    const lessons = examples.flatMap(({ view, labels }) => {
      const wanted = wantedOn(view, name, labels);
      return wanted ? { region: regionAt(view, 0), wanted, isComplete: true } : [];
    });
    return lessons[0]?.wanted.length ? { name, many: site.many.includes(name), lessons, data } : [];
  });
}

/** The F1 measure of some finds. A value that is found twice counts once. */
export function f1Of(finds: readonly PageRegion[], wanted: readonly Wanted[]): number {
  const found = new Set(finds.map(textIn).map(lettersOf).filter(Boolean));
  const distinct = [...new Map(wanted.map((value) => [value.letters, value])).values()];
  const right = distinct.filter((value) =>
    value.typed ? finds.some((one) => isWanted(one, value, false)) : found.has(value.letters),
  );
  return found.size + distinct.length === 0 ? 1 : Math.min(1, (2 * right.length) / (found.size + distinct.length));
}

/** What a rule should find. Dates and prices are labelled by their value, so they test it only where they are shown. */
export function testValuesOn(view: View, field: string, labels: Labels): readonly Wanted[] | undefined {
  const isByValue = field === 'published' || typeof labels[field]?.[0] === 'number';
  return isByValue ? wantedOn(view, field, labels) : labels[field]?.map((value) => wantedOf(view, value));
}
