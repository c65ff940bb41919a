import type { Page } from '../../page/page.js';
import { authorsOf } from './authors.js';
import { languageOfPage } from './language.js';
import { publishedOf } from './published.js';
import { titlesOf } from './title.js';

export interface Metadata {
  readonly title: string | null;
  readonly authors: string[];
  /** An ISO 8601 day, with the time if the page declares it. */
  readonly published: string | null;
  readonly language: string | null;
}

/** What a page is called, who wrote it, when and in what language, from its visible text and its embedded data. */
export function metadataOf(page: Page): Metadata {
  return {
    title: titlesOf(page)[0]?.text ?? null,
    authors: authorsOf(page).map(({ name }) => name),
    published: publishedOf(page)?.date ?? null,
    language: languageOfPage(page) ?? null,
  };
}
