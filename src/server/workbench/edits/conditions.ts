// The conditions that tell one match from the others: by the markup of its kind, or by a text that it alone has.
import { addingCondition, replacing, spliced, type Splice } from '../../../extract/elog/edit/splices.js';
import type { Instance } from '../../../extract/elog/instance-base.js';
import type { Region } from '../../../extract/elog/matching/region.js';
import type { Rule } from '../../../extract/elog/syntax/ast.js';
import { COST, marksOf, tagSelector } from '../../../learn/selectors/marks.js';
import { viewOf, type View } from '../../../learn/view.js';
import type { NodeId } from '../../../page/tree.js';
import { writeString } from '../../../syntax/scanner.js';
import { spread } from '../../../values/groups.js';
import { countsOf, shareOf } from '../../../values/statistics.js';
import type { Draft } from '../wrappers/draft.js';
import { rowOf } from './matches.js';

/** What a match has and others may lack. Where a rule can say so, `against` leaves out the matches that have it. */
interface Feature {
  /** As the user is told of it, such as `is .advert`. */
  readonly description: string;
  readonly against: (rule: Rule) => Splice | undefined;
}

export interface Narrowing {
  readonly text: string;
  readonly description: string;
}

const MOST_INNER_NODES = 200;
const MOST_COMPARED = 200;
const LEVELS_ABOVE = 6;
const LONGEST_TELLING_TEXT = 200;
const MOST_NARROWINGS = 4;
/** Where more of the matches than this have a mark that no other has, such marks are data, as a post's tags are. */
const MOST_WITH_OWN_MARK = 1 / 3;

const viewAt = ({ scope }: Region): View => viewOf(scope.page);

function innerNodes({ hasNodes, innerStart, end }: Region): NodeId[] {
  const count = hasNodes ? Math.min(end - innerStart, MOST_INNER_NODES) : 0;
  return Array.from({ length: count }, (_, index) => innerStart + index);
}

/** Only names that say what an element is. Its looks, and a stressed word in it, are chance. */
function namesOf(view: View, node: NodeId): string[] {
  const marks = view.tree.isElement(node) ? marksOf(view, node) : [];
  return marks.filter(({ cost }) => cost <= COST.role).map(({ css }) => css);
}

const lacking = (context: string) => (rule: Rule) =>
  addingCondition(rule, `notcontains(${rule.head.instance.text}, ${context})`);

function unlike(css: string): Feature['against'] {
  return ({ extraction }) => {
    const step =
      extraction?.kind === 'subelem' ? extraction.path.steps.findLast(({ kind }) => kind !== 'content') : undefined;
    if (step?.kind !== 'css' || step.query.text.includes(',')) return undefined;
    return replacing(step, `css(${writeString(`${step.query.text}:not(${css})`)})`);
  };
}

function markupOf(region: Region): Feature[] {
  const view = viewAt(region);
  const element = view.tree.isText(region.first) ? view.tree.parent[region.first]! : region.first;
  const own = [...namesOf(view, element), tagSelector(view, element)];
  const above = view.ancestors(element).slice(0, LEVELS_ABOVE);
  const shown = innerNodes(region).filter((node) => view.length(node) > 0);
  const [outer, inner] = [above, shown].map((nodes) => [...new Set(nodes.flatMap((node) => namesOf(view, node)))]);
  return [
    ...own.map((css) => ({ description: `is ${css}`, against: unlike(css) })),
    ...outer!.map((css) => ({ description: `stands in ${css}`, against: unlike(`${css} *`) })),
    ...inner!.map((css) => ({ description: `holds ${css}`, against: lacking(`css(${writeString(css)})`) })),
  ];
}

const descriptionsOf = (region: Region): string[] => markupOf(region).map(({ description }) => description);

function otherMatches(draft: Draft, { pattern, region }: Instance): Instance[] {
  const all = draft.pages.flatMap((open) => draft.instancesOf(pattern.name, open));
  return all.filter((other) => other.region !== region);
}

/** Ways to leave out a match together with its like, those that take the fewest others first. `right` must stay. */
export function narrowingsByKind(draft: Draft, wrong: Instance, right: readonly Instance[]): Narrowing[] {
  const others = spread(otherMatches(draft, wrong), MOST_COMPARED).map(({ region }) => region);
  const counts = countsOf(others.flatMap(descriptionsOf));
  const lossesOf = ({ description }: Feature): number => counts.get(description) ?? 0;
  const hasOwnMark = (other: Region): boolean => markupOf(other).some((feature) => lossesOf(feature) === 1);
  const areOwnMarksData = others.length > 2 && shareOf(others, hasOwnMark) > MOST_WITH_OWN_MARK;
  const spared = new Set(right.flatMap(({ region }) => descriptionsOf(region)));
  return markupOf(wrong.region)
    .filter((feature) => lossesOf(feature) > 0 || !areOwnMarksData)
    .filter((feature) => !spared.has(feature.description) && (lossesOf(feature) < others.length || others.length === 0))
    .sort((a, b) => lossesOf(a) - lossesOf(b))
    .flatMap(({ description, against }) => {
      const splices = wrong.pattern.rules.flatMap((rule) => against(rule) ?? []);
      return splices.length > 0 ? { description, text: spliced(draft.text, splices) } : [];
    })
    .slice(0, MOST_NARROWINGS);
}

/** What a row holds and the others do not, as Elog finds it: the element that was clicked, or else its longest text. */
function contextTelling(row: Region, others: readonly Region[], clicked?: NodeId): string | undefined {
  const view = viewAt(row);
  const texts = innerNodes(row).filter((node) => view.tree.isText(node));
  const isTelling = (node: NodeId): boolean =>
    view.length(node) > 0 &&
    view.length(node) <= LONGEST_TELLING_TEXT &&
    !others.some(({ text }) => text.includes(view.text(node)));
  const isInside = clicked !== undefined && clicked >= row.innerStart && clicked < row.end;
  const node = [...(isInside ? [clicked] : []), ...texts.sort((a, b) => view.length(b) - view.length(a))].find(
    isTelling,
  );
  if (node === undefined) return undefined;
  const path = view.tree.isText(node) ? '.content' : `css(${writeString(tagSelector(view, node))})`;
  return `(${path}, [(elementtext, ${writeString(view.text(node))}, exact)])`;
}

/** Conditions that hold of one match alone or, when `isNegated`, of all but that one. */
export function conditionsOnOne(
  draft: Draft,
  match: Instance,
  clicked: NodeId,
  isNegated: boolean,
): ((rule: Rule) => Splice)[] {
  const row = rowOf(draft, match);
  const isRecord = row === match.region;
  const others = otherMatches(draft, match).map((other) => rowOf(draft, other));
  const rivals = [...new Set(others)].filter((other) => other !== row);
  const context = row.first === 0 ? undefined : contextTelling(row, rivals, isRecord ? clicked : undefined);
  const byText = (rule: Rule): Splice =>
    addingCondition(rule, `${rule.head.instance.text} ${isNegated ? '!=' : '='} ${writeString(match.region.text)}`);
  const byRow = (rule: Rule): Splice => {
    const { text: variable } = isRecord ? rule.head.instance : rule.head.parent;
    return addingCondition(rule, `${isNegated ? 'notcontains' : 'contains'}(${variable}, ${context})`);
  };
  // The row comes first, since rows on other pages may have the same value.
  return context === undefined ? [byText] : [byRow, byText];
}
