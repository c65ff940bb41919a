import { Tag, TagSet } from '../../../page/tags.js';
import { NONE, type NodeId } from '../../../page/tree.js';
import { byMarkupNames } from '../../../analysis/markup-names.js';
import type { TextIndex, Span } from '../../../analysis/text-index.js';

/** What a stretch of a page is for, from the most to the least likely to describe the page's own subject. */
export enum Region {
  Content,
  /** Sidebars and headers, where a subject's facts are sometimes kept. */
  Margin,
  /** Menus, footers and dialogs. */
  Furniture,
  /** Other items, advertisements and readers' comments. */
  Related,
}

const FURNITURE_TAGS = new TagSet('nav footer dialog');
/** Names mislead, so a region counts as a margin unless it has the share of links that its kind needs. */
const REGIONS_BY_NAME: [region: Region, names: RegExp, linkShare: number][] = [
  [
    Region.Related,
    /\b(?:related|similar\w*|recommend\w*|recs|suggest\w*|(?:up|cross) ?sell\w*|also|carousel|sponsored|advert\w*|ads?|recently|nearby|accessor(?:y|ies)|bundles?|competitors?|best ?sellers?|popular|trending)\b/,
    0.15,
  ],
  [Region.Related, /\bcomments?\b/, 0],
  [
    Region.Furniture,
    /\b(?:(?:top|sub|main|left|side|site|global)?nav|navbar|navigation|(?:mega|main|sub|top) ?menu|dropdown|flyout)\b/,
    0.4,
  ],
  [Region.Furniture, /\b(?:footer|cookies?|newsletter|modal|popup|mini ?cart|login|logo)\b/, 0],
  [Region.Margin, /\b(?:sidebar|breadcrumbs?|menu|masthead|reviews|filters?|facets?)\b|^(?:site |global )?header$/m, 0],
];
/** How headings announce other items, folded. */
const RELATED_HEADING =
  /\b(?:related|similar|recommend\w+|you (?:may|might)|also (?:like|bought|viewed|consider)\w*|bought together|recently viewed|more (?:from|by|like)|others? (?:also|customers|items|products)|nearby|sponsored|best ?sellers|ahnliche|kauften auch|empfehlungen|similaires|aimerez|relacionad[oa]s|similares|correlati|simili|gerelateerde|podobne)\b|похожие|関連|おすすめ|相关|相關|관련/;
const LONGEST_HEADING = 90;
const LISTS = new TagSet('ul ol');
/** A block with this many runs and so few links shows no other items. */
const OWN_BLOCK = { runs: 10, linkShare: 0.15 };
/** A wrapper of most of the page may be named after anything that it holds. */
const LARGEST_SHARE = 0.6;

/**
 * The section that `opener` starts, which is a heading or holds it: the rest of the first ancestor that holds more,
 * up to a heading of the same rank.
 */
export function sectionOf(outline: TextIndex, opener: NodeId, heading = opener): Span {
  const { tree, runs } = outline;
  const own = outline.spanOf(opener);
  let holder = opener;
  while (holder > 0 && runs[outline.spanOf(holder).to - 1]!.line === runs[own.to - 1]!.line)
    holder = tree.parent[holder]!;
  for (let next = tree.nextSibling[opener]!; next !== NONE; next = tree.nextSibling[next]!) {
    if (tree.tag[next]! >= Tag.H1 && tree.tag[next]! <= tree.tag[heading]!)
      return { from: own.from, to: outline.spanOf(next).from };
  }
  return { from: own.from, to: outline.spanOf(holder).to };
}

/** The other items that a heading announces. In an article, the page's own content often resumes with no new heading. */
function relatedSection(outline: TextIndex, heading: NodeId, linksIn: (span: Span) => number): Span {
  const { tree } = outline;
  const { from, to } = sectionOf(outline, heading);
  for (let next = tree.nextSibling[heading]!; next !== NONE; next = tree.nextSibling[next]!) {
    const block = outline.spanOf(next);
    if (block.from >= to) break;
    const size = block.to - block.from;
    const followsLinks = linksIn({ from, to: block.from }) > 0;
    if (followsLinks && size >= OWN_BLOCK.runs && linksIn(block) < size * OWN_BLOCK.linkShare)
      return { from, to: block.from };
    if (LISTS.has(tree.tag[next]!) && linksIn(block) > 1) return { from, to: block.to };
  }
  return { from, to };
}

export interface RegionMark extends Span {
  readonly region: Region;
}

/** The stretches that their tags, names or headings set apart from the content. */
export function regionMarksOf(outline: TextIndex): RegionMark[] {
  const { tree, runs } = outline;
  const marks: RegionMark[] = [];
  const named = byMarkupNames(tree, (names) => {
    const lines = names.join('\n');
    return REGIONS_BY_NAME.find(([, pattern]) => pattern.test(lines));
  });
  const linksBefore = new Int32Array(runs.length + 1);
  for (let index = 0; index < runs.length; index++)
    linksBefore[index + 1] = linksBefore[index]! + (runs[index]!.link === NONE ? 0 : 1);
  const linksIn = ({ from, to }: Span): number => linksBefore[to]! - linksBefore[from]!;
  for (const node of outline.holders) {
    const tag = tree.hasHtmlNames ? tree.tag[node]! : NONE;
    const byName = named(node);
    const region = FURNITURE_TAGS.has(tag)
      ? Region.Furniture
      : (byName?.[0] ?? (tag === Tag.Aside ? Region.Margin : undefined));
    if (!region) continue;
    const { from, to } = outline.spanOf(node);
    const lacksLinks = region === byName?.[0] && linksIn({ from, to }) < (to - from) * byName[2];
    marks.push({ from, to, region: lacksLinks ? Region.Margin : region });
  }
  for (const { heading, text, words, link } of runs) {
    const mayAnnounce = heading !== NONE && link === NONE && text.length <= LONGEST_HEADING;
    if (mayAnnounce && RELATED_HEADING.test(words))
      marks.push({ ...relatedSection(outline, heading, linksIn), region: Region.Related });
  }
  return marks.sort((a, b) => a.region - b.region || a.from - b.from);
}

/** The region of each piece. Nothing that holds the piece `subject`, the page's main heading, counts as apart from it. */
export function regionsOf({ runs }: TextIndex, marks: readonly RegionMark[], subject?: number): Uint8Array {
  const regions = new Uint8Array(runs.length + 1);
  for (const { from, to, region } of marks) {
    const holdsSubject = subject !== undefined && from <= subject && subject < to;
    const isWrapper = to - from > runs.length * LARGEST_SHARE && (subject === undefined || region !== Region.Related);
    if (!holdsSubject && !isWrapper) regions.fill(region, from, to);
  }
  return regions;
}
