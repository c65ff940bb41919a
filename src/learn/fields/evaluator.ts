// How well routes do on the examples, and how believable their finds are where no example tells.
import { isStruck } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { remember } from '../../values/lazy.js';
import { applyStages, textIn } from '../plan/apply.js';
import { classesOf } from '../selectors/marks.js';
import { regionHolds, type PageRegion } from '../view.js';
import { costOf, type Candidate } from './candidates.js';
import { asTyped, isWanted, valueIn, type Wanted } from './wanted.js';

/** What one record says about a field. */
export interface Lesson {
  readonly region: PageRegion;
  readonly wanted: readonly Wanted[];
  /** Whether the field has no values but these. */
  readonly isComplete: boolean;
  readonly excluded?: readonly NodeId[];
}

export interface Verdict {
  /** Lower is better. It is on the scale of a route's cost. */
  readonly loss: number;
  /** The values that were not found. */
  readonly missed: readonly { readonly lesson: Lesson; readonly wanted: Wanted }[];
  readonly wrongCount: number;
}

const LOSS = {
  imperfectLesson: 12,
  missedShare: 20,
  wrongShare: 26,
  /** The first of several different matches is right, which may be luck. */
  ambiguity: 1.6,
  repeatedValue: 0.3,
  repeatedListValue: 3,
  otherPunctuation: 0.7,
  furtherRoute: 1,
  /** In some record, a look-alike stands before the value. */
  intruder: 1.5,
} as const;

/** For records without an example: the loss if every one of them fared like this. */
const UNLABELLED_LOSS = { nothingFound: 9, otherElement: 12, otherShape: 14, ambiguity: 2 } as const;

/** A route that finds this many times more than was wanted is not worth comparing value by value. */
const HOPELESS_EXCESS = 20;
const MOST_FINDS_SIFTED = 60;

function shapeDistance(a: string, b: string): number {
  const digitShare = (text: string): number => text.replace(/\D/g, '').length / (text.length || 1);
  const lengthRatio = Math.abs(Math.log2((a.length + 4) / (b.length + 4)));
  const figuresIn = (text: string): number => text.match(/\d+(?:[.,]\d+)*/g)?.length ?? 0;
  const isOtherFigure = digitShare(a) > 0.4 && figuresIn(a) !== figuresIn(b);
  return Math.min(
    1,
    Math.abs(digitShare(a) - digitShare(b)) + Math.max(0, lengthRatio - 1) / 4 + (isOtherFigure ? 0.3 : 0),
  );
}

const elementOf = ({ view, first }: PageRegion): NodeId => (view.tree.isText(first) ? view.tree.parent[first]! : first);

/** An element's tag and classes, and whether it is struck through. */
function styleOf(found: PageRegion): string {
  const { view } = found;
  const element = elementOf(found);
  const isCrossedOut = [element, view.tree.parent[element]!].some((node) => node > 0 && isStruck(view.tree, node));
  return [view.tree.name(element), isCrossedOut, ...classesOf(view, element)].join();
}

function isExcluded(found: PageRegion, { excluded = [] }: Lesson): boolean {
  return excluded.some((node) => regionHolds(found, node) || found.view.holds(node, found.first));
}

/** Whether a find is the next one over again, as with a `span` in a `span`. */
function onlyWraps(outer: PageRegion, inner: PageRegion | undefined): boolean {
  if (!inner || outer.text !== undefined) return false;
  return regionHolds(outer, inner.first) && textIn(outer) === textIn(inner);
}

function isSameKind(a: PageRegion, b: PageRegion): boolean {
  const [classes, others] = [classesOf(a.view, elementOf(a)), classesOf(b.view, elementOf(b))];
  if (classes.length + others.length > 0) return classes.some((name) => others.includes(name));
  const tagsAbove = (found: PageRegion): string =>
    [elementOf(found), found.view.tree.parent[elementOf(found)]!]
      .map((node) => found.view.tree.name(Math.max(0, node)))
      .join();
  return tagsAbove(a) === tagsAbove(b);
}

export class Evaluator {
  private readonly finds = new Map<PageRegion, Map<Candidate, PageRegion[]>>();
  private readonly typedForms = new Map<string, string>();
  private readonly met = new Map<Lesson, Map<string, Wanted[]>>();

  constructor(
    readonly lessons: readonly Lesson[],
    private readonly unlabelled: readonly PageRegion[],
    readonly many: boolean,
    readonly asAddress: boolean,
  ) {}

  /** Everything that the routes match, of which a field with one value takes the first. */
  matches(routes: readonly Candidate[], region: PageRegion): PageRegion[] {
    const known = remember(this.finds, region, () => new Map<Candidate, PageRegion[]>());
    const findsOf = (route: Candidate): PageRegion[] => remember(known, route, () => applyStages(region, route.stages));
    if (routes.length === 1) return findsOf(routes[0]!);
    if (!this.many) return routes.map(findsOf).find((found) => found.length > 0) ?? [];
    const all = routes.flatMap(findsOf).map((found) => [`${found.first} ${found.text}`, found] as const);
    return [...new Map(all).values()];
  }

  /** The loss that routes have before any page is looked at. */
  static costOf(routes: readonly Candidate[]): number {
    return routes.reduce((sum, route) => sum + costOf(route), (routes.length - 1) * LOSS.furtherRoute);
  }

