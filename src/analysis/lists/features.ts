// What the model knows of each candidate: its records, what it leaves out, its place, and its rivals.
import { HEADINGS, Tag } from '../../page/tags.js';
import { NONE, perTree, type NodeId, type Tree } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { countsOf, mean, median, shareOf, sum } from '../../values/statistics.js';
import { isBoilerplate } from '../boilerplate.js';
import { byMarkupNames } from '../markup-names.js';
import { readableTextOf } from '../deferred.js';
import type { Span, TextRun } from '../text-index.js';
import type { ListCandidate, ListRecord } from './candidates.js';
import { classNumbersOf, formOf, LONGEST_PHRASE, shapeLikeness, shapesOf } from './shape.js';

type Figures = Record<string, number>;

const RECORDS_SAMPLED = 12;
const MOST_RUNS_READ = 60;
const CURRENCY_SIGN = /^\p{Sc}$/u;
const RECORD_TAGS = ['li', 'tr', 'td', 'div', 'article', 'section', 'p', 'a', 'span', 'ul'];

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

/** Running totals over the page's text, so that any span is measured at once. */
function totalsOf(runs: readonly TextRun[], measure: (run: TextRun) => number): (span: Span) => number {
  const totals = new Float64Array(runs.length + 1);
  for (const [index, run] of runs.entries()) totals[index + 1] = totals[index]! + measure(run);
  return ({ from, to }) => totals[to]! - totals[from]!;
}

const surveyOf = perTree((tree: Tree) => {
  const { runs, holders } = readableTextOf(tree).index;
  const bitsOf = (words: string): number => sum(NAMES.map(([, pattern], bit) => (pattern.test(words) ? 1 << bit : 0)));
  const classBits = byMarkupNames(tree, (names) => bitsOf(names.join(' ')));
  const tagBits = new Map<string, number>();
  const byClass = new Map<number, number>();
  for (const node of holders)
    for (const name of classNumbersOf(tree)(node)) byClass.set(name, (byClass.get(name) ?? 0) + 1);
  return {
    whole: { from: 0, to: runs.length },
    length: totalsOf(runs, ({ text }) => text.length),
    linked: totalsOf(runs, ({ text, link }) => (link === NONE ? 0 : text.length)),
    prose: totalsOf(runs, ({ text, link }) => (link === NONE && text.length > LONGEST_PHRASE ? text.length : 0)),
    content: totalsOf(runs, ({ text, node }) => (isBoilerplate(tree, node) ? 0 : text.length)),
    headings: totalsOf(runs, ({ heading }) => Number(heading !== NONE)),
    prices: totalsOf(runs, ({ text }) => Number(formOf(text) === 'price' || CURRENCY_SIGN.test(text))),
    dates: totalsOf(runs, ({ text }) => Number(formOf(text) === 'date')),
    headline: runs.findIndex(({ heading }) => tree.tag[heading] === Tag.H1),
    classCounts: byClass,
    nameBits(node: NodeId): number {
      const words = `${tree.name(node)} ${tree.attribute(node, 'role') ?? ''}`;
      if (!tagBits.has(words)) tagBits.set(words, bitsOf(words));
      return tagBits.get(words)! | classBits(node);
    },
  };
});

const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);

/** The record that is most like the others. */
export function typicalRecord(tree: Tree, records: readonly ListRecord[]): ListRecord {
  const sample = spread(records, RECORDS_SAMPLED);
  const shapes = sample.map(({ first, last }) => shapesOf(tree)(first, last));
  const counts = countsOf(shapes.flatMap((shape) => [...shape]));
  const closeness = shapes.map((shape) => sum([...shape].map((part) => counts.get(part)! - sample.length / 2)));
  return sample[closeness.indexOf(Math.max(...closeness))]!;
}

