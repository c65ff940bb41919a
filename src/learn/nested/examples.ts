// Learns from examples that may be posts of a thread, or hold lists of smaller records.
import type { Page } from '../../page/page.js';
import type { NodeId } from '../../page/tree.js';
import { counted } from '../../syntax/counted.js';
import { quote, UsageError } from '../../syntax/problem.js';
import { groupBy, spread } from '../../values/groups.js';
import { flatPartOf, innerRecordsOf, leavesOf, type NestedExample, type NestedRecord } from '../example.js';
import { occurrencesShown } from '../fields/occurrences.js';
import { wantedOf } from '../fields/wanted.js';
import { learnPlan, nextPageOf, type LearnRequest } from '../learn.js';
import type { FieldPlan, Plan } from '../plan/plan.js';
import { recordsOn } from '../records/learn-list.js';
import { peersOf } from '../records/peers.js';
import { learnFieldUnder, type Parent } from '../relearn.js';
import { wordsOfName } from '../selectors/marks.js';
import { regionAt, viewOf, type PageRegion } from '../view.js';
import { kindsDownTo } from './kinds.js';
import { routeToList } from './list-route.js';
import { learnThread } from './threads.js';

export interface NestedRequest extends Omit<LearnRequest, 'examples'> {
  readonly examples: readonly NestedExample[];
}

/** A record that has only lists is found on its page by the first and the last of their values. */
const STAND_INS = 2;

function learnFlat(request: LearnRequest): Plan {
  const thread = learnThread(request);
  if (!thread) return learnPlan(request);
  const { examples, also = [], nextPage, canFollow } = request;
  const views = [...examples.map(({ page }) => page), ...also].map(viewOf);
  return {
    title: `A record for each post of a thread, learned from ${counted(examples.flatMap(({ records }) => records).length, 'example')}.`,
    ...thread,
    nextPage: nextPage === false ? undefined : nextPageOf(views, thread.records, canFollow),
  };
}

/** The records that a plan finds apart from the examples' own and their siblings. */
function straysOn({ page, records }: NestedExample, plan: Plan): NodeId[] {
  const view = viewOf(page);
  const values = records.map((record) =>
    Object.values(record)
      .flatMap(leavesOf)
      .map((value) => wantedOf(view, value)),
  );
  const isExample = (found: PageRegion): boolean =>
    values.some((own) => own.every((value) => occurrencesShown(found, value).length > 0));
  const found = plan.isThread ? [] : recordsOn(view, plan.records);
  const homes = found.filter(isExample).map(({ first }) => first);
  const around = homes.length < records.length ? 0 : view.commonAncestor(homes.map((home) => view.tree.parent[home]!));
  return found.map(({ first }) => first).filter((node) => !view.holds(around, node));
}

const textsOf = ({ examples }: NestedRequest): string[] =>
  examples.flatMap(({ records }) => records.flatMap(Object.values)).filter((value) => typeof value === 'string');

/** The one list among a page's rows that is not like the strays of another page. A table of facts repeats their labels. */
function apartFrom(strays: readonly PageRegion[], rows: readonly PageRegion[]): readonly PageRegion[] {
  if (strays.length === 0) return rows;
  const openingOf = ({ view: { index }, first }: PageRegion): string | undefined =>
    index.runs[index.spanOf(first).from]?.text;
  const labels = new Set(strays.map(openingOf));
  const lists = [...groupBy(rows, ({ view, first }) => view.tree.parent[first]).values()];
  const [own = [], rival] = lists.filter((list) => !list.some((row) => labels.has(openingOf(row))));
  return rival ? [] : own;
}

