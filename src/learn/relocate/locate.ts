// Finds a field again, and says how likely that is to be right. training/models/repair.ts fits the two models.
import confidenceWeights from '../../../data/models/repair-confidence.json' with { type: 'json' };
import placeWeights from '../../../data/models/repair-places.json' with { type: 'json' };
import { Model, type Features } from '../../analysis/model.js';
import type { Print } from '../fingerprint/fingerprint.js';
import { findsOf } from '../fingerprint/parts.js';
import type { PageRegion } from '../view.js';
import { candidatesIn, placesOf, type Candidate, type Sought } from './candidates.js';
import { describe, type Described } from './features.js';
import { agree, amongRivals, besideFields, footprintOf, giveSameValues, overlap, type Footprint } from './rivals.js';
import { shortlist } from './shortlist.js';
import { isOtherFigure, isOtherText, showsOldRecords } from './vetoes.js';

/** Scores each candidate by itself. */
export const placeModel = new Model('repair-places', placeWeights);
/** Gives the probability that the best one is right, from its features and its lead over its rivals. */
export const confidenceModel = new Model('repair-confidence', confidenceWeights);

/** Below this probability, a find is not acted on. */
export const REPAIR_THRESHOLD = 0.65;

/** A rule that found something in this share of the holders is missed where it finds nothing. */
export const USUAL_FILL = 0.5;

const FRAMED_LINKS = 0.95;

export interface Scored {
  readonly features: Features;
  readonly footprint: Footprint;
  readonly score: number;
}

export interface Located extends Described {
  readonly probability: number;
  /** The best candidate that gives other values. */
  readonly rival?: Described & Pick<Scored, 'score'>;
  /** For a field with several rules: the print of one whose values were not found. */
  readonly lost?: Print;
}

/** A field whose place is known. */
export interface Claim {
  readonly sought: Sought;
  readonly candidate: Candidate;
}

/** A candidate with the features that do not depend on other fields. */
export interface Option extends Described {
  readonly amongRivals: Features;
}

const logOdds = (score: number): number => Math.log((score + 1e-6) / (1 - score + 1e-6));

/** What the confidence model is told of some candidates, the best first. */
export function confidenceFeatures([best, ...others]: readonly Scored[]): Features {
  const { score, footprint, features } = best!;
  const rivals = others.filter((other) => !giveSameValues(footprint, other.footprint));
  const elsewhere = rivals.find((other) => !overlap(footprint, other.footprint));
  const [rival] = rivals;
  const leadOver = (other?: Scored): number => logOdds(score) - logOdds(other?.score ?? 0);
  return {
    ...features,
    score,
    rival: rival?.score,
    lead: leadOver(rival),
    leadElsewhere: leadOver(elsewhere),
    oldValuesLead: Number(features.oldValues) - Number(rival?.features.oldValues ?? 0),
  };
}

export function optionsIn(holders: readonly PageRegion[], sought: Sought): Option[] {
  const { current = [] } = sought;
  const candidates = shortlist(sought, candidatesIn(holders, sought));
  const isListed = (): boolean =>
    candidates.some((other) => agree(other, current) && overlap(footprintOf(other), footprintOf(current)));
  if (findsOf(current).length > 0 && !isListed()) candidates.push(current);
  const described = candidates.map((candidate) => describe(sought, candidate));
  return amongRivals(sought, described).map((features, at) => ({ ...described[at]!, amongRivals: features }));
}

/** Two fields may be read from one place only if they were before. */
function isFreeOf({ sought, candidate }: Claim, other: Sought, wanted: Candidate): boolean {
  const wereTwins = sought.print.samples.some((sample) => other.print.samples.includes(sample));
  const areFallbacks = sought.name === other.name && other.isFallback;
  return wereTwins || areFallbacks || !agree(candidate, wanted);
}

/** The options that no other field has taken, with all their features. */
export function freeOptions(
  sought: Sought,
  options: readonly Option[],
  claims: readonly Claim[],
): (Omit<Scored, 'score'> & { option: Option })[] {
  const free = options.filter(({ candidate }) => claims.every((claim) => isFreeOf(claim, sought, candidate)));
  const found = claims.map(({ candidate }) => candidate);
  return besideFields(free, found).map((features, at) => {
    const option = free[at]!;
    return { option, footprint: footprintOf(option.candidate), features: { ...option.amongRivals, ...features } };
  });
}

