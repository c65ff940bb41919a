// A page with no records may be an empty category, or one on which a filter keeps nothing. Its neighbours tell whether
// it should have had some.
import { ROOT } from '../extract/extractor.js';
import type { Problem } from '../syntax/problem.js';
import { listAddressOf } from './repeats.js';
import type { CrawlStep } from './step.js';
import type { Visit } from './visitor.js';

export interface Gap {
  readonly step: CrawlStep;
  readonly problem: Problem;
}

interface Seen {
  readonly step: CrawlStep;
  readonly count: number;
  readonly size?: number;
  /** Its links to further pages of its kind. */
  readonly links: number;
}

/** A page with less than this share of its neighbour's nodes has lost its list. */
const SHRUNK = 0.85;
/** Detail pages differ more in size. */
const SHRUNK_DETAILS = 0.5;
/** Equal numbers of records on two pages are a page size from here on, and chance below. */
const SMALLEST_PAGE_SIZE = 3;
const PREVIOUS_AND_NEXT = 2;
const REMEDY = 'Try again later. If it is rightly empty, add --no-page-checks';

export class EmptyPages {
  /** Of the current list: the last two pages that had records, and the empty ones since. */
  private before?: Seen;
  private full?: Seen;
  private empty: Seen[] = [];
  private readonly ends: Gap[] = [];
  /** For each nested pattern, the smallest page on which it found something. */
  private readonly smallest = new Map<string, number>();

  /** Takes the pages that hold records, in order. Gives the empty pages that this one shows to lie in the middle of a list. */
  amongLists(step: CrawlStep, { count, size, extractions }: Visit): Gap[] {
    if (extractions.length === 0) return [];
    const links = new Set(
      extractions.flatMap(({ links }) =>
        links.flatMap((link) => (link.pattern === step.pattern ? link.request.url : [])),
      ),
    );
    const seen = { step, count: count ?? 1, size, links: links.size };
    const previous = this.empty.at(-1) ?? this.full;
    if (previous && !continues(previous, step)) this.endList();
    if (seen.count === 0) {
      if (this.full) this.empty.push(seen);
      return [];
    }
    const isRegular = this.isFullPage(seen) || this.isFullPage(this.before);
    // JSON and PDF have no layout by which to tell.
    const gaps = this.empty.filter((page) => isRegular || page.size === undefined || this.hasShrunk(page));
    [this.before, this.full, this.empty] = [this.full, seen, []];
    const cause = 'this page has no records, though the pages of its list before and after it do';
    return gaps.map(({ step }) => gapAt(step, cause));
  }

  /** A nested page on which nothing is found, and which is far smaller than those on which something was. */
  amongDetails(step: CrawlStep, { size, extractions: [extraction] }: Visit): Gap[] {
    if (size === undefined || !extraction?.outcomes.length) return [];
    const smallest = this.smallest.get(step.pattern);
    if (extraction.outcomes.some(({ matches }) => matches > 0)) {
      this.smallest.set(step.pattern, Math.min(size, smallest ?? size));
      return [];
    }
    const cause = 'nothing was found on this page, which is far smaller than others of its kind';
    return size < SHRUNK_DETAILS * (smallest ?? 0) ? [gapAt(step, cause)] : [];
  }

  /** The empty pages at which lists ended right after a full page. Some sites do that, so it proves nothing. */
  atEnds(): readonly Gap[] {
    this.endList();
    return this.ends;
  }

  hasShrunk({ size }: { readonly size?: number }): boolean {
    return size === undefined || size < SHRUNK * (this.full?.size ?? Infinity);
  }

  private isFullPage(other: Seen | undefined): boolean {
    return other !== undefined && other.count >= SMALLEST_PAGE_SIZE && other.count === this.full?.count;
  }

  private endList(): void {
    const [first] = this.empty;
    if (first?.size !== undefined && first.step.linkedFrom && first.links === 0 && this.isFullPage(this.before)) {
      const cause = 'the list ends at this page, which has no records, though the page before it was full';
      this.ends.push(gapAt(first.step, cause, 'If the site has more, try again later'));
    }
    [this.before, this.full, this.empty] = [undefined, undefined, []];
  }
}

function continues({ step: previous, links }: Seen, step: CrawlStep): boolean {
  // A nested page's few links may as well lead to its subdepartments.
  const isNext = step.pattern === ROOT && step.linkedFrom === previous.page && links <= PREVIOUS_AND_NEXT;
  return isNext || areOfOneList(previous, step);
}

/** Whether the addresses of two pages differ only in a page number. */
export function areOfOneList(previous: CrawlStep, { target, pattern }: CrawlStep): boolean {
  const [earlier, later] = [previous.target.source, target.source].map(listAddressOf);
  return (
    later!.isNumbered &&
    earlier!.list === later!.list &&
    previous.pattern === pattern &&
    previous.target.params === target.params
  );
}

function gapAt(step: CrawlStep, cause: string, remedy = REMEDY): Gap {
  return { step, problem: { code: 'empty-page', at: { file: step.target.source }, cause, remedy } };
}
