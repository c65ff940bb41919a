// A page's own title: a heading, or a part of a declared title without the site's name.
import weights from '../../../data/models/title.json' with { type: 'json' };
import type { Page } from '../../page/page.js';
import { Tag } from '../../page/tags.js';
import { NONE, type NodeId } from '../../page/tree.js';
import { fold } from '../../values/fold.js';
import { count, perPage, rank, type Candidate, type DraftFeatures, type Ranked } from '../choice.js';
import { readableTextOf } from '../deferred.js';
import { Model } from '../model.js';
import type { Span, TextIndex } from '../text-index.js';
import { declaredTitlesOf, SEPARATOR, stretchesOf, type TitleSource } from './declared-titles.js';
import { declaredOf } from './declared.js';
import { Mark, markFeatures, marksOf } from './marks.js';

export interface Title extends Candidate {
  readonly text: string;
  readonly node: NodeId;
  /** The runs of the page's readable text that show it, if any do. */
  readonly span?: Span;
}

interface Draft {
  text: string;
  node: NodeId;
  span?: Span;
  readonly words: readonly string[];
  readonly features: DraftFeatures;
}

export const titleModel = new Model('title', weights);

const ANCHOR_MARK = /^[¶#§🔗\u200b\ue000-\uf8ff]+$/u;
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^ \p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
const LONGEST_TITLE = 300;
const MOST_RUNS = 30;
const RUNS_TO_PROSE = 60;
const HOME = /^(?:(?:https?:)?\/\/[^/]+)?\/?(?:index\.\w+)?$/;
const MOST_HEADINGS = { first: 6, lower: 3 };
const PROSE_LENGTH = 100;
const addOwnMarks = markFeatures('own');
const addOuterMarks = markFeatures('within');

function wordsIn(text: string): string[] {
  const folded = fold(text);
  return /[\u0e00-\u9fff]/.test(folded) ? (folded.match(WORD) ?? []) : folded ? folded.split(' ') : [];
}

/** The share of `words` that are among `others`. */
function shareIn(words: readonly string[], others: readonly string[] | undefined): number {
  return others?.length ? words.filter((word) => others.includes(word)).length / words.length : -1;
}

/** A heading's runs, less the anchor marks and buttons at its ends. */
function trimmed({ runs, tree }: TextIndex, { from, to }: Span): Span {
  const isExtra = (run: number): boolean =>
    ANCHOR_MARK.test(runs[run]!.text) || tree.tag[tree.parent[runs[run]!.node]!] === Tag.Button;
  while (to - from > 1 && isExtra(to - 1)) to--;
  while (to - from > 1 && isExtra(from)) from++;
  return { from, to };
}

class TitleSearch {
  private readonly drafts = new Map<string, Draft>();
  /** The words of the first title of each source, and of the first `h1`. */
  private readonly wholes: Partial<Record<TitleSource | 'h1', readonly string[]>> = {};
  private readonly index: TextIndex;
  private readonly siteNames: readonly string[];
  private h1Count = 0;
  private lowerCount = 0;

  constructor(private readonly page: Page) {
    this.index = readableTextOf(page.tree).index;
    this.siteNames = declaredOf(page.tree).siteKeys;
  }

  candidates(): Title[] {
    this.addDeclared();
    this.addShown();
    const { works, ogType } = declaredOf(this.page.tree);
    const drafts = [...this.drafts.values()];
    const isAgreed = ({ features }: Draft): boolean => Boolean(features.level && features.sources);
    const isNews = works.some(({ types }) => types.some((type) => type.includes('News')));
    const hasAgreed = drafts.some(isAgreed);
    const path = wordsIn(declaredOf(this.page.tree).address?.pathname ?? '');
    for (const { words, features } of drafts) {
      const key = words.join('');
      Object.assign(features, {
        words: words.length,
        h1Count: this.h1Count,
        hasAgreed,
        isNews,
        isArticle: works.length > 0 || ogType === 'article',
        isSiteName: this.siteNames.includes(key),
        startsWithSiteName: this.siteNames.some((name) => key.startsWith(name)),
        endsWithSiteName: this.siteNames.some((name) => key.endsWith(name)),
        inPath: shareIn(words, path),
        inTitle: shareIn(words, this.wholes.title),
        inSocial: shareIn(words, this.wholes.social),
        inHeadline: shareIn(words, this.wholes.headline),
        inH1: shareIn(words, this.wholes.h1),
        ofTitle: this.wholes.title ? shareIn(this.wholes.title, words) : -1,
        ofSocial: this.wholes.social ? shareIn(this.wholes.social, words) : -1,
        ofH1: this.wholes.h1 ? shareIn(this.wholes.h1, words) : -1,
        h1InTitle: this.wholes.h1 ? shareIn(this.wholes.h1, this.wholes.title) : -1,
        h1Words: this.wholes.h1?.length ?? 0,
      });
    }
    return drafts;
  }

  private draftOf(text: string, node: NodeId): Draft | undefined {
    const words = text.length > LONGEST_TITLE ? [] : wordsIn(text);
    if (words.length === 0) return undefined;
    const key = words.join('');
    if (!this.drafts.has(key))
      this.drafts.set(key, {
        text,
        node,
        words,
        features: { separators: text.split(SEPARATOR).length >> 1, hasBar: /[|｜]/.test(text) },
      });
    return this.drafts.get(key);
  }

  private addDeclared(): void {
    for (const { source, text, node } of declaredTitlesOf(this.page.tree)) {
      this.wholes[source] = wordsIn(text);
      for (const stretch of stretchesOf(text, this.siteNames)) {
        const features = this.draftOf(stretch.text, node)?.features;
        if (!features) continue;
        const { partsBefore, partsAfter, cuts } = stretch;
        count(features, 'sources');
        features[source] = partsBefore > 0 ? 1 : partsAfter > 0 ? 2 : 3;
        features[`own part of ${source}`] ||= stretch.isOwnPart;
        features.isLongestPart ||= stretch.isLongestPart;
        features.partsBefore ??= partsBefore;
        features.partsAfter ??= partsAfter;
        features.cutAtColon ||= /:\s/.test(cuts) && !cuts.includes('::');
        features.cutAtBar ||= /[|｜]/.test(cuts);
        features.cutAtSiteName ||= stretch.isBesideSiteName;
      }
    }
  }

  /** Adds the first headings, and the lines that show a declared title. */
  private addShown(): void {
    const { index } = this;
    const { tree, runs, lines } = index;
    // Comparing lengths first spares folding every line of the page.
    const lengths = [...this.drafts.values()].map(({ text }) => text.length);
    const isDeclared = (text: string): boolean =>
      lengths.some((length) => Math.abs(length - text.length) < 3) && this.drafts.has(wordsIn(text).join(''));
    for (let line = 0, before = NONE; line < lines.length; line++) {
      const { heading, node, text: start } = runs[lines[line]!.from]!;
      if (heading !== NONE && heading === before) continue;
      before = heading;
      // Plain text has no headings, and starts with its title.
      const isOffered = heading === NONE ? line === 0 && tree.kind !== 'html' : this.countsAsFirst(heading);
      if (!isOffered && heading === NONE && !lengths.includes(start.length)) continue;
      const span = heading === NONE ? lines[line]! : trimmed(index, index.spanOf(heading));
      const text = span.to - span.from > MOST_RUNS ? '' : index.textOf(span);
      const draft = isOffered || isDeclared(text) ? this.draftOf(text, node) : undefined;
      if (!draft) continue;
      if (tree.tag[heading] === Tag.H1) this.wholes.h1 ??= draft.words;
      this.show(draft, text, span, heading === NONE ? 1 : 7 - (tree.tag[heading]! - Tag.H1));
    }
  }

  /** Counts a heading, and tells whether it is among the first. Lower ones count only before any `h1`. */
  private countsAsFirst(heading: NodeId): boolean {
    const { tree } = this.page;
    if (tree.tag[heading] === Tag.H1) return ++this.h1Count <= MOST_HEADINGS.first;
    if (this.h1Count > 0 || this.lowerCount === MOST_HEADINGS.lower) return false;
    if (marksOf(tree).within(heading) & (Mark.menu | Mark.dialog | Mark.aside | Mark.footer)) return false;
    this.lowerCount++;
    return true;
  }

  /** `level` is 7 for `h1`, down to 2 for `h6`, and 1 for any other line. The highest showing counts. */
  private show(draft: Draft, text: string, span: Span, level: number): void {
    const { index } = this;
    const { tree, runs } = index;
    const { features } = draft;
    count(features, 'showings');
    const { link } = runs[span.from]!;
    const outranks =
      level > Number(features.level ?? 0) || (level === features.level && features.isLink && link === NONE);
    if (!outranks) return;
    const node = index.nodeOf(span);
    const marks = marksOf(tree);
    [draft.node, draft.span] = [node, span];
    if (level > 1 && text !== text.toUpperCase()) draft.text = text;
    const prose = runs.slice(span.to, span.to + RUNS_TO_PROSE).findIndex((run) => run.text.length > PROSE_LENGTH);
    Object.assign(features, {
      level,
      h1Place: this.h1Count,
      runsBefore: span.from,
      position: span.from / runs.length,
      runsToProse: prose < 0 ? RUNS_TO_PROSE : prose,
      shownRuns: span.to - span.from,
      isLink: link !== NONE,
      linksHome: link !== NONE && HOME.test(tree.attribute(link, 'href')!),
      endsAsSentence: /[.!]$/.test(text),
    });
    addOwnMarks(features, marks.near(node));
    addOuterMarks(features, marks.within(node));
  }
}

export const titleCandidates = (page: Page): Title[] => new TitleSearch(page).candidates();

/** The candidates for the page's title, the likeliest first. */
export const titlesOf = perPage((page): Ranked<Title>[] => rank(titleModel, titleCandidates(page)));

/** The line at which the page's own text starts, by the likeliest title that is shown, or `NONE`. */
export function titleLineOf(page: Page): number {
  const span = titlesOf(page).find(({ span, features }) => span && !features.isSiteName)?.span;
  return span ? readableTextOf(page.tree).index.runs[span.to - 1]!.line : NONE;
}
