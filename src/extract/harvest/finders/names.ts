// What a page or an item of a list may be called, where no label says so.
import { byMarkupNames, markupNamesOf } from '../../../analysis/markup-names.js';
import type { Span } from '../../../analysis/text-index.js';
import { addressOf } from '../../../page/address.js';
import { NONE } from '../../../page/tree.js';
import { fold } from '../../../values/fold.js';
import { propose, titleParts, type Mention, type PageContext, type Proposal, type Source } from '../candidate.js';
import { holdsWords } from '../request/phrases.js';
import type { Target } from '../request/targets.js';

const LONGEST_NAME = 250;
const MOST_RUNS = 8;
const MOST_OF_A_RULE = 24;
const MOST_IN_AN_ITEM = 8;
const SHORTEST_ECHO = 3;
const FIRST_LINES = 3;
const TITLING_NAME = /(?:title|name|headline|^fn)$/;

const BADGE_NAME = /\b(?:badge|ribbon|sticker|flag|pill|tag|label|new|sale)$/;
const LONGEST_BADGE = 20;

/** A name less the badges at its ends, such as "New". */
function withoutBadges({ index, tree }: PageContext, span: Span): Span {
  const isBadge = (run: number): boolean => {
    const { node, text } = index.runs[run]!;
    const holder = tree.parent[node]!;
    const { from, to } = index.spanOf(holder);
    const names = to - from === 1 && text.length <= LONGEST_BADGE ? markupNamesOf(tree).of(holder) : [];
    return names.some((name) => BADGE_NAME.test(name));
  };
  let { from, to } = span;
  while (to - from > 1 && isBadge(to - 1)) to--;
  while (to - from > 1 && isBadge(from)) from++;
  return { from, to };
}

/** Whether a text repeats much of a title, or starts with it. */
function echoes(words: string, title: string): boolean {
  if (words.length < SHORTEST_ECHO || title === '') return false;
  return holdsWords(title, words) || words.startsWith(`${title} `);
}

/** Headings, lines that repeat the window title, elements that the markup calls a title, and the title's parts. */
export function proposeNames(context: PageContext, target: Target): Proposal[] {
  const { index, tree, request, title, sharedTitle } = context;
  const proposals: Proposal[] = [];
  const counts = new Map<string, number>();
  const add = (rule: string, source: Source, span: Span, features?: Proposal['features'], kin = rule): void => {
    const count = counts.get(kin) ?? 0;
    const text = count < MOST_OF_A_RULE && span.to - span.from <= MOST_RUNS ? index.textOf(span) : '';
    if (text.length < 2 || text.length > LONGEST_NAME) return;
    counts.set(kin, count + 1);
    proposals.push(propose(context.mentionAt(span, text), { target, rule, source, features }));
  };

  const titles = [title, sharedTitle].map((each) => fold(each?.text ?? ''));
  for (const [from, run] of index.runs.entries()) {
    const { heading, text, line } = run;
    const own = { from, to: from + 1 };
    const isEcho = text.length <= LONGEST_NAME && titles.some((each) => echoes(run.words, each));
    if (heading !== NONE && index.runs[from - 1]?.heading !== heading) {
      const span = withoutBadges(context, index.spanOf(heading));
      add('heading', 'heading', span, undefined, tree.name(heading));
      // A heading often trails off into a year, an edition or a badge.
      if (span.to > span.from + 1)
        add('heading', 'heading', { from: span.from, to: span.from + 1 }, undefined, tree.name(heading));
    } else if (isEcho) add('title-echo', 'heading', own, undefined, run.link === NONE ? 'echo' : 'linked echo');
    else if (line < FIRST_LINES && index.lines[line]!.from === from) add('heading', 'heading', index.lines[line]!);
  }

  const titlingOf = byMarkupNames(tree, (names) => {
    const titling = names.filter((name) => TITLING_NAME.test(name));
    const namesSubject = (name: string): boolean =>
      request.subjects.some((subject) => ` ${name.replace(TITLING_NAME, '').trim()}`.endsWith(` ${subject}`));
    return titling.length > 0 ? { namedWholly: titling.some(namesSubject) } : undefined;
  });
  for (const node of index.holders) {
    const features = titlingOf(node);
    if (features)
      add(
        'markup-name',
        'markup',
        withoutBadges(context, index.spanOf(node)),
        features,
        `markup ${features.namedWholly}`,
      );
  }

  const partsOf = (whole: Mention | undefined, rule: string, source: Source): Proposal[] =>
    titleParts(whole?.text ?? '').map((text) => propose({ ...whole!, text }, { target, rule, source }));
  return [...proposals, ...partsOf(title, 'title', 'title'), ...partsOf(sharedTitle, 'opengraph', 'meta')];
}

/** An item's headings, links and first words. */
export function proposeItemNames(context: PageContext, target: Target, item: Span): Proposal[] {
  const { index, tree } = context;
  const proposals: Proposal[] = [];
  for (let from = item.from; from < item.to && proposals.length < MOST_IN_AN_ITEM;) {
    const { heading, link, text, line, isStruck, node } = index.runs[from]!;
    const holder = heading !== NONE ? heading : link;
    const to = holder === NONE ? from + 1 : Math.min(index.spanOf(holder).to, index.lines[line]!.to, item.to);
    if (!isStruck && text.length <= LONGEST_NAME && /\p{L}{2}/u.test(text)) {
      const around = [tree.parent[node]!, tree.parent[tree.parent[node]!]!];
      const namedWholly = around.some((each) => /title|name|headline/i.test(tree.attribute(each, 'class') ?? ''));
      const features = { namedWholly };
      proposals.push(
        propose(context.mentionAt(withoutBadges(context, { from, to })), {
          target,
          rule: 'item-heading',
          source: 'heading',
          features,
        }),
      );
    }
    from = to;
  }
  return proposals;
}

/** Where an item's name leads. */
export function linkOf({ index, page }: PageContext, names: readonly Mention[]): Mention | undefined {
  const link =
    names.map(({ span }) => (span ? index.runs[span.from]!.link : NONE)).find((node) => node !== NONE) ?? NONE;
  const text = link === NONE ? undefined : addressOf(page, link);
  return text === undefined ? undefined : { text, node: link, isMachine: true };
}
