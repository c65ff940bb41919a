// Visits pages before their turn. This changes only how soon a result is there, never which results come or in what order.
import { ROOT, type Link } from '../extract/extractor.js';
import { stepsFrom, type LinkRules, type CrawlStep } from './step.js';
import type { Visit, Visiting } from './visitor.js';

export interface Arrival {
  readonly visit: Visit;
  readonly steps: ReadonlyMap<Link, CrawlStep>;
}

/** What the crawl knows of its own future. */
export interface Forecast {
  /** The steps that it knows of, in order. */
  upcoming(): Iterable<CrawlStep>;
  isDone(step: CrawlStep): boolean;
  /** How many more pages it may read. */
  pagesLeft(): number;
}

export interface LookaheadOptions extends LinkRules {
  /** How many steps ahead to work, if this is the next one. */
  widthAt(step: CrawlStep): number;
  /** Set where any root may prove to be the last, so that nothing beyond it is to be fetched yet. */
  readonly mayEndEarly: boolean;
}

interface Entry {
  readonly step: CrawlStep;
  readonly promise: Promise<Arrival>;
  arrival?: Arrival;
}

/** Results that newer links have pushed out of the window are kept, up to this multiple of its width. */
const WINDOWS_HELD = 32;

export class Lookahead {
  private readonly entries = new Map<string, Entry>();
  private width = 1;
  private isScheduled = false;
  private isClosed = false;

  constructor(
    private readonly visit: Visiting,
    private readonly forecast: Forecast,
    private readonly options: LookaheadOptions,
  ) {}

  async take(step: CrawlStep): Promise<Arrival> {
    const entry = this.entries.get(step.key) ?? this.start(step);
    this.width = this.options.widthAt(step);
    this.schedule();
    const arrival = await entry.promise;
    this.entries.delete(step.key);
    if (entry.step === step) return arrival;
    // The page was reached by another way, on which it may have been off the site.
    if (arrival.visit.problem?.code === 'off-site') return this.take(step);
    return { visit: arrival.visit, steps: stepsFrom(step, arrival.visit, this.options) };
  }

  /** Looks ahead once the crawl has taken all that is ready. */
  schedule(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      if (!this.isClosed) this.advance();
    });
  }

  close(): void {
    this.isClosed = true;
  }

  private start(step: CrawlStep): Entry {
    const { target, pattern, isCompared } = step;
    const promise = this.visit({ target, pattern, isCompared }).then(async (visit) => {
      const { archive } = step.trail.start;
      if (archive && visit.extractions.some(({ links }) => links.length > 0)) await archive.index();
      this.schedule();
      return (entry.arrival = { visit, steps: stepsFrom(step, visit, this.options) });
    });
    promise.catch(() => undefined); // It is thrown when its turn comes.
    const entry: Entry = { step, promise };
    this.entries.set(step.key, entry);
    return entry;
  }

  private advance(): void {
    const { entries, forecast } = this;
    const { width } = this;
    const mostHeld = Math.min(width * WINDOWS_HELD, forecast.pagesLeft());
    if (entries.size >= mostHeld) for (const [key, { step }] of entries) if (step.trail.isOver) entries.delete(key);

    const window = new Set<string>();
    const digests = new Set<string>();
    const look = (steps: Iterable<CrawlStep>): void => {
      for (const step of steps) {
        if (window.size >= width || entries.size >= mostHeld) return;
        if (step.barred || window.has(step.key) || forecast.isDone(step)) continue;
        window.add(step.key);
        const { arrival } = entries.get(step.key) ?? this.start(step);
        if (!arrival || this.options.mayEndEarly || arrival.visit.isEmpty) continue;
        const { digest } = arrival.visit;
        if (digest && (digests.has(digest) || step.trail.digests.has(digest))) continue;
        if (digest) digests.add(digest);
        const linked = [...arrival.steps.values()];
        look(linked.filter(({ pattern }) => pattern !== ROOT));
        look(linked.filter(({ pattern }) => pattern === ROOT));
      }
    };
    look(forecast.upcoming());
  }
}
