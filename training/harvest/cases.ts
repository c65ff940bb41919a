// The pages that harvest is trained on, each with a request and what its fields should hold.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { embeddedDataOf, propertyTexts, type Entity } from '../../src/analysis/embedded-data.js';
import { requestOf } from '../../src/extract/harvest/extractor.js';
import type { HarvestRequest } from '../../src/extract/harvest/request/request.js';
import { parsePage, type Page } from '../../src/page/page.js';
import { decode } from '../../src/page/encoding.js';
import type { Source } from '../../src/syntax/source.js';
import { lazyByKey } from '../../src/values/lazy.js';
import { casesOf, folderOf, loadPage } from '../corpora.js';

/** For each labelled field, its values: the members of a list, or else the spellings that are right. */
export type Labels = Readonly<Record<string, readonly string[]>>;

export interface Case {
  readonly group: string;
  readonly site: string;
  readonly request: HarvestRequest;
  readonly load: () => Page;
  readonly labels: Labels;
  /** The records of a page that lists many. */
  readonly items?: readonly Labels[];
  readonly weight: number;
  /** Whether it is a page as it was published, with labels that people gave it. Only such pages are scored. */
  readonly isReal?: boolean;
}

type Change = (html: string) => string;
type Written = Record<string, string | string[] | null>;

const sourceOf = (file: string): Source => ({ file, text: readFileSync(file, 'utf8') });
export const SHIPPED_RULES = sourceOf('data/harvest/rules.xml');
const domainRequest = (name: string, folder = 'data/domains'): Promise<HarvestRequest> =>
  requestOf({
    schema: sourceOf(join(folder, `${name}.xsd`)),
    ontology: sourceOf(join(folder, `${name}.ttl`)),
    rules: [SHIPPED_RULES],
  });
const fieldsRequest = lazyByKey((fields) => requestOf({ schema: { fields }, rules: [SHIPPED_RULES] }));
const labelsOf = (record: Written): Labels =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, [value ?? []].flat()]));
const everyNth = <Item>(items: readonly Item[], step: number, first = 0): Item[] =>
  items.filter((_, index) => index % step === first);

