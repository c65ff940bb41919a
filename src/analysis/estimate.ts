// A first view of a page's content, from a model that judges each block by itself.
import weights from '../../data/models/blocks.json' with { type: 'json' };
import { perTree } from '../page/tree.js';
import { share } from '../values/statistics.js';
import { layoutOf, type Layout } from './block-features.js';
import { roleIndex, Sums, type Block, type Container, type Group } from './blocks.js';
import { FeatureRow, Model } from './model.js';

export const blockModel = new Model('blocks', weights);

const row = new FeatureRow();
const MENUS = [
  roleIndex('declared navigation'),
  roleIndex('declared footer'),
  roleIndex('named navigation'),
  roleIndex('named footer'),
];
const PROFILED = (
  [
    'declared article',
    'declared main',
    'named comments',
    'named post',
    'named product',
    'named card',
    'named profile',
  ] as const
).map((name) => ({ name, index: roleIndex(name) }));

/** A short link in a menu or footer that is the smaller part of its page. Such blocks are many, and need no model. */
function isMenuEntry({ words, linkWords, setting: { roles } }: Block): boolean {
  return words <= 5 && linkWords === words && MENUS.some((role) => roles[role]! > 1.6);
}

export function firstRowOf(layout: Layout, place: number): FeatureRow | undefined {
  if (isMenuEntry(layout.blocks.list[place]!)) return undefined;
  layout.describe(place, row.clear());
  return row;
}

export class Estimate {
  /** For each block, the probability that it is content. */
  readonly scores: Float32Array;
  /** The words that are expected to be content. */
  readonly mass: Sums;
  /** The same for each group of blocks. */
  readonly massOfGroup = new Map<Group, number>();
  /** The container with the most content and the least else. */
  readonly body: Container;
  /** What the content is like, as named figures. */
  readonly profile: Readonly<Record<string, number>>;

  constructor(readonly layout: Layout) {
    const { list, containers, words } = layout.blocks;
    const scores = (this.scores = new Float32Array(list.length));
    for (let place = 0; place < list.length; place++) {
      const features = firstRowOf(layout, place);
      if (!features) continue;
      scores[place] = blockModel.probabilityOfRow(features);
      const { group, tagGroup, tailGroup, words } = list[place]!;
      addTo(this.massOfGroup, group, words * scores[place]!);
      addTo(this.massOfGroup, tagGroup, words * scores[place]!);
      addTo(this.massOfGroup, tailGroup, words * scores[place]!);
    }
    this.mass = new Sums(list, (block, place) => block.words * scores[place]!);
    const gainOf = (container: Container): number => 2 * this.mass.in(container) - words.in(container);
    this.body = containers.reduce((best, container) => (gainOf(container) >= gainOf(best) ? container : best));
    this.profile = profileOf(this);
  }
}

function addTo(sums: Map<Group, number>, group: Group, value: number): void {
  sums.set(group, (sums.get(group) ?? 0) + value);
}

function profileOf({ layout, scores, mass, massOfGroup, body }: Estimate): Record<string, number> {
  const { list, containers, words, prose } = layout.blocks;
  const sums = { blocks: 0, links: 0, prose: 0, prices: 0, dates: 0, headings: 0, linkedHeadings: 0 };
  const inRoles = PROFILED.map(() => 0);
  for (let place = 0; place < list.length; place++) {
    const block = list[place]!;
    const score = scores[place]!;
    if (score === 0) continue;
    sums.blocks += score;
    sums.links += score * block.linkWords;
    sums.prose += score * block.prose;
    sums.prices += score * layout.prices.between(place, place + 1);
    sums.dates += score * layout.dates.between(place, place + 1);
    if (block.rank > 0) sums.headings += score;
    if (block.rank > 0 && block.links > 0) sums.linkedHeadings += score;
    for (let role = 0; role < PROFILED.length; role++) {
      // A class tells of items only where its element is the smaller part of the page.
      if (block.setting.roles[PROFILED[role]!.index]! > (role < 2 ? 0 : 1.5)) inRoles[role]! += score * block.words;
    }
  }
  const repeated = new Map<Group, number>();
  for (const container of containers)
    if (container.group.count > 2) addTo(repeated, container.group, mass.in(container));
  const [items, itemMass] = [...repeated].reduce<[Group | undefined, number]>(
    (most, entry) => (entry[1] > most[1] ? entry : most),
    [undefined, 0],
  );
  const profile: Record<string, number> = {
    words: words.total,
    mass: mass.total,
    'mass share': share(mass.total, words.total),
    'prose kept': share(sums.prose, prose.total),
    'prose share': share(sums.prose, mass.total),
    'link share': share(sums.links, mass.total),
    'block words': share(mass.total, sums.blocks),
    prices: sums.prices,
    dates: sums.dates,
    headings: share(sums.headings, sums.blocks),
    'linked headings': sums.linkedHeadings,
    items: items?.count ?? 0,
    'in items': share(itemMass, mass.total),
    'in largest group': share(
      [...massOfGroup.values()].reduce((most, one) => Math.max(most, one), 0),
      mass.total,
    ),
    'body purity': share(mass.in(body), words.in(body)),
  };
  for (const [role, { name }] of PROFILED.entries()) profile[`in ${name}`] = share(inRoles[role]!, mass.total);
  return profile;
}

export const estimateOf = perTree((tree) => new Estimate(layoutOf(tree)));
