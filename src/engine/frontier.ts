import type { CrawlStep } from './step.js';

interface Place {
  readonly step: CrawlStep;
  before?: Place;
  after?: Place;
}

/** Steps in the order in which they will be taken, each once. */
export class Frontier {
  private readonly places = new Map<string, Place>();
  private head?: Place;
  private tail?: Place;

  get size(): number {
    return this.places.size;
  }

  get first(): CrawlStep | undefined {
    return this.head?.step;
  }

  has({ key }: CrawlStep): boolean {
    return this.places.has(key);
  }

  /** Those that were waiting already move up, so that "1 2 3 … 50" is read in the order of its numbers. */
  prepend(steps: readonly CrawlStep[]): void {
    for (const step of steps.toReversed()) {
      this.delete(step);
      this.insert({ step, after: this.head });
    }
  }

  append(steps: readonly CrawlStep[]): void {
    for (const step of steps) if (!this.has(step)) this.insert({ step, before: this.tail });
  }

  delete({ key }: CrawlStep): void {
    const place = this.places.get(key);
    if (!place) return;
    this.places.delete(key);
    this.join(place.before, place.after);
  }

  clear(): void {
    this.places.clear();
    this.head = this.tail = undefined;
  }

  *[Symbol.iterator](): Generator<CrawlStep> {
    for (let place = this.head; place; place = place.after) yield place.step;
  }

  private insert(place: Place): void {
    this.places.set(place.step.key, place);
    this.join(place.before, place);
    this.join(place, place.after);
  }

  private join(before: Place | undefined, after: Place | undefined): void {
    if (before) before.after = after;
    else this.head = after;
    if (after) after.before = before;
    else this.tail = before;
  }
}
