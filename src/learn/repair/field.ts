// Learns a field again, from the places where it was found or from an example.
import { quote } from '../../syntax/problem.js';
import { spread } from '../../values/groups.js';
import { mean } from '../../values/statistics.js';
import { occurrencesShown } from '../fields/occurrences.js';
import type { Lesson } from '../fields/evaluator.js';
import { learnField } from '../fields/learn-field.js';
import { wantedOf } from '../fields/wanted.js';
import type { PickedValue } from '../example.js';
import { findsOf, type Find, type Finding, type Part } from '../fingerprint/parts.js';
import { shapeOf } from '../fingerprint/values.js';
import type { Examined } from '../health/examine.js';
import { sampleOf } from '../health/symptoms.js';
import { soughtOf, type Sought } from '../relocate/candidates.js';
import { REPAIR_THRESHOLD, type Located } from '../relocate/locate.js';
import { lettersOf, type PageRegion } from '../view.js';
import { Declined, type NewRules } from './new-rules.js';

const MOST_LESSONS_A_PAGE = 5;
const WORTH_A_GUESS = 0.25;

function pickOf({ view, first: node, value, attribute }: Find, { isAddress }: Sought): PickedValue {
  if (isAddress) return { node, address: true };
  if (attribute !== undefined) return { node, attribute };
  const start = view.text(node) === value ? -1 : view.text(node).indexOf(value);
  return start < 0 ? { node } : { node, span: [start, start + value.length] };
}

function lessonOf({ holder, finds }: Finding, sought: Sought): Lesson {
  const values = sought.many ? finds : finds.slice(0, 1);
  return { region: holder, wanted: values.map((find) => wantedOf(find.view, pickOf(find, sought))), isComplete: true };
}

/** In a list, one place can hold something else in a few records, so only those with a usual value teach. */
function typicalOf({ candidate, now }: Located, { print }: Sought): Finding[] {
  const filled = candidate.filter(({ finds }) => finds.length > 0);
  if (print.rules) return filled;
  const isUsual = ({ finds }: Finding): boolean => now.shapes.slice(0, 2).includes(shapeOf(finds[0]!.value));
  return spread(filled.some(isUsual) ? filled.filter(isUsual) : filled, MOST_LESSONS_A_PAGE);
}

function lessonsFromExample(holders: readonly PageRegion[], example: string, { many }: Sought): Lesson[] {
  for (const region of holders) {
    const wanted = wantedOf(region.view, example);
    if (occurrencesShown(region, wanted).length > 0) return [{ region, wanted: [wanted], isComplete: !many }];
  }
  throw new Declined('its example is on none of the pages');
}

/** The values on these pages and in the fingerprint. A rule must rest on none of them. */
function dataOf(pages: readonly Examined[]): Set<string> {
  const texts = pages.flatMap(({ findings, faults, prints }) => [
    ...[...prints.values()].flatMap(({ samples }) => samples),
    ...[...findings]
      .filter(([{ kind }]) => kind === 'field')
      .flatMap(([part, found]) => (faults.has(part) ? (faults.get(part)!.field?.candidate ?? []) : found))
      .flatMap(({ finds }) => finds.map(({ value }) => value)),
  ]);
  return new Set(texts.map(lettersOf));
}

/** Of addresses, the part after the folders that they share. Other values stay whole. */
export function tellingEnds(values: readonly string[]): string[] {
  const [first = ''] = values;
  const folders = URL.canParse(first) ? [...first.matchAll(/\//g)].map(({ index }) => first.slice(0, index + 1)) : [];
  const shared = folders.findLast((folder) => values.every((value) => value.startsWith(folder) && value !== folder));
  return values.map((value) => value.slice(shared?.length));
}

/** Says why none of the places that were found is likely enough. */
function declinedFor(located: readonly Located[]): Declined {
  const [best] = located.toSorted((a, b) => b.probability - a.probability);
  const guess = best && best.probability >= WORTH_A_GUESS ? best.now.samples[0] : undefined;
  if (best?.lost)
    return new Declined(`one of its rules found values like ${sampleOf(best.lost)}, and their place is lost`);
  if (!best || guess === undefined) return new Declined('no place on the pages is likely to hold it');
  const { rival, now, probability } = best;
  if (!rival || rival.score < WORTH_A_GUESS)
    return new Declined(`its likeliest place has a probability of only ${probability.toFixed(2)}`, guess);
  const firsts = tellingEnds([best, rival].map(({ candidate }) => findsOf(candidate)[0]!.value));
  const [one, other] = [now, rival.now].map(({ count }, at) =>
    count > 1 ? `${Math.round(count)} values from ${quote(firsts[at]!, 40)} on` : quote(firsts[at]!),
  );
  return new Declined(`it may be ${one} or ${other}`, guess);
}

export function repairField(part: Part, pages: readonly Examined[], example?: string): NewRules {
  const sought = soughtOf(part, pages[0]!.prints.get(part.pattern.name)!);
  const holders = pages.flatMap(({ findings }) => findings.get(part)!.map(({ holder }) => holder));
  const located = pages.flatMap(({ faults }) => faults.get(part)?.field ?? []);
  const sure = located.filter(({ probability }) => probability >= REPAIR_THRESHOLD);
  if (example === undefined && sure.length === 0) throw declinedFor(located);
  const stillRight = pages
    .filter(({ faults }) => !faults.has(part))
    .flatMap(({ findings }) =>
      spread(
        findings.get(part)!.filter(({ finds }) => finds.length > 0),
        2,
      ),
    );
  // A fingerprint with no print for each rule knows only the first one's place, so what the others still find stays.
  const isGathered =
    sought.many &&
    !sought.print.rules &&
    part.pattern.rules.length > 1 &&
    sought.print.count <= part.pattern.rules.length;
  const withSurvivors = ({ holder, finds }: Finding): Finding => {
    const old = pages
      .flatMap(({ findings }) => findings.get(part)!)
      .find((finding) => finding.holder === holder)!.finds;
    return { holder, finds: isGathered && old.length < part.pattern.rules.length ? [...finds, ...old] : finds };
  };
  const lessons =
    example === undefined
      ? [...sure.flatMap((field) => typicalOf(field, sought)).map(withSurvivors), ...stillRight].map((finding) =>
          lessonOf(finding, sought),
        )
      : lessonsFromExample(holders, example, sought);
  const unlabelled = holders.filter((holder) => !lessons.some(({ region }) => region === holder));
  const field = learnField({ name: sought.name, many: sought.many, lessons, unlabelled, data: dataOf(pages) });
  if (!field) throw new Declined('no rule finds its values', lessons[0]?.wanted[0]?.text);
  const expected = lessons.flatMap(({ wanted }) => wanted.map(({ text }) => text));
  return {
    routes: field.routes,
    isOne: !sought.many,
    probability: example === undefined ? mean(sure.map(({ probability }) => probability)) : 1,
    isMetBy: (findings) => {
      const found = findsOf(findings).map(({ value }) => lettersOf(value));
      const isFound = (text: string): boolean => found.some((letters) => letters.endsWith(lettersOf(text)));
      const isPadded =
        sought.many &&
        example === undefined &&
        lessons.some(({ region, wanted }) => countAt(findings, region) > 1.1 * wanted.length);
      return mean(expected.map((text) => Number(isFound(text)))) >= 0.9 && !isPadded;
    },
  };
}

function countAt(findings: readonly Finding[], { view, first }: PageRegion): number {
  return findings.find(({ holder }) => holder.view === view && holder.first === first)?.finds.length ?? 0;
}
