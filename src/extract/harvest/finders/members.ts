// Where the members of a field that takes many values begin and end.
import { markupNamesOf } from '../../../analysis/markup-names.js';
import { Declared, declaredRoles } from '../../../analysis/roles.js';
import { textIndexOf, type Span, type TextIndex } from '../../../analysis/text-index.js';
import { Tag } from '../../../page/tags.js';
import { isBlock } from '../../../page/text.js';
import { NONE, perTree, type NodeId, type Tree } from '../../../page/tree.js';
import { addToGroup } from '../../../values/groups.js';
import { remember } from '../../../values/lazy.js';
import { shareOf, sum } from '../../../values/statistics.js';
import { listOf, propose, type Mention, type PageContext, type Proposal } from '../candidate.js';
import type { Target } from '../request/targets.js';
import { announcesOthers } from '../request/words.js';
import type { FieldLabel } from './labelled.js';
import type { MarkupNamings } from './markup.js';
import { withoutMarkers } from './split.js';

export const MOST_MEMBERS = 200;
const MOST_LABELS = 30;
const MOST_SECTIONS = 90;
const MOST_LEVELS = 3;
const MOST_GROUPS_A_SECTION = 7;
const MOST_UNLABELLED = 24;
/** In runs of text. A longer stretch is no single list. */
const LONGEST_SECTION = 900;
/** In lines. Like elements that stand further apart belong to two lists. */
const WIDEST_GAP = 6;
const LONGEST_SUBHEADING = 60;
const LEAST_SHAPED_SHARE = 0.3;
const TYPED_BULLET = /^(?:[·▢☐*–-] |•)/;
const BULLET = /^(?:[•·▢☐*–-] |•|\d\d?[.)] ?\D)/;
const RESPONSES =
  /^(?:\d+ |leave an? |reader |user )?(?:comments?|reviews?|responses?|reply|replies|kommentare|commentaires|comentarios)\b/;
const SUBHEADING_NAME = /\b(?:title|heading|header|headline|subheading|subtitle|subhead|section name|group name)$/;

/** For each run, how many characters come before it. */
const offsetsOf = perTree((tree: Tree): Int32Array => {
  const { runs } = textIndexOf(tree);
  const offsets = new Int32Array(runs.length + 1);
  for (const [index, { text }] of runs.entries()) offsets[index + 1] = offsets[index]! + text.length;
  return offsets;
});

export function lengthOf(tree: Tree, { from, to }: Span): number {
  return to > from ? offsetsOf(tree)[to]! - offsetsOf(tree)[from]! : 0;
}

/** For each element with text, a number for the tags that lead to it. */
export const tagPathsOf = perTree((tree: Tree): Int32Array => {
  const paths = new Int32Array(tree.size);
  for (const node of textIndexOf(tree).holders)
    paths[node] = Math.imul(paths[tree.parent[node]!]!, 31) + tree.tag[node]!;
  return paths;
});

export const headingRank = ({ tree, runs }: TextIndex, run: number): number => {
  const heading = runs[run]?.heading ?? NONE;
  return heading === NONE ? Infinity : tree.tag[heading]! - Tag.H1 + 1;
};

/** The elements of a section that are alike in their place, in their class, or in being the innermost list items. */
function likeElementsIn(index: TextIndex, { from, to }: Span): Span[][] {
  const { tree, runs } = index;
  const [paths, names] = [tagPathsOf(tree), markupNamesOf(tree)];
  const groups = new Map<string | number, Span[]>();
  let start = runs[from]!.node;
  while (start > 0 && index.spanOf(tree.parent[start]!).from >= from) start = tree.parent[start]!;
  for (let node = start; node < runs[to - 1]!.node; node++) {
    const span = index.spanOf(node);
    if (span.to === span.from || span.to > to || !tree.isElement(node)) continue;
    const tag = tree.tag[node]!;
    const name = names.of(node)[0]?.replace(/ ?\d+/g, '');
    if (!name && tag !== Tag.A && !isBlock(tree, node)) continue;
    const keys = [
      paths[node]!,
      ...(name ? [`${tag} ${name}`] : []),
      ...(tag === Tag.Li || tag === Tag.P ? [`${tag}`] : []),
    ];
    for (const key of keys) {
      const group = groups.get(key);
      if (group && group.at(-1)!.to > span.from) group.pop();
      addToGroup(groups, key, span);
    }
  }
  return [...groups.values()];
}

/** Cuts like elements into the lists that they form. */
function consecutive({ runs }: TextIndex, members: readonly Span[], breaks: readonly number[]): Span[][] {
  const lists: Span[][] = [];
  for (const [at, member] of members.entries()) {
    const end = members[at - 1]?.to;
    const isApart =
      end === undefined ||
      runs[member.from]!.line - runs[end - 1]!.line > WIDEST_GAP ||
      breaks.some((run) => end <= run && run < member.to);
    if (isApart) lists.push([]);
    lists.at(-1)!.push(member);
  }
  return lists;
}

