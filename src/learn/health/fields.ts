// Examines the fields of one holder. Where one looks suspicious, it is sought afresh, as a second opinion.
import { quote } from '../../syntax/problem.js';
import type { Part } from '../fingerprint/parts.js';
import { soughtOf, type Candidate, type Sought } from '../relocate/candidates.js';
import { agree, EVEN_SCORE, locateFields, SURE, type Located } from '../relocate/locate.js';
import { weigh, type Weighed } from '../relocate/resemblance.js';
import { lettersOf, spread } from '../view.js';
import { findsOf, partsIn, type Fault, type Scene } from './diagnosis.js';
import { chanceOfFill, changeOfKind, changeOfLabel, hasMoved, sampleOf, UNLIKELY } from './symptoms.js';

interface Patient {
  readonly part: Part;
  readonly sought: Sought;
  readonly candidate: Candidate;
  /** Absent if it finds nothing. */
  readonly current?: Weighed;
}

export const MOST_HOLDERS_READ = 16;
/** How much better another place must fit than the one that the rule reads. */
const LEAD = { sameLayout: 3, convincing: 2, redesigned: 0.5 } as const;
const CONVINCING_SCORE = EVEN_SCORE + 2;
/** On a page that is built as before, a field is more likely absent than moved. */
const SURE_ON_SAME_LAYOUT = 0.95;
const FEWEST_OLD_VALUES = 3;
const STRAY_OLD_VALUES = 0.1;
const WIDEST_FILL_GAP = 0.2;
const WIDEST_COUNT_GAP = 1;

/** Whether the page still shows most of several old values, and the rule finds hardly any of them. */
function missesOldValues({ sought: { print }, current }: Patient, { view }: Scene): boolean {
  const shown = print.samples.filter((sample) => view.letters.includes(lettersOf(sample)));
  return (
    shown.length >= FEWEST_OLD_VALUES &&
    2 * shown.length > print.samples.length &&
    current!.clues.oldValues < STRAY_OLD_VALUES
  );
}

function isSuspicious(patient: Patient, scene: Scene): boolean {
  const { current } = patient;
  const { print } = patient.sought;
  if (!current || scene.isRedesigned || missesOldValues(patient, scene)) return true;
  const { now, clues } = current;
  const isThin = clues.fillGap > WIDEST_FILL_GAP || clues.countGap > WIDEST_COUNT_GAP;
  return isThin || hasMoved(print.place!, now.place!) || changeOfKind(print, now) !== undefined;
}

function isBetter(best: Located, { sought, candidate, current }: Patient, { isRedesigned }: Scene): boolean {
  const isLost = !current && chanceOfFill(sought.print, 0, candidate.length) < UNLIKELY;
  if (best.confidence < (isRedesigned || isLost ? SURE : SURE_ON_SAME_LAYOUT) || agree(best.candidate, candidate))
    return false;
  // Where both wordings were the same when the rule was made, nothing said that it read the right one.
  const isOpen = sought.print.place!.echo === 'same' || best.clues.oldValues > (current?.clues.oldValues ?? 0);
  if (best.isRewording && isRedesigned && isOpen) return true;
  if (!current) return true;
  const lead = !isRedesigned
    ? LEAD.sameLayout
    : sought.many || current.score < CONVINCING_SCORE
      ? LEAD.redesigned
      : LEAD.convincing;
  return best.score - current.score >= lead;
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

function faultOf(patient: Patient, field: Located | undefined, scene: Scene): Fault | undefined {
  const { sought, candidate, current } = patient;
  if (field && isBetter(field, patient, scene)) {
    const isPartlyRight = current && !current.now.samples.every((sample) => !field.now.samples.includes(sample));
    return { status: isPartlyRight ? 'degraded' : 'broken', evidence: contrast(candidate, field.candidate), field };
  }
  if (!current) {
    const evidence = 'the rule finds nothing, and the layout has changed';
    return scene.isRedesigned ? { status: 'broken', evidence, isAbsence: true, field } : undefined;
  }
  const { print } = sought;
  // A search that ends where the suspect rule does is no help in mending it.
  const elsewhere = field && agree(field.candidate, candidate) ? undefined : field;
  const [kind, label] = [changeOfKind(print, current.now), changeOfLabel(print.place!, current.now.place!)];
  const isUnconfirmed = scene.isRedesigned && !(field && field.confidence >= SURE && agree(field.candidate, candidate));
  if (kind && (label || isUnconfirmed))
    return { status: 'broken', evidence: [kind, label].filter(Boolean).join('; '), field: elsewhere };
  if (current.clues.linkGap === 1 && current.clues.lengthGap > 1 && current.clues.sameSteps + current.clues.marks < 2)
    return {
      status: 'broken',
      evidence: `the rule now reads another element, with ${sampleOf(current.now)}`,
      field: elsewhere,
    };
  if (isUnconfirmed && current.score < EVEN_SCORE) {
    const evidence = label ?? `the layout has changed, and ${sampleOf(current.now)} is unlike the old values`;
    return { status: 'broken', evidence, field };
  }
  return undefined;
}

export function faultsOfFields(scene: Scene, holder: Part['holder']): [Part, Fault][] {
  const patients = partsIn(scene, holder)
    .filter(([part]) => part.kind === 'field')
    .map(([part, print]): Patient => {
      const sought = soughtOf(part, print);
      const candidate = spread(scene.findings.get(part)!, MOST_HOLDERS_READ);
      return { part, sought, candidate, current: findsOf(candidate).length > 0 ? weigh(sought, candidate) : undefined };
    });
  const holders = patients[0]?.candidate.map((finding) => finding.holder) ?? [];
  const suspects = holders.length > 0 ? patients.filter((patient) => isSuspicious(patient, scene)) : [];
  const located = locateFields(
    holders,
    suspects.map(({ sought }) => sought),
    patients.filter((patient) => !suspects.includes(patient)),
  );
  return suspects.flatMap((patient): [Part, Fault][] => {
    const fault = faultOf(patient, located.get(patient.sought), scene);
    return fault ? [[patient.part, fault]] : [];
  });
}
