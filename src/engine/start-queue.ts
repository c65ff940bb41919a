// The pages that the user named, read from their lists and ranges some way ahead of the crawl.
import type { Start } from '../fetch/inputs.js';
import type { Site } from './site.js';
import { startStep, type CrawlStep, type Trail } from './step.js';

const STARTS_READ_AHEAD = 1000;

export class StartQueue {
  private readonly waiting: CrawlStep[] = [];
  private readonly keys = new Set<string>();
  private lastTrail?: Trail;

  constructor(
    private readonly paginates: boolean,
    private readonly siteAt: (start: Start) => Site | undefined,
  ) {}

  get steps(): readonly CrawlStep[] {
    return this.waiting;
  }

  has({ key }: CrawlStep): boolean {
    return this.keys.has(key);
  }

  /** Tops the queue up from `starts`, and takes its first. */
  async take(starts: AsyncIterator<Start>): Promise<CrawlStep | undefined> {
    const { waiting, keys } = this;
    // Whether a range with no end goes on is known only when its last page has been read.
    while (waiting.length < STARTS_READ_AHEAD && !waiting.at(-1)?.trail.start.series?.isOpen) {
      const next = await starts.next();
      if (next.done) break;
      const { series, continues } = next.value;
      const digests = series?.isOpen && continues ? this.lastTrail!.digests : new Set<string>();
      this.lastTrail = { start: next.value, digests, site: this.siteAt(next.value), isOver: false };
      waiting.push(startStep(this.lastTrail, this.paginates || Boolean(series?.isOpen)));
      keys.add(waiting.at(-1)!.key);
    }
    if (waiting[0]) keys.delete(waiting[0].key);
    return waiting.shift();
  }
}
