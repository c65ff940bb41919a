// A click on a value makes a field, and the first one also finds the list that it stands in.
import { withParagraph } from '../../../extract/elog/edit/splices.js';
import type { Instance } from '../../../extract/elog/instance-base.js';
import { visibleChildrenOf } from '../../../extract/elog/program/patterns.js';
import { directivesOf, DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { givenName } from '../../../learn/auto/markup-name.js';
import type { ExampleRecord, PickedValue } from '../../../learn/example.js';
import { learnPlan } from '../../../learn/learn.js';
import type { FieldPlan, Plan } from '../../../learn/plan/plan.js';
import { printField, printRoutes, type PatternNames } from '../../../learn/plan/print.js';
import { regionAt, viewOf } from '../../../learn/view.js';
import type { Page } from '../../../page/page.js';
import { Tag } from '../../../page/tags.js';
import type { NodeId } from '../../../page/tree.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import { pickedValueOf } from '../pages/picks.js';
import type { EditResult } from '../protocol.js';
import type { EditOf, Pick } from '../requests.js';
import { holds, type Draft, type DraftPage } from '../wrappers/draft.js';
import { atomsOf, storedPickOf, withLesson } from './lessons.js';
import { acrossDepartments, expectsList, liesInMainList, mayTakeList, withRecord } from './levels.js';
import { isNextLink, markNextPage } from './links.js';
import { matchesAt } from './matches.js';
import { learnFromPicks, naturalParent, noRule, patternsAround, pickMeantBy, repeatedAround } from './teaching.js';

/** The name that the page gives a value, if any. */
function nameOnPage(page: Page, { node, address, attribute }: PickedValue): string | undefined {
  if (address) return page.tree.tag[node] === Tag.Img ? 'image' : 'url';
  return attribute ?? givenName([regionAt(viewOf(page), 0)], { spots: [{ record: 0, node }] });
}

const nameOfType = ({ type = 'text' }: FieldPlan): string => (type === 'money' ? 'price' : type);

/** The list with an item that holds these values. Unless the user has said that there is one, the learner decides. */
export function listAround(draft: Draft, open: DraftPage, values: ExampleRecord, isList?: boolean): Plan | undefined {
  const also = draft.pages.filter((other) => other !== open && other.pattern === open.pattern).map(({ page }) => page);
  try {
    const plan = learnPlan({
      examples: [{ page: open.page, records: [values], isList }],
      also,
      nextPage: false,
    });
    return plan.records.length > 0 ? plan : undefined;
  } catch (error) {
    if (isList || !(error instanceof WrapsmithError)) throw error;
    return undefined;
  }
}

/** The learner takes a table's header for the label of a lone value. A page that is there for that table knows better. */
function listOfClick(
  draft: Draft,
  open: DraftPage,
  name: string,
  value: PickedValue,
  isList?: boolean,
): Plan | undefined {
  const values = { [name]: value };
  const list = listAround(draft, open, values, isList);
  return list ?? (liesInMainList(draft, open, value.node) ? listAround(draft, open, values, true) : undefined);
}

/** Adds the pattern whose instances are the items of a list. */
export function withList(draft: Draft, open: DraftPage, { records }: Plan, names: PatternNames): EditResult {
  const pattern = names.claim('item');
  const rules = printRoutes(pattern, open.pattern, acrossDepartments(draft, open, records), names, {
    start: draft.startAt(open),
  });
  return { text: withRecord(draft, draft.begunText, pattern, rules), pattern };
}

/** Where no directive names the records, a field beside them would make each page one record. */
function withRecordsStated(draft: Draft): string {
  const [record] = draft.records;
  if (!record || directivesOf(draft.program, 'record').length > 0) return draft.begunText;
  return withParagraph(draft.text, [`@record ${record.name}`]);
}

/** The field that already takes the text in `holder` which a click fell on. */
function fieldWith(draft: Draft, parent: string, clicked: Pick, holder: NodeId): string | undefined {
  const isThatText = (match: Instance): boolean => match.region.first >= holder && holds(match, clicked.node);
  const fields = visibleChildrenOf([draft.pattern(parent)]).map(({ name }) => name);
  return fields.find((name) => matchesAt(draft, name, clicked).some(isThatText));
}

export function addField(draft: Draft, edit: EditOf<'add-field'>): EditResult {
  const { pick: clicked, many = false } = edit;
  const open = draft.pageOf(clicked);
  const { node } = pickedValueOf(open.page, clicked);
  const parents = patternsAround(draft, open, node);
  const parent = edit.parent ?? repeatedAround(draft, open, parents, node) ?? naturalParent(draft, parents);
  const isPlainClick = clicked.take === undefined && edit.name === undefined;
  if (isPlainClick && parent === open.pattern && isNextLink(draft, open, clicked.node))
    return markNextPage(draft, { pick: clicked });

  const isWanted = parent === open.pattern && !many && (edit.isList ?? expectsList(draft, open, node));
  const mayBeList = isWanted && mayTakeList(draft, open);
  const pick = many ? clicked : pickMeantBy(draft, clicked, mayBeList ? undefined : parent);
  const known = isPlainClick && pick.node !== clicked.node ? fieldWith(draft, parent, clicked, pick.node) : undefined;
  if (known) return { text: draft.text, pattern: known };
  const value = pickedValueOf(open.page, pick);
  const wish = edit.name?.trim() || nameOnPage(open.page, value);
  const list = mayBeList ? listOfClick(draft, open, wish ?? 'value', value, edit.isList) : undefined;
  const names = draft.freeNames();
  const wished = wish === undefined ? undefined : names.claim(wish);
  const { text, pattern: holder = parent }: EditResult = list
    ? withList(draft, open, list, names)
    : { text: parent === DOCUMENT ? withRecordsStated(draft) : draft.text };
  const field = learnFromPicks(list ? draft.with(text) : draft, holder, [pick], { name: wish ?? '', many });
  if (!field) throw noRule();

  const pattern = wished ?? names.claim(nameOfType(field));
  const isLabelFree = !draft.patterns.all.some(({ label }) => label === wish);
  const named = { ...field, name: edit.name && wish && isLabelFree ? wish : pattern };
  const lines = printField(named, pattern, holder, names, list ? undefined : draft.startAt(open));
  const made = draft.with(withParagraph(text, lines));
  const written = Object.values(atomsOf(made, pattern)).flat();
  return {
    text: withLesson(made, { pattern, picks: [storedPickOf(draft, pick)], excluded: [], written }),
    pattern,
    placement: { node: pick.node, parent, parents, madeList: list !== undefined },
  };
}
