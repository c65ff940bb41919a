// Finds in phrases such as "Night baker at Corner Bakery in Leeds", in the window title and near the subject's name.
import { textOf } from '../../../page/text.js';
import { titleNodeOf, titleParts } from '../evidence/prominence.js';
import { sightingAt, type Find, type Search, type Sighting } from './find.js';

const WEIGHT = 0.42;
const LINES_BELOW_SUBJECT = 3;
const LONGEST_PHRASE = 160;
/** A small word, and the capitalised ones after it. */
const PROPER_NAME = /(?<=^| )(\p{Ll}+) (\p{Lu}[\p{L}\d.'’&-]*(?:,?(?: (?:&|and|of|de|van))? \p{Lu}[\p{L}\d.'’&-]*)*)/gu;

function phrasesOf(search: Search): Sighting[] {
  const { outline, subject } = search;
  const node = titleNodeOf(outline.tree);
  const parts = node === undefined ? [] : titleParts(textOf(outline.tree, node)).map((text) => ({ text, node }));
  const first = subject === undefined ? outline.lines.length : outline.pieces[subject]!.line;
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