/** Where a label's list must end: at a footer, at readers' comments, or where the page's outline closes its section. */
function limitAfter(index: TextIndex, label: number, { from, to }: Span): number {
  const { tree, runs } = index;
  const rank = headingRank(index, label);
  const opensFooter = (run: number): boolean => {
    let node = tree.parent[runs[run]!.node]!;
    for (; node > 0 && index.spanOf(node).from === run; node = tree.parent[node]!)
      if (declaredRoles(tree, node) & Declared.footer && tree.tag[tree.parent[node]!] !== Tag.Li) return true;
    return false;
  };
  // Groups often have headings of the label's own rank, but not where its first group has a lower one.
  const isOutlined = rank < headingRank(index, from) && headingRank(index, from) < Infinity;
  for (let run = from + 1; run < to; run++) {
    const { heading, words } = runs[run]!;
    const closes = (): boolean =>
      RESPONSES.test(words) || (headingRank(index, run) <= rank && (isOutlined || announcesOthers(words)));
    if (opensFooter(run) || (heading !== NONE && closes())) return run;
  }
  return to;
}

/** The stretches after a label that its list may fill: up to the end of what holds the label, or to a heading. */
function sectionsAfter(index: TextIndex, { label }: FieldLabel): Span[] {
  const { tree, runs, lines } = index;
  const own = runs[label.run]!;
  const starts = new Set([own.heading === NONE ? label.run + 1 : index.spanOf(own.heading).to, lines[own.line]!.to]);
  const rank = headingRank(index, label.run);
  return [...starts].flatMap((from) => {
    const ends = new Set<number>();
    for (let node = own.node; node >= 0 && ends.size < MOST_LEVELS; node = node > 0 ? tree.parent[node]! : NONE) {
      const { to } = index.spanOf(node);
      if (to > from) ends.add(Math.min(to, from + LONGEST_SECTION));
    }
    const last = Math.max(from, ...ends);
    const cutAt = (isEnd: (run: number) => boolean): void => {
      let run = from + 1;
      while (run < last && !isEnd(run)) run++;
      if (run < last) ends.add(run);
    };
    const startsHeading = (run: number): boolean =>
      runs[run]!.heading !== NONE && runs[run]!.heading !== runs[from]!.heading;
    cutAt(startsHeading);
    cutAt((run) => startsHeading(run) && headingRank(index, run) <= rank);
    cutAt((run) => runs[run]!.isBold && lines[runs[run]!.line]!.from === run && lines[runs[run]!.line]!.to === run + 1);
    const limit = limitAfter(index, label.run, { from, to: last });
    return [...ends].map((to) => ({ from, to: Math.min(to, limit) }));
  });
}

/** Leaves out what divides a list into groups, as "For the pastry:" does, and the numbers that stand alone. */
function withoutSubheadings(context: PageContext, spans: readonly Span[], textAt: (span: Span) => string): Span[] {
  const { index, tree } = context;
  const tests = [
    ({ from, to }: Span): boolean => index.runs.slice(from, to).every(({ isBold, words }) => isBold || words === ''),
    (span: Span): boolean => textAt(span).endsWith(':'),
    (span: Span): boolean => /^\P{Ll}*\p{Lu}{3}\P{Ll}*$/u.test(textAt(span)) && !/\d/.test(textAt(span)),
    (span: Span): boolean =>
      markupNamesOf(tree)
        .of(index.nodeOf(span))
        .some((name) => SUBHEADING_NAME.test(name)),
  ];
  const isShort = (span: Span): boolean => textAt(span).length <= LONGEST_SUBHEADING;
  const marked = tests.map((test) => spans.filter((span) => isShort(span) && test(span)));
  const subheadings = new Set(marked.filter(({ length }) => length <= spans.length / 2).flat());
  return spans.filter((span) => !subheadings.has(span));
}

/** The ways to cut a section into members. */
function listsIn(context: PageContext, section: Span, breaks: readonly number[]): Span[][] {
  const { index, tree } = context;
  const lengthOfAll = (spans: readonly Span[]): number => sum(spans.map((span) => lengthOf(tree, span)));
  const distinct = new Map(likeElementsIn(index, section).map((spans) => [idOf(spans), spans]));
  const groups = [...distinct.values()]
    .map((spans) => ({ spans, size: lengthOfAll(spans) * (spans.length > 1 ? 1 : 0.5) }))
    .sort((a, b) => b.size - a.size)
    .slice(0, MOST_GROUPS_A_SECTION);
  const lines = context.linesIn(section, MOST_MEMBERS);
  const plain = lines.findIndex(({ from }) => !BULLET.test(index.runs[from]!.text));
  return [
    ...groups.flatMap(({ spans }) => [spans, consecutive(index, spans, breaks)[0]!]),
    lines,
    lines.slice(0, Math.max(0, plain)),
  ];
}

const idOf = (spans: readonly Span[]): string => spans.map(({ from, to }) => `${from}-${to}`).join();

const pageGroupsOf = perTree((tree: Tree): Span[][] => {
  const index = textIndexOf(tree);
  return index.runs.length > 0 ? likeElementsIn(index, { from: 0, to: index.runs.length }) : [];
});

