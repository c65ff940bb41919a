/** Builds a value when it is first asked for. Tables from `Intl` and large expressions would slow start-up. */
export function lazy<T>(build: () => T): () => T {
  let built: { value: T } | undefined;
  return () => (built ??= { value: build() }).value;
}

// Keys come from pages, so a long crawl must not collect them without end.
const MOST_KEYS = 500;

/** Like `lazy`, with one value for each key. */
export function lazyByKey<T>(build: (key: string) => T): (key: string) => T {
  const built = new Map<string, T>();
  return (key) => {
    const known = built.get(key);
    if (known !== undefined || built.has(key)) return known as T;
    if (built.size >= MOST_KEYS) built.clear();
    const value = build(key);
    built.set(key, value);
    return value;
  };
}

/** The answer that `known` has for the key, which is computed and kept if it has none. */
export function remember<Key, Answer>(known: Map<Key, Answer>, key: Key, compute: () => Answer): Answer {
  let answer = known.get(key);
  if (answer === undefined && !known.has(key)) known.set(key, (answer = compute()));
  return answer as Answer;
}
