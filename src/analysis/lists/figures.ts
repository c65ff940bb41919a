// What is measured of one candidate: its records, what it leaves out, its names and its place.
import { HEADINGS, Tag } from '../../page/tags.js';
import { NONE, perTree, type NodeId, type Tree } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { remember } from '../../values/lazy.js';
import { mean, median, share, shareOf, sum } from '../../values/statistics.js';
import { isBoilerplate } from '../boilerplate.js';
import { byMarkupNames } from '../markup-names.js';
import { readableTextOf } from '../deferred.js';
import type { Span, TextRun } from '../text-index.js';
import type { ListCandidate, ListRecord } from './candidates.js';
import { classNumbersOf, formOf, LONGEST_PHRASE, Numbering, shapeLikeness, shapesOf } from './shape.js';

export type Figures = Record<string, number>;

const RECORDS_SAMPLED = 12;
const MOST_RUNS_READ = 60;
const MOST_NODES_READ = 400;
const CURRENCY_SIGN = /^\p{Sc}$/u;

/** What the markup may call a record or the elements around it, in tags, roles, classes and ids. */
const NAMES = Object.entries({
  item: /\b(?:item|card|tile|entry|teaser|story|hit)\b/,
  result: /\b(?:results?|listings?|search|products?|jobs?|catalog|collection|archive|feed)\b/,
  post: /\b(?:posts?|messages?|reply|replies|answers?|topic|thread)\b/,
  comment: /\b(?:comments?|reviews?|testimonials?)\b/,
  menu: /\b(?:nav|navbar|navigation|menu|menubar|submenu|megamenu|dropdown|header|banner|footer|contentinfo)\b/,
  side: /\b(?:aside|sidebar|complementary|widget|facets?|filters?|modal|dialog|cookies?)\b/,
  related: /\b(?:related|recommend\w*|similar|popular|trending|recent\w*|upsell|more|also|featured)\b/,
  slider: /\b(?:carousel|slider?|swiper|slick|splide)\b/,
  layout: /\b(?:row|col|column|section|block|container|group)\b/,
  faq: /\b(?:faqs?|accordion|details|tabs?)\b/,
  main: /\bmain\b/,
});

const ANY_NAME = new RegExp(NAMES.map(([, { source }]) => source).join('|'));
const NAME_FEATURES = NAMES.map(([name]) => [`is ${name}`, `in ${name}`] as const);

const nameBitsOf = (words: string): number =>
  ANY_NAME.test(words)
    ? NAMES.reduce((bits, [, pattern], bit) => (pattern.test(words) ? bits | (1 << bit) : bits), 0)
    : 0;

/** Running totals over the page's text, so that any span is measured at once. */
function totalsOf(runs: readonly TextRun[], measure: (run: TextRun, index: number) => number): (span: Span) => number {
  const totals = new Float64Array(runs.length + 1);
  for (let index = 0; index < runs.length; index++) totals[index + 1] = totals[index]! + measure(runs[index]!, index);
  return ({ from, to }) => totals[to]! - totals[from]!;
}

const surveyOf = perTree((tree: Tree) => {
  const { runs, holders } = readableTextOf(tree).index;
  const classBits = byMarkupNames(tree, (names) => nameBitsOf(names.join(' ')));
  const tagBits = new Map<string, number>();
  const nameBits = (node: NodeId): number => {
    const role = tree.attribute(node, 'role');
    const words = role === undefined ? tree.name(node) : `${tree.name(node)} ${role}`;
    return remember(tagBits, words, () => nameBitsOf(words)) | classBits(node);
  };
  const classesOf = classNumbersOf(tree);
  const forms = runs.map(({ text }) => formOf(text));
  const byClass = new Map<number, number>();
  for (const node of holders) for (const name of classesOf(node)) byClass.set(name, (byClass.get(name) ?? 0) + 1);
  return {
    whole: { from: 0, to: runs.length },
    length: totalsOf(runs, ({ text }) => text.length),
    linked: totalsOf(runs, ({ text, link }) => (link === NONE ? 0 : text.length)),
    prose: totalsOf(runs, ({ text, link }) => (link === NONE && text.length > LONGEST_PHRASE ? text.length : 0)),
    content: totalsOf(runs, ({ text, node }) => (isBoilerplate(tree, node) ? 0 : text.length)),
    headings: totalsOf(runs, ({ heading }) => Number(heading !== NONE)),
    prices: totalsOf(runs, ({ text }, index) => Number(forms[index] === 'price' || CURRENCY_SIGN.test(text))),
    dates: totalsOf(runs, (_, index) => Number(forms[index] === 'date')),
    headline: runs.findIndex(({ heading }) => tree.tag[heading] === Tag.H1),
    classCounts: byClass,
    nameBits,
  };
});

