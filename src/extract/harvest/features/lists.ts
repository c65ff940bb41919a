// What speaks for some texts as all the members of a field that takes many values.
import type { FeatureParts, Features } from '../../../analysis/model.js';
import type { Span } from '../../../analysis/text-index.js';
import { Tag } from '../../../page/tags.js';
import { NONE, type NodeId } from '../../../page/tree.js';
import { mean, shareOf, sum } from '../../../values/statistics.js';
import { namingFeatures, type Candidate, type Mention, type PageContext } from '../candidate.js';
import type { FieldLabel } from '../finders/labelled.js';
import { headingRank, lengthOf, otherListLabels, tagPathsOf } from '../finders/members.js';
import type { Survey } from '../survey.js';
import { headingsIn, linksIn, placeFeatures, type Focus } from './place.js';
import { fieldFeatures } from './values.js';

const FAR = 5000;
const MOST_RUNS_AHEAD = 150;
const NAMING_ANCESTORS = 8;
const NO_HEADING = 7;

function memberFeatures({ target, parts = [] }: Candidate): Features {
  const texts = parts.map(({ text }) => text);
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  return {
    members: texts.length,
    meanLength: mean(lengths),
    shortest: lengths[0],
    longest: lengths.at(-1),
    shapedShare: shareOf(texts, (text) => target.patterns.some(({ regex }) => regex.test(text))),
    numberFirstShare: shareOf(texts, (text) => /^\p{N}/u.test(text)),
    sentenceShare: shareOf(texts, (text) => /[.!。]\)?$/.test(text)),
    capitalShare: shareOf(texts, (text) => /^\p{Lu}/u.test(text)),
    wordlessShare: shareOf(texts, (text) => !/\p{L}{3}|\p{Lo}/u.test(text)),
    colonShare: shareOf(texts, (text) => /^[^:]{1,30}:/.test(text)),
    distinctShare: new Set(texts).size / texts.length,
  };
}

/** The block elements that are the members, or that hold just them. */
function blockOf({ index, tree }: PageContext, { span, node }: Mention): NodeId {
  let block = node;
  for (let above = node; above > 0; above = tree.parent[above]!) {
    const { from, to } = index.spanOf(above);
    if (from < span!.from || to > span!.to) break;
    block = above;
    if (tree.tag[above] === Tag.Li) break;
  }
  return block;
}

function layoutFeatures(context: PageContext, parts: readonly Mention[], extent: Span): Features {
  const { index, tree } = context;
  const { runs } = index;
  const spans = parts.map(({ span }) => span!);
  const blocks = parts.map((part) => blockOf(context, part));
  const paths = tagPathsOf(tree);
  const inItem = (node: NodeId): boolean =>
    [node, tree.parent[node]!, tree.parent[tree.parent[node]!]!].some((each) => tree.tag[each] === Tag.Li);
  const own = sum(spans.map((span) => lengthOf(tree, span)));
  // Like elements just before or after it say that the list is only a part.
  const isAlike = (run: number, block: NodeId): boolean => {
    for (let node = runs[run]?.node ?? 0; node > 0; node = tree.parent[node]!)
      if (tree.isElement(node) && paths[node] === paths[block]) return true;
    return false;
  };
  const [first, last] = [blocks[0]!, blocks.at(-1)!];
  const next = runs[extent.to];
  return {
    itemShare: shareOf(blocks, (node) => tree.tag[node] === Tag.Li),
    inItemShare: shareOf(blocks, inItem),
    orderedShare: shareOf(blocks, (node) => tree.tag[tree.parent[node]!] === Tag.Ol),
    paragraphShare: shareOf(blocks, (node) => tree.tag[node] === Tag.P),
    likeShare: shareOf(blocks, (node) => paths[node] === paths[blocks[blocks.length >> 1]!]),
    wholeLineShare: shareOf(
      spans,
      ({ from, to }) => runs[from - 1]?.line !== runs[from]!.line && runs[to]?.line !== runs[to - 1]!.line,
    ),
    meanLines: mean(spans.map(({ from, to }) => runs[to - 1]!.line - runs[from]!.line + 1)),
    mostLines: Math.max(...spans.map(({ from, to }) => runs[to - 1]!.line - runs[from]!.line + 1)),
    linkShare: shareOf(spans, (span) => linksIn(tree, span) === span.to - span.from),
    headingShare: shareOf(spans, ({ from }) => runs[from]!.heading !== NONE),
    boldShare: shareOf(spans, ({ from }) => runs[from]!.isBold),
    coverage: own / lengthOf(tree, extent),
    widestGap: Math.max(0, ...spans.slice(1).map(({ from }, at) => lengthOf(tree, { from: spans[at]!.to, to: from }))),
    headingsInside: headingsIn(tree, extent),
    likePrecedes: isAlike(extent.from - 1, first),
    likeFollows: isAlike(extent.to, last),
    likeFollowsSoon: [1, 2, 3].some((step) => isAlike(extent.to + step, last)),
    nextRank: Math.min(NO_HEADING, headingRank(index, extent.to)),
    nextIsNumber: next !== undefined && /^\p{N}/u.test(next.text),
    holderCoverage: own / lengthOf(tree, index.spanOf(index.nodeOf(extent))),
  };
}

