// Finds by where a link leads: near the subject's name, a link to /brands/lumo or ?genre=drama names a brand or a genre.
import { NONE } from '../../../page/tree.js';
import { wordsOfName } from '../../../analysis/markup-names.js';
import { Region } from '../evidence/regions.js';
import { findOf, sightingAt, type Find, type Search } from './find.js';

const WEIGHT = 0.4;
const LINES_AROUND_SUBJECT = { above: 2, below: 12 };
const LONGEST_TEXT = 60;
/** A folder or a parameter that something follows. */
const CONTAINER = /(?<=\/)[a-z_-]{3,20}(?=\/[^/?#])|(?<=[?&])[a-z_-]{3,20}(?==[^&#])/gi;
const ONWARD = /^(?:all|see|view|show|more|other|browse|visit|shop|find|search|about|profile|contact)\b/;

export function linkedFinds(search: Search): Find[] {
  const { outline, regions, request, subject } = search;
  if (subject === undefined) return [];
  const { line } = outline.runs[subject]!;
  const lines = outline.lines.slice(
    Math.max(0, line - LINES_AROUND_SUBJECT.above),
    line + LINES_AROUND_SUBJECT.below + 1,
  );
  const finds: Find[] = [];
  for (let index = lines[0]!.from; index < lines.at(-1)!.to; index++) {
    const { link, text, words } = outline.runs[index]!;
    if (link === NONE || index === subject || regions[index]! > Region.Margin) continue;
    if (text.length > LONGEST_TEXT || ONWARD.test(words) || outline.spanOf(link).from !== index) continue;
    // Only the last one says what the link is about: /brands/lumo/reviews/7 leads to a review.
    const container = outline.tree.attribute(link, 'href')!.match(CONTAINER)?.at(-1) ?? '';
    for (const { target, isWhole, phrase, strength } of request.namedBy(wordsOfName(container).replace(/ies$/, 'y'))) {
      if (!isWhole || (target.kind !== 'names' && target.kind !== 'text') || target.field.many) continue;
      const weight = WEIGHT * strength;
      const sighting = sightingAt(search, outline.spanOf(link));
      finds.push(findOf(sighting, { target, rule: 'link-address', family: 'markup', synonym: phrase, weight }));
    }
  }
  return finds;
}
