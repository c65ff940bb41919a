// What an edit would do to a pattern's matches, so that a form can say so while it is filled in.
import { withTimeLimit } from '../../../page/limits.js';
import { LIVE_SECONDS } from '../context.js';
import type { EditResult, Effect } from '../protocol.js';
import type { Draft } from '../wrappers/draft.js';

const MOST_SAMPLES = 3;
const LONGEST_SAMPLE = 120;

/** Without those whose records the option `keep` drops. */
function matchesOf(draft: Draft, name: string): string[] {
  const pattern = draft.patterns.find(name);
  if (!pattern) return [];
  const test = draft.extractor?.keepTests.get(pattern);
  return draft.pages.flatMap((open) => {
    const regions = draft.instancesOf(name, open).map(({ region }) => region);
    const passes = test?.(regions, open.page);
    return regions.filter((_, index) => passes?.[index] ?? true).map(({ text }) => text);
  });
}

export function effectOf(draft: Draft, { text, pattern = '' }: EditResult): Effect {
  return withTimeLimit(LIVE_SECONDS, draft.source.file, () => {
    const [before, after] = [matchesOf(draft, pattern), matchesOf(draft.with(text), pattern)];
    return {
      before: before.length,
      after: after.length,
      samples: after.slice(0, MOST_SAMPLES).map((match) => match.slice(0, LONGEST_SAMPLE)),
      isSame: JSON.stringify(before) === JSON.stringify(after),
    };
  });
}