/** How the list stands to the nearest label of its field before it. */
function sectionFeatures(context: PageContext, survey: Survey, { target }: Candidate, extent: Span): Features {
  const { index, tree } = context;
  const breaks = otherListLabels(context, target, survey.labels);
  const before = survey.labels.filter(
    ({ target: its, label }) => its === target && label.run < extent.from && label.form !== 'trail',
  );
  const isPlain = ({ label, place }: FieldLabel): boolean => place === 'whole' && label.form !== 'lead';
  const distanceOf = (run: number | undefined): number =>
    run === undefined ? FAR : Math.min(FAR, lengthOf(tree, { from: run + 1, to: extent.from }));
  const lastBreak = breaks.findLast((run) => run < extent.from);
  const nearest = before.at(-1)?.label.run;
  const plain = before.findLast(isPlain)?.label.run;
  const rank = headingRank(index, plain ?? nearest ?? NONE);
  let end = extent.to;
  const isEnd = (run: number): boolean => breaks.includes(run) || headingRank(index, run) <= Math.min(rank, NO_HEADING);
  while (end < Math.min(index.runs.length, extent.to + MOST_RUNS_AHEAD) && !isEnd(end)) end++;
  let closingHeadings = 0;
  for (let run = Math.max((plain ?? nearest ?? extent.to) + 1, extent.from - MOST_RUNS_AHEAD); run < extent.to; run++)
    if (headingRank(index, run) <= Math.min(rank, NO_HEADING) && index.runs[run - 1]!.line !== index.runs[run]!.line)
      closingHeadings++;
  const label = index.runs[plain ?? nearest ?? NONE];
  return {
    labelDistance: distanceOf(nearest),
    plainLabelDistance: distanceOf(plain),
    labelIsHeading: label !== undefined && label.heading !== NONE,
    labelIsLink: label !== undefined && label.link !== NONE,
    otherLabelIsNearer: lastBreak !== undefined && lastBreak > (nearest ?? NONE),
    otherLabelDistance: distanceOf(lastBreak),
    otherLabelsInside: breaks.filter((run) => extent.from <= run && run < extent.to).length,
    otherLabelFollows: Math.min(
      FAR,
      lengthOf(tree, { from: extent.to, to: breaks.find((run) => run >= extent.to) ?? NONE }) ||
        (breaks.includes(extent.to) ? 0 : FAR),
    ),
    ownLabelsInside: survey.labels.filter(
      (each) => each.target === target && isPlain(each) && extent.from <= each.label.run && each.label.run < extent.to,
    ).length,
    laterLabels: survey.labels.filter((each) => each.target === target && isPlain(each) && each.label.run >= extent.to)
      .length,
    closingHeadings,
    restOfSection: lengthOf(tree, { from: extent.to, to: end }),
  };
}

/** How the markup names the members and what holds them. */
function markupFeatures(
  { tree, index }: PageContext,
  { namings }: Survey,
  { target, parts = [] }: Candidate,
): Features {
  const own = sum(parts.map(({ span }) => lengthOf(tree, span!)));
  let node = parts[parts.length >> 1]!.node;
  for (let level = 0; node > 0 && level < NAMING_ANCESTORS; level++, node = tree.parent[node]!) {
    const lists = namings(node).filter((naming) => naming.target.field.many);
    const naming = lists.find((each) => each.target === target);
    if (!naming && lists.length > 0) return { namedOtherwise: true, namingLevels: NAMING_ANCESTORS };
    if (!naming) continue;
    const namedCoverage = Math.min(1, own / lengthOf(tree, index.spanOf(node)));
    return { isNamed: true, markupNamedAtEnd: namingFeatures(naming).namedAtEnd, namingLevels: level, namedCoverage };
  }
  return { namingLevels: NAMING_ANCESTORS };
}

/** All the candidates are for one field. */
export function listFeatures(
  context: PageContext,
  survey: Survey,
  candidates: readonly Candidate[],
  focus: Focus,
): FeatureParts[] {
  const ofField = fieldFeatures(candidates[0]!.target);
  const extents = candidates.map(({ parts = [], source }) => {
    const [first, last] = [parts[0]?.span, parts.at(-1)?.span];
    return first && last && source !== 'entity' && first.from < last.to ? { from: first.from, to: last.to } : undefined;
  });
  const members = candidates.map(memberFeatures);
  return candidates.map((candidate, at) => {
    const extent = extents[at];
    const parts = candidate.parts!;
    const isInline = extent !== undefined && parts[0]!.span === parts.at(-1)!.span;
    const isStated = candidate.source === 'entity' || candidate.source === 'meta';
    const place = placeFeatures(context, candidate, focus);
    const common = [ofField, members[at], ...place, candidate.features, { isStated, isInline }];
    if (!extent) return common;
    const overlapping = candidates.filter(
      (_, other) => extents[other] && extents[other].from < extent.to && extent.from < extents[other].to,
    );
    return [
      ...common,
      layoutFeatures(context, parts, extent),
      sectionFeatures(context, survey, candidate, extent),
      markupFeatures(context, survey, candidate),
      {
        memberShare: parts.length / Math.max(...overlapping.map((other) => other.parts!.length)),
        lengthShare: candidate.text.length / Math.max(...overlapping.map(({ text }) => text.length)),
      },
    ];
  });
}
