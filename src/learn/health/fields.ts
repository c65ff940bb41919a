// Examines the fields of one holder. Where one looks suspicious, it is sought afresh, as a second opinion.
import { quote } from '../../syntax/problem.js';
import { spread } from '../../values/groups.js';
import { findsOf, type Part } from '../fingerprint/parts.js';
import { hasMoved } from '../fingerprint/place.js';
import { soughtOf, type Candidate, type Sought } from '../relocate/candidates.js';
import { describe, type Described } from '../relocate/features.js';
import { locateFields, REPAIR_THRESHOLD, USUAL_FILL, type Located } from '../relocate/locate.js';
import { agree } from '../relocate/rivals.js';
import { lettersOf } from '../view.js';
import { partsIn, type Fault, type PageState } from './diagnosis.js';
import { chanceOfFill, changeOfKind, changeOfLabel, sampleOf, UNLIKELY } from './symptoms.js';

interface FieldState {
  readonly part: Part;
  readonly sought: Sought;
  readonly candidate: Candidate;
  /** Absent if it finds nothing. */
  readonly current?: Described;
}

const MOST_HOLDERS_READ = 16;
/** What a rule finds on a redesigned page is taken for wrong below this probability. */
const LEAST_PROBABILITY = 0.3;
/** On a page that is built as before, a field is more likely absent than moved. */
const THRESHOLD_ON_SAME_LAYOUT = 0.95;
const FEWEST_OLD_VALUES = 3;
const STRAY_OLD_VALUES = 0.1;
const WIDEST_FILL_GAP = 0.2;
const WIDEST_COUNT_GAP = 1;

/** Whether the page still shows most of several old values, and the rule finds hardly any of them. */
function missesOldValues({ sought: { print }, current }: FieldState, { view }: PageState): boolean {
  const shown = print.samples.filter((sample) => view.letters.includes(lettersOf(sample)));
  return (
    shown.length >= FEWEST_OLD_VALUES &&
    2 * shown.length > print.samples.length &&
    current!.features.oldValues < STRAY_OLD_VALUES
  );
}

/** Whether fewer of the rules that gather a field's values find some than used to. */
function hasIdleRule({ sought: { many, print }, candidate }: FieldState): boolean {
  const usual = (many && print.rules?.filter(({ fill }) => fill >= USUAL_FILL)) || [];
  return new Set(findsOf(candidate).map(({ rule }) => rule)).size < usual.length;
}

function isSuspicious(state: FieldState, pageState: PageState): boolean {
  const { current } = state;
  const { print } = state.sought;
  if (!current || pageState.isRedesigned || missesOldValues(state, pageState) || hasIdleRule(state)) return true;
  const { now, features } = current;
  const isThin = features.fillGap > WIDEST_FILL_GAP || features.countGap > WIDEST_COUNT_GAP;
  return isThin || hasMoved(print.place!, now.place!) || changeOfKind(print, now) !== undefined;
}

function isBetter(best: Located, state: FieldState, { isRedesigned }: PageState): boolean {
  const { sought, candidate, current } = state;
  const isLost = !current && chanceOfFill(sought.print, 0, candidate.length) < UNLIKELY;
  const hasLabelMoved = best.features.label && !current?.features.label;
  const threshold =
    isRedesigned || isLost || hasLabelMoved || hasIdleRule(state) ? REPAIR_THRESHOLD : THRESHOLD_ON_SAME_LAYOUT;
  return best.probability >= threshold && !agree(best.candidate, candidate);
}

/** The first holder in which the two places give other values. */
function contrast(candidate: Candidate, other: Candidate): string {
  const textsOf = (findings: Candidate, at: number): string[] => findings[at]!.finds.map(({ value }) => value);
  const at = candidate.findIndex((_, index) => textsOf(candidate, index).join() !== textsOf(other, index).join());
  const [found, seen] = [textsOf(candidate, Math.max(0, at)), textsOf(other, Math.max(0, at))];
  const shown = (texts: string[], others: string[]): string => {
    const text = texts.find((each) => !others.includes(each)) ?? texts[0];
    if (text === undefined) return 'nothing';
    return texts.length > 1 ? `${texts.length} values such as ${quote(text, 40)}` : quote(text, 40);
  };
  return `the rule finds ${shown(found, seen)} where the page has ${shown(seen, found)}`;
}

