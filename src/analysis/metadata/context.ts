// Where a byline or a date stands on its page: the features that the two share.
import type { Page } from '../../page/page.js';
import { NONE, type NodeId } from '../../page/tree.js';
import { perPage, type DraftFeatures } from '../choice.js';
import { readableTextOf } from '../deferred.js';
import { kindOf } from '../kind.js';
import type { Features } from '../model.js';
import type { TextIndex } from '../text-index.js';
import { declaredOf } from './declared.js';
import { markFeatures, marksOf } from './marks.js';
import { titleLineOf } from './title.js';

const LEAST_PROBABILITY = { declared: 0.08, shown: 0.2, onList: 0.8 };
const LINES_BY_TITLE = 5;
const PROSE_LENGTH = 120;
const LINES_BEFORE_PROSE = 6;

const addNearMarks = markFeatures('near');
const addOuterMarks = markFeatures('within');

export class MetadataContext {
  readonly index: TextIndex;
  /** Those of the page as a whole. */
  readonly features: DraftFeatures;
  private readonly titleLine: number;
  private readonly start: number;
  /** For each line, the characters of prose before it. */
  private readonly proseBefore: Int32Array;

  constructor(page: Page) {
    const { runs, lines } = (this.index = readableTextOf(page.tree).index);
    this.titleLine = titleLineOf(page);
    this.proseBefore = new Int32Array(lines.length + 1);
    let linkedHeadings = 0;
    for (let line = 0; line < lines.length; line++) {
      const { heading, link } = runs[lines[line]!.from]!;
      if (heading !== NONE && link !== NONE) linkedHeadings++;
      let length = 0;
      for (let run = lines[line]!.from; run < lines[line]!.to; run++) length += runs[run]!.text.length;
      this.proseBefore[line + 1] = this.proseBefore[line]! + (length > PROSE_LENGTH ? length : 0);
    }
    const firstProse = this.proseBefore.findIndex((length) => length > 0) - 1;
    this.start = this.titleLine === NONE ? Math.max(0, firstProse - LINES_BEFORE_PROSE) - 0.5 : this.titleLine;
    const { works, ogType, entities } = declaredOf(page.tree);
    this.features = {
      works: works.length,
      linkedHeadings,
      prosePerLinkedHeading: this.proseBefore[lines.length]! / (linkedHeadings + 1),
      ogArticle: ogType === 'article',
      hasProduct: ogType.includes('product') || entities.some(({ types }) => types.includes('Product')),
      prose: this.proseBefore[lines.length]!,
      prosePerLine: this.proseBefore[lines.length]! / (lines.length || 1),
      showsTitle: this.titleLine !== NONE,
    };
  }

  /** How many lines below the title a line is: negative above it. With no title, the first prose stands in for it. */
  linesFromTitle(line: number): number {
    return line - this.start;
  }

  /** Of two places that show the same thing, the one with the lower cost is described to the model. */
  costOf(line: number): number {
    const distance = this.linesFromTitle(line);
    return distance < 0 ? -4 * distance : distance;
  }

  /** Adds the features of a place. */
  describe(features: DraftFeatures, node: NodeId, line: number): void {
    const { proseBefore, titleLine } = this;
    const { tree, lines, runs } = this.index;
    const marks = marksOf(tree);
    features.isShown = true;
    features.linesFromTitle = this.linesFromTitle(line);
    features.proseFromTitle = proseBefore[line]! - proseBefore[Math.max(0, titleLine)]!;
    features.proseShareBefore = proseBefore[line]! / (proseBefore[lines.length]! || 1);
    features.proseSoonAfter = proseBefore[Math.min(lines.length, line + 12)]! - proseBefore[line]!;
    features.position = line / lines.length;
    addNearMarks(features, marks.near(node));
    addOuterMarks(features, marks.within(node));
    // The nearest heading above tells a byline of the page from that of a teaser, whose heading is a link.
    for (let above = line - 1; above >= Math.max(0, line - 4); above--) {
      const { heading, link } = runs[lines[above]!.from]!;
      if (heading === NONE) continue;
      features.underOtherHeading = above === titleLine ? 0 : link === NONE ? 1 : 2;
      break;
    }
    if (titleLine === NONE) return;
    const title = runs[lines[titleLine]!.from]!.node;
    let common = node;
    let levels = 0;
    for (; common > title || tree.end[common]! <= title; levels++) common = tree.parent[common]!;
    const { from, to } = this.index.spanOf(common);
    features.levelsToTitle = levels;
    features.shareWithTitle = (to - from) / runs.length;
  }
}

/** What a list shows by way of names and dates belongs to its items. */
export const isList = (page: Page): boolean => ['listing', 'collection'].includes(kindOf(page).kind);

/** The probability below which a candidate is not taken. What a page declares, or credits by its title, is no invention. */
export function leastProbabilityFor(features: Features, isDeclared: boolean, isOnList: boolean): number {
  const { showsTitle, linesFromTitle, underOtherHeading } = features;
  const isByTitle = showsTitle && Math.abs(Number(linesFromTitle)) <= LINES_BY_TITLE && !underOtherHeading;
  const isPointedOut = features['credited with writing'] || features.saysPublished || features.saysModified;
  return LEAST_PROBABILITY[isDeclared || (isByTitle && isPointedOut) ? 'declared' : isOnList ? 'onList' : 'shown'];
}

export const metadataContextOf = perPage((page) => new MetadataContext(page));
