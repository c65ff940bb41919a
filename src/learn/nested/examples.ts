// Learns from examples that may be posts of a thread, or hold lists of smaller records.
import { counted } from '../../syntax/counted.js';
import { quote, UsageError } from '../../syntax/problem.js';
import { flatPartOf, innerRecordsOf, leavesOf, type NestedExample, type NestedRecord } from '../example.js';
import { learnPlan, nextPageOf, type LearnRequest } from '../learn.js';
import type { FieldPlan, Plan } from '../plan/plan.js';
import { viewOf } from '../view.js';
import { learnThread } from './threads.js';

export interface NestedRequest extends Omit<LearnRequest, 'examples'> {
  readonly examples: readonly NestedExample[];
}

/** Stands in for the values of a record that has only lists, so that it can be found on its page. */
const STAND_IN = 'first value';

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

/** A selector for the smaller records of a whole page finds, in each record, that record's own. */
function learnInnerList(name: string, request: NestedRequest): FieldPlan {
  const examples = request.examples.flatMap(({ page, records }) => {
    if (records.some((record) => !innerRecordsOf(record[name]) && leavesOf(record[name] ?? null).length > 0)) {
      const cause = `${quote(name)} is a list of records in one example, and a plain value in another`;
      throw new UsageError({ code: 'bad-examples', at: { file: page.source }, cause, remedy: 'Give it in one form' });
    }
    const inner = records.flatMap((record) => innerRecordsOf(record[name]) ?? []);
    const distinct = [...new Map(inner.map((record) => [JSON.stringify(record), record])).values()];
    return distinct.length > 0 ? { page, records: distinct, isList: true } : [];
  });
  const { records: routes, fields, isThread } = learnNested({ ...request, examples, nextPage: false });
  return { name, routes, many: true, fields, isThread };
}

/** As `learnPlan`, for examples of any shape. */
export function learnNested(request: NestedRequest): Plan {
  const given = request.examples.flatMap(({ records }) => records);
  const names = [...new Set(given.flatMap(Object.keys))];
  const lists = names.filter((name) => given.some((record) => innerRecordsOf(record[name])));
  const outerOf = (record: NestedRecord): ReturnType<typeof flatPartOf> => {
    const flat = flatPartOf(record, lists);
    const [first] = lists.flatMap((name) => leavesOf(record[name] ?? null));
    return first === undefined || Object.values(flat).flatMap(leavesOf).length > 0
      ? flat
      : { ...flat, [STAND_IN]: first };
  };
  const outer = {
    ...request,
    examples: request.examples.map((one) => ({ ...one, records: one.records.map(outerOf) })),
  };
  if (lists.length === 0) return learnFlat(outer);
  const plan = learnPlan(outer);
  const fields = names.map((name) =>
    lists.includes(name) ? learnInnerList(name, request) : plan.fields.find((field) => field.name === name)!,
  );
  return { ...plan, fields };
}