/** A list of one shows no repetition, so something around it may pass for the record. The least element with its values is. */
function learnLoneRows(
  name: string,
  examples: readonly NestedExample[],
  plan: Plan,
  request: NestedRequest,
  isOneAPage: boolean,
): FieldPlan | undefined {
  const { also = [], locale } = request;
  if (plan.isThread || plan.fields.some(({ fields }) => fields)) return undefined;
  const rows = examples.flatMap(({ page, records: [record] }) => {
    const view = viewOf(page);
    const [first = [], ...others] = Object.values(record!)
      .flatMap(leavesOf)
      .map((value) =>
        occurrencesShown(regionAt(view, 0), wantedOf(view, value)).flatMap(({ kind, node }) =>
          kind === 'whole' ? node : [],
        ),
      );
    const holdsAll = (element: NodeId): boolean =>
      others.every((nodes) => nodes.some((node) => view.holds(element, node)));
    const [row] = first
      .flatMap((node) => view.ancestors(node).find(holdsAll) ?? [])
      .sort((a, b) => view.length(a) - view.length(b));
    return row === undefined || others.length === 0 ? [] : { row: regionAt(view, row), record: record! };
  });
  if (rows.length < examples.length) return undefined;
  const model = rows[0]!.row;
  const isAlike = ({ view, first }: PageRegion): boolean =>
    kindsDownTo(regionAt(view, 0), first) === kindsDownTo(regionAt(model.view, 0), model.first) &&
    view.elementChildren(first).length === model.view.elementChildren(model.first).length;
  const isOther = ({ view, first }: PageRegion): boolean =>
    !rows.some(({ row }) => row.view === view && row.first === first);
  const peersOn = (page: Page): PageRegion[] =>
    peersOf(model, viewOf(page)).filter((peer) => isAlike(peer) && isOther(peer));
  const beside = examples.flatMap(({ page }) => peersOn(page));
  // A page's one record has the whole list, so like rows beside the examples are of another.
  const others = isOneAPage
    ? also.flatMap((page) => apartFrom(beside, peersOn(page)))
    : [...beside, ...also.flatMap(peersOn)];
  if (others.length === 0 && plan.records.every(({ stages }) => stages[0]!.kind !== 'run')) return undefined;
  const parentOf = ({ view, first }: PageRegion): Parent => ({ page: view.page, first });
  const fields = plan.fields.map((field) => {
    const taught = rows.map(({ row, record }) => ({ ...parentOf(row), value: flatPartOf(record, [])[field.name] }));
    return learnFieldUnder([...taught, ...others.map(parentOf)], { ...field, locale });
  });
  const routes = [routeToList([...rows.map(({ row }) => row), ...others], wordsOfName(name), textsOf(request))];
  return fields.every((field) => field !== undefined) ? { name, routes, many: true, fields } : undefined;
}

/** A selector for the smaller records of a whole page finds, in each record, that record's own. */
function learnInnerList(name: string, request: NestedRequest, isOneAPage: boolean): FieldPlan {
  const given = request.examples.flatMap(({ page, records }) => {
    if (records.some((record) => !innerRecordsOf(record[name]) && leavesOf(record[name] ?? null).length > 0)) {
      const cause = `${quote(name)} is a list of records in one example, and a plain value in another`;
      throw new UsageError({ code: 'bad-examples', at: { file: page.source }, cause, remedy: 'Give it in one form' });
    }
    const inner = records.flatMap((record) => innerRecordsOf(record[name]) ?? []);
    const distinct = [...new Map(inner.map((record) => [JSON.stringify(record), record])).values()];
    return distinct.length > 0 ? { page, records: distinct, isList: true } : [];
  });
  // A list of one shows no repetition, and would only mislead beside one that does.
  const repeating = given.filter(({ records }) => records.length > 1);
  const examples = repeating.length > 0 ? repeating : given;
  const first = learnNested({ ...request, examples, nextPage: false });
  const lone = examples.every(({ records }) => records.length === 1)
    ? learnLoneRows(name, examples, first, request, isOneAPage)
    : undefined;
  if (lone) return lone;
  // A page's one record has the whole list, so like rows elsewhere on it, as in a table of facts, are not of it.
  const exact = examples.map((example) => ({
    ...example,
    excludedRecords: isOneAPage ? straysOn(example, first) : [],
  }));
  const hasStrays = exact.some(({ excludedRecords }) => excludedRecords.length > 0);
  const {
    records: routes,
    fields,
    isThread,
  } = hasStrays ? learnNested({ ...request, examples: exact, nextPage: false }) : first;
  const own = exact.flatMap(({ page, excludedRecords }) =>
    recordsOn(viewOf(page), first.records).filter((record) => !excludedRecords.includes(record.first)),
  );
  const isRuns = own.some(({ isRun }) => isRun);
  return {
    name,
    routes: hasStrays && !isRuns ? [routeToList(own, wordsOfName(name), textsOf(request))] : routes,
    many: true,
    fields,
    isThread,
  };
}

/** As `learnPlan`, for examples of any shape. */
export function learnNested(request: NestedRequest): Plan {
  const given = request.examples.flatMap(({ records }) => records);
  const names = [...new Set(given.flatMap(Object.keys))];
  const lists = names.filter((name) => given.some((record) => innerRecordsOf(record[name])));
  const outerOf = (record: NestedRecord): ReturnType<typeof flatPartOf> => {
    const flat = flatPartOf(record, lists);
    if (Object.values(flat).flatMap(leavesOf).length > 0) return flat;
    const inner = lists.flatMap((name) => leavesOf(record[name] ?? null));
    return { ...flat, ...Object.fromEntries(spread(inner, STAND_INS).map((value, at) => [` ${at}`, value])) };
  };
  const outer = {
    ...request,
    examples: request.examples.map((one) => ({ ...one, records: one.records.map(outerOf) })),
  };
  if (lists.length === 0) return learnFlat(outer);
  const plan = learnPlan(outer);
  const fields = names.map((name) =>
    lists.includes(name)
      ? learnInnerList(name, request, plan.records.length === 0)
      : plan.fields.find((field) => field.name === name)!,
  );
  return { ...plan, fields };
}
