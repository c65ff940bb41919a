import type { PageRequest, RequestTemplate } from '../fetch/request.js';
import type { Page } from '../page/page.js';
import { valuesOf, type Column, type DataRecord, type Value } from '../records/record.js';
import type { Problem } from '../syntax/problem.js';
import type { XmlModel } from './declarations/xml-model.js';

export interface ExtractOptions {
  /** Give text as it stands, without types. */
  readonly raw?: boolean;
  /** Add `_provenance` to each record. */
  readonly provenance?: boolean;
  /** How numbers and dates are spelled, such as `de-DE`. */
  readonly locale?: string;
  /** Values for the wrapper's parameters. */
  readonly params?: Readonly<Record<string, string>>;
}

/** The pattern of the pages that a crawl starts from, and of their further pages. */
export const ROOT = 'document';

/** A unit of work: a page to get, and the pattern to evaluate it as. */
export interface Link {
  readonly request: PageRequest;
  /** `document` makes the page a further root, as in pagination. Any other pattern fills a hole in this page's result. */
  readonly pattern: string;
}

/** How one rule fared on one page. */
export interface RuleOutcome {
  readonly matches: number;
  /** With no matches: how many of the rule's steps did hold. The furthest over all pages is the one to report. */
  readonly stepsPassed: number;
}

/** One rule, as `explain` shows it. Without a page it has no matches and no steps. */
export interface RuleReport {
  readonly line: number;
  readonly text: string;
  readonly matches?: number;
  /** How many candidates each step let through, and how the first to let none through failed. */
  readonly steps: readonly { readonly text: string; readonly count: number; readonly failure?: string }[];
  readonly samples: readonly string[];
}

export const MOST_SAMPLES = 3;

/** How much of a list a page holds, by its own account. */
export interface Extent {
  /** Its items, with those that a filter left out. */
  readonly count: number;
  /** What says for certain that more follow, such as the key `"hasNextPage"`. */
  readonly more?: string;
  /** The items of the whole list, and what says so. */
  readonly total?: { readonly value: number; readonly note: string };
  readonly pages?: number;
  /** The text of a button that loads more. */
  readonly button?: string;
}

/** What one page gave. It is plain JSON, so that it crosses threads and a crawl can store it. */
export interface Extraction<Content = unknown> {
  /** The page, as `_source` names it. */
  readonly source: string;
  /** The page's values, with a hole for each nested link. Only the extractor that made it reads it. */
  readonly content: Content;
  /** In document order. */
  readonly links: readonly Link[];
  readonly problems: readonly Problem[];
  /** One for each rule, in program order. */
  readonly outcomes: readonly RuleOutcome[];
  readonly extent?: Extent;
  /**
   * In a crawl of a site: the page's canonical address, and a text that its copies share. Some sites declare one
   * address for all their pages, so that alone makes no copy.
   */
  readonly identity?: { readonly address: string; readonly look: string };
  /** In a crawl of a site: the addresses that are not among `links`, because they look as if they did something. */
  readonly actions?: readonly string[];
}

/** Which pages of a site to read. A pattern is a text that the address holds, in which `*` stands for anything. */
export interface SiteFilter {
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
}

/**
 * Gives the result of a nested link of `from`, or nothing where the page failed, is barred or would nest under itself.
 * `isShared` means that its values are copied into several records.
 */
export type Follow = (link: Link, from: Extraction, isShared?: boolean) => Promise<Extraction | undefined>;

/** Fails the page behind a link that was followed, for what only the page that links to it can show. */
export type Reject = (link: Link, from: Extraction, problem: Problem) => void;

export interface EvaluateOptions extends ExtractOptions {
  readonly pattern?: string;
  /** The result is to serve a wrapper's `toXml`, and not `records`. */
  readonly xml?: boolean;
}

/** What the engine runs: it turns one page into a result and links, and results into records. It never fetches. */
export interface Extractor {
  readonly columns: readonly Column[];
  readonly key: readonly string[];
  /** Whether it leaves out the records that fail a test, so that a full page may give none. */
  readonly filtersRecords?: boolean;
  /** Each parameter with its default. */
  readonly parameters?: ReadonlyMap<string, string | undefined>;
  /** The address to start from when no page is given, and the headers for all requests. */
  readonly request?: RequestTemplate;
  /** Further addresses to start from, which are asked for like that of `request`. */
  readonly also?: readonly string[];
  /** The encoding of its pages, unless the options name one. */
  readonly encoding?: string;
  /** The steps of `@browser`, as written. */
  readonly browser?: Value;
  /** Whether a page can lead to further roots, and to nested pages. With `site`, the roots are a whole site's pages. */
  readonly follows: { readonly roots: boolean; readonly nested: boolean; readonly site?: SiteFilter };
  /** The nested patterns whose pages hold records or lead to them, as those of a department or of search results do. */
  readonly listPatterns?: ReadonlySet<string>;
  /** Whether its work is bounded by walking every subtree of the page. */
  readonly onlyWalks?: boolean;
  /** Whether it keeps to the time limit by itself. */
  readonly isTimed?: boolean;
  /** It needs or gives more than JSON, so it runs in this thread alone and its results are not journalled. */
  readonly isLocal?: boolean;

  evaluate(page: Page, options: EvaluateOptions): Extraction | Promise<Extraction>;
  /** The records of a root, in order, asking for nested pages only as each record needs them. */
  records(
    root: Extraction,
    follow: Follow,
    warn: (problem: Problem) => void,
    reject?: Reject,
  ): AsyncIterable<DataRecord>;
  /** The records of a root, leaving any holes empty. */
  ownRecords(root: Extraction, warn: (problem: Problem) => void): DataRecord[];
  /**
   * For `--new-only`, where the values of `key` do not tell what is new: the part of a record that is, if any.
   * `isNew` takes any JSON that identifies such a part.
   */
  newPartOf?(record: DataRecord, isNew: IsNew, root: Extraction): Promise<DataRecord | undefined>;
}

export type IsNew = (identity: unknown) => Promise<boolean>;

/** A `newPartOf` for records that are known by all of their values. */
export async function ifValuesAreNew(record: DataRecord, isNew: IsNew): Promise<DataRecord | undefined> {
  return (await isNew(valuesOf(record))) ? record : undefined;
}

/** A compiled wrapper in any language. */
export interface WrapperExtractor extends Extractor {
  readonly parameters: ReadonlyMap<string, string | undefined>;
  readonly fingerprint?: Value;

  evaluate(page: Page, options: EvaluateOptions): Extraction;
  /** The wrapper's own XML for a root: one element, with no declaration. */
  toXml(root: Extraction, follow: Follow): Promise<string>;
  /** The elements of that XML. */
  xmlModel(): XmlModel;
  /** What each rule says, and with a page how it fared there. */
  explain(page: Page | undefined, options: EvaluateOptions): RuleReport[];
  /** A warning for each rule that matched nothing, from the outcomes of all pages. */
  silentRules(outcomes: readonly RuleOutcome[]): Problem[];
}

export const isWrapper = (extractor: Extractor): extractor is WrapperExtractor => 'toXml' in extractor;

export function addOutcomes(a: readonly RuleOutcome[], b: readonly RuleOutcome[]): RuleOutcome[] {
  return b.map(({ matches, stepsPassed }, rule) => ({
    matches: matches + (a[rule]?.matches ?? 0),
    stepsPassed: Math.max(stepsPassed, a[rule]?.stepsPassed ?? 0),
  }));
}
