// Learns a field again, from the places where it was found or from an example.
import { mean } from '../../values/statistics.js';
import { occurrencesShown } from '../fields/occurrences.js';
import type { Lesson } from '../fields/evaluator.js';
import { learnField } from '../fields/learn-field.js';
import { wantedOf } from '../fields/wanted.js';
import type { PickedValue } from '../example.js';
import type { Find, Finding, Part } from '../fingerprint/parts.js';
import { shapeOf } from '../fingerprint/values.js';
import { findsOf } from '../health/diagnosis.js';
import type { Examined } from '../health/examine.js';
import { soughtOf, type Sought } from '../relocate/candidates.js';
import { SURE, type Located } from '../relocate/locate.js';
import { lettersOf, spread, type PageRegion } from '../view.js';
import { Doubt, type Mending } from './mending.js';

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
function typicalOf({ candidate, now }: Located): Finding[] {
  const filled = candidate.filter(({ finds }) => finds.length > 0);
  const isUsual = ({ finds }: Finding): boolean => now.shapes.slice(0, 2).includes(shapeOf(finds[0]!.value));
  return spread(filled.some(isUsual) ? filled.filter(isUsual) : filled, MOST_LESSONS_A_PAGE);
}

function lessonsFromExample(holders: readonly PageRegion[], example: string, { many }: Sought): Lesson[] {
  for (const region of holders) {
    const wanted = wantedOf(region.view, example);
    if (occurrencesShown(region, wanted).length > 0) return [{ region, wanted: [wanted], isComplete: !many }];
  }
  throw new Doubt('its example is on none of the pages');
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

export function mendField(part: Part, pages: readonly Examined[], example?: string): Mending {
  const sought = soughtOf(part, pages[0]!.prints.get(part.pattern.name)!);
  const holders = pages.flatMap(({ findings }) => findings.get(part)!.map(({ holder }) => holder));
  const located = pages.flatMap(({ faults }) => faults.get(part)?.field ?? []);
  const sure = located.filter(({ confidence }) => confidence >= SURE);
  if (example === undefined && sure.length === 0) {
    const [best] = located
      .filter(({ confidence }) => confidence >= WORTH_A_GUESS)
      .sort((a, b) => b.confidence - a.confidence);
    throw new Doubt('no place on the pages clearly holds it', best?.now.samples[0]);
  }
  const stillRight = pages
    .filter(({ faults }) => !faults.has(part))
    .flatMap(({ findings }) =>
      spread(
        findings.get(part)!.filter(({ finds }) => finds.length > 0),
        2,
      ),
    );
  // Where each of several rules gave one value, the fingerprint knows only the first one's place.
  const isGathered = sought.many && part.pattern.rules.length > 1 && sought.print.count <= part.pattern.rules.length;
  const withSurvivors = ({ holder, finds }: Finding): Finding => {
    const old = pages
      .flatMap(({ findings }) => findings.get(part)!)
      .find((finding) => finding.holder === holder)!.finds;
    return { holder, finds: isGathered && old.length < part.pattern.rules.length ? [...finds, ...old] : finds };
  };
  const lessons =
    example === undefined
      ? [...sure.flatMap(typicalOf).map(withSurvivors), ...stillRight].map((finding) => lessonOf(finding, sought))
      : lessonsFromExample(holders, example, sought);
  const unlabelled = holders.filter((holder) => !lessons.some(({ region }) => region === holder));
  const field = learnField({ name: sought.name, many: sought.many, lessons, unlabelled, data: dataOf(pages) });
  if (!field) throw new Doubt('no rule finds its values', lessons[0]?.wanted[0]?.text);
  const expected = lessons.flatMap(({ wanted }) => wanted.map(({ text }) => text));
  return {
    routes: field.routes,
    isOne: !sought.many,
    confidence: example === undefined ? mean(sure.map(({ confidence }) => confidence)) : 1,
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
