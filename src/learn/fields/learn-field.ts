// Learns one field from what its records say about it.
import { escapeRegex } from '../../syntax/regex.js';
import { inferColumn } from '../../values/column.js';
import { spread } from '../../values/groups.js';
import { remember } from '../../values/lazy.js';
import { textIn } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import type { FieldTraits } from '../selectors/labels.js';
import { wordsOfName } from '../selectors/marks.js';
import { lettersOf, type PageRegion } from '../view.js';
import { candidatesFor, costOf, READING, type Candidate } from './candidates.js';
import { alternativesTo, chooseRoutes, fits, mostLasting, type Alternative, type Choice } from './choose.js';
import { narrowed } from './narrow.js';
import { occurrencesInSource, occurrencesShown, type Occurrence } from './occurrences.js';
import { Evaluator, type Lesson } from './evaluator.js';
import { cellIn, type Wanted } from './wanted.js';

export interface FieldTask {
  readonly name: string;
  readonly many: boolean;
  readonly lessons: readonly Lesson[];
  /** Other records or pages of the same kind, with no example. */
  readonly unlabelled?: readonly PageRegion[];
  /** The letters of the examples' values in all fields. They are data, and so cannot be labels. */
  readonly data?: ReadonlySet<string>;
  readonly locale?: string;
}

const MOST_SEEDS = 8;
const MOST_SCATTERED = 4;
const MOST_OCCURRENCES = 24;
const MOST_UNLABELLED = 24;
const MOST_TYPED_VALUES = 100;
/** A route with less cost than this is not worth trying to beat by a search of the source. */
const CONVINCING_COST = 1.5 + READING.part;
const SEPARATORS = /^[\s:|,;·•◦▪▢□☐✓✔»›>\p{Pd}]*/u;

function traitsOf({ name, many, lessons, unlabelled = [], data = new Set() }: FieldTask): FieldTraits {
  const regions = [...lessons.map(({ region }) => region), ...spread(unlabelled, MOST_UNLABELLED)];
  const texts = regions.map(({ view, first, last }) =>
    view.letters.slice(view.start(first), first === 0 ? undefined : view.end(last)),
  );
  const known = new Map<string, boolean | undefined>();
  const isTemplate = (text: string): boolean | undefined => {
    const letters = lettersOf(text);
    if (data.has(letters)) return false;
    if (texts.length < 2 || /\d/.test(letters)) return undefined;
    return texts.filter((other) => other.includes(letters)).length >= Math.max(2, texts.length / 2);
  };
  const own = new Set(lessons.flatMap(({ wanted }) => wanted.map(({ letters }) => letters)));
  return {
    words: wordsOfName(name),
    many,
    data,
    own,
    isTemplate: (text) => remember(known, text, () => isTemplate(text)),
  };
}

/** Whether the examples are addresses of links or images. One that the page also shows as text counts as text. */
function wantsAddresses(lessons: readonly Lesson[]): boolean {
  const occurrences = lessons.flatMap(({ region, wanted }) =>
    wanted.slice(0, 1).map((value) => occurrencesShown(region, value)),
  );
  const has = (found: Occurrence[], kind: Occurrence['kind']): boolean =>
    found.some((occurrence) => occurrence.kind === kind);
  return occurrences.some((found) => has(found, 'address') && !has(found, 'whole'));
}

const isDirect = ({ kind }: Occurrence): boolean => kind === 'whole' || kind === 'address';

/** Proposes routes from one example value after another, for as long as some value is not found. */
function search(evaluator: Evaluator, field: FieldTraits): { choice: Choice; candidates: Candidate[] } {
  const candidates = new Map<string, Candidate>();
  const chooseWith = (more: readonly Candidate[]): Choice => {
    for (const candidate of more) remember(candidates, JSON.stringify(candidate.stages), () => candidate);
    return chooseRoutes(evaluator, [...candidates.values()]);
  };
  const propose = (region: PageRegion, occurrences: readonly Occurrence[]): Choice => {
    const usable = occurrences.filter(({ kind }) => kind !== (evaluator.asAddress ? 'whole' : 'address'));
    const proposed = spread(usable, MOST_OCCURRENCES).flatMap((one) =>
      candidatesFor(region, one, field).map((route) => ({ ...route, target: one.node })),
    );
    const choice = chooseWith([...proposed, ...narrowed(evaluator, proposed)]);
    const narrower = choice.wrongCount > 0 || field.many ? narrowed(evaluator, choice.routes) : [];
    return narrower.length > 0 ? chooseWith(narrower) : choice;
  };
  // A few values that no one route finds without others may each need a route of their own.
  const scattered = evaluator.lessons
    .filter(({ wanted }) => wanted.length <= MOST_SCATTERED)
    .flatMap((lesson) => lesson.wanted.map((wanted) => ({ lesson, wanted })));
  const tried = new Set<Wanted>();
  let choice = chooseRoutes(evaluator, []);
  while (tried.size < MOST_SEEDS) {
    const seeds = field.many && choice.wrongCount > 0 ? [...choice.missed, ...scattered] : choice.missed;
    const seed = seeds.find(({ wanted }) => !tried.has(wanted));
    if (!seed) break;
    const { region } = seed.lesson;
    tried.add(seed.wanted);
    const shown = occurrencesShown(region, seed.wanted);
    choice = propose(region, shown.filter(isDirect));
    const isFound = !choice.missed.some(({ wanted }) => wanted === seed.wanted);
    if (isFound && (field.many || fits(choice)) && choice.routes.every((route) => costOf(route) < CONVINCING_COST))
      continue;
    const indirect = [...shown.filter((one) => !isDirect(one)), ...occurrencesInSource(region, seed.wanted)];
    if (indirect.length > 0) choice = propose(region, spread(indirect, MOST_OCCURRENCES / 2));
  }
  return { choice, candidates: [...candidates.values()] };
}