/** Lists that no label announces, and whose members have the field's usual shape. */
function shapedLists(context: PageContext, { patterns }: Target, breaks: readonly number[]): Span[][] {
  const { index, tree } = context;
  const known = new Map<string, boolean>();
  const isShaped = (span: Span): boolean =>
    remember(known, idOf([span]), () => {
      const text = span.to - span.from > MOST_MEMBERS ? '' : index.textOf(span);
      return /\p{L}{2}/u.test(text) && patterns.some(({ regex }) => regex.test(text));
    });
  const lists = (patterns.length > 0 ? pageGroupsOf(tree) : [])
    .filter(({ length }) => length > 1)
    .flatMap((group) => consecutive(index, group, breaks))
    .filter(({ length }) => length > 1);
  return [...new Map(lists.map((spans) => [idOf(spans), spans])).values()]
    .map((spans) => ({ spans, share: shareOf(spans, isShaped) }))
    .filter(({ share }) => share >= LEAST_SHAPED_SHARE)
    .sort((a, b) => b.share ** 2 * b.spans.length - a.share ** 2 * a.spans.length)
    .slice(0, MOST_UNLABELLED)
    .map(({ spans }) => spans);
}

/** The runs at which the list of another field begins. */
export function otherListLabels({ index }: PageContext, target: Target, labels: readonly FieldLabel[]): number[] {
  return labels
    .filter((each) => each.target !== target && each.target.field.many && each.place === 'whole')
    .filter(({ label }) => label.form !== 'lead' && index.runs[label.run]!.link === NONE)
    .map(({ label }) => label.run);
}

/** The lists under a field's labels, in the elements that are named after it, and of its shape. */
export function proposeLists(
  context: PageContext,
  target: Target,
  labels: readonly FieldLabel[],
  namings: MarkupNamings,
): Proposal[] {
  const { index } = context;
  const breaks = otherListLabels(context, target, labels);
  const own = labels.filter((each) => each.target === target && !each.isLookalike && each.label.form !== 'trail');
  const named = index.holders.filter((node) => namings(node).some((each) => each.target === target));
  const texts = new Map<string, string>();
  const textAt = (span: Span): string => remember(texts, idOf([span]), () => index.textOf(span));
  const [seen, proposals] = [new Set<string>(), [] as Proposal[]];
  const add = (spans: readonly Span[], rule: string, source: Proposal['source']): void => {
    if (spans.length === 0 || spans.length > MOST_MEMBERS || seen.has(idOf(spans))) return;
    seen.add(idOf(spans));
    // A list with typed bullets ends with the last of them.
    const marked = spans.map(({ from }) => TYPED_BULLET.test(index.runs[from]!.text));
    const own = marked[0] && marked[1] ? spans.slice(0, marked.lastIndexOf(true) + 1) : spans;
    const mentionAt = (span: Span): Mention => context.mentionAt(span, textAt(span));
    const parts = withoutMarkers(withoutSubheadings(context, own, textAt).map(mentionAt));
    const bulleted = shareOf(own, ({ from }) => BULLET.test(index.runs[from]!.text));
    const features = { droppedShare: 1 - parts.length / own.length, isUnevenlyMarked: bulleted > 0 && bulleted < 1 };
    if (parts.length > 0) proposals.push(propose(listOf(parts), { target, rule, source, features }));
  };
  const sections = new Set<string>();
  const addSection = ({ from, to }: Span, rule: string, source: Proposal['source']): void => {
    const section = { from, to: Math.min(to, ...breaks.filter((run) => run >= from)) };
    if (section.to <= from || sections.size >= MOST_SECTIONS || sections.has(idOf([section]))) return;
    sections.add(idOf([section]));
    for (const spans of listsIn(context, section, breaks)) add(spans, rule, source);
  };

  const isPlain = ({ label, place }: FieldLabel): number => Number(place === 'whole' && label.form !== 'lead');
  for (const label of own.sort((a, b) => isPlain(b) - isPlain(a)).slice(0, MOST_LABELS))
    for (const section of sectionsAfter(index, label)) addSection(section, 'section', 'label');
  sections.clear();
  // The members of a list often each carry its name, as in <li class="ingredient">.
  const members = new Map<string, Span[]>();
  const kinOf = (node: NodeId): string =>
    `${index.tree.tag[node]} ${namings(node)[0]!.phrase} ${tagPathsOf(index.tree)[node]}`;
  for (const node of named) {
    const span = index.spanOf(node);
    addToGroup(members, kinOf(node), span);
    const lines = index.runs[span.to - 1]!.line - index.runs[span.from]!.line;
    if (span.to - span.from <= LONGEST_SECTION && (lines > 0 || named.length < MOST_LEVELS))
      addSection(span, 'markup-name', 'markup');
  }
  for (const group of members.values())
    for (const spans of [group, ...consecutive(index, group, breaks)].filter(({ length }) => length > 1))
      add(spans, 'markup-list', 'markup');
  for (const spans of shapedLists(context, target, breaks)) add(spans, 'shape', 'shape');
  return proposals;
}
