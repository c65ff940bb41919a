// An unlabelled field that is recognised on some pages of a site keeps its seat on the others: where two restaurants
// show "Thai" and "Greek", the third one's "Basque" is a cuisine too, although no ontology lists it.
import { perTree, type Tree } from '../../page/tree.js';
import type { Choice } from './choose.js';
import { markupNamesOf } from '../../analysis/markup-names.js';
import { textIndexOf } from '../../analysis/text-index.js';
import { trimMarks } from '../../analysis/labels.js';
import { findOf, sightingAt, type Search } from './finders/find.js';
import { candidateOf, type Candidate } from './fit.js';
import type { Target } from './request/targets.js';

const WEIGHT = 0.5;
const MOST_ALIKE = 5;
const LEAST_SCORE = 0.3;
/** Of the pages on which the field was recognised, this share must agree on its seat. */
const LEAST_AGREEMENT = 0.5;

interface Seating {
  pages: number;
  /** The values seen in each seat, one for each page. */
  readonly values: Map<string, string[]>;
}

/** For each piece, its path of tags and classes, and how many earlier runs have that path. A menu's entries have no seat. */
const seatsOf = perTree((tree: Tree): (string | undefined)[] => {
  const { holders, runs } = textIndexOf(tree);
  const names = markupNamesOf(tree);
  const paths = new Int32Array(tree.size);
  for (const node of holders) {
    const name = names.of(node)[0] ?? '';
    let hash = Math.imul(paths[tree.parent[node]!]!, 31) + tree.tag[node]!;
    // Digits number the items of a page, and so differ between pages.
    for (let at = 0; at < name.length; at++) if (name[at]! > '9') hash = Math.imul(hash, 31) + name.charCodeAt(at);
    paths[node] = hash;
  }
  const counts = new Map<number, number>();
  const ranked = runs.map(({ node }) => {
    const path = paths[tree.parent[node]!]!;
    const rank = (counts.get(path) ?? 0) + 1;
    counts.set(path, rank);
    return { path, rank };
  });
  return ranked.map(({ path, rank }) => (counts.get(path)! <= MOST_ALIKE ? `${path} ${rank}` : undefined));
});

export class Seats {
  private readonly seatings = new Map<Target, Seating>();

  note({ outline }: Search, choices: readonly Choice[]): void {
    const fillsPiece = ({ span, text }: Candidate): boolean =>
      span !== undefined && span.to - span.from === 1 && text.length * 2 >= outline.runs[span.from]!.text.length;
    for (const { candidates, score } of choices) {
      const { target, key } = candidates[0]!;
      // A label moves with its value when a row above is missing, and so is the better guide.
      const isLabelled = candidates.some(({ family }) => family === 'label');
      const seated = candidates.filter(fillsPiece);
      if (score < LEAST_SCORE || isLabelled || seated.length === 0 || target.field.many || target.kind === 'image')
        continue;
      const seating = this.seatings.get(target) ?? { pages: 0, values: new Map<string, string[]>() };
      this.seatings.set(target, seating);
      seating.pages++;
      for (const seat of new Set(seated.flatMap(({ span }) => seatsOf(outline.tree)[span!.from] ?? []))) {
        seating.values.set(seat, [...(seating.values.get(seat) ?? []), key]);
      }
    }
  }

  candidatesOn(search: Search): Candidate[] {
    return [...this.seatings].flatMap(([target, { pages, values }]) => {
      const [[seat, keys] = ['', []]] = [...values]
        .filter(([, seen]) => new Set(seen).size > 1)
        .sort(([, a], [, b]) => b.length - a.length);
      const from = keys.length >= pages * LEAST_AGREEMENT ? seatsOf(search.page.tree).indexOf(seat) : -1;
      const piece = search.outline.runs[from];
      if (!piece || piece.isStruck) return [];
      const sighting = sightingAt(search, { from, to: from + 1 }, trimMarks(piece.text));
      return (
        candidateOf(findOf(sighting, { target, rule: 'same-place', family: 'template', weight: WEIGHT }), search) ?? []
      );
    });
  }
}