const withoutData: Change = (html) =>
  html
    .replace(/<script\b[^]*?<\/script>/gi, '')
    .replace(/<meta\b[^>]*\b(?:property|itemprop|name)=[^>]*>/gi, '')
    .replace(/\s(?:itemprop|itemtype|typeof|property)=("[^"]*"|'[^']*'|[^\s>]+)|\sitemscope\b/gi, '');
const withHashedNames: Change = (html) =>
  html.replace(/(\s(?:class|id|data-test(?:id)?)=["'])([^"']*)/gi, (_, start: string, names: string) => {
    const hashed = names.replace(
      /\S+/g,
      (name) => `x${[...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 99991, 7)}`,
    );
    return start + hashed;
  });
const withoutHeadings: Change = (html) => html.replace(/<(\/?)h[1-6]\b/gi, '<$1div');
const withoutTitle: Change = (html) => html.replace(/<title\b[^]*?<\/title>/i, '<title>Welcome to our site</title>');
/** A field's values give way to nothing, so that what is left of it is all wrong. */
const without =
  (values: readonly string[]): Change =>
  (html) =>
    values.reduce((text, value) => text.replaceAll(value, ''), html);

function loader(corpus: string, file: string, url?: string, ...changes: Change[]): () => Page {
  if (changes.length === 0) return () => loadPage(corpus, file, url);
  return () => {
    const html = decode(readFileSync(join(folderOf(corpus), file))).toString();
    return parsePage(
      changes.reduce((text, change) => change(text), html),
      { source: file, url },
    );
  };
}

/** The requests that come with the corpora, in a folder `domains` among them or beside them. */
function corpusRequest(domain: string): Promise<HarvestRequest> {
  const corpora = process.env.WRAPSMITH_CORPORA ?? '.';
  const folder = [join(corpora, 'domains'), join(corpora, '..', 'domains')].find((each) => existsSync(each));
  if (!folder) throw new Error(`There is no folder of domains in or beside ${corpora}`);
  return domainRequest(domain, folder);
}

async function details(): Promise<Case[]> {
  const cases: Case[] = [];
  for (const { id, domain, pages } of casesOf<{
    id: string;
    domain: string;
    pages: { page: string; record: Written }[];
  }>('details')) {
    const request = await corpusRequest(domain);
    for (const [index, { page, record }] of pages.entries()) {
      const labels = labelsOf(record);
      const own = { group: 'details', site: id.replace(/^\w+-/, ''), request, labels, weight: 12 / pages.length };
      cases.push({ ...own, load: loader('details', page), isReal: true });
      if (index >= 10) continue;
      const changes = [[withHashedNames], [withoutTitle], [withoutHeadings], [withHashedNames, withoutHeadings]][
        index % 4
      ]!;
      cases.push({ ...own, weight: 0.6, load: loader('details', page, undefined, ...changes) });
      const names = Object.keys(labels).slice(1);
      const dropped = names[index % names.length]!;
      cases.push({
        ...own,
        weight: 0.15,
        labels: { [dropped]: labels[dropped]! },
        load: loader('details', page, undefined, without(labels[dropped]!)),
      });
    }
  }
  return cases;
}

/** What a page's one product says of itself, as far as it says so. */
function statedLabels(page: Page): Labels {
  const products = embeddedDataOf(page.tree).entities.filter(({ types, owner }) => types.includes('Product') && !owner);
  if (new Set(products.map((product) => propertyTexts(product, 'name')[0])).size !== 1) return {};
  const offers = products
    .flatMap(({ properties }) => properties.get('offers') ?? [])
    .flatMap(({ entity }) => entity ?? []);
  const of = (entities: readonly Entity[], ...names: string[]): string[] =>
    entities.flatMap((entity) => names.flatMap((name) => propertyTexts(entity, name)));
  const stated = {
    name: of(products, 'name'),
    price: of(offers, 'price', 'lowprice'),
    currency: of(offers, 'pricecurrency'),
    availability: of(offers, 'availability').map((text) => text.replace(/^.*\//, '')),
    brand: of(products, 'brand'),
    sku: of([...products, ...offers], 'sku'),
    gtin: of([...products, ...offers], 'gtin', 'gtin13', 'gtin12', 'gtin14', 'gtin8'),
    image: of(products, 'image'),
  };
  return Object.fromEntries(Object.entries(stated).filter(([, values]) => values.length > 0));
}

async function products(): Promise<Case[]> {
  const [scored, request] = [await corpusRequest('product'), await domainRequest('product')];
  return casesOf<{ url: string; page: string; record: Written }>('products').flatMap(
    ({ url, page, record }, index, all) => {
      // A few shops have a third of the pages, under several endings.
      const shopOf = (address: string): string => /([^.]+)\.(?:com?\.)?\w+$/.exec(new URL(address).hostname)![1]!;
      const site = shopOf(url);
      const weight = 2.5 / Math.sqrt(all.filter((other) => shopOf(other.url) === site).length);
      const labels = labelsOf(record);
      const stated = { ...statedLabels(loadPage('products', page, url)), ...labels };
      const changes = index % 2 ? [withoutData] : [withoutData, withHashedNames];
      return [
        {
          group: 'products',
          site,
          request: scored,
          labels: { ...(stated.name && { name: stated.name }), ...labels },
          weight,
          load: loader('products', page, url),
          isReal: true,
        },
        {
          group: 'products',
          site,
          request,
          labels: stated,
          weight: weight / 3,
          load: loader('products', page, url, ...changes),
        },
      ];
    },
  );
}

async function recipes(): Promise<Case[]> {
  const request = await domainRequest('recipe');
  const present = casesOf<{ id: string; pages: { page: string; record: Written }[] }>('recipes').flatMap(
    ({ id, pages }, number) =>
      pages.map(({ page, record }, index): Case => {
        const changes = index === 0 ? [] : [[], [withHashedNames], [withHashedNames, withoutHeadings]][number % 3]!;
        return {
          group: 'recipes',
          site: id,
          request,
          labels: labelsOf(record),
          weight: index === 0 ? 1 : 0.5,
          load: loader('recipes', page, undefined, ...changes),
          isReal: index === 0,
        };
      }),
  );
  const past = casesOf<{ id: string; before: { page: string; record: Written } }>('redesigns').map(
    ({ id, before: { page, record } }): Case => {
      const labels = labelsOf({ name: record.title!, ingredients: record.ingredients! });
      return {
        group: 'redesigns',
        site: id.split('/')[0]!,
        request,
        labels,
        weight: 0.5,
        load: loader('redesigns', page),
      };
    },
  );
  return [...present, ...past];
}

interface Read {
  readonly id: string;
  readonly url?: string;
  readonly page: string;
  readonly title?: string;
  readonly authors?: string[];
  readonly published?: string[];
}

async function content(): Promise<Case[]> {
  const [product, recipe] = [await domainRequest('product'), await domainRequest('recipe')];
  const byline = await fieldsRequest('title,author,datePublished:date');
  const ofKind = (kind: string): Read[] => casesOf<Read>('content').filter(({ id }) => id.startsWith(`${kind}/`));
  const caseOf = (
    group: string,
    { url, page }: Read,
    request: HarvestRequest,
    labels: Labels,
    weight: number,
    ...changes: Change[]
  ): Case => ({
    group,
    site: url!,
    request,
    labels,
    weight,
    load: loader('content', page, url, ...changes),
  });
  const shops = ofKind('product').flatMap((one, index) => {
    const stated = statedLabels(loadPage('content', one.page, one.url));
    const labels = { ...stated, ...(one.title && { name: [one.title, ...(stated.name ?? [])] }) };
    return [
      caseOf('shops', one, product, labels, 0.3),
      caseOf('shops', one, product, labels, 0.6, withoutData, ...(index % 3 ? [] : [withHashedNames])),
    ];
  });
  const bylines = everyNth(ofKind('article'), 4).map((one, index) => {
    const { title = '', authors = [], published = [] } = one;
    const labels = {
      title: [title],
      ...(authors.length > 0 && { author: [authors.join(', ')] }),
      ...(published.length > 0 && { datePublished: published }),
    };
    return caseOf('bylines', one, byline, labels, 0.15, ...(index % 2 ? [withoutData] : []));
  });
  const none = (...names: string[]): Labels => Object.fromEntries(names.map((name) => [name, []]));
  return [
    ...shops,
    ...bylines,
    ...everyNth(ofKind('article'), 8, 1).map((one) =>
      caseOf('articles', one, product, none('price', 'availability', 'brand', 'sku', 'gtin'), 0.3),
    ),
    ...everyNth([...ofKind('service'), ...ofKind('documentation'), ...ofKind('product')], 8).map((one) =>
      caseOf('articles', one, recipe, none('ingredients', 'steps'), 0.5),
    ),
  ];
}

async function catalogs(): Promise<Case[]> {
  const TYPES: Record<string, string> = {
    name: '',
    title: '',
    price: ':money',
    date: ':date',
    author: '',
    brand: '',
    company: '',
    location: '',
  };
  const cases: Case[] = [];
  for (const { url, pages } of casesOf<{ url: string; pages: { page: string; records: Written[] }[] }>('catalogs')) {
    const { page, records } = pages[0]!;
    const names = Object.keys(records[0]!).filter((name) => name in TYPES);
    if (!names.includes('name') && !names.includes('title')) continue;
    const request = await fieldsRequest(names.map((name) => name + TYPES[name]!).join());
    cases.push({
      group: 'catalogs',
      site: url,
      request,
      labels: {},
      items: records.map(labelsOf),
      weight: 0.25,
      load: loader('catalogs', page, url),
      isReal: true,
    });
  }
  return cases;
}

export async function corpusCases(): Promise<Case[]> {
  return [
    ...(await details()),
    ...(await products()),
    ...(await recipes()),
    ...(await content()),
    ...(await catalogs()),
  ];
}
