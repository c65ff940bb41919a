// A page with no records may be an empty category, or one on which a filter keeps nothing. It may also be an obstacle in
// words that nobody knows. Its neighbours tell whether it should have had some.
import { ROOT } from '../extract/extractor.js';
import type { Problem } from '../syntax/problem.js';
import { remember } from '../values/lazy.js';
import { listAddressOf } from './repeats.js';
import type { CrawlStep } from './step.js';
import type { Visit } from './visitor.js';

export interface Gap {
  readonly step: CrawlStep;
  readonly problem: Problem;
}

/** A repeated page that has failed for sure, or that may also be the end of its list. */
export interface Repeat extends Gap {
  readonly isSure: boolean;
}

interface ListPage extends Pick<Visit, 'size' | 'digest' | 'saysEmpty'> {
  readonly step: CrawlStep;
  readonly count: number;
  /** Its links to further pages of its kind. */
  readonly links: number;
  readonly isRedirected: boolean;
}

/** A page with less than this share of its neighbour's nodes has lost its content. */
const SHRUNK = 0.85;
/** On a small page, one optional field may take as many nodes. */
const NODES_OF_A_FIELD = 6;
/** Equal numbers of records on two pages are a page size from here on, and chance below. */
const SMALLEST_PAGE_SIZE = 3;
const PREVIOUS_AND_NEXT = 2;
const FEWEST_FOR_A_HABIT = 3;
const REMEDY = 'Try again later. If the site is right, add --no-page-checks';

/** Takes the pages that hold records, in order. Each call gives the pages that have turned out to be wrongly empty. */
export class ListGaps {
  /** Of the current list: the last two pages that had records, and the empty ones since. */
  private before?: ListPage;
  private full?: ListPage;
  private empty: ListPage[] = [];

  add(step: CrawlStep, { count = 1, size, digest, saysEmpty, referrer, extractions }: Visit): Gap[] {
    if (extractions.length === 0) return [];
    const links = extractions.flatMap(({ links }) => links.filter(({ pattern }) => pattern === step.pattern));
    const [asked, reached] = [step.target.request.url, referrer?.url].map((url) => url && listAddressOf(url).list);
    const isRedirected = reached !== undefined && reached !== asked;
    const page = {
      step,
      count,
      size,
      digest,
      saysEmpty,
      isRedirected,
      links: new Set(links.map(({ request }) => request.url)).size,
    };
    const previous = this.empty.at(-1) ?? this.full;
    const ended = previous && !continues(previous, step) ? this.end() : [];
    if (count === 0) {
      if (this.full) this.empty.push(page);
      return ended;
    }
    const isRegular = this.isAsFull(page) || this.isAsFull(this.before);
    const gaps = this.empty.filter((each) => isRegular || this.hasShrunk(each));
    [this.before, this.full, this.empty] = [this.full, page, []];
    const cause = 'this page has no records, though the pages of its list before and after it do';
    return [...ended, ...gaps.map(({ step }) => gapAt(step, cause))];
  }

  /**
   * What is wrong with a page that repeats an earlier one. A list may end by repeating its last page, but not by starting
   * again. Where that last page is also the first, only the page can tell an end from a site that ignores the number.
   */
  faultOfRepeat(step: CrawlStep, { digest, looksFirst, extractions }: Visit): Repeat | undefined {
    const { before, full } = this;
    if (!full) return undefined;
    const [number = 0, earlier = 1] = [step, full.step].map(({ target }) => listAddressOf(target.source).number);
    if (number <= earlier) return undefined;
    if (digest !== full.digest) {
      const cause = 'the site shows an earlier page again in place of this one, though the page before it was full';
      return this.promises(step) ? { ...gapAt(step, cause), isSure: true } : undefined;
    }
    const isSecond = !before && earlier <= 1 && areOfOneList(full.step, step);
    if (!isSecond || full.count < SMALLEST_PAGE_SIZE || step.target.request.mayBePastEnd) return undefined;
    const isSure = looksFirst || extractions.some(({ extent }) => extent?.total && extent.total.value > extent.count);
    const cause = `the site shows the first page again in place of this one, so the rest of the list ${isSure ? 'is' : 'may be'} missing`;
    const remedy = 'Check the address. If a script turns the pages, learn the wrapper with --browser';
    return { step, isSure, problem: { code: 'repeated-page', at: { file: step.target.source }, cause, remedy } };
  }

  /** The end of a list. An API often ends with an empty answer, and a page may say that there is no more. */
  end(): Gap[] {
    const [first] = this.empty;
    const isBlank = first?.size !== undefined && first.links === 0 && !first.saysEmpty;
    const isLost =
      isBlank &&
      this.promises(first.step) &&
      (first.isRedirected || this.isAsFull(this.before) || this.hasShrunk(first));
    [this.before, this.full, this.empty] = [undefined, undefined, []];
    return isLost
      ? [gapAt(first.step, 'this page has no records, though the page before it was full and links to it')]
      : [];
  }

