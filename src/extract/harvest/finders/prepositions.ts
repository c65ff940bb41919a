// Finds in phrases such as "Night baker at Corner Bakery in Leeds" and "Night baker - Corner Bakery",
// in the window title and near the subject's name.
import { textOf } from '../../../page/text.js';
import { isSiteName, titleNodeOf, titleParts } from '../evidence/prominence.js';
import { findOf, sightingAt, type Find, type Search, type Sighting } from './find.js';

const WEIGHT = 0.42;
const TITLE_PART_WEIGHT = 0.36;
const LINES_BELOW_SUBJECT = 3;
const LONGEST_PHRASE = 160;
/** A small word, and the capitalised ones after it. */
const PROPER_NAME = /(?<=^| )(\p{Ll}+) (\p{Lu}[\p{L}\d.'’&-]*(?:,?(?: (?:&|and|of|de|van))? \p{Lu}[\p{L}\d.'’&-]*)*)/gu;

function phrasesOf(search: Search): Sighting[] {
  const { outline, subject } = search;
  const node = titleNodeOf(outline.tree);
  const parts = node === undefined ? [] : titleParts(textOf(outline.tree, node)).map((text) => ({ text, node }));
  const first = subject === undefined ? outline.lines.length : outline.runs[subject]!.line;
  const lines = outline.lines.slice(first, first + 1 + LINES_BELOW_SUBJECT).map((line) => sightingAt(search, line));
  return [...parts, ...lines].filter(({ text }) => text.length <= LONGEST_PHRASE);
}

export function prepositionFinds(search: Search): Find[] {
  const targets = search.request.targets.filter(({ prepositions }) => prepositions.length > 0);
  return (targets.length > 0 ? phrasesOf(search) : []).flatMap((phrase) =>
    [...phrase.text.matchAll(PROPER_NAME)].flatMap(([, synonym, text]) =>
      targets
        .filter(({ prepositions }) => prepositions.includes(synonym!))
        .map((target): Find => ({
          ...phrase,
          text: text!,
          target,
          rule: 'preposition',
          family: 'title',
          synonym,
          weight: WEIGHT,
        })),
    ),
  );
}

/** In "Night baker - Corner Bakery - Jobs" the second part is a firm, if a line below the subject's name repeats it. */
export function titlePartFinds(search: Search): Find[] {
  const { request, siteNames, subject } = search;
  const target = request.targets.find(({ kind, alone }) => kind === 'names' && alone > 0);
  if (!target || subject === undefined) return [];
  const phrases = phrasesOf(search);
  const laterParts = phrases.filter(({ span }) => !span).slice(1);
  const hasOtherShape = (text: string): boolean =>
    request.targets.some(
      (other) => other !== target && other.patterns.some(({ regex, fit }) => fit === 1 && regex.test(text)),
    );
  return phrases
    .filter(({ span, text }) => span && span.from > subject && laterParts.some((part) => part.text === text))
    .filter(({ text }) => !isSiteName(text, siteNames) && !hasOtherShape(text))
    .map((line) => findOf(line, { target, rule: 'title-part', family: 'title', weight: TITLE_PART_WEIGHT }));
}
