// Weighs candidates by where they stand, on a page about one thing.
import { choose } from './choose.js';
import { markupNamesOf } from '../../analysis/markup-names.js';
import { surveyAround, type Survey } from './evidence/survey.js';
import type { Search } from './finders/find.js';
import type { Candidate } from './fit.js';

/** By `Region`. */
const REGION_FACTORS = { labelled: [1, 0.9, 0.6, 0.35], unlabelled: [1, 0.85, 0.45, 0.3] };
/** What is left of a weight far from the subject's name. A label keeps its meaning there. */
const FAR_FACTOR = { labelled: 0.75, unlabelled: 0.5 };
/** At this many lines below the subject's name, or a fifth as many above it, half of the nearness is gone. */
const HALFWAY_LINES = 30;
const ABOVE_SUBJECT = 5;
const PLACE_DEPTH = 4;
/** Several values in like places belong to several things, of which the first is most often the page's own. */
const CROWD = { size: 3, first: 0.75, later: 0.45 };

function placeOf({ page: { tree } }: Search, { target, rule, synonym = '', node }: Candidate): string {
  const names = markupNamesOf(tree);
  let place = `${target.name} ${rule} ${synonym}`;
  for (let holder = node, depth = 0; holder > 0 && depth < PLACE_DEPTH; holder = tree.parent[holder]!, depth++) {
    place += `/${tree.name(holder)}.${names.of(holder)[0] ?? ''}`;
  }
  return place.replace(/\d+/g, '');
}

function positionFactor({ outline, regions, subject }: Survey, { span, family, target }: Candidate): number {
  if (!span) return 1;
  const standing = family === 'label' || family === 'entity' ? 'labelled' : 'unlabelled';
  if (target.kind === 'name' && standing === 'unlabelled') return 1;
  const region = REGION_FACTORS[standing][regions[span.from]!]!;
  // Lists and long texts need room, and find it further down.
  if (subject === undefined || target.field.many || target.kind === 'prose') return region;
  const below = outline.runs[span.from]!.line - outline.runs[subject]!.line;
  const nearness = 1 / (1 + (below < 0 ? -below * ABOVE_SUBJECT : below) / HALFWAY_LINES);
  const far = FAR_FACTOR[standing];
  return region * (far + (1 - far) * nearness);
}

/** Weighs candidates by their region, and by their distance from the likeliest name among them. */
export function positioned(search: Search, candidates: readonly Candidate[]): Candidate[] {
  const [name] = choose(
    candidates.filter(({ target, family }) => target.kind === 'name' && family !== 'label'),
  ).values();
  const subject = name?.candidates.find(({ span }) => span)?.span!.from;
  const survey = subject === undefined ? search : surveyAround(search, subject);
  return candidates.map((candidate) => reweighed(candidate, positionFactor(survey, candidate)));
}

export function reweighed(candidate: Candidate, factor: number): Candidate {
  return factor === 1 ? candidate : { ...candidate, weight: candidate.weight * factor };
}

/** Gives each candidate its place, and weighs it by how many others share that. */
export function placed(search: Search, candidates: readonly Candidate[]): Candidate[] {
  const places = candidates.map((candidate) => placeOf(search, candidate));
  const keysAt = new Map<string, Set<string>>();
  for (const [index, place] of places.entries())
    keysAt.set(place, (keysAt.get(place) ?? new Set()).add(candidates[index]!.key));
  return candidates.map((candidate, index) => {
    const place = places[index]!;
    const keys = keysAt.get(place)!;
    const isFirst = keys.values().next().value === candidate.key;
    const isCrowded = keys.size >= CROWD.size && candidate.family !== 'title' && candidate.family !== 'address';
    const crowd = isCrowded ? (isFirst ? CROWD.first : CROWD.later) : isFirst ? 1 : 0.9;
    return { ...candidate, place, weight: candidate.weight * crowd };
  });
}
