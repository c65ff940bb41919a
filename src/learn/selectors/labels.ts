// The words around a value that say what it is, as conditions on a selection.
import { isLeadingWord, labelMarkupOf, labelNodeOf, withoutEdges } from '../../analysis/labels.js';
import { NONE, type NodeId } from '../../page/tree.js';
import { quote } from '../../syntax/problem.js';
import { escapeRegex } from '../../syntax/regex.js';
import type { Heading, Selection } from '../plan/plan.js';
import { lettersOf, perView, regionHolds, type PageRegion, type View } from '../view.js';
import { costGiven, tagSelector, wordsOfName } from './marks.js';

export interface Filter {
  readonly condition: Pick<Selection, 'label' | 'text' | 'followedBy' | 'since' | 'until' | 'section'>;
  readonly vagueness: number;
  readonly brittleness: number;
  readonly basis: string;
}

/** What is known of the field that filters are sought for. */
export interface FieldTraits {
  readonly words: readonly string[];
  readonly many: boolean;
  /** Whether a text belongs to the site's template, or to one record's data, or nothing tells. */
  isTemplate(text: string): boolean | undefined;
  /** The letters of the examples' values in all fields. */
  readonly data: ReadonlySet<string>;
  /** Those of this field alone. */
  readonly own: ReadonlySet<string>;
}

const LONGEST_LABEL = 45;
export const LABEL_COST = { declared: 0.8, named: 1.4, stressed: 2, repeated: 2.4, plain: 4.6 } as const;
const EXTRA_COST = { inLink: 1.5, withDigits: 1.5, byLevel: 0.25 } as const;
const FILTER_BRITTLENESS = 0.2;
const SHAPE_COST = 3.2;
const HEADINGS_TRIED = { before: 3, after: 3 } as const;
/** A shorter value may turn up in a label by chance. */
const SHORTEST_TELLING_VALUE = 5;
/** The number in `ISBN-13` or `Address 2` is part of a name. Any other is a count or a year. */
const VARYING_NUMBER = /(?<!\p{L}[ -]?|\d)\d+|\d{3,}/gu;

/** A label as a regular expression that lets counts vary and, for a list, the plural come and go. */
function patternOf(label: string, many: boolean): string {
  const pattern = escapeRegex(label).replace(VARYING_NUMBER, '\\d+');
  return many ? pattern.replace(/(?<=[a-z]{3})s?$/i, 's?') : pattern;
}

/** How much the markup of a text node makes it a label for `node`. */
export function labelCost(view: View, text: NodeId, node: NodeId): number {
  const { kind, levelsApart } = labelMarkupOf(view.tree, text, node);
  if (kind === 'declared') return LABEL_COST.declared;
  if (kind === 'heading') return LABEL_COST.stressed;
  if (kind === 'link') return LABEL_COST.plain + EXTRA_COST.inLink;
  return LABEL_COST[kind] + levelsApart * 4 * EXTRA_COST.byLevel;
}

/** Whether a text node is part of an example's value or repeats one, as "Menu for Rosa's Diner" does. */
function showsData(view: View, text: NodeId, { data }: FieldTraits): boolean {
  const [start, end] = [view.start(text), view.end(text)];
  return [...data].some((value) => {
    if (value.length < SHORTEST_TELLING_VALUE) return false;
    const from = Math.max(0, Math.min(start, end - value.length));
    return view.letters.slice(from, Math.max(end, start + value.length)).includes(value);
  });
}

/** The cost of a label, given its markup, or nothing if it is no label. */
function weigh(label: string, markupCost: number, field: FieldTraits): number | undefined {
  const isTemplate = field.isTemplate(label);
  if (label.length > LONGEST_LABEL || !/\p{L}{2}|\p{Lo}/u.test(label)) return undefined;
  if (isTemplate === false && markupCost > LABEL_COST.declared) return undefined;
  const words = wordsOfName(label);
  const namesField = words.length > 0 && words.every((word) => field.words.includes(word));
  const cost = Math.min(
    markupCost,
    namesField ? LABEL_COST.named : Infinity,
    isTemplate && markupCost <= LABEL_COST.plain ? LABEL_COST.repeated : Infinity,
  );
  return costGiven(field.words, label, cost + (/\d{3}|^\d/.test(label) ? EXTRA_COST.withDigits : 0));
}

/** The label that stands before a node. */
export function labelFilter(region: PageRegion, node: NodeId, field: FieldTraits): Filter | undefined {
  const { view } = region;
  const text = labelNodeOf(view.tree, node);
  if (text === undefined || !regionHolds(region, text) || showsData(view, text, field)) return undefined;
  const label = view.label(node);
  const vagueness = weigh(label, labelCost(view, text, node), field);
  if (vagueness === undefined) return undefined;
  const brittleness = FILTER_BRITTLENESS + Math.max(0, vagueness - LABEL_COST.repeated);
  return {
    condition: { label: patternOf(label, field.many) },
    vagueness,
    brittleness,
    basis: `the label ${quote(label)}`,
  };
}