/** The record that is most like the others. */
export function typicalRecord(tree: Tree, records: readonly ListRecord[]): ListRecord {
  const sample = spread(records, RECORDS_SAMPLED);
  const shapeOf = shapesOf(tree);
  const shapes = sample.map(({ first, last }) => shapeOf(first, last));
  const counts = new Map<number, number>();
  for (const shape of shapes) for (const part of shape) counts.set(part, (counts.get(part) ?? 0) + 1);
  const closeness = shapes.map((shape) => {
    let total = 0;
    for (const part of shape) total += counts.get(part)! - sample.length / 2;
    return total;
  });
  return sample[closeness.indexOf(Math.max(...closeness))]!;
}

/** For each run, a number for its place in a template: its element's tag and class or column, and its parent's tag. */
const templatePlacesOf = perTree((tree: Tree): ((run: number) => number) => {
  const [{ runs }, classesOf, numbering] = [readableTextOf(tree).index, classNumbersOf(tree), new Numbering()];
  const places = new Int32Array(runs.length);
  const placeOf = (parent: NodeId): number => {
    const column = tree.tag[parent] === Tag.Td ? parent - tree.parent[parent]! : (classesOf(parent)[0] ?? NONE);
    return numbering.ofPair(-numbering.ofPair(tree.tag[tree.parent[parent]!] ?? NONE, tree.tag[parent]!) - 1, column);
  };
  return (run) => (places[run] ||= placeOf(tree.parent[runs[run]!.node]!));
});

function imagesIn({ tag, end }: Tree, { first, last }: ListRecord): number {
  let count = 0;
  for (let node = Math.min(end[last]!, first + MOST_NODES_READ) - 1; node >= first; node--)
    if (tag[node] === Tag.Img) count++;
  return count;
}

