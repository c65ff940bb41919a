// Where a field's values stand: their labels, their markup and their part in the page.
import { isBoilerplate } from '../../analysis/boilerplate.js';
import { titlesOf } from '../../analysis/metadata/title.js';
import { Tag } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { commonest, mean, median, rounded } from '../../values/statistics.js';
import { marksOf } from '../selectors/marks.js';
import { perView, rootOf, type PageRegion, type View } from '../view.js';
import type { Find, Finding } from './parts.js';
import {
  captionOf,
  columnHeaderOf,
  headingRankOf,
  headingsLike,
  isInHeading,
  isRepeated,
  REWORDED,
  titleLikenessOf,
  labelBefore,
  textNodeAfter,
  textsBefore,
} from './context.js';

export interface PlaceProfile {
  /** The words that are set like its label, the header of its column, and the heading that it stands under. */
  readonly label?: string;
  readonly header?: string;
  readonly heading?: string;
  /** The texts just before and after it, where those are the same from one record to the next. */
  readonly before?: string;
  readonly after?: string;
  /** The last steps down to it, each a tag and its lasting marks, such as `li item`. */
  readonly path: readonly string[];
  /** How many elements stand before it under each of the last steps' parents. */
  readonly position: string;
  /** From 0 to 1: how far into its record or page it starts, how clearly it is the page's headline, and a link. */
  readonly at: number;
  readonly headline: number;
  readonly link: number;
  /** The share of its values that have their lines to themselves. */
  readonly alone: number;
  /** 0 in the page's content, and `BOILERPLATE` or more apart from it. */
  readonly region: number;
  /** Whether a heading is said again elsewhere, or another text says the page's title again, and how exactly. */
  readonly echo?: 'same' | 'reworded';
  readonly isUnseen?: boolean;
  readonly attribute?: string;
  /** For a part of a node's text: what stands on either side of it. */
  readonly cut?: readonly [before: string, after: string];
}

export const BOILERPLATE = 2;
const CLEAR_HEADLINE = 0.3;
const MOST_HOLDERS_READ = 7;
const MOST_STEPS = 7;
const MOST_MARKS = 2;
const STEPS_WITH_A_POSITION = 3;
const LONGEST_CUT = 25;

export const stepOf = perView((view, node: NodeId): string => {
  const marks = view.tree.isElement(node) ? marksOf(view, node).slice(0, MOST_MARKS) : [];
  return [view.tree.name(node), ...marks.map(({ name }) => name.replace(/\s+/g, '-'))].join(' ');
});

/** For each child of a node, the number of elements before it. */
const positionsUnder = perView((view, parent: NodeId): Map<NodeId, number> => {
  let count = 0;
  return new Map(view.tree.children(parent).map((child) => [child, view.tree.isElement(child) ? count++ : count]));
});

function positionOf({ view, first, isRun }: PageRegion, node: NodeId): number {
  const positions = positionsUnder(view, view.tree.parent[node]!);
  return (positions.get(node) ?? 0) - ((isRun && positions.get(first)) || 0);
}

/** A find's node and those above it in its holder, the outermost first. */
function chainOf({ view, first }: Find, holder: PageRegion): NodeId[] {
  const chain = first > rootOf(holder) ? [first] : [];
  for (
    let node = view.tree.parent[first]!;
    node > rootOf(holder) && chain.length < MOST_STEPS;
    node = view.tree.parent[node]!
  )
    chain.unshift(node);
  return chain;
}

const titlesByRun = perView((view): Map<number, number> => {
  const shown = titlesOf(view.page).flatMap(({ span, probability }) =>
    span ? [[span.from, probability] as const] : [],
  );
  return new Map(shown.reverse());
});

/** The probability that the page's title starts here. */
export function headlineOf({ view, first }: Find): number {
  return (view.index.hasText(first) && titlesByRun(view).get(view.index.spanOf(first).from)) || 0;
}

/** Whether a place was the page's title, or says it again. */
export const wasHeadline = ({ headline, echo }: PlaceProfile): boolean =>
  headline >= CLEAR_HEADLINE || echo !== undefined;

/** Whether anything about the place differs, however little it may mean. */
export function hasMoved(then: PlaceProfile, now: PlaceProfile): boolean {
  const traitsOf = ({ path, position, label, header }: PlaceProfile): string => [path, position, label, header].join();
  return traitsOf(then) !== traitsOf(now);
}

function isLink({ view, first }: Find): boolean {
  const text = view.length(first) > 0 ? view.textNodeAt(view.start(first)) : first;
  const link = [text, ...view.ancestors(text)].find((node) => view.tree.tag[node] === Tag.A);
  return link !== undefined && 2 * view.length(link) > view.length(first);
}

