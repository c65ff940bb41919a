// Where two rules fit the examples and give different records, only a further example can tell which is meant.
import { quote, type Problem } from '../syntax/problem.js';
import type { RankedList } from './auto/lists.js';
import { learnField, type FieldTask } from './fields/learn-field.js';
import type { Lesson } from './fields/evaluator.js';
import { occurrencesShown } from './fields/occurrences.js';
import { wantedOf } from './fields/wanted.js';
import { findsOf, textIn } from './plan/apply.js';
import type { FieldPlan } from './plan/plan.js';
import { lettersOf, regionHolds, type PageRegion } from './view.js';

/** A rule that leaves more records empty than this share of the other's is no rival. */
const LEAST_FILL = 0.9;
/** A longer list that is this likely is worth a question. */
const RIVAL_PROBABILITY = 0.4;

const overlap = (a: PageRegion, b: PageRegion): boolean => regionHolds(a, b.first) || regionHolds(b, a.first);

/** The field as it is learned from another place that shows each example too, as a list price may show the price. */
function twinOf(field: FieldPlan, task: FieldTask): FieldPlan | undefined {
  const lessons: Lesson[] = [];
  for (const lesson of task.lessons) {
    const { region, wanted } = lesson;
    const { view } = region;
    const [found] = findsOf(field, region);
    const other =
      wanted[0] &&
      found &&
      occurrencesShown(region, wanted[0]).find(
        ({ kind, node }) =>
          kind === 'whole' && !view.isUnseen(node) && !overlap(found, { view, first: node, last: node }),
      );
    if (wanted.length > 0 && !other) return undefined;
    lessons.push(other ? { ...lesson, wanted: [wantedOf(view, { node: other.node })] } : lesson);
  }
  return learnField({ ...task, lessons });
}

const whereIs = (record: PageRegion): string =>
  record.first === 0 ? 'on this page' : `in the record ${quote(textIn(record))}`;

/** Asks for an example if some record gets one value from the field's rules, and quite another from a rival's. */
export function fieldAmbiguity(field: FieldPlan, task: FieldTask, rivals: readonly FieldPlan[]): Problem | undefined {
  if (field.many || field.type === 'url' || !task.unlabelled?.length) return undefined;
  const { lessons, unlabelled } = task;
  const valueIn = (one: FieldPlan, record: PageRegion): string => findsOf(one, record).map(textIn)[0] ?? '';
  const filledBy = (one: FieldPlan): number => unlabelled.filter((record) => valueIn(one, record)).length;
  const isAsGood = (rival: FieldPlan): boolean =>
    lessons.every(({ region }) => lettersOf(valueIn(rival, region)) === lettersOf(valueIn(field, region))) &&
    filledBy(rival) >= LEAST_FILL * filledBy(field);
  for (const rival of [...rivals, twinOf(field, task) ?? field].filter((one) => one !== field && isAsGood(one))) {
    for (const record of unlabelled) {
      const [mine, theirs] = [valueIn(field, record), valueIn(rival, record)];
      if (lettersOf(mine).includes(lettersOf(theirs)) || lettersOf(theirs).includes(lettersOf(mine))) continue;
      return {
        code: 'ambiguous-examples',
        at: { file: record.view.page.source },
        cause: `two rules fit the examples of ${quote(field.name)}: ${whereIs(record)} the wrapper's gives ${quote(mine)}, and the other ${quote(theirs)}`,
        remedy: `Add that ${record.first === 0 ? 'page' : 'record'} as an example, with the value that you mean`,
      };
    }
  }
  return undefined;
}

/** Asks for an example if a likely list has all of the wrapper's records, and further ones that have all fields. */
export function listAmbiguity(
  taken: readonly PageRegion[],
  lists: readonly RankedList[],
  isFull: (record: PageRegion) => boolean,
): Problem | undefined {
  const own = new Set(taken.map(({ first }) => first));
  const left = lists
    .filter(({ probability }) => probability >= RIVAL_PROBABILITY)
    .filter(({ records }) => records.filter(({ first }) => own.has(first)).length === own.size)
    .map(({ records }) => records.filter((record) => !own.has(record.first) && isFull(record)))
    .find(({ length }) => length > 0);
  if (!left) return undefined;
  return {
    code: 'ambiguous-examples',
    at: { file: left[0]!.view.page.source },
    cause: `two lists fit the examples: the wrapper's has ${taken.length} records, and the other ${left.length} more, such as ${quote(textIn(left[0]!))}`,
    remedy: 'If that record belongs, add it as an example',
  };
}
