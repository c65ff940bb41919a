// A table of facts repeats its rows as a list does, but each row has another label and another kind of value.
import { factsOf } from '../../analysis/facts.js';
import { labelNodeOf } from '../../analysis/labels.js';
import { formOf } from '../../analysis/lists/shape.js';
import type { NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { shareOf } from '../../values/statistics.js';
import { holdsMostly } from '../auto/slot.js';
import { findsOf, textIn } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import { LABEL_COST, labelCost } from '../selectors/labels.js';
import { lettersOf, regionHolds, type PageRegion, type View } from '../view.js';
import { likelyLists } from './learn-list.js';

const MOST_ROWS_COMPARED = 60;
/** A label that this share of the other rows have names a column. */
const LEAST_REPEATED_SHARE = 0.5;
/** A row may hold a little more than its label and its value, such as a unit or a link to help. */
const MOST_OTHER_LETTERS = 12;

function labelOfValue(view: View, node: NodeId): NodeId | undefined {
  const fact = factsOf(view.tree).find((one) => view.holds(one.node, node) || view.holds(node, one.node));
  const label = fact?.label ?? labelNodeOf(view.tree, node);
  const isLabel = label !== undefined && (fact || labelCost(view, label, node) <= LABEL_COST.declared);
  return isLabel ? label : undefined;
}

const lettersIn = ({ view, first, last }: PageRegion): string => view.letters.slice(view.start(first), view.end(last));
const kindOfText = (text: string): string => formOf(text).replace('sentence', 'words');

/** Whether the value at a node is one fact among others, where `rows` would be the records of a list and `field` its values. */
export function isLoneFact(node: NodeId, rows: readonly PageRegion[], field: FieldPlan): boolean {
  const row = rows.findLast((one) => regionHolds(one, node));
  if (!row) return false;
  const { view } = row;
  const others = spread(rows, MOST_ROWS_COMPARED).filter((other) => other !== row);
  const kind = kindOfText(view.text(node));
  const isColumn = holdsMostly(others, (other) =>
    findsOf(field, other).some((one) => kindOfText(textIn(one)) === kind),
  );
  const isLikelyList = likelyLists(view).some(({ records }) => records.some((record) => regionHolds(record, node)));
  // That most values are words says little, unless the page is there for this list.
  const label = isColumn && (isLikelyList || kind !== 'words') ? undefined : labelOfValue(view, node);
  if (label === undefined) return false;

  const pair = view.commonAncestor([label, node]);
  const isCaption = !regionHolds(row, label) && rows.some((other) => other !== row && view.holds(pair, other.first));
  const labelLetters = lettersOf(view.text(label));
  const hasLabel = (other: PageRegion): boolean =>
    lettersIn(other).includes(labelLetters) || lettersOf(view.label(other.first)) === labelLetters;
  if (isCaption || shareOf(others, hasLabel) >= LEAST_REPEATED_SHARE) return false;
  return !isLikelyList || lettersIn(row).length <= labelLetters.length + view.length(node) + MOST_OTHER_LETTERS;
}
