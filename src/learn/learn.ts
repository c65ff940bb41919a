// From examples to a plan.
import { labelNodeOf } from '../analysis/labels.js';
import type { Page } from '../page/page.js';
import type { NodeId } from '../page/tree.js';
import { counted } from '../syntax/counted.js';
import { quote, UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { fieldAmbiguity, listAmbiguity } from './ambiguity.js';
import { allWanted, answersOf, type AnswerSheet } from './answers.js';
import { isMany, type Example } from './example.js';
import { learnField } from './fields/learn-field.js';
import { occurrencesShown } from './fields/occurrences.js';
import type { Lesson } from './fields/evaluator.js';
import { wantedOf } from './fields/wanted.js';
import { findNextLink, routeToLink } from './next-page.js';
import { selectIn } from './plan/apply.js';
import type { FieldPlan, Plan, Route } from './plan/plan.js';
import { alignedField } from './records/aligned.js';
import { isLoneFact } from './records/facts.js';
import {
  filledFields,
  homesOf,
  likelyLists,
  listsOn,
  recordsOn,
  recordTest,
  routesToRecords,
  type PageLists,
} from './records/learn-list.js';
import { LABEL_COST, labelCost } from './selectors/labels.js';
import { regionAt, regionHolds, viewOf, type PageRegion, type View } from './view.js';

export interface Teaching {
  readonly examples: readonly Example[];
  /** More pages of the same kind, with no examples. */
  readonly also?: readonly Page[];
  readonly locale?: string;
}

export interface LearnRequest extends Teaching {
  /** The next-page link, or false for none. Left out, it is looked for on the pages of a list. */
  readonly nextPage?: { readonly page: Page; readonly node: NodeId } | false;
  /** Whether a next-page link that was found is followed, or only offered in a comment. By default it is followed. */
  readonly canFollow?: (address: string, from: Page) => boolean;
  /** Hears of each record on which two rules differ that both fit the examples. */
  readonly onAmbiguity?: (problem: Problem) => void;
}

/** The examples of one page, each with the region that is its record. */
interface Placed {
  readonly sheet: AnswerSheet;
  readonly homes: readonly PageRegion[];
}

interface Learned {
  readonly records: readonly Route[];
  readonly fields: readonly FieldPlan[];
  /** What the examples leave open. It takes more learning, so it is only worked out when asked for. */
  readonly ambiguities: () => Problem[];
}

/** One example stands for a list if this share of the items like it have all of its fields. */
const FILLED_SHARE = 0.5;

/** A lesson for each record that holds a node which the field must not be read from. */
function rejections(name: string, placed: readonly Placed[], records: readonly PageRegion[]): Lesson[] {
  return placed.flatMap(({ sheet: { view, excludedValues = {} } }) => {
    const excluded = Object.hasOwn(excludedValues, name) ? excludedValues[name]! : [];
    return records
      .filter((record) => record.view === view && excluded.some((node) => regionHolds(record, node)))
      .map((region) => ({ region, wanted: [], isComplete: false, excluded }));
  });
}

function learnFields(
  { examples, locale }: Teaching,
  placed: readonly Placed[],
  unlabelled: readonly PageRegion[],
): Omit<Learned, 'records'> {
  const given = examples.flatMap(({ records }) => records.flatMap((record) => Object.entries(record)));
  const data = new Set(placed.flatMap(({ sheet }) => sheet.records.flatMap(allWanted)).map(({ letters }) => letters));
  const learned = [...new Set(given.map(([name]) => name))].map((name) => {
    const lessons = placed.flatMap(({ sheet: { records }, homes }) =>
      records.flatMap((record, index): Lesson[] =>
        Object.hasOwn(record, name) ? [{ ...record[name]!, region: homes[index]! }] : [],
      ),
    );
    lessons.push(...rejections(name, placed, [...placed.flatMap(({ homes }) => homes), ...unlabelled]));
    const many = given.some(([other, value]) => other === name && isMany(value));
    const task = { name, many, lessons, unlabelled, data, locale };
    const plain = learnField(task);
    if (plain) return { task, plain, field: lessons[0]!.region.first === 0 ? plain : alignedField(plain, task) };
    const hasValue = lessons.some(({ wanted }) => wanted.length > 0);
    throw new WrapsmithError({
      code: 'no-rule',
      cause: hasValue ? `no rule finds the examples of ${quote(name)}` : `no example has a value for ${quote(name)}`,
      remedy: hasValue ? 'Give each value whole, as the page shows it' : 'Give one, or leave the field out',
    });
  });
  return {
    fields: learned.map(({ field }) => field),
    // A text that alignment has put right was plainly wrong, but of two figures either may be meant.
    ambiguities: () =>
      learned.flatMap(
        ({ field, task, plain }) => fieldAmbiguity(field, task, plain.type === undefined ? [] : [plain]) ?? [],
      ),
  };
}

function learnPages(teaching: Teaching, sheets: readonly AnswerSheet[]): Learned {
  const placed = sheets.map((sheet) => ({ sheet, homes: sheet.records.map(() => regionAt(sheet.view, 0)) }));
  const unlabelled = (teaching.also ?? []).map((page) => regionAt(viewOf(page), 0));
  return { records: [], ...learnFields(teaching, placed, unlabelled) };
}

function learnLists(teaching: Teaching, pages: readonly PageLists[]): Learned {
  const others = (teaching.also ?? []).map(viewOf);
  const placed = pages.map((page) => ({ sheet: page.sheet, homes: homesOf(page) }));
  const homes = placed.flatMap((page) => page.homes);
  const learnWith = (routes: readonly Route[]): Omit<Learned, 'records'> => {
    const unlabelled = [...pages.map(({ sheet }) => sheet.view), ...others]
      .flatMap((view) => recordsOn(view, routes))
      .filter((record) => !homes.some((home) => home.view === record.view && home.first === record.first));
    return learnFields(teaching, placed, unlabelled);
  };
  const guess = routesToRecords(pages, others);
  const first = learnWith(guess);
  const isRecord = recordTest(first.fields, homes);
  const records = routesToRecords(pages, others, isRecord);
  // Rows that turned out to be no records have had a say in the fields' rules and types.
  const { fields, ambiguities } = JSON.stringify(records) === JSON.stringify(guess) ? first : learnWith(records);
  const leftOut = ({ sheet: { view, excludedRecords = [] } }: PageLists): Problem[] => {
    const isFull = (record: PageRegion): boolean => isRecord(record) && filledFields(fields, record) === fields.length;
    const problem =
      excludedRecords.length > 0 ? undefined : listAmbiguity(recordsOn(view, records), likelyLists(view), isFull);
    return problem ? [problem] : [];
  };
  return { records, fields, ambiguities: () => [...pages.flatMap(leftOut), ...ambiguities()] };
}

/** Whether a value is the page's only main heading, or the lone value stands in a table of labelled facts. */
function isAboutOneThing({ view, records }: AnswerSheet): boolean {
  const page = regionAt(view, 0);
  const values = records.flatMap(allWanted);
  const nodes = values
    .flatMap((value) => occurrencesShown(page, value))
    .flatMap(({ kind, node }) => (kind === 'whole' ? node : []));
  const headings = selectIn(page, 'h1');
  const hasOwnLabel = (node: NodeId): boolean => {
    const label = labelNodeOf(view.tree, node);
    if (label === undefined || labelCost(view, label, node) > LABEL_COST.declared) return false;
    return (
      occurrencesShown(page, wantedOf(view, view.label(node))).filter((one) => view.tree.isText(one.node)).length === 1
    );
  };
  return (headings.length === 1 && nodes.includes(headings[0]!)) || (values.length === 1 && nodes.some(hasOwnLabel));
}

/** Learns a list if the pages repeat their one example. */
function learnIfRepeated(teaching: Teaching, sheets: readonly AnswerSheet[]): Learned | undefined {
  const pages = sheets.map(listsOn);
  if (!pages.every(({ lists }) => lists.length > 0 && lists[0]!.records.length > 1)) return undefined;
  if (sheets.some(isAboutOneThing)) return undefined;
  const learned = learnLists(teaching, pages);
  const isRepeated = ({ view, records: examples }: AnswerSheet): boolean => {
    const records = recordsOn(view, learned.records);
    const [value, other] = examples.flatMap(allWanted);
    const [place] = value && !other ? occurrencesShown(regionAt(view, 0), value) : [];
    if (place?.kind === 'whole' && isLoneFact(place.node, records, learned.fields[0]!)) return false;
    const full = records.filter((record) => filledFields(learned.fields, record) === learned.fields.length);
    return full.length > 1 && full.length >= FILLED_SHARE * records.length;
  };
  return sheets.every(isRepeated) ? learned : undefined;
}

export function noExamples(): UsageError {
  return new UsageError({ code: 'no-examples', cause: 'there is no example', remedy: 'Give at least one value' });
}

function learnRecords(teaching: Teaching): Learned {
  const sheets = teaching.examples.map(answersOf);
  if (!sheets.some(({ records }) => records.some((record) => Object.keys(record).length > 0))) {
    throw noExamples();
  }
  if (sheets.some(({ isList, records }) => isList ?? records.length > 1))
    return learnLists(teaching, sheets.map(listsOn));
  const isOpen = sheets.every(({ isList }) => isList === undefined);
  return (isOpen ? learnIfRepeated(teaching, sheets) : undefined) ?? learnPages(teaching, sheets);
}

/** The next-page link of the first of the pages that has one. */
export function nextPageOf(
  views: readonly View[],
  records: readonly Route[],
  canFollow?: LearnRequest['canFollow'],
): Plan['nextPage'] {
  for (const view of records.length > 0 ? views : []) {
    const link = findNextLink(view, recordsOn(view, records));
    if (link) return { route: link.route, follow: canFollow?.(link.address, view.page) ?? true };
  }
  return undefined;
}

/** Throws where a value is not on its page, or no rule finds a field. */
export function learnPlan(request: LearnRequest): Plan {
  const { examples, also = [], nextPage } = request;
  const { records, fields, ambiguities } = learnRecords(request);
  if (request.onAmbiguity) ambiguities().forEach(request.onAmbiguity);
  const views = [...examples.map(({ page }) => page), ...also].map(viewOf);
  const count = examples.flatMap((example) => example.records).length;
  const shape = records.length > 0 ? 'A record for each item of a list' : 'One record a page';
  return {
    title: `${shape}, learned from ${counted(count, 'example')}.`,
    records,
    fields,
    nextPage: nextPage
      ? { route: routeToLink(viewOf(nextPage.page), nextPage.node).route, follow: true }
      : nextPage === false
        ? undefined
        : nextPageOf(views, records, request.canFollow),
  };
}
