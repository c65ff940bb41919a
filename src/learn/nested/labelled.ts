// Finds, with no examples, where pages of one kind keep their labelled facts.
import { isBoilerplate } from '../../analysis/boilerplate.js';
import { factsIn, type Fact } from '../../analysis/facts.js';
import { Tag } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { inferColumn } from '../../values/column.js';
import { groupBy } from '../../values/groups.js';
import { countsOf, shareOf } from '../../values/statistics.js';
import { applyStages } from '../plan/apply.js';
import type { FieldPlan, Route } from '../plan/plan.js';
import { regionAt, regionHolds, type PageRegion, type View } from '../view.js';
import { kindOf, kindsDownTo, namesAround, routeToAll } from './kinds.js';

/** An element that holds facts and little else. */
export interface FactBox extends PageRegion {
  readonly facts: readonly Fact[];
}

export const VARIANT_NAME = /variant|variation|option|size|colou?r|offer|edition|review/i;
const FACT_WORDS = ['spec', 'specs', 'facts', 'attributes', 'details', 'properties'];
const LEAST_SHARE_OF_FACTS = 0.5;
const LEAST_RECURRENCE = 0.7;
const MOST_ROUTES = 6;

/** The table or list around a fact, or its own line if it stands among other things. */
function boxOf(view: View, { label, node }: Fact): NodeId {
  const { tree } = view;
  const common = view.commonAncestor([label, node]);
  const row = tree.isText(common) ? tree.parent[common]! : common;
  if (tree.tag[row] === Tag.Dl) return row;
  if (tree.tag[row] === Tag.Tr) return view.ancestors(row).find((above) => tree.tag[above] === Tag.Table) ?? row;
  const list = view.ancestors(row).find((above) => view.length(above) > view.length(row));
  if (list === undefined) return row;
  const siblings = view.elementChildren(list).filter((child) => view.length(child) > 0);
  const isList = shareOf(siblings, (child) => factsIn(tree, child).length > 0) > LEAST_SHARE_OF_FACTS;
  const isPlain = siblings.every(
    (child) => tree.tag[child] === tree.tag[view.childToward(list, row)] || /^h[2-6]$/.test(tree.name(child)),
  );
  return isList && isPlain && !tree.isTransparent(list) ? list : row;
}

const isTable = ({ view, first }: FactBox): boolean =>
  view.tree.tag[first] === Tag.Table || view.tree.tag[first] === Tag.Dl;

const placeAmongKind = (view: View, node: NodeId): number =>
  view.elementChildren(view.tree.parent[node]!).filter((one) => one < node && kindOf(view, one) === kindOf(view, node))
    .length;

const shapeOf = (text: string): string => text.replace(/\p{L}[\p{L} ]*/gu, 'a').replace(/\d[\d.,]*/g, '9');

/** Sizes with their codes, or reviews with their authors, are also set in pairs. They are records, and no facts. */
export function areFacts(boxes: readonly FactBox[]): boolean {
  const facts = boxes.flatMap((box) => box.facts);
  const [{ view, first }] = boxes as [FactBox];
  const isUniform = ({ facts: own }: FactBox): boolean =>
    own.every(({ text }) => /\d/.test(text) && shapeOf(text) === shapeOf(own[0]!.text));
  const several = boxes.filter((box) => box.facts.length > 1);
  const areVariants = several.length > 0 && several.every(isUniform);
  const repeats = ({ facts: own }: FactBox): boolean => new Set(own.map(({ name }) => name)).size <= own.length / 2;
  if (shareOf(several, repeats) > LEAST_SHARE_OF_FACTS) return false;
  const pages = new Set(boxes.map((box) => box.view)).size;
  const recurrence = Math.max(...countsOf(facts.map(({ name }) => name)).values()) / pages;
  if (shareOf(facts, ({ isDeclared }) => isDeclared) > LEAST_SHARE_OF_FACTS) {
    const isNamedOtherwise = VARIANT_NAME.test(namesAround(view, first, 0));
    return !(areVariants && isNamedOtherwise) && (recurrence * pages > 1 || pages === 1 || !isNamedOtherwise);
  }
  const isOneText = (box: FactBox): boolean =>
    box.facts.every(({ node }) => box.view.index.spanOf(node).to - box.view.index.spanOf(node).from === 1);
  const isNamedOtherwise = VARIANT_NAME.test(namesAround(view, first, 0));
  return (
    several.length > 0 &&
    !areVariants &&
    !isNamedOtherwise &&
    recurrence >= LEAST_RECURRENCE &&
    shareOf(boxes, isOneText) > LEAST_SHARE_OF_FACTS
  );
}

/** The boxes of facts in some regions, grouped by their place. */
export function factBoxesIn(holders: readonly PageRegion[]): FactBox[][] {
  const placed = holders.flatMap((holder) => {
    const { view } = holder;
    const facts = factsIn(view.tree, holder.first, holder.last).filter(({ label }) => !isBoilerplate(view.tree, label));
    return [...groupBy(facts, (fact) => boxOf(view, fact))].map(([node, own]) => ({
      place: `${kindsDownTo(holder, node)} ${own[0]!.isDeclared ? 'declared' : placeAmongKind(view, node)}`,
      box: { ...regionAt(view, node), facts: own },
    }));
  });
  const groups = [...groupBy(placed, ({ place }) => place).values()].map((group) => group.map(({ box }) => box));
  const tellsOfThePage = (boxes: readonly FactBox[]): boolean => {
    const pages = groupBy(boxes, ({ view }) => view);
    const contents = [...pages.values()].map((own) =>
      own.flatMap(({ facts }) => facts.map(({ name, text }) => name + text)).join(),
    );
    const names = countsOf(boxes.flatMap(({ facts }) => facts.map(({ name }) => name)));
    // A colon in running text makes a label too, but hardly the same one on another page.
    const recurring = shareOf(
      boxes.flatMap(({ facts }) => facts),
      ({ name }) => names.get(name)! > 1,
    );
    const isChance = holders.length > 1 && recurring < (boxes.every(isTable) ? 0 : LEAST_SHARE_OF_FACTS);
    return !isChance && (new Set(contents).size > 1 || pages.size < Math.max(2, holders.length));
  };
  return groups.filter((boxes) => tellsOfThePage(boxes) && areFacts(boxes));
}

/** The field that gives a column for each label in these boxes. */
export function labelledField(
  groups: readonly (readonly FactBox[])[],
  name: string,
  locale?: string,
  mostRoutes = MOST_ROUTES,
): FieldPlan | undefined {
  const routes: Route[] = [];
  const isFound = (box: FactBox): boolean =>
    routes.some(({ stages }) =>
      applyStages(regionAt(box.view, 0), stages).some((found) => regionHolds(found, box.first)),
    );
  for (const boxes of groups)
    if (routes.length < mostRoutes && !boxes.every(isFound)) routes.push(routeToAll(boxes, FACT_WORDS));
  if (routes.length === 0) return undefined;
  const { language } = groups[0]![0]!.view.page;
  const labels = [
    ...groupBy(
      groups
        .flat()
        .filter(isFound)
        .flatMap(({ facts }) => facts),
      (fact) => fact.name,
    ),
  ].map(([label, facts]) => {
    const { type, locale: spelling } = inferColumn(
      facts.map(({ text }) => text),
      { locale, language },
    );
    return type === 'text' || type === 'url' ? { name: label } : { name: label, type, locale: spelling };
  });
  return { name, routes, many: true, labels };
}
