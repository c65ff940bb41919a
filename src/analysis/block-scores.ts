// How likely each block is to be content. A first model judges it alone, and a second by the first's view of the page.
import firstWeights from '../../data/models/blocks.json' with { type: 'json' };
import secondWeights from '../../data/models/content.json' with { type: 'json' };
import { NONE, perTree } from '../page/tree.js';
import { layoutOf, LEVELS, share, type Layout } from './block-features.js';
import { DECLARED_COUNT, Sums, type Container, type Group } from './blocks.js';
import { FeatureRow, Model } from './model.js';
import { Declared, Named } from './roles.js';

export const blockModel = new Model('blocks', firstWeights);
export const contentModel = new Model('content', secondWeights);

/** The second model is not asked about a block that the first gives less than this. */
export const HOPELESS = 0.02;
const [firstRow, secondRow] = [new FeatureRow(), new FeatureRow()];
const PROFILED = (['comments', 'post', 'product', 'card', 'profile'] as const).map(
  (role) => [role, DECLARED_COUNT + Math.log2(Named[role])] as const,
);

export function firstRowOf(layout: Layout, place: number): FeatureRow {
  layout.describe(place, firstRow.clear());
  return firstRow;
}

/** A page as the first model sees it. */
export class Estimate {
  /** The words that are expected to be content. */
  readonly mass: Sums;
  /** What that content is like, which tells the kind of page. */
  readonly profile: [name: string, value: number][];
  /** The container with the most content and the least else. */
  readonly body: Container;
  private readonly sums: Sums;
  private readonly massOfGroup = new Map<Group, number>();
  /** By block: the place of the nearest likely prose before and after it. */
  private readonly proseBefore: Int32Array;
  private readonly proseAfter: Int32Array;

  constructor(
    readonly layout: Layout,
    readonly scores: Float32Array,
  ) {
    const { list, containers, words } = layout.blocks;
    this.mass = new Sums(list, (block, place) => block.words * scores[place]!);
    this.sums = new Sums(list, (_, place) => scores[place]!);
    const add = (group: Group, mass: number): unknown =>
      this.massOfGroup.set(group, (this.massOfGroup.get(group) ?? 0) + mass);
    this.proseBefore = new Int32Array(list.length);
    this.proseAfter = new Int32Array(list.length);
    const isProse = (place: number): boolean => scores[place]! > 0.6 && list[place]!.prose > 0;
    for (let place = 0, last = NONE; place < list.length; place++) {
      const block = list[place]!;
      add(block.group, block.words * scores[place]!);
      add(block.tagGroup, block.words * scores[place]!);
      this.proseBefore[place] = last;
      if (isProse(place)) last = place;
    }
    for (let place = list.length - 1, next = NONE; place >= 0; place--) {
      this.proseAfter[place] = next;
      if (isProse(place)) next = place;
    }
    const gainOf = (container: Container): number => 2 * this.mass.in(container) - words.in(container);
    this.body = containers.reduce((best, container) => (gainOf(container) >= gainOf(best) ? container : best));
    this.profile = this.findProfile();
  }

  private findProfile(): Estimate['profile'] {
    const { layout, scores, mass, body } = this;
    const { list, containers, words, prose } = layout.blocks;
    const roles = new Float64Array(PROFILED.length);
    let [links, prices, dates, headings, linkedHeadings, inArticle, inMain, proseMass] = [0, 0, 0, 0, 0, 0, 0, 0];
    for (let place = 0; place < list.length; place++) {
      const [block, score] = [list[place]!, scores[place]!];
      links += score * block.linkWords;
      proseMass += score * block.prose;
      prices += score * layout.prices.between(place, place + 1);
      dates += score * layout.dates.between(place, place + 1);
      if (block.rank > 0) headings += score;
      if (block.rank > 0 && block.links > 0) linkedHeadings += score;
      if (block.setting.roles[Math.log2(Declared.article)]) inArticle += block.words;
      if (block.setting.roles[Math.log2(Declared.main)]) inMain += block.words;
      for (let role = 0; role < roles.length; role++)
        if (block.setting.roles[PROFILED[role]![1]]! > 1.5) roles[role]! += score * block.words;
    }
    const repeated = new Map<Group, number>();
    for (const container of containers)
      if (container.group.count > 2)
        repeated.set(container.group, (repeated.get(container.group) ?? 0) + mass.in(container));
    let [items, itemMass, largestGroup] = [0, 0, 0];
    for (const [{ count }, inside] of repeated) if (inside > itemMass) [items, itemMass] = [count, inside];
    for (const inside of this.massOfGroup.values()) largestGroup = Math.max(largestGroup, inside);
    return [
      ['words', words.total],
      ['mass', mass.total],
      ['mass share', share(mass.total, words.total)],
      ['prose kept', share(proseMass, prose.total)],
      ['prose share', share(proseMass, mass.total)],
      ['link share', share(links, mass.total)],
      ['block words', share(mass.total, this.sums.total)],
      ['prices', prices],
      ['dates', dates],
      ['headings', share(headings, this.sums.total)],
      ['linked headings', linkedHeadings],
      ['in article', share(inArticle, words.total)],
      ['in main', share(inMain, words.total)],
      ['items', items],
      ['in items', share(itemMass, mass.total)],
      ['in largest group', share(largestGroup, mass.total)],
      ['body purity', share(mass.in(body), words.in(body))],
      ...PROFILED.map(([role], index): [string, number] => [`in ${role}`, share(roles[index]!, mass.total)]),
    ];
  }