/** What the records show, and how far they show it in the same places, as those made from one template do. */
export function contentFigures(tree: Tree, records: readonly ListRecord[]): Figures {
  const [survey, placeOf, { index }] = [surveyOf(tree), templatePlacesOf(tree), readableTextOf(tree)];
  const sample = spread(records, RECORDS_SAMPLED);
  const texts = sample.map(({ span: { from, to } }) => index.runs.slice(from, Math.min(to, from + MOST_RUNS_READ)));
  /** For each place: in how many records it is, its first text in the first of them, and whether that varies. */
  const uses = new Map<number, { count: number; text: string; varies: boolean }>();
  const firsts = sample.map(({ span }, at) => {
    const places = new Set<number>();
    for (const [offset, { text }] of texts[at]!.entries()) {
      const place = placeOf(span.from + offset);
      if (places.has(place)) continue;
      places.add(place);
      const use = remember(uses, place, () => ({ count: 0, text, varies: false }));
      use.count++;
      use.varies ||= use.text !== text;
    }
    return places;
  });
  const usual = [...uses.keys()].filter((place) => uses.get(place)!.count > 0.7 * sample.length);
  const varying = usual.filter((place) => uses.get(place)!.varies);
  const usualCounts = firsts.map((places) => usual.filter((place) => places.has(place)).length);
  const lengths = sample.map(({ span }) => survey.length(span));
  const having = (measure: (span: Span) => number): number => shareOf(sample, ({ span }) => measure(span));
  const images = sample.map((record) => imagesIn(tree, record));
  const targets = texts.map((runs) => {
    const addresses = new Set<string | undefined>();
    for (const [at, { link }] of runs.entries())
      if (link !== NONE && (at === 0 || link !== runs[at - 1]!.link)) addresses.add(tree.attribute(link, 'href'));
    return addresses;
  });
  const length = median(lengths);
  return {
    length,
    shortest: share(Math.min(...lengths), length),
    longest: share(Math.max(...lengths), length),
    texts: median(sample.map(({ span }) => span.to - span.from)),
    places: median(firsts.map(({ size }) => size)),
    textsPerPlace: median(texts.map((runs, index) => runs.length / firsts[index]!.size)),
    varyingPlaces: varying.length,
    fixedPlaces: usual.length - varying.length,
    usualShare: mean(firsts.map(({ size }, at) => share(usualCounts[at]!, size))),
    leastUsual: share(Math.min(...usualCounts), usual.length),
    distinct: new Set(texts.map((runs) => runs.map(({ text }) => text).join())).size / sample.length,
    linkShare: mean(sample.map(({ span }, index) => survey.linked(span) / lengths[index]!)),
    proseShare: mean(sample.map(({ span }, index) => survey.prose(span) / lengths[index]!)),
    links: median(targets.map(({ size }) => size)),
    headings: median(texts.map((runs) => new Set(runs.map(({ heading }) => heading)).size - 1)),
    images: median(images),
    withLink: having(survey.linked),
    withHeading: having(survey.headings),
    withPrice: having(survey.prices),
    withDate: having(survey.dates),
    withImage: shareOf(images, Boolean),
  };
}

/** Whether all members belong, and whether elements that belong were left out. */
export function shapeFigures(tree: Tree, { records, isRuns }: ListCandidate): Figures {
  const [shapeOf, classesOf, index] = [shapesOf(tree), classNumbersOf(tree), readableTextOf(tree).index];
  const typical = typicalRecord(tree, records);
  const model = shapeOf(typical.first, typical.last);
  const alike = spread(records, 3 * RECORDS_SAMPLED).map(({ first, last }) =>
    shapeLikeness(model, shapeOf(first, last)),
  );
  const members = new Set(records.map(({ first }) => first));
  const parents = [...new Set(records.map(({ first }) => tree.parent[first]!))];
  const tag = tree.tag[typical.first];
  const omitted: NodeId[] = [];
  for (const parent of parents) {
    for (let node = parent + 1; node < tree.end[parent]!; node = tree.end[node]!)
      if (tree.tag[node] === tag && !members.has(node) && index.hasText(node)) omitted.push(node);
  }
  const omittedAlike = spread(omitted, RECORDS_SAMPLED).map((node) =>
    shapeLikeness(shapeOf(typical.first, typical.first), shapeOf(node, node)),
  );
  const shared = classesOf(typical.first).filter((name) =>
    records.every(({ first }) => classesOf(first).includes(name)),
  );
  const classCounts = shared.map((name) => surveyOf(tree).classCounts.get(name)!);
  const depthOf = (node: NodeId): number => {
    let depth = 0;
    for (let above = node; above > 0; above = tree.parent[above]!) depth++;
    return depth;
  };
  return {
    parts: model.size,
    likeness: mean(alike),
    leastLikeness: Math.min(...alike),
    unlikeShare: shareOf(alike, (one) => one < 0.5),
    parents: parents.length,
    perParent: records.length / parents.length,
    depths: new Set(spread(records, RECORDS_SAMPLED).map(({ first }) => depthOf(first))).size,
    nestedShare: shareOf(records, ({ last, span }) => span.to < index.spanOf(last).to),
    omitted: omitted.length / records.length,
    omittedLikeness: mean(omittedAlike),
    mostOmittedLikeness: Math.max(0, ...omittedAlike),
    sharedClasses: shared.length,
    shareOfClass: shared.length > 0 ? records.length / Math.min(...classCounts) : 0,
    parentCoverage: share(
      sum(records.map(({ span }) => span.to - span.from)),
      sum(parents.map((parent) => index.spanOf(parent).to - index.spanOf(parent).from)),
    ),
    textsBeforeRuns: isRuns ? records[0]!.span.from - index.spanOf(parents[0]!).from : 0,
    isHeading: Number(tree.hasHtmlNames && HEADINGS.has(tag!)),
    'tag li': Number(tag === Tag.Li),
    'tag tr': Number(tag === Tag.Tr),
    'tag td': Number(tag === Tag.Td),
    'tag div': Number(tag === Tag.Div),
    'tag article': Number(tag === Tag.Article),
    'tag section': Number(tag === Tag.Section),
    'tag p': Number(tag === Tag.P),
    'tag a': Number(tag === Tag.A),
    'tag span': Number(tag === Tag.Span),
    'tag ul': Number(tag === Tag.Ul),
  };
}

