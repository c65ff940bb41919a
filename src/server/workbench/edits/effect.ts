// What an edit would do to a pattern's matches, so that a form can say so while it is filled in.
import { withTimeLimit } from '../../../page/limits.js';
import { LIVE_SECONDS } from '../context.js';
import type { EditResult, Effect } from '../protocol.js';
import type { Draft } from '../wrappers/draft.js';

const MOST_SAMPLES = 3;
const LONGEST_SAMPLE = 120;

function matchesOf(draft: Draft, pattern: string): string[] {
  if (!draft.patterns.find(pattern)) return [];
  return draft.pages.flatMap((open) => draft.instancesOf(pattern, open).map(({ region }) => region.text));
}

export function effectOf(draft: Draft, { text, pattern = '' }: EditResult): Effect {
  return withTimeLimit(LIVE_SECONDS, draft.source.file, () => {
    const matches = matchesOf(draft.with(text), pattern);
    const samples = matches.slice(0, MOST_SAMPLES).map((match) => match.slice(0, LONGEST_SAMPLE));
    return { before: matchesOf(draft, pattern).length, after: matches.length, samples };
  });
}