/** Matches the separators that the page has at the edges of a value and the examples leave out, as in `: Red`. */
function trimOf(evaluator: Evaluator, routes: readonly Candidate[]): string | undefined {
  const reversed = (text: string): string => [...text].reverse().join('');
  const [starts, ends] = [new Set<string>(), new Set<string>()];
  for (const { region, wanted } of evaluator.lessons) {
    for (const text of evaluator.matches(routes, region).map(textIn)) {
      const example = wanted.find(({ letters }) => letters && letters === lettersOf(text))?.text;
      if (example === undefined) continue;
      if (!SEPARATORS.exec(example)![0]) for (const sign of SEPARATORS.exec(text)![0].trim()) starts.add(sign);
      if (!SEPARATORS.exec(reversed(example))![0])
        for (const sign of SEPARATORS.exec(reversed(text))![0].trim()) ends.add(sign);
    }
  }
  const anyOf = (signs: Set<string>): string => `[${escapeRegex([...signs].join('')).replace('-', '\\-')} ]+`;
  return [starts.size && `^${anyOf(starts)}`, ends.size && `${anyOf(ends)}$`].filter(Boolean).join('|') || undefined;
}

function typeOf(
  task: FieldTask,
  evaluator: Evaluator,
  routes: readonly Candidate[],
): Pick<FieldPlan, 'type' | 'locale'> {
  if (evaluator.asAddress) return { type: 'url' };
  const regions = [...task.lessons.map(({ region }) => region), ...spread(task.unlabelled ?? [], MOST_TYPED_VALUES)];
  const texts = regions
    .flatMap((region) => evaluator.matches(routes, region).slice(0, task.many ? undefined : 1))
    .map((found) => cellIn(found).text);
  const { type, locale } = inferColumn(texts, { locale: task.locale, language: regions[0]!.view.page.language });
  // The type url would read an element's link, which may differ from the address that it shows.
  if (type !== 'text' && type !== 'url') return { type, locale };
  const typed = task.lessons.flatMap(({ wanted }) => wanted).find((wanted) => wanted.typed)?.typed;
  return typed ? { type: typed.type, locale: task.locale } : {};
}

function evaluatorFor({ many, lessons, unlabelled = [] }: FieldTask): Evaluator {
  return new Evaluator(lessons, spread(unlabelled, MOST_UNLABELLED), many, wantsAddresses(lessons));
}

/** For each of a field's routes, the alternatives that the model chooses among. The first is the cheapest. */
export function alternativesFor(task: FieldTask): Alternative[][] {
  const [evaluator, field] = [evaluatorFor(task), traitsOf(task)];
  const { choice, candidates } = search(evaluator, field);
  return choice.routes.map((_, index) => alternativesTo(evaluator, choice, index, candidates, field));
}

/** Gives nothing where no route finds any of the values. */
export function learnField(task: FieldTask): FieldPlan | undefined {
  const { name, many, lessons } = task;
  const [evaluator, field] = [evaluatorFor(task), traitsOf(task)];
  const { choice, candidates } = search(evaluator, field);
  if (choice.routes.length === 0) return undefined;
  // In a list, the other records show which route holds. A page alone leaves that to the model.
  const isOnPages = lessons.every(({ region }) => region.first === 0);
  const { routes, probability } = isOnPages
    ? mostLasting(evaluator, choice, candidates, field)
    : { ...choice, probability: undefined };
  return {
    name,
    many,
    routes: routes.map(({ stages, basis }) => ({ stages, basis })),
    probability,
    ...typeOf(task, evaluator, routes),
    trim: evaluator.asAddress ? undefined : trimOf(evaluator, routes),
  };
}