  rowOf(place: number): FeatureRow {
    const { layout, scores, mass, sums, body } = this;
    const { list, words } = layout.blocks;
    const block = list[place]!;
    const row = secondRow.clear();
    const meanIn = (from: number, to: number): number => share(mass.between(from, to), words.between(from, to));
    layout.describe(place, row);
    row.put('score', scores[place]!);
    row.put('score', scores[place - 1] ?? 0, 'previous');
    row.put('score', scores[place + 1] ?? 0, 'next');
    row.put('score', meanIn(place - 3, place), 'before');
    row.put('score', meanIn(place + 1, place + 4), 'after');
    row.put('score', meanIn(place - 12, place), 'long before');
    row.put('score', meanIn(place + 1, place + 13), 'long after');
    row.put('score', share(this.massOfGroup.get(block.group)!, block.group.words), 'group');
    row.put('share of mass', share(this.massOfGroup.get(block.group)!, mass.total), 'group');
    row.put('score', share(this.massOfGroup.get(block.tagGroup)!, block.tagGroup.words), 'tag group');
    row.put('share of mass', share(this.massOfGroup.get(block.tagGroup)!, mass.total), 'tag group');

    let { container } = block.setting;
    for (const level of LEVELS) {
      row.put('score', meanIn(container.from, container.to), level);
      row.put('share of mass', share(mass.in(container), mass.total), level);
      container = container.parent ?? container;
    }
    // The largest part of the page that holds this block but not most of the content.
    let [part, steps] = [{ from: place, to: place + 1 }, 0];
    for (
      container = block.setting.container;
      container.parent && mass.in(container) < mass.total / 2;
      container = container.parent, steps++
    )
      part = container;
    row.put('steps to most mass', steps);
    row.put('score', meanIn(part.from, part.to), 'part');
    row.put('words', words.in(part), 'part');
    row.put('link share', share(layout.blocks.linkWords.in(part), words.in(part)), 'part');
    row.put('score', meanIn(container.from, container.to), 'whole');
    row.put('blocks outside body', place < body.from ? place - body.from : Math.max(0, place + 1 - body.to));

    const heading = layout.headingBefore[place]!;
    row.put('score', scores[heading] ?? 0, 'heading');
    row.put('score', meanIn(heading + 1, layout.headingAfter[place]!), 'section');
    row.put('mass before', share(mass.between(0, place), mass.total));
    row.put('mass after', share(mass.between(place + 1, list.length), mass.total));
    const [before, after] = [this.proseBefore[place]!, this.proseAfter[place]!];
    row.put('blocks since prose', before === NONE ? 1000 : place - before);
    row.put('blocks until prose', after === NONE ? 1000 : after - place);
    for (const [name, value] of this.profile) row.put(name, value, 'page');
    return row;
  }
}

export function firstScoresOf(layout: Layout): Float32Array {
  const scores = new Float32Array(layout.blocks.list.length);
  for (let place = 0; place < scores.length; place++)
    scores[place] = blockModel.probabilityOfRow(firstRowOf(layout, place));
  return scores;
}

export const estimateOf = perTree((tree) => new Estimate(layoutOf(tree), firstScoresOf(layoutOf(tree))));

/** For each block of a page, the probability that it is content. */
export const blockScoresOf = perTree((tree) => {
  const estimate = estimateOf(tree);
  return estimate.scores.map((score, place) =>
    score < HOPELESS ? score : contentModel.probabilityOfRow(estimate.rowOf(place)),
  );
});
