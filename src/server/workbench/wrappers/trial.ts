import type { Extraction, Extractor, Follow } from '../../../extract/extractor.js';
import { addOutcomes } from '../../../extract/extractor.js';
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { withTimeLimit } from '../../../page/limits.js';
import { collect, type DataRecord } from '../../../records/record.js';
import { problemOf, type Problem } from '../../../syntax/problem.js';
import { LIVE_SECONDS } from '../desk.js';
import type { OpenPage, OpenPages } from '../pages/open-pages.js';
import type { DraftPage } from './draft.js';

/** So many linked pages fill the live table. The rest wait for a whole run. */
const MOST_LINKS = 12;

/** A wrapper tried on the open pages, and on the first few pages that nest under them. */
export class Trial {
  readonly problems: Problem[] = [];
  /** Whether a linked page was left out that `fetches` would have brought. */
  canFetch = false;
  private links = 0;
  private readonly pageOf = new Map<Extraction, OpenPage>();
  private readonly above = new Map<Extraction, readonly OpenPage[]>();

  constructor(
    private readonly extractor: Extractor,
    private readonly openPages: OpenPages,
    private readonly settings: { readonly fetches?: boolean; readonly xml?: boolean },
  ) {}

  async records(pages: readonly DraftPage[]): Promise<DataRecord[]> {
    const records: DataRecord[][] = [];
    for (const root of this.rootsOf(pages)) {
      records.push(await collect(this.extractor.records(root, this.follow, (problem) => this.problems.push(problem))));
    }
    const outcomes = [...this.pageOf.keys()].map((extraction) => extraction.outcomes).reduce(addOutcomes, []);
    this.problems.push(...this.extractor.silentRules(outcomes));
    return records.flat();
  }

  async xml(pages: readonly DraftPage[]): Promise<string> {
    const roots = await Promise.all(this.rootsOf(pages).map((root) => this.extractor.toXml(root, this.follow)));
    return roots.join('\n');
  }

  private rootsOf(pages: readonly DraftPage[]): Extraction[] {
    return pages.filter(({ pattern }) => pattern === DOCUMENT).map((open) => this.evaluate(open, DOCUMENT, []));
  }

  private evaluate(open: OpenPage, pattern: string, above: readonly OpenPage[]): Extraction {
    const { page } = open;
    const options = { pattern, provenance: !this.settings.xml, xml: this.settings.xml };
    const extraction = withTimeLimit(LIVE_SECONDS, page.source, () => this.extractor.evaluate(page, options));
    this.pageOf.set(extraction, open);
    this.above.set(extraction, [...above, open]);
    for (const problem of extraction.problems) this.problems.push(problem);
    return extraction;
  }

  private readonly follow: Follow = async ({ request, pattern }, from) => {
    const [linking, above] = [this.pageOf.get(from)!, this.above.get(from)!];
    const isWanted = this.links++ < MOST_LINKS;
    let open = this.openPages.known(linking, request);
    // Trying a wrapper sends no form.
    if (!open && isWanted && (request.method ?? 'GET') === 'GET') {
      if (!this.settings.fetches) this.canFetch = true;
      else
        open = await this.openPages
          .follow(linking, request)
          .catch((error) => void this.problems.push(problemOf(error)));
    }
    return open && !above.includes(open) ? this.evaluate(open, pattern, above) : undefined;
  };
}
