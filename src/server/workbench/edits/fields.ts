// A click on a value makes a field, and the first one also finds the list that it stands in.
import { withParagraph } from '../../../extract/elog/edit/splices.js';
import { directivesOf, DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { ELOG_VERSION } from '../../../extract/elog/syntax/directives.js';
import { startAddressOf } from '../../../learn/save.js';
import { givenName } from '../../../learn/auto/markup-name.js';
import type { ExampleRecord, PickedValue } from '../../../learn/example.js';
import { learnPlan } from '../../../learn/learn.js';
import type { FieldPlan, Plan } from '../../../learn/plan/plan.js';
import { printField, printPlan, printRoutes, type PatternNames } from '../../../learn/plan/print.js';
import { regionAt, viewOf } from '../../../learn/view.js';
import type { Page } from '../../../page/page.js';
import { Tag } from '../../../page/tags.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import { notFound } from '../../errors.js';
import { listPlansOf } from '../pages/offers.js';
import { pickedValueOf } from '../pages/picks.js';
import type { EditResult } from '../protocol.js';
import type { EditOf } from '../requests.js';
import type { Draft, DraftPage } from '../wrappers/draft.js';
import { expectsList, mayTakeList, withRecord } from './levels.js';
import { isNextLink, markNextPage } from './links.js';
import { learnFromPicks, naturalParent, noRule, patternsAround, repeatedAround } from './teaching.js';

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

const begunText = ({ text }: Draft): string => (text.trim() ? text : `@version ${ELOG_VERSION}\n`);

/** Only the first rule names the page to start from. */
function startOf({ program, source }: Draft, { page }: DraftPage): string | undefined {
  return program.rules.length === 0 ? startAddressOf(page, source.file) : undefined;
}

/** Adds the pattern whose instances are the items of a list. */
export function withList(draft: Draft, open: DraftPage, { records }: Plan, names: PatternNames): EditResult {
  const pattern = names.claim('item');
  const rules = printRoutes(pattern, open.pattern, records, names, { start: startOf(draft, open) });
  return { text: withRecord(draft, begunText(draft), pattern, rules), pattern };
}

/** Where no directive names the records, a field beside them would make each page one record. */
function withRecordsStated(draft: Draft): string {
  const [record] = draft.records;
  if (!record || directivesOf(draft.program, 'record').length > 0) return begunText(draft);
  return withParagraph(draft.text, [`@record ${record.name}`]);
}

export function addField(draft: Draft, edit: EditOf<'add-field'>): EditResult {
  const { pick, many = false } = edit;
  const open = draft.pageOf(pick);
  const value = pickedValueOf(open.page, pick);
  const parents = patternsAround(draft, open, value.node);
  const parent = edit.parent ?? repeatedAround(draft, open, parents, value.node) ?? naturalParent(draft, parents);
  const isPlainClick = pick.take === undefined && edit.name === undefined;
  if (isPlainClick && parent === open.pattern && isNextLink(draft, open, pick.node))
    return markNextPage(draft, { pick });

  const wish = edit.name?.trim() || nameOnPage(open.page, value);
  const isWanted = parent === open.pattern && !many && (edit.isList ?? expectsList(draft, open, value.node));
  const mayBeList = isWanted && mayTakeList(draft, open);
  const list = mayBeList ? listAround(draft, open, { [wish ?? 'value']: value }, edit.isList) : undefined;
  const field = list?.fields[0] ?? learnFromPicks(draft, parent, [pick], { name: wish ?? '', many });
  if (!field) throw noRule();

  const names = draft.freeNames();
  const pattern = names.claim(wish ?? nameOfType(field));
  const isLabelFree = !draft.patterns.all.some(({ label }) => label === wish);
  const named = { ...field, name: edit.name && wish && isLabelFree ? wish : pattern };
  const { text, pattern: holder = parent }: EditResult = list
    ? withList(draft, open, list, names)
    : { text: parent === DOCUMENT ? withRecordsStated(draft) : draft.text };
  const lines = printField(named, pattern, holder, names, list ? undefined : startOf(draft, open));
  return {
    text: withParagraph(text, lines),
    pattern,
    lesson: { picks: [pick], rules: lines.join('\n') },
    placement: { parent, parents, madeList: list !== undefined },
  };
}

/** Replaces the wrapper with that of an offered list. */
export function takeList(draft: Draft, { page: id, index }: EditOf<'take-list'>): EditResult {
  const { page } = draft.pageOf({ page: id, node: 0 });
  const plan = listPlansOf(page)[index]?.plan;
  if (!plan) throw notFound('list', String(index + 1));
  return { text: printPlan({ ...plan, start: startAddressOf(page, draft.source.file) }) };
}