/** The label with which `box` begins, where `node` comes later in it. */
export function openingFilter(view: View, box: NodeId, node: NodeId, field: FieldTraits): Filter | undefined {
  if (view.start(box) >= view.start(node)) return undefined;
  const text = view.textNodeAt(view.start(box));
  if (showsData(view, text, field)) return undefined;
  const label = withoutEdges(view.text(text));
  const vagueness = weigh(label, labelCost(view, text, node), field);
  if (vagueness === undefined || vagueness > LABEL_COST.repeated || !view.text(box).startsWith(label)) return undefined;
  const colon = view.text(box).startsWith(':', label.length) ? ':' : '';
  const condition = { text: `${patternOf(label, field.many)}${colon}.*` };
  // The more that stands between a label and a value, the less the label is about it.
  const brittleness = FILTER_BRITTLENESS + Math.log2(1 + (view.start(node) - view.end(text)) / (field.many ? 200 : 10));
  return { condition, vagueness, brittleness, basis: `the opening words ${quote(label)}` };
}

/** The label before `node` and the next one in `box`, for values that share their element with other fields. */
export function betweenFilter(view: View, box: NodeId, node: NodeId): Filter | undefined {
  const labels: NodeId[] = [];
  for (let inner = box; inner < view.tree.end[box]!; inner++) {
    if (view.tree.isText(inner) && /^\P{L}*\p{L}.*:$/u.test(view.text(inner))) labels.push(inner);
  }
  const [since, until] = [labels.findLast((label) => label < node), labels.find((label) => label > node)];
  if (since === undefined || labels.length < 2) return undefined;
  return {
    condition: { since: view.text(since), until: until === undefined ? undefined : view.text(until) },
    vagueness: LABEL_COST.declared,
    brittleness: 4 * FILTER_BRITTLENESS,
    basis: `the label ${quote(view.text(since))} and the one after it`,
  };
}

/** The headings, and the short lines in bold that serve as such. */
const headingsOn = perView((view): NodeId[] =>
  view.index.lines.flatMap(({ from, to }) => {
    const { heading, isBold, link, node } = view.index.runs[from]!;
    const element = heading === NONE ? view.tree.parent[node]! : heading;
    const isHeading = heading !== NONE || (isBold && to - from === 1 && link === NONE);
    return isHeading && view.length(element) > 0 && view.length(element) <= LONGEST_LABEL ? element : [];
  }),
);

/** For a list that may come in several parts: a heading before `node`, and a later one of its kind. */
export function sectionFilters(region: PageRegion, node: NodeId, field: FieldTraits): (Filter & { box: NodeId })[] {
  const { view } = region;
  const headings = headingsOn(view).filter((heading) => regionHolds(region, heading) && !view.holds(heading, node));
  const headingOf = (heading: NodeId): Heading => ({
    css: tagSelector(view, heading),
    text: `(?i)${escapeRegex(withoutEdges(view.text(heading))).replace(VARYING_NUMBER, '\\d+')}\\W*`,
  });
  const earlier = headings.filter((heading) => heading < node).slice(-HEADINGS_TRIED.before);
  return earlier.flatMap((own) => {
    const label = withoutEdges(view.text(own));
    const vagueness = showsData(view, own, field) ? undefined : weigh(label, LABEL_COST.stressed, field);
    if (vagueness === undefined) return [];
    const later = headings.filter((other) => other > node && view.tree.tag[other] === view.tree.tag[own]);
    return later.slice(0, HEADINGS_TRIED.after).map((next) => ({
      condition: { section: [headingOf(own), headingOf(next)] as const },
      box: view.commonAncestor([own, node, next]),
      vagueness,
      brittleness: 4 * FILTER_BRITTLENESS,
      basis: `its place between the headings ${quote(label)} and ${quote(withoutEdges(view.text(next)))}`,
    }));
  });
}

/** A word that follows a number, as in `<b>12</b> reviews`. */
export function unitFilter(region: PageRegion, node: NodeId, field: FieldTraits): Filter | undefined {
  const { view } = region;
  if (!/^[\d.,\s]+$/.test(view.text(node)) || view.end(node) >= view.end(view.tree.parent[node]!)) return undefined;
  const unit = /^\p{L}{2,}?(?=s?\b)/u.exec(view.text(view.textNodeAt(view.end(node))))?.[0];
  const vagueness = unit && weigh(unit, LABEL_COST.stressed, field);
  if (!vagueness) return undefined;
  return {
    condition: { followedBy: unit },
    vagueness,
    brittleness: FILTER_BRITTLENESS,
    basis: `the unit ${quote(unit)}`,
  };
}

/** What the value itself looks like: a fixed start, or a run of digits in a set form such as a phone number. */
export function shapeFilters(text: string, field: FieldTraits): Filter[] {
  const filter = (pattern: string, vagueness: number, basis: string): Filter => ({
    condition: { text: pattern },
    vagueness,
    brittleness: 3 * FILTER_BRITTLENESS,
    basis,
  });
  const filters: Filter[] = [];
  const start = /^(?:\p{L}[\p{L} ]{1,24}:|\p{Sc}|www\.|\p{L}{2,}(?= ))/u.exec(text)?.[0];
  if (start && (!/^\p{L}+$/u.test(start) || field.isTemplate(start) || isLeadingWord(start))) {
    const vagueness = start.endsWith(':') ? LABEL_COST.stressed : SHAPE_COST;
    filters.push(filter(`${escapeRegex(start)}.*`, vagueness, `its start ${quote(start)}`));
  }
  const digits = /^[\d\s\p{P}+]*\d/u.exec(text)?.[0] ?? '';
  if (lettersOf(digits).length >= 5 && /\d\D+\d/.test(digits)) {
    filters.push(filter(`${escapeRegex(digits).replace(/\d+/g, '\\d+')}.*`, SHAPE_COST - 1, 'the form of its digits'));
  }
  return filters;
}