/** The name bits of an element and of all that holds it. */
const nameBitsWithinOf = perTree((tree: Tree): ((element: NodeId) => number) => {
  const [{ nameBits, length, whole }, { index }] = [surveyOf(tree), readableTextOf(tree)];
  const known = new Map<NodeId, number>();
  return (element) => {
    const path: NodeId[] = [];
    let above = element;
    for (; above > 0 && !known.has(above); above = tree.parent[above]!) path.push(above);
    let bits = known.get(above) ?? 0;
    for (const node of path.reverse()) {
      // The classes of the body tell of the whole page, as `has-sidebar` does.
      if (length(index.spanOf(node)) < 0.9 * length(whole) || tree.tag[node] === Tag.Main) bits |= nameBits(node);
      known.set(node, bits);
    }
    return bits;
  };
});

/** What the markup calls the records, and the elements around them. */
export function nameFigures(tree: Tree, records: readonly ListRecord[]): Figures {
  const [{ nameBits }, bitsWithin] = [surveyOf(tree), nameBitsWithinOf(tree)];
  const sample = spread(records, RECORDS_SAMPLED);
  const own = sample.map(({ first }) => nameBits(first) | (tree.isElement(first + 1) ? nameBits(first + 1) : 0));
  const around = sample.map(({ first }) => bitsWithin(tree.parent[first]!));
  const figures: Figures = {};
  for (const [bit, [is, within]] of NAME_FEATURES.entries()) {
    figures[is] = shareOf(own, (bits) => bits & (1 << bit));
    figures[within] = shareOf(around, (bits) => bits & (1 << bit));
  }
  return figures;
}

/** Where the list stands, and how much of the page it is. */
export function placeFigures(tree: Tree, records: readonly ListRecord[]): Figures {
  const survey = surveyOf(tree);
  const { whole, length, headline } = survey;
  const extent = { from: records[0]!.span.from, to: records.at(-1)!.span.to };
  const inside = (measure: (span: Span) => number): number =>
    records.reduce((total, { span }) => total + measure(span), 0);
  const shareOfPage = (measure: (span: Span) => number): number => share(inside(measure), measure(whole));
  const afterHeadline = { from: Math.max(0, Math.min(headline, extent.from)), to: extent.from };
  return {
    textShare: shareOfPage(length),
    contentShare: shareOfPage(survey.content),
    unlinkedShare: shareOfPage((span) => length(span) - survey.linked(span)),
    shareOfProse: shareOfPage(survey.prose),
    shareOfHeadings: shareOfPage(survey.headings),
    shareOfPrices: shareOfPage(survey.prices),
    shareOfDates: shareOfPage(survey.dates),
    boilerplate: 1 - inside(survey.content) / inside(length),
    density: inside(length) / length(extent),
    start: length({ from: 0, to: extent.from }) / length(whole),
    rest: length({ from: extent.to, to: whole.to }) / length(whole),
    proseOutside: survey.prose(whole) - inside(survey.prose),
    proseBefore: survey.prose(afterHeadline),
    textsAfterHeadline: headline < 0 ? 0 : extent.from - headline,
  };
}
