/** Bounds how many tasks are under way. Those that wait go on in the order in which they came. */
export class Semaphore {
  taken = 0;
  private readonly waiting: { readonly limit: number; start(): void }[] = [];

  /** Waits until fewer than `limit` tasks are under way, and gives the function that ends this one. */
  async take(limit: number): Promise<() => void> {
    await new Promise<void>((start) => {
      this.waiting.push({ limit, start });
      this.admit();
    });
    return () => {
      this.taken--;
      this.admit();
    };
  }

  async run<Result>(limit: number, task: () => Promise<Result>): Promise<Result> {
    const free = await this.take(limit);
    try {
      return await task();
    } finally {
      free();
    }
  }

  private admit(): void {
    while (this.waiting[0] && this.taken < this.waiting[0].limit) {
      this.taken++;
      this.waiting.shift()!.start();
    }
  }
}

/** Maps items in order, with up to `width` of them being worked on at once. */
export async function* mapAhead<Item, Result>(
  items: AsyncIterable<Item>,
  width: number | ((latest: Item) => number),
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const underWay: Promise<Result>[] = [];
  for await (const item of items) {
    const result = work(item);
    result.catch(() => undefined); // It is thrown when its turn comes.
    underWay.push(result);
    while (underWay.length >= (typeof width === 'number' ? width : width(item))) yield await underWay.shift()!;
  }
  for (const result of underWay) yield await result;
}
