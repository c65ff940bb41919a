// Where a candidate stands: in which part of the page, and how far from the name of the thing that it may describe.
import { isBoilerplate } from '../../../analysis/boilerplate.js';
import type { FeatureParts, Features } from '../../../analysis/model.js';
import { Declared, declaredRoles, Named, namingReader } from '../../../analysis/roles.js';
import { textIndexOf, type Span, type TextRun } from '../../../analysis/text-index.js';
import { NONE, perTree, type NodeId, type Tree } from '../../../page/tree.js';
import { lazyByKey } from '../../../values/lazy.js';
import { shareOf } from '../../../values/statistics.js';
import type { Mention, PageContext } from '../candidate.js';

/** What values are sought of: the page's own subject, or one item of a list. */
export interface Focus {
  /** The run at which it is named. */
  readonly subject?: number;
  readonly item?: Span;
}

/** An element with more of the page's text may be named after anything that it holds. */
const LARGEST_SHARE = 0.6;
const NEAR_RUNS = 5;

/** Counts the runs of some sort in any span. */
function counter(test: (run: TextRun, before: TextRun | undefined) => boolean): (tree: Tree, span: Span) => number {
  const countsOf = perTree((tree: Tree): Int32Array => {
    const { runs } = textIndexOf(tree);
    const counts = new Int32Array(runs.length + 1);
    for (const [at, run] of runs.entries()) counts[at + 1] = counts[at]! + Number(test(run, runs[at - 1]));
    return counts;
  });
  return (tree, { from, to }) => {
    const counts = countsOf(tree);
    return (
      counts[Math.max(0, Math.min(to, counts.length - 1))]! - counts[Math.max(0, Math.min(from, counts.length - 1))]!
    );
  };
}

export const linksIn = counter(({ link }) => link !== NONE);
export const headingsIn = counter(({ heading }, before) => heading !== NONE && heading !== before?.heading);
const plainRunsIn = counter(({ link }) => link === NONE);

/** The roles of the elements around a node, as far as these leave out the subject. */
function rolesAround({ tree, index }: PageContext, node: NodeId, { subject, item }: Focus): Features {
  const namingOf = namingReader(tree);
  let [declared, named, shared] = [0, 0, index.runs.length];
  for (let holder = node; holder > 0; holder = tree.parent[holder]!) {
    const { from, to } = index.spanOf(holder);
    const holdsSubject =
      subject === undefined ? to - from > index.runs.length * LARGEST_SHARE : from <= subject && subject < to;
    if (holdsSubject || (item && from <= item.from && item.to <= to)) {
      shared = to - from;
      break;
    }
    if (!tree.isElement(holder)) continue;
    declared |= declaredRoles(tree, holder);
    named |= namingOf(holder).roles;
  }
  const has = (declaredBits: number, namedBits: number): boolean =>
    Boolean(declared & declaredBits || named & namedBits);
  const inNavigation = has(Declared.navigation, Named.navigation | Named.wayfinding | Named.filter);
  const inFooter = has(Declared.footer, Named.footer);
  const inOverlay = has(Declared.dialog, Named.overlay | Named.signup);
  const inRelated = has(0, Named.related | Named.carousel | Named.advertisement);
  const inComments = has(0, Named.comments | Named.review);
  return {
    inNavigation,
    inFooter,
    inOverlay,
    inRelated,
    inComments,
    isApart: inNavigation || inFooter || inOverlay || inRelated || inComments,
    inHeader: has(Declared.header, Named.header),
    inAside: has(Declared.aside, Named.sidebar),
    inCard: has(0, Named.card),
    inUnseen: has(0, Named.unseen),
    inControl: has(Declared.control, Named.button),
    sharedRuns: shared,
  };
}

export function placeFeatures(context: PageContext, { span, node }: Mention, focus: Focus): FeatureParts {
  const { tree, index } = context;
  const { subject, item } = focus;
  const run = span && index.runs[span.from];
  if (!span || !run) return [{ inItem: item !== undefined, nodesFromSubject: nodesFromSubject(context, node, focus) }];
  const line = index.lines[run.line]!;
  const anchor = subject ?? item?.from ?? 0;
  const below = run.line - index.runs[anchor]!.line;
  const between = { from: Math.min(anchor, span.from) + 1, to: Math.max(anchor, span.from) + 1 };
  const near = { from: span.from - NEAR_RUNS, to: span.to + NEAR_RUNS };
  const place = {
    isVisible: true,
    inItem: item !== undefined,
    isBoilerplate: !item && isBoilerplate(tree, run.node),
    linesBelow: Math.max(0, below),
    linesAbove: Math.max(0, -below),
    plainRunsBetween: plainRunsIn(tree, between),
    headingsBetween: headingsIn(tree, between),
    isInSubject: below === 0 && subject !== undefined,
    isLink: run.link !== NONE,
    isBold: run.isBold,
    isHeading: run.heading !== NONE,
    fillsLine: line.from === span.from && line.to === span.to,
    linksAround: item ? 0 : linksIn(tree, near),
  };
  return [rolesAround(context, node, focus), place];
}

/** For an attribute or a hidden input. Scripts and the head stand nowhere in particular. */
function nodesFromSubject({ tree, index }: PageContext, node: NodeId, { subject }: Focus): number {
  const isPlaced = subject !== undefined && node > 0 && !/^(?:script|meta|title)$/.test(tree.name(node));
  return isPlaced ? Math.abs(node - index.runs[subject]!.node) : 0;
}

/** The one feature that tells a candidate's source. */
export const sourceFeatures = lazyByKey((source): Features => ({ [`from ${source}`]: true }));

/** What a text looks like, whatever it says. */
export function textFeatures(text: string): Features {
  const words = text.slice(0, 300).split(' ');
  return {
    length: text.length,
    words: words.length,
    lowerCaseShare: shareOf(words, (word) => /^\p{Ll}/u.test(word)),
    digitShare: /\d/.test(text) ? shareOf(words, (word) => /\d/.test(word)) : 0,
    isWordless: !/\p{L}/u.test(text),
    endsSentence: /\p{Ll}{3}[.!?]$/u.test(text),
  };
}
