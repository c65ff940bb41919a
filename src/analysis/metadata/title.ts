// A page's own title: a heading, or a part of a declared title without the site's name.
import weights from '../../../data/models/title.json' with { type: 'json' };
import type { Page } from '../../page/page.js';
import { Tag } from '../../page/tags.js';
import { collapse } from '../../page/text.js';
import { NONE, type NodeId, type Tree } from '../../page/tree.js';
import { fold, squeezed } from '../../values/fold.js';
import { perPage, rank, type Candidate, type DraftFeatures, type Ranked } from '../choice.js';
import { readableTextOf } from '../deferred.js';
import { propertyTexts } from '../embedded-data.js';
import { Model } from '../model.js';
import type { Span, TextIndex } from '../text-index.js';
import { declaredOf } from './declared.js';
import { Mark, markFeatures, marksOf } from './marks.js';

export interface Title extends Candidate {
  readonly text: string;
  readonly node: NodeId;
  /** The runs that show it, if any do. */
  readonly span?: Span;
}

interface Draft {
  text: string;
  node: NodeId;
  span?: Span;
  readonly words: readonly string[];
  readonly features: DraftFeatures;
}

type Source = 'title' | 'social' | 'headline' | 'name';

export const titleModel = new Model('title', weights);

const SEPARATOR = /(\s+(?:[-–—·•»«›>/~]|::|--|\/\/)\s+|\s*[|｜]\s*|:\s+|(?<=\p{sc=Han})[-_](?=\p{sc=Han}))/u;
const TITLE_TAGS = [
  ['og:title', 'social'],
  ['twitter:title', 'social'],
  ['citation_title', 'headline'],
  ['dc.title', 'headline'],
  ['dcterms.title', 'headline'],
] as const;
/** What word processors write as the title of a document that has none. */
const FILE_NAME = /\.[a-z]{3,4}$|^(?:Microsoft \w+ - |untitled|PowerPoint)/i;
const OWN_PART = { title: 'isOwnPartOfTitle', social: 'isOwnPartOfSocial', headline: 'isOwnPartOfHeadline', name: 'isOwnPartOfName' };
const LONGEST_ADDITION = 12;
const ANCHOR_MARK = /^[¶#§🔗\u200b\ue000-\uf8ff]+$/u;
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^ \p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
const LONGEST_TITLE = 300;
const MOST_PARTS = 6;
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

function titleElementOf(tree: Tree): NodeId {
  let node = tree.tag.indexOf(Tag.Title);
  while (node !== NONE && tree.tag[tree.parent[node]!] === Tag.Svg) node = tree.tag.indexOf(Tag.Title, node + 1);
  return node;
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
  private readonly wholes: Partial<Record<Source | 'h1', readonly string[]>> = {};
  private readonly index: TextIndex;
  private readonly siteNames: readonly string[];
  private h1Count = 0;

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

  /** A title may shorten the site's name, or add a word to it. */
  private isLikeSiteName(key: string): boolean {
    return key.length > 1 && this.siteNames.some((name) => name.startsWith(key) || (key.includes(name) && key.length < name.length + LONGEST_ADDITION));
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
    const { tree } = this.page;
    const declared = declaredOf(tree);
    const element = titleElementOf(tree);
    if (element !== NONE && tree.end[element]! > element + 1)
      this.addParts('title', collapse(tree.data(element + 1)), element);
    for (const [name, source] of TITLE_TAGS) {
      const tag = declared.metaTags.get(name)?.[0];
      if (tag) this.addParts(source, tag.content, tag.node);
    }
    const pdfTitle = tree.kind === 'pdf' ? declared.metaTags.get('title')?.[0] : undefined;
    if (pdfTitle && !FILE_NAME.test(pdfTitle.content)) this.addParts('title', pdfTitle.content, pdfTitle.node);
    const product = declared.entities.find(({ types }) => types.includes('Product') || types.includes('ProductGroup'));
    for (const [source, entity] of [
      ['headline', declared.works[0]],
      ['name', product ?? declared.works[0]],
    ] as const) {
      const [text] = entity ? propertyTexts(entity, source) : [];
      if (text) this.addParts(source, text, entity!.node);
    }
  }

  /** Adds a declared title, and each stretch of it between separators. */
  private addParts(source: Source, text: string, node: NodeId): void {
    if (this.wholes[source] || text.length > 2 * LONGEST_TITLE) return;
    this.wholes[source] = wordsIn(text);
    const pieces = text.split(SEPARATOR);
    const count = (pieces.length + 1) / 2;
    const parts = pieces.filter((_, place) => place % 2 === 0);
    const areSiteNames = parts.map((part) => count > 1 && this.isLikeSiteName(squeezed(part)));
    const isSiteName = (part: number): boolean => areSiteNames[part] ?? false;
    const longest = parts.reduce((best, part, place) => (part.length > parts[best]!.length ? place : best), 0);
    for (let first = 0; first < Math.min(count, MOST_PARTS); first++) {
      for (let last = count - 1; last >= first; last--) {
        if (last > first && first > 0 && last < count - 2) continue;
        const features = this.draftOf(pieces.slice(2 * first, 2 * last + 1).join(''), node)?.features;
        if (!features) continue;
        const cuts = (pieces[2 * first - 1] ?? '') + (pieces[2 * last + 1] ?? '');
        features[source] = first > 0 ? 1 : last < count - 1 ? 2 : 3;
        features.sources = Number(features.sources ?? 0) + 1;
        const holdsSiteName = (first === 0 && isSiteName(0)) || (last === count - 1 && isSiteName(last));
        const lacksOnlySiteName = (first === 0 || (first === 1 && isSiteName(0))) && (last === count - 1 || (last === count - 2 && isSiteName(count - 1)));
        if (lacksOnlySiteName && !holdsSiteName) features[OWN_PART[source]] = true;
        if (first === last && first === longest) features.isLongestPart = true;
        features.partsBefore ??= first;
        features.partsAfter ??= count - 1 - last;
        features.cutAtColon ||= /:\s/.test(cuts) && !cuts.includes('::');
        features.cutAtBar ||= /[|｜]/.test(cuts);
        features.cutAtSiteName ||= isSiteName(first - 1) || isSiteName(last + 1);
      }
    }
  }

  /** Adds the first headings, and the lines that show a declared title. */
  private addShown(): void {
    const { index } = this;
    const { tree, runs, lines } = index;
    const lengths = [...this.drafts.values()].map(({ text }) => text.length);
    let lowerCount = 0;
    for (let line = 0, heading = NONE; line < lines.length; line++) {
      const run = runs[lines[line]!.from]!;
      if (run.heading !== NONE && run.heading === heading) continue;
      heading = run.heading;
      const isFirstLevel = heading !== NONE && tree.tag[heading] === Tag.H1;
      if (isFirstLevel) this.h1Count++;
      const span = heading === NONE ? lines[line]! : trimmed(index, index.spanOf(heading));
      if (span.to - span.from > LONGEST_TITLE / 10 || run.text.length > LONGEST_TITLE) continue;
      const isOffered = isFirstLevel
        ? this.h1Count <= MOST_HEADINGS.first
        : (line === 0 && tree.kind !== 'html') ||
          (heading !== NONE &&
            this.h1Count === 0 &&
            lowerCount < MOST_HEADINGS.lower &&
            this.isInBody(heading) &&
            ++lowerCount > 0);
      if (!isOffered && heading === NONE && !lengths.includes(run.text.length)) continue;
      const text = index.textOf(span);
      if (
        !isOffered &&
        !(lengths.some((length) => Math.abs(length - text.length) < 3) && this.drafts.has(wordsIn(text).join('')))
      )
        continue;
      const draft = this.draftOf(text, run.node);
      if (!draft) continue;
      if (isFirstLevel) this.wholes.h1 ??= draft.words;
      this.show(draft, text, span, heading === NONE ? 1 : 7 - (tree.tag[heading]! - Tag.H1));
    }
  }

  private isInBody(node: NodeId): boolean {
    return (marksOf(this.page.tree).within(node) & (Mark.menu | Mark.dialog | Mark.aside | Mark.footer)) === 0;
  }

  /** `level` is 7 for `h1`, down to 2 for `h6`, and 1 for any other line. The highest showing counts. */
  private show(draft: Draft, text: string, span: Span, level: number): void {
    const { index } = this;
    const { tree, runs } = index;
    const { features } = draft;
    features.showings = Number(features.showings ?? 0) + 1;
    const { link } = runs[span.from]!;
    const outranks =
      level > Number(features.level ?? 0) || (level === features.level && features.isLink && link === NONE);
    if (!outranks) return;
    const node = index.nodeOf(span);
    const marks = marksOf(tree);
    Object.assign(draft, { node, span }, level > 1 && text !== text.toUpperCase() && { text });
    const prose = runs.slice(span.to, span.to + 60).findIndex((run) => run.text.length > PROSE_LENGTH);
    Object.assign(features, {
      level,
      h1Place: this.h1Count,
      runsBefore: span.from,
      position: span.from / runs.length,
      runsToProse: prose < 0 ? 60 : prose,
      shownRuns: span.to - span.from,
      isLink: link !== NONE,
      linksHome: link !== NONE && /^(?:(?:https?:)?\/\/[^/]+)?\/?(?:index\.\w+)?$/.test(tree.attribute(link, 'href')!),
      endsAsSentence: /[.!]$/.test(text),
    });
    addOwnMarks(features, marks.near(node));
    addOuterMarks(features, marks.within(node));
  }
}

export const titleCandidates = (page: Page): Title[] => new TitleSearch(page).candidates();

/** The candidates for the page's title, the likeliest first. */
export const titlesOf = perPage((page): Ranked<Title>[] => rank(titleModel, titleCandidates(page)));

export const titleOf = (page: Page): Title | undefined => titlesOf(page)[0];

/** The line at which the page's own text starts, by the likeliest title that is shown, or `NONE`. */
export function titleLineOf(page: Page): number {
  const span = titlesOf(page).find(({ span, features }) => span && !features.isSiteName)?.span;
  return span ? readableTextOf(page.tree).index.runs[span.to - 1]!.line : NONE;
}