function bestOf(sought: Sought, options: readonly Option[], claims: readonly Claim[]): Located | undefined {
  const ranked = freeOptions(sought, options, claims)
    .map((free) => ({ ...free, score: placeModel.probability(free.features) }))
    .sort((a, b) => b.score - a.score);
  // No corpus labels lists of links, so a plain rule takes those that stand between the same two texts as before.
  const isLinkList = sought.isAddress && sought.many;
  const framed = isLinkList && ranked.find(({ features }) => features.sameBefore && features.sameAfter);
  if (framed) return { ...framed.option, probability: FRAMED_LINKS };
  const [best] = ranked;
  if (!best) return undefined;
  const rival = ranked.find(({ footprint }) => !giveSameValues(best.footprint, footprint));
  return {
    ...best.option,
    probability: isOtherFigure(sought, best.option) ? 0 : confidenceModel.probability(confidenceFeatures(ranked)),
    rival: rival && { ...rival.option, score: rival.score },
  };
}

/** The surest chooses first, and then each again beside all the others. */
function locateEach(
  holders: readonly PageRegion[],
  fields: readonly Sought[],
  known: readonly Claim[],
): Map<Sought, Located> {
  const options = new Map(fields.map((field) => [field, optionsIn(holders, field)]));
  const located = new Map<Sought, Located>();
  const bestFor = (sought: Sought): { sought: Sought; best: Located }[] => {
    const claims = [...located]
      .filter(([other, { probability }]) => other !== sought && probability >= REPAIR_THRESHOLD)
      .map(([other, { candidate }]) => ({ sought: other, candidate }));
    const best = bestOf(sought, options.get(sought)!, [...known, ...claims]);
    return best ? [{ sought, best }] : [];
  };
  for (;;) {
    const waiting = fields.filter((sought) => !located.has(sought)).flatMap(bestFor);
    const [surest] = waiting.sort((a, b) => b.best.probability - a.best.probability);
    if (!surest) break;
    located.set(surest.sought, surest.best);
  }
  for (const sought of [...located.keys()].slice(0, -1))
    for (const { best } of bestFor(sought)) located.set(sought, best);
  if ([...located].some(([sought, found]) => showsOldRecords(sought, found))) {
    for (const [sought, found] of located)
      if (isOtherText(sought, found)) located.set(sought, { ...found, probability: 0 });
  }
  return located;
}

/** What the places of a field's rules give together: all their values, or in each holder the first that there is. */
function together(
  sought: Sought,
  places: readonly Sought[],
  located: ReadonlyMap<Sought, Located>,
): Located | undefined {
  const probabilityOf = (place: Sought): number => located.get(place)?.probability ?? 0;
  const sure = places.filter((place) => probabilityOf(place) >= REPAIR_THRESHOLD).map((place) => located.get(place)!);
  if (sure.length === 0) return places.flatMap((place) => located.get(place) ?? [])[0];
  const candidate = sure[0]!.candidate.map(({ holder }, at) => {
    const finds = sure.flatMap((place) => place.candidate[at]!.finds);
    return { holder, finds: sought.many ? finds.sort((a, b) => a.first - b.first) : finds.slice(0, 1) };
  });
  const whole = describe(sought, candidate);
  const isMissed = ({ print }: Sought): boolean =>
    sought.many ? print.fill >= USUAL_FILL : whole.features.fillGap >= print.fill / 2;
  const lost = places.find((place) => probabilityOf(place) < REPAIR_THRESHOLD && isMissed(place));
  const probability = lost ? probabilityOf(lost) : sure.reduce((product, place) => product * place.probability, 1);
  return { ...whole, probability, lost: lost?.print };
}

/** Finds several fields of the same holders. A field that has no candidate is left out. */
export function locateFields(
  holders: readonly PageRegion[],
  fields: readonly Sought[],
  known: readonly Claim[] = [],
): Map<Sought, Located> {
  const places = fields.map(placesOf);
  const located = locateEach(holders, places.flat(), known);
  return new Map(
    fields.flatMap((sought, at) => {
      const best = located.get(sought) ?? together(sought, places[at]!, located);
      return best ? [[sought, best] as const] : [];
    }),
  );
}