  judge(routes: readonly Candidate[]): Verdict {
    const verdicts = this.lessons.map((lesson) => this.judgeLesson(lesson, this.matches(routes, lesson.region)));
    return {
      loss: verdicts.reduce((sum, { loss }) => sum + loss, Evaluator.costOf(routes)),
      missed: verdicts.flatMap(({ missed }) => missed),
      wrongCount: verdicts.reduce((sum, { wrongCount }) => sum + wrongCount, 0),
    };
  }

  private judgeLesson(lesson: Lesson, matches: readonly PageRegion[]): Verdict {
    const { wanted, isComplete } = lesson;
    const taken = this.many ? matches : matches.slice(0, 1);
    const isHopeless = isComplete && taken.length > HOPELESS_EXCESS * (wanted.length + 1);
    const waiting = new Set(wanted);
    let wrongCount = isHopeless ? taken.length : 0;
    let blemishes = this.many ? 0 : this.ambiguityOf(matches);
    for (const found of isHopeless ? [] : taken) {
      const fitting = this.valuesMet(lesson, found);
      const fresh = fitting.find((value) => waiting.has(value));
      if (fresh) {
        waiting.delete(fresh);
        const isVerbatim = this.asAddress || fresh.typed || this.asTyped(textIn(found)) === this.asTyped(fresh.text);
        if (!isVerbatim) blemishes += LOSS.otherPunctuation / wanted.length;
      } else if (fitting.length > 0) blemishes += LOSS.repeatedListValue / wanted.length;
      else if (isComplete || isExcluded(found, lesson)) wrongCount++;
    }
    const errors =
      (waiting.size && (LOSS.missedShare * waiting.size) / wanted.length) +
      (wrongCount && (LOSS.wrongShare * wrongCount) / taken.length);
    return {
      loss: blemishes / this.lessons.length + (errors && errors + LOSS.imperfectLesson),
      missed: [...waiting].map((value) => ({ lesson, wanted: value })),
      wrongCount,
    };
  }

  private asTyped(text: string): string {
    return remember(this.typedForms, text, () => asTyped(text));
  }

  /** The lesson's values that a find reads as. Thousands of routes find the same few things. */
  private valuesMet(lesson: Lesson, found: PageRegion): Wanted[] {
    const known = remember(this.met, lesson, () => new Map<string, Wanted[]>());
    return remember(known, `${found.first} ${found.last} ${found.text}`, () =>
      lesson.wanted.filter((value) => isWanted(found, value, this.asAddress)),
    );
  }

  private ambiguityOf(matches: readonly PageRegion[]): number {
    if (matches.length < 2) return 0;
    const [first, ...others] = matches.slice(0, 4).map((found) => valueIn(found, this.asAddress));
    return others.every((text) => text === first) ? LOSS.repeatedValue : LOSS.ambiguity + Math.log10(matches.length);
  }

  /** Finds in records without an example that come before one which looks just like the examples, and do not. */
  private intrudersOf(routes: readonly Candidate[]): PageRegion[] {
    if (this.many) return [];
    const crowds = this.unlabelled.map((region) => this.matches(routes, region)).filter(({ length }) => length > 1);
    if (crowds.length === 0) return [];
    const styles = new Set(this.modelsOf(routes).map(styleOf));
    const isAlike = (found: PageRegion): boolean => styles.has(styleOf(found));
    return crowds.flatMap((crowd) => (!isAlike(crowd[0]!) && crowd.slice(1, 4).some(isAlike) ? crowd[0]! : []));
  }

  private modelsOf(routes: readonly Candidate[]): PageRegion[] {
    const shown = this.lessons.filter(({ wanted }) => wanted.length > 0);
    return shown.flatMap(({ region }) => this.matches(routes, region).slice(0, 1));
  }

  /** What a route finds and should not. */
  straysOf(route: Candidate): PageRegion[] {
    const wrong = this.lessons.flatMap((lesson) => {
      const taken = this.matches([route], lesson.region).slice(0, this.many ? MOST_FINDS_SIFTED : 1);
      const isUnwanted = (found: PageRegion): boolean =>
        !lesson.wanted.some((one) => isWanted(found, one, this.asAddress));
      return taken.filter(
        (found, at) =>
          ((lesson.isComplete || isExcluded(found, lesson)) && isUnwanted(found)) || onlyWraps(found, taken[at + 1]),
      );
    });
    return [...wrong, ...this.intrudersOf([route])];
  }

  /** Grows as the routes find nothing in the other records, or things that do not resemble the examples. */
  unlabelledLoss(routes: readonly Candidate[]): number {
    if (this.unlabelled.length === 0) return 0;
    const models = this.modelsOf(routes);
    const texts = models.map((model) => valueIn(model, this.asAddress));
    const losses = this.unlabelled.map((region) => {
      const matches = this.matches(routes, region);
      const text = matches[0] && valueIn(matches[0], this.asAddress);
      if (text === undefined) return UNLABELLED_LOSS.nothingFound;
      const distance = text ? Math.min(1, ...texts.map((model) => shapeDistance(model, text))) : 0.5;
      return (
        UNLABELLED_LOSS.otherShape * distance +
        (models.some((model) => isSameKind(model, matches[0]!)) ? 0 : UNLABELLED_LOSS.otherElement) +
        (!this.many && matches.length > 1 ? UNLABELLED_LOSS.ambiguity : 0)
      );
    });
    const intrusion = this.intrudersOf(routes).length > 0 ? LOSS.intruder : 0;
    return losses.reduce((sum, loss) => sum + loss) / losses.length + intrusion;
  }
}
