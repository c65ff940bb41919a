// How likely each block is to be content, from a second model that knows the first one's view and the kind of page.
import weights from '../../data/models/content.json' with { type: 'json' };
import { keepAlive } from '../page/memory.js';
import { NONE, perTree } from '../page/tree.js';
import { share } from '../values/statistics.js';
import { LEVELS, MOST_STEPS } from './block-features.js';
import { estimateOf, type Estimate } from './estimate.js';
import { kindOf } from './kind.js';
import { FeatureRow, Model } from './model.js';
import type { Span } from './text-index.js';

export const contentModel = new Model('content', weights);

/** The second model is not asked about a block that the first gives less or more than these. */
const OPEN = { from: 0.035, to: 0.985 };
const LIKELY = 0.6;
const FAR = 1000;
const row = new FeatureRow();

/** Describes blocks by the first model's scores for what stands around them. */
export class Neighbourhood {
  /** By block: the place of the nearest likely prose before and after it. */
  private readonly proseBefore: Int32Array;
  private readonly proseAfter: Int32Array;
  private readonly pageNames: string[];
  private readonly pageValues: number[];

  constructor(
    private readonly estimate: Estimate,
    kinds: Readonly<Record<string, number>>,
  ) {
    const { layout, scores, profile } = estimate;
    const { list } = layout.blocks;
    this.pageNames = [...Object.keys(profile), ...Object.keys(kinds)];
    this.pageValues = [...Object.values(profile), ...Object.values(kinds)];
    this.proseBefore = new Int32Array(list.length);
    this.proseAfter = new Int32Array(list.length);
    const isProse = (place: number): boolean => scores[place]! > LIKELY && list[place]!.prose > 0;
    for (let place = 0, last = NONE; place < list.length; place++) {
      this.proseBefore[place] = last;
      if (isProse(place)) last = place;
    }
    for (let place = list.length - 1, next = NONE; place >= 0; place--) {
      this.proseAfter[place] = next;
      if (isProse(place)) next = place;
    }
  }

  private meanIn(from: number, to: number): number {
    const { mass, layout } = this.estimate;
    return share(mass.between(from, to), layout.blocks.words.between(from, to));
  }

  rowOf(place: number): FeatureRow | undefined {
    const { layout, scores, mass, massOfGroup, body } = this.estimate;
    if (scores[place]! < OPEN.from || scores[place]! > OPEN.to) return undefined;
    const { list, words, linkWords } = layout.blocks;
    const { group, tagGroup, tailGroup, setting } = list[place]!;
    layout.describe(place, row.clear());
    row.put('score', scores[place]!);
    row.put('score', place > 0 ? scores[place - 1]! : 0, 'previous');
    row.put('score', place + 1 < list.length ? scores[place + 1]! : 0, 'next');
    row.put('score', this.meanIn(place - 3, place), 'before');
    row.put('score', this.meanIn(place + 1, place + 4), 'after');
    row.put('score', this.meanIn(place - 12, place), 'long before');
    row.put('score', this.meanIn(place + 1, place + 13), 'long after');
    row.put('score', share(massOfGroup.get(group)!, group.words), 'group');
    row.put('share of mass', share(massOfGroup.get(group)!, mass.total), 'group');
    row.put('score', share(massOfGroup.get(tagGroup)!, tagGroup.words), 'tag group');
    row.put('share of mass', share(massOfGroup.get(tagGroup)!, mass.total), 'tag group');

    row.put('score', share(massOfGroup.get(tailGroup)!, tailGroup.words), 'tail group');
    row.put('share of mass', share(massOfGroup.get(tailGroup)!, mass.total), 'tail group');

    let { container } = setting;
    for (const level of LEVELS) {
      row.put('score', this.meanIn(container.from, container.to), level);
      row.put('share of mass', share(mass.in(container), mass.total), level);
      container = container.parent ?? container;
    }
    // The largest part of the page that holds this block but not most of the content.
    let part: Span = { from: place, to: place + 1 };
    let steps = 0;
    for (
      container = setting.container;
      container.parent && steps < MOST_STEPS && mass.in(container) < mass.total / 2;
      steps++
    ) {
      part = container;
      container = container.parent;
    }
    row.put('steps to most mass', steps);
    row.put('score', this.meanIn(part.from, part.to), 'part');
    row.put('words', words.in(part), 'part');
    row.put('link share', share(linkWords.in(part), words.in(part)), 'part');
    row.put('score', this.meanIn(container.from, container.to), 'whole');
    row.put('blocks outside body', place < body.from ? place - body.from : Math.max(0, place + 1 - body.to));

    const heading = layout.headingBefore[place]!;
    row.put('score', heading === NONE ? 0 : scores[heading]!, 'heading');
    row.put('score', this.meanIn(heading + 1, layout.headingAfter[place]!), 'section');
    row.put('mass before', share(mass.between(0, place), mass.total));
    row.put('mass after', share(mass.between(place + 1, list.length), mass.total));
    row.put('mass since headline', mass.between(Math.min(layout.headline, place), place));
    row.put('blocks since prose', this.proseBefore[place] === NONE ? FAR : place - this.proseBefore[place]!);
    row.put('blocks until prose', this.proseAfter[place] === NONE ? FAR : this.proseAfter[place]! - place);
    for (let index = 0; index < this.pageNames.length; index++)
      row.put(this.pageNames[index]!, this.pageValues[index]!, 'page');
    return row;
  }
}

/** For each block of a page, the probability that it is content. */
export const blockScoresOf = perTree((tree) => {
  const estimate = estimateOf(tree);
  const neighbourhood = new Neighbourhood(estimate, kindOf({ tree }).probabilities);
  const scores = estimate.scores.slice();
  for (let place = 0; place < scores.length; place++) {
    const features = neighbourhood.rowOf(place);
    if (features) scores[place] = contentModel.probabilityOfRow(features);
  }
  keepAlive('analysis', neighbourhood, tree.size * 50);
  return scores;
});