  /** JSON and PDF have no layout by which to tell. */
  hasShrunk({ size }: Pick<Visit, 'size'>): boolean {
    return size === undefined || size < SHRUNK * (this.full?.size ?? Infinity);
  }

  /** Whether the last page with records looks full, and names `step` as its next. */
  private promises(step: CrawlStep): boolean {
    const { before, full } = this;
    const isFull = full !== undefined && full.count >= Math.max(SMALLEST_PAGE_SIZE, before?.count ?? 0);
    return isFull && step.linkedFrom === full.step.page && continues(full, step);
  }

  private isAsFull(other: ListPage | undefined): boolean {
    return other !== undefined && other.count >= SMALLEST_PAGE_SIZE && other.count === this.full?.count;
  }
}

interface DetailKind {
  /** Of the pages on which something was found: their number, the least size, and the rules that matched on all. */
  pages: number;
  smallest: number;
  sureRules?: readonly number[];
  blanks: (Pick<Visit, 'digest'> & { readonly step: CrawlStep; readonly size: number })[];
  /** How many blank pages had each text. */
  readonly texts: Map<string | undefined, number>;
}

/** The same for detail pages, all of whose fields may also be optional. */
export class DetailGaps {
  private readonly kinds = new Map<string, DetailKind>();

  add(step: CrawlStep, { size, digest, isEmpty, extractions: [extraction] }: Visit): Gap[] {
    if (size === undefined || !extraction?.outcomes.length) return [];
    const kind = remember(this.kinds, step.pattern, (): DetailKind => ({
      pages: 0,
      smallest: Infinity,
      blanks: [],
      texts: new Map(),
    }));
    if (isEmpty) {
      kind.texts.set(digest, (kind.texts.get(digest) ?? 0) + 1);
      const blank = { step, size, digest };
      if (isAmiss(blank, kind)) return [blankDetail(step)];
      kind.blanks.push(blank);
    } else {
      const { outcomes } = extraction;
      kind.pages++;
      kind.smallest = Math.min(kind.smallest, size);
      kind.sureRules = (kind.sureRules ?? [...outcomes.keys()]).filter((rule) => outcomes[rule]!.matches > 0);
    }
    return [];
  }

  /** The blank pages that only later ones have shown to be wrong. */
  end(): Gap[] {
    return [...this.kinds.values()].flatMap((kind) =>
      kind.blanks.filter((blank) => isAmiss(blank, kind)).map(({ step }) => blankDetail(step)),
    );
  }
}

function isAmiss(
  { size, digest }: DetailKind['blanks'][number],
  { pages, smallest, sureRules = [], texts }: DetailKind,
): boolean {
  if (pages === 0) return false;
  const hasShrunk = size < SHRUNK * smallest && size + NODES_OF_A_FIELD < smallest;
  const breaksHabit = pages >= FEWEST_FOR_A_HABIT && sureRules.length > 1 && size < smallest;
  return hasShrunk || breaksHabit || texts.get(digest)! > 1;
}

function continues({ step: previous, links }: ListPage, step: CrawlStep): boolean {
  // A nested page's few links may as well lead to its subdepartments.
  const isNext = step.pattern === ROOT && step.linkedFrom === previous.page && links <= PREVIOUS_AND_NEXT;
  return isNext || areOfOneList(previous, step);
}

/** Whether the addresses of two pages differ only in a page number. */
export function areOfOneList(previous: CrawlStep, { target, pattern }: CrawlStep): boolean {
  const [earlier, later] = [previous.target.source, target.source].map(listAddressOf);
  const isAlike = previous.pattern === pattern && previous.target.params === target.params;
  return isAlike && later!.number !== undefined && earlier!.list === later!.list;
}

const blankDetail = (step: CrawlStep): Gap =>
  gapAt(step, 'nothing was found on this page, which is unlike the others of its kind');

function gapAt(step: CrawlStep, cause: string): Gap {
  return { step, problem: { code: 'empty-page', at: { file: step.target.source }, cause, remedy: REMEDY } };
}

/** Some sites offer a next page for ever, each one empty and worded a little differently. */
export const MOST_EMPTY_PAGES_IN_A_ROW = 50;

export function endlessEmptiness({ target }: CrawlStep, mayBeFiltered: boolean): Problem {
  return {
    code: 'endless-pages',
    at: { file: target.source },
    cause: `the next page was not followed, because the last ${MOST_EMPTY_PAGES_IN_A_ROW} had no records`,
    remedy: mayBeFiltered
      ? 'If the wrapper only kept none of them, say with --max-pages how far to read'
      : 'If there is more to come, start again from here',
  };
}