function shareInto({ view, first, last }: PageRegion, node: NodeId): number {
  const length = view.end(last) - view.start(first);
  return Math.max(0, Math.min(1, (view.start(node) - view.start(first)) / (length || 1)));
}

function cutOf({ view, first, value, attribute, isEmbedded, isRun }: Find): string {
  const text = attribute || isEmbedded || isRun ? value : view.text(first);
  const at = text === value ? -1 : text.indexOf(value);
  if (at < 0) return '';
  const [before, after] = [text.slice(0, at), text.slice(at + value.length)];
  return JSON.stringify([before.slice(-LONGEST_CUT), after.slice(0, LONGEST_CUT)]);
}

function headingOf({ view, first }: Find): string {
  const heading = textsBefore(view, first).find((text) => headingRankOf(view, text) < Infinity);
  return captionOf(view, heading);
}

function echoOf({ view, first }: Find): PlaceProfile['echo'] {
  if (isInHeading(view, first))
    return isRepeated(view, first) ? 'same' : headingsLike(view, first).length > 0 ? 'reworded' : undefined;
  const likeness = titleLikenessOf(view, first);
  return likeness === 1 ? 'same' : likeness >= REWORDED ? 'reworded' : undefined;
}

function fillsItsLines({ view, first }: Find): boolean {
  const { from, to } = view.index.spanOf(first);
  const lineAt = (run: number): number | undefined => view.index.runs[run]?.line;
  return lineAt(from - 1) !== lineAt(from) && lineAt(to - 1) !== lineAt(to);
}

/** What most of the texts agree on. */
function agreed(texts: readonly string[]): string | undefined {
  return commonest(texts, Math.floor(texts.length / 2) + 1)[0] || undefined;
}

/** Nothing, if there are no finds. */
export function placeProfileOf(findings: readonly Finding[]): PlaceProfile | undefined {
  const filled = findings.filter(({ finds }) => finds.length > 0);
  if (filled.length === 0) return undefined;
  const read = spread(filled, MOST_HOLDERS_READ).map(({ holder, finds }) => ({
    holder,
    first: finds[0]!,
    last: finds.at(-1)!,
    chain: chainOf(finds[0]!, holder),
    view: holder.view,
  }));
  const firstHolderOn = (view: View): PageRegion => filled.find(({ holder }) => holder.view === view)!.holder;
  const some = spread(
    filled.flatMap(({ finds }) => finds),
    MOST_HOLDERS_READ,
  );
  const cuts = read.map(({ first }) => cutOf(first));
  const cut = cuts.every(Boolean) ? commonest(cuts)[0] : undefined;
  const typical = (texts: string[]): string => commonest(texts)[0]!;
  return {
    label: agreed(read.map(({ view, first }) => labelBefore(view, first.first))),
    header: agreed(read.map(({ view, first, holder }) => columnHeaderOf(first.first, holder, firstHolderOn(view)))),
    heading: agreed(read.map(({ first, holder }) => (holder.first === 0 ? headingOf(first) : ''))),
    before: agreed(read.map(({ view, first }) => captionOf(view, textsBefore(view, first.first)[0]))),
    after: agreed(read.map(({ view, last }) => captionOf(view, textNodeAfter(view, last.last)))),
    path: typical(read.map(({ view, chain }) => chain.map((node) => stepOf(view, node)).join('\n'))).split('\n'),
    position: typical(
      read.map(({ holder, chain }) =>
        chain
          .slice(-STEPS_WITH_A_POSITION)
          .map((node) => positionOf(holder, node))
          .join('.'),
      ),
    ),
    at: rounded(median(read.map(({ holder, first }) => shareInto(holder, first.first)))),
    headline: rounded(
      mean(read.map(({ holder, first, last }) => (holder.first === 0 && first === last ? headlineOf(first) : 0))),
    ),
    link: rounded(mean(some.map((find) => Number(isLink(find))))),
    alone: rounded(mean(some.map((find) => Number(fillsItsLines(find))))),
    region: median(some.map(({ view, first }) => (isBoilerplate(view.tree, first) ? BOILERPLATE : 0))),
    echo: read[0]!.holder.first === 0 && read[0]!.first === read[0]!.last ? echoOf(read[0]!.first) : undefined,
    isUnseen: some.every(({ view, first }) => view.isUnseen(first)) || undefined,
    attribute: agreed(read.map(({ first }) => first.attribute ?? '')),
    cut: cut === undefined ? undefined : (JSON.parse(cut) as [string, string]),
  };
}
