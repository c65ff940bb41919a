// The pages that the analysis learns from and is judged on.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getDomain } from 'tldts';
import type { PageKind } from '../../src/analysis/kind.js';
import { parsePage, type Page } from '../../src/page/page.js';
import { casesOf, folderOf, loadPage } from '../corpora.js';
import { smallPage, withHashedNames } from './variants.js';

export interface Case {
  /** The corpus, or the way in which the page was made. */
  readonly set: 'content' | 'news' | 'products' | 'recipes' | 'hashed' | 'small';
  readonly id: string;
  readonly site: string;
  readonly kind: PageKind;
  /** Its content, where that is labelled. */
  readonly text?: string;
  readonly load: () => Page;
}

interface Labels {
  readonly id: string;
  readonly url: string;
  readonly page: string;
  readonly text: string;
  readonly pages: readonly { page: string }[];
}

/** One page in so many gets a variant, or for recipes is used at all. */
const EVERY = { hashed: 5, small: 3, recipes: 4 };
const SMALL_KINDS: readonly PageKind[] = [
  'article',
  'documentation',
  'product',
  'article',
  'collection',
  'forum',
  'listing',
];

export function allCases(): Case[] {
  const real = (
    set: Case['set'],
    id: string,
    site: string,
    kind: PageKind,
    page: string,
    text?: string,
  ): Case & { page: string } => {
    return {
      set,
      id,
      site: getDomain(site, { allowPrivateDomains: true }) ?? site,
      kind,
      text,
      page,
      load: () => loadPage(set, page),
    };
  };
  const content = casesOf<Labels>('content').map(({ id, url, page, text }) =>
    real('content', id, url, id.split('/')[0] as PageKind, page, text),
  );
  // These have no address, but are named after their publisher, as in `uk/TheSun_2024_04_22`.
  const news = casesOf<Labels>('news').map(({ id, page, text }) =>
    real('news', id, id.split(/[/_]/)[1]!, 'article', page, text),
  );
  const products = casesOf<Labels>('products').map(({ id, url, page }) => real('products', id, url, 'product', page));
  const recipes = casesOf<Labels>('recipes').flatMap(({ id, pages }, index) =>
    index % EVERY.recipes ? [] : real('recipes', id, id, 'article', pages[0]!.page),
  );
  const hashed = [...content, ...news].flatMap((one, index): Case | [] => {
    const load = (): Page => parsePage(withHashedNames(readFileSync(join(folderOf(one.set), one.page), 'utf8')));
    return index % EVERY.hashed ? [] : { ...one, set: 'hashed', load };
  });
  const small = content.flatMap(({ id, site, text }, index): Case | [] => {
    const kind = SMALL_KINDS[index % SMALL_KINDS.length]!;
    const page = index % EVERY.small ? undefined : smallPage(id, kind, text!);
    return page ? { set: 'small', id, site, kind, text: page.text, load: () => parsePage(page.html) } : [];
  });
  return [...content, ...news, ...products, ...recipes, ...hashed, ...small];
}