/** What the records show, and how far they show it in the same places, as those made from one template do. */
function contentFigures(tree: Tree, records: readonly ListRecord[]): Figures {
  const survey = surveyOf(tree);
  const sample = spread(records, RECORDS_SAMPLED);
  const runsOf = ({ span: { from, to } }: ListRecord): TextRun[] =>
    readableTextOf(tree).index.runs.slice(from, Math.min(to, from + MOST_RUNS_READ));
  const placeOf = ({ node }: TextRun): string => {
    const parent = tree.parent[node]!;
    const column = tree.tag[parent] === Tag.Td ? parent - tree.parent[parent]! : classNumbersOf(tree)(parent)[0];
    return `${tree.tag[tree.parent[parent]!]} ${tree.tag[parent]} ${column}`;
  };
  const texts = sample.map(runsOf);
  const firsts = texts.map((runs) => new Map(runs.toReversed().map((run) => [placeOf(run), run.text])));
  const usual = [...countsOf(firsts.flatMap((places) => [...places.keys()]))]
    .filter(([, count]) => count > 0.7 * sample.length)
    .map(([place]) => place);
  const varying = usual.filter((place) => new Set(firsts.flatMap((places) => places.get(place) ?? [])).size > 1);
  const lengths = sample.map(({ span }) => survey.length(span));
  const having = (measure: (span: Span) => number): number => shareOf(sample, ({ span }) => measure(span));
  const countOf = (tag: number): number[] =>
    sample.map(
      ({ first, last }) =>
        tree.tag.subarray(first, Math.min(tree.end[last]!, first + 400)).filter((one) => one === tag).length,
    );
  const targets = texts.map(
    (runs) => new Set(runs.flatMap(({ link }) => (link === NONE ? [] : tree.attribute(link, 'href')))),
  );
  return {
    length: median(lengths),
    shortest: ratio(Math.min(...lengths), median(lengths)),
    longest: ratio(Math.max(...lengths), median(lengths)),
    texts: median(sample.map(({ span }) => span.to - span.from)),
    places: median(firsts.map(({ size }) => size)),
    textsPerPlace: median(texts.map((runs, index) => runs.length / firsts[index]!.size)),
    varyingPlaces: varying.length,
    fixedPlaces: usual.length - varying.length,
    usualShare: mean(firsts.map((places) => shareOf([...places.keys()], (place) => usual.includes(place)))),
    leastUsual: Math.min(...firsts.map((places) => shareOf(usual, (place) => places.has(place)))),
    distinct: new Set(texts.map((runs) => runs.map(({ text }) => text).join())).size / sample.length,
    linkShare: mean(sample.map(({ span }, index) => survey.linked(span) / lengths[index]!)),
    proseShare: mean(sample.map(({ span }, index) => survey.prose(span) / lengths[index]!)),
    links: median(targets.map(({ size }) => size)),
    headings: median(texts.map((runs) => new Set(runs.map(({ heading }) => heading)).size - 1)),
    images: median(countOf(Tag.Img)),
    withLink: having(survey.linked),
    withHeading: having(survey.headings),
    withPrice: having(survey.prices),
    withDate: having(survey.dates),
    withImage: shareOf(countOf(Tag.Img), Boolean),
  };
}

/** Whether all members belong, and whether elements that belong were left out. */
function shapeFigures(tree: Tree, { records, isRuns }: ListCandidate): Figures {
  const [shapeOf, classesOf, index] = [shapesOf(tree), classNumbersOf(tree), readableTextOf(tree).index];
  const typical = typicalRecord(tree, records);
  const model = shapeOf(typical.first, typical.last);
  const alike = spread(records, 3 * RECORDS_SAMPLED).map(({ first, last }) =>
    shapeLikeness(model, shapeOf(first, last)),
  );
  const members = new Set(records.map(({ first }) => first));
  const parents = [...new Set(records.map(({ first }) => tree.parent[first]!))];
  const tag = tree.tag[typical.first];
  const omitted = parents
    .flatMap((parent) => tree.children(parent))
    .filter((node) => tree.tag[node] === tag && !members.has(node) && index.hasText(node));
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
    parentCoverage: ratio(
      sum(records.map(({ span }) => span.to - span.from)),
      sum(parents.map((parent) => index.spanOf(parent).to - index.spanOf(parent).from)),
    ),
    textsBeforeRuns: isRuns ? records[0]!.span.from - index.spanOf(parents[0]!).from : 0,
    isHeading: Number(tree.hasHtmlNames && HEADINGS.has(tag!)),
    ...Object.fromEntries(RECORD_TAGS.map((name) => [`tag ${name}`, Number(tree.name(typical.first) === name)])),
  };
}