function faultOf(state: FieldState, field: Located | undefined, pageState: PageState): Fault | undefined {
  const { sought, candidate, current } = state;
  if (field && isBetter(field, state, pageState)) {
    const isPartlyRight = current && !current.now.samples.every((sample) => !field.now.samples.includes(sample));
    return { status: isPartlyRight ? 'degraded' : 'broken', evidence: contrast(candidate, field.candidate), field };
  }
  if (!current) {
    const evidence = 'the rule finds nothing, and the layout has changed';
    // A front page has little layout to tell by, and without its departments nothing is read at all.
    const { hidden, options } = state.part.pattern;
    const isMenuLost = hidden && options.count === 'many' && sought.print.fill === 1;
    return pageState.isRedesigned || isMenuLost ? { status: 'broken', evidence, isAbsence: true, field } : undefined;
  }
  const { print } = sought;
  // A search that ends where the suspect rule does is no help in repairing it.
  const elsewhere = field && agree(field.candidate, candidate) ? undefined : field;
  const [kind, label] = [changeOfKind(print, current.now), changeOfLabel(print.place!, current.now.place!)];
  const probability = field && !elsewhere ? field.probability : 0;
  const isUnconfirmed = pageState.isRedesigned && probability < REPAIR_THRESHOLD;
  if (kind && (label || isUnconfirmed))
    return { status: 'broken', evidence: [kind, label].filter(Boolean).join('; '), field: elsewhere };
  const { linkGap, lengthGap, sameSteps, marks } = current.features;
  if (linkGap === 1 && lengthGap > 1 && !(sameSteps && marks === 1)) {
    const evidence = `the rule now reads another element, with ${sampleOf(current.now)}`;
    return { status: 'broken', evidence, field: elsewhere };
  }
  if (!isUnconfirmed) return undefined;
  if (field?.lost) {
    const evidence = `the layout has changed, and no rule finds a value like ${sampleOf(field.lost)}`;
    return { status: 'degraded', evidence, field };
  }
  const isPlausible = probability >= LEAST_PROBABILITY || (elsewhere?.rival?.score ?? 0) >= LEAST_PROBABILITY;
  const isUncertain = isPlausible || !hasMoved(print.place!, current.now.place!);
  const evidence = `the layout has changed, and ${sampleOf(current.now)} ${isUncertain ? 'may be another value' : 'is unlike the old values'}`;
  return { status: isUncertain ? 'degraded' : 'broken', evidence: label ?? evidence, field, isUncertain };
}

export function faultsOfFields(pageState: PageState, holder: Part['holder']): [Part, Fault][] {
  const states = partsIn(pageState, holder)
    .filter(([part]) => part.kind === 'field')
    .map(([part, print]): FieldState => {
      const candidate = spread(pageState.findings.get(part)!, MOST_HOLDERS_READ);
      const sought = { ...soughtOf(part, print), current: candidate };
      return {
        part,
        sought,
        candidate,
        current: findsOf(candidate).length > 0 ? describe(sought, candidate) : undefined,
      };
    });
  const holders = states[0]?.candidate.map((finding) => finding.holder) ?? [];
  const suspects = holders.length > 0 ? states.filter((state) => isSuspicious(state, pageState)) : [];
  const located = locateFields(
    holders,
    suspects.map(({ sought }) => sought),
    states.filter((state) => !suspects.includes(state)),
  );
  return suspects.flatMap((state): [Part, Fault][] => {
    const fault = faultOf(state, located.get(state.sought), pageState);
    return fault ? [[state.part, fault]] : [];
  });
}
