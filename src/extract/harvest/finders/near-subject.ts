// Values that only their nearness to the subject's name gives away.
import { wordsOfName } from '../../../analysis/markup-names.js';
import { NONE } from '../../../page/tree.js';
import { namingFeatures, propose, titleParts, type Mention, type PageContext, type Proposal } from '../candidate.js';
import { singularOf } from '../request/words.js';

const LINK_LINES = { above: 2, below: 12 };
const PHRASE_LINES = 4;
const LONGEST_LINK = 60;
const LONGEST_PHRASE = 160;
/** A folder or a parameter that something follows. */
const CONTAINER = /(?<=\/)[a-z_-]{3,20}(?=\/[^/?#])|(?<=[?&])[a-z_-]{3,20}(?==[^&#])/gi;
const ONWARD = /^(?:all|see|view|show|more|other|browse|visit|shop|find|search|about|profile|contact)\b/;
/** A full stop belongs to a name only after an initial or a short form. */
const CAPITALISED = String.raw`\p{Lu}(?:[\p{L}\d'’&-]|\.(?=\p{L})|(?<=(?<!\p{L})(?:\p{Lu}|St|Dr|Mrs?|Ms|Inc|Co))\.)*`;
export const PROPER_NAME = new RegExp(`${CAPITALISED}(?:,?(?: (?:&|and|of|de|van))? ${CAPITALISED})*`, 'u');
const AFTER_SMALL_WORD = new RegExp(`(?<=^| )(\\p{Ll}+) (${PROPER_NAME.source})`, 'gu');

/** A link to /brands/lumo or ?genre=drama names a brand or a genre. */
function proposeLinked(context: PageContext, subject: number): Proposal[] {
  const { index, tree, request } = context;
  const { line } = index.runs[subject]!;
  const lines = index.lines.slice(Math.max(0, line - LINK_LINES.above), line + LINK_LINES.below + 1);
  const proposals: Proposal[] = [];
  for (let run = lines[0]!.from; run < lines.at(-1)!.to; run++) {
    const { link, text, words } = index.runs[run]!;
    if (link === NONE || run === subject || text.length > LONGEST_LINK) continue;
    if (ONWARD.test(words) || index.spanOf(link).from !== run) continue;
    // Only the last one says what the link is about: /brands/lumo/reviews/7 leads to a review.
    const container = tree.attribute(link, 'href')!.match(CONTAINER)?.at(-1) ?? '';
    for (const naming of request.namedBy(singularOf(wordsOfName(container)))) {
      const { target, place, phrase: synonym } = naming;
      if (place !== 'whole' || (target.kind !== 'names' && target.kind !== 'text') || target.field.many) continue;
      const features = { ...namingFeatures(naming), isLinkedAsField: true };
      const mention = context.mentionAt(index.spanOf(link));
      proposals.push(propose(mention, { target, rule: 'link-address', source: 'markup', synonym, features }));
    }
  }
  return proposals;
}

/** As in "Night baker at Corner Bakery in Leeds". */
function proposeAfterPrepositions({ request }: PageContext, phrases: readonly Mention[]): Proposal[] {
  const targets = request.targets.filter(({ prepositions, field }) => prepositions.length > 0 && !field.many);
  const features = { followsPreposition: true };
  return (targets.length > 0 ? phrases : []).flatMap((phrase) =>
    [...phrase.text.matchAll(AFTER_SMALL_WORD)].flatMap(([, synonym, text]) =>
      targets
        .filter(({ prepositions }) => prepositions.includes(synonym!))
        .map((target) =>
          propose({ ...phrase, text: text! }, { target, rule: 'preposition', source: 'title', synonym, features }),
        ),
    ),
  );
}

/** In "Night baker - Corner Bakery - Jobs" the second part is a firm, if a line below the subject's name repeats it. */
function proposeTitleParts(context: PageContext, parts: readonly Mention[], lines: readonly Mention[]): Proposal[] {
  const { targets } = context.request;
  const target = targets.find(({ kind, alone }) => kind === 'names' && alone);
  if (!target) return [];
  const hasOtherShape = (text: string): boolean =>
    targets.some((other) => other !== target && other.patterns.some(({ regex, fit }) => fit === 1 && regex.test(text)));
  return lines
    .filter(({ text }) => parts.some((part) => part.text === text) && !context.isSiteName(text) && !hasOtherShape(text))
    .map((line) => propose(line, { target, rule: 'title-part', source: 'title', features: { isTitled: true } }));
}

/** `subject` is the run at which the page names its subject. */
export function proposeNearSubject(context: PageContext, subject: number | undefined): Proposal[] {
  const { index, title } = context;
  const parts = title ? titleParts(title.text).map((text) => ({ ...title, text })) : [];
  if (subject === undefined) return proposeAfterPrepositions(context, parts);
  const { line } = index.runs[subject]!;
  const lines = index.lines.slice(line, line + PHRASE_LINES).map((span) => context.mentionAt(span));
  return [
    ...proposeLinked(context, subject),
    ...proposeAfterPrepositions(context, [...parts, ...lines.filter(({ text }) => text.length <= LONGEST_PHRASE)]),
    ...proposeTitleParts(context, parts.slice(1), lines.slice(1)),
  ];
}