/** Where the list stands, how much of the page it is, and what the markup calls it. */
function placeFigures(tree: Tree, records: readonly ListRecord[]): Figures {
  const survey = surveyOf(tree);
  const { whole, length, headline } = survey;
  const extent = { from: records[0]!.span.from, to: records.at(-1)!.span.to };
  const inside = (measure: (span: Span) => number): number => sum(records.map(({ span }) => measure(span)));
  const shareOfPage = (measure: (span: Span) => number): number => ratio(inside(measure), measure(whole));
  const sample = spread(records, RECORDS_SAMPLED);
  const own = sample.map(
    ({ first }) => survey.nameBits(first) | (tree.isElement(first + 1) ? survey.nameBits(first + 1) : 0),
  );
  const around = sample.map(({ first }) => {
    let bits = 0;
    // The classes of the body tell of the whole page, as `has-sidebar` does.
    for (let above = tree.parent[first]!; above > 0; above = tree.parent[above]!)
      if (length(readableTextOf(tree).index.spanOf(above)) < 0.9 * length(whole) || tree.tag[above] === Tag.Main)
        bits |= survey.nameBits(above);
    return bits;
  });
  const named = NAMES.flatMap(([name], bit): [string, number][] => [
    [`is ${name}`, shareOf(own, (bits) => bits & (1 << bit))],
    [`in ${name}`, shareOf(around, (bits) => bits & (1 << bit))],
  ]);
  const afterHeadline = { from: Math.max(0, Math.min(headline, extent.from)), to: extent.from };
  return {
    ...Object.fromEntries(named),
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

/** How many of `inner`'s records start within one of `outer`'s. */
function countWithin(inner: readonly ListRecord[], outer: readonly ListRecord[]): number {
  let at = 0;
  return inner.filter(({ span: { from } }) => {
    while (at < outer.length && outer[at]!.span.to <= from) at++;
    return at < outer.length && outer[at]!.span.from <= from;
  }).length;
}

/** The features of each of a page's candidates. */
export function listFeatures(tree: Tree, candidates: readonly ListCandidate[]): Figures[] {
  const own = candidates.map((candidate): Figures => {
    const { records, isRuns, support, bulk } = candidate;
    const [content, shape, place] = [
      contentFigures(tree, records),
      shapeFigures(tree, candidate),
      placeFigures(tree, records),
    ];
    // Data in many places of many like records: a figure by which rivals can be compared.
    const data = records.length * Math.sqrt(content.varyingPlaces!) * shape.likeness! * content.distinct!;
    const dataBulk = bulk * Math.min(content.varyingPlaces!, 4) * shape.likeness! ** 2 * content.distinct!;
    return {
      ...content,
      ...shape,
      ...place,
      count: records.length,
      isRuns: Number(isRuns),
      support,
      bulk,
      data,
      dataBulk,
    };
  });
  const most = (name: string, among: readonly Figures[]): number =>
    Math.max(0, ...among.map((figures) => figures[name]!));
  const inContent = own.filter(({ boilerplate, 'in menu': inMenu }) => boilerplate! < 0.5 || inMenu! < 0.5);
  const greatest = Object.fromEntries(
    ['support', 'bulk', 'data', 'dataBulk'].map((name) => [name, most(name, inContent)]),
  );
  return candidates.map(({ records }, index) => {
    const { support, bulk, data, dataBulk, ...figures } = own[index]!;
    const rivals = candidates.flatMap((other, at) => {
      if (at === index) return [];
      const [mine, theirs] = [countWithin(records, other.records), countWithin(other.records, records)];
      return [{ figures: own[at]!, mine, theirs, count: other.records.length }];
    });
    const against = (test: (rival: (typeof rivals)[number]) => boolean): number =>
      ratio(
        most(
          'dataBulk',
          rivals.filter(test).map((rival) => rival.figures),
        ),
        dataBulk! + 1,
      );
    const { length } = records;
    return {
      ...figures,
      supportShare: ratio(support!, greatest.support!),
      bulkShare: ratio(bulk!, greatest.bulk!),
      dataShare: ratio(data!, greatest.data!),
      dataBulkShare: ratio(dataBulk!, greatest.dataBulk!),
      rivalInside: against(({ theirs }) => theirs > 1.5 * length),
      rivalAround: against(({ mine, count }) => mine > 0.8 * length && count < length / 1.5),
      rivalWithMore: against(({ mine, theirs, count }) => mine === length && theirs <= length && count > length),
      rivalWithFewer: against(({ mine, theirs, count }) => theirs === count && mine <= count && count < length),
      rivalAlike: against(({ mine, theirs, count }) => count === length && Math.max(mine, theirs) === length),
      rivalApart: against(({ mine, theirs }) => mine + theirs === 0),
    };
  });
}
