// The titles that a page declares, and the parts between their separators, one of which is often the site's name.
import { Tag } from '../../page/tags.js';
import { collapse } from '../../page/text.js';
import { NONE, type NodeId, type Tree } from '../../page/tree.js';
import { squeezed } from '../../values/fold.js';
import { propertyTexts } from '../embedded-data.js';
import { declaredOf } from './declared.js';

/** `title` is the element, `social` is for sharing, and the others are properties of the page's subject. */
export type TitleSource = 'title' | 'social' | 'headline' | 'name';

export interface DeclaredTitle {
  readonly source: TitleSource;
  readonly text: string;
  readonly node: NodeId;
}

/** Neighbouring parts of a title, or all of it. */
export interface Stretch {
  readonly text: string;
  readonly partsBefore: number;
  readonly partsAfter: number;
  /** The separators at which it was cut off. */
  readonly cuts: string;
  readonly isBesideSiteName: boolean;
  /** Whether it is the whole title less the site's name. */
  readonly isOwnPart: boolean;
  readonly isLongestPart: boolean;
}

export const SEPARATOR = /(\s+(?:[-–—·•»«›>/~]|::|--|\/\/)\s+|\s*[|｜]\s*|:\s+|(?<=\p{sc=Han})[-_](?=\p{sc=Han}))/u;
const TITLE_TAGS = [
  ['og:title', 'social'],
  ['twitter:title', 'social'],
  ['citation_title', 'headline'],
  ['dc.title', 'headline'],
  ['dcterms.title', 'headline'],
] as const;
/** What word processors write as the title of a document that has none. */
const FILE_NAME = /\.[a-z]{3,4}$|^(?:Microsoft \w+ - |untitled|PowerPoint)/i;
const LONGEST_DECLARED = 600;
const MOST_PARTS = 6;
/** A title may shorten the site's name, or add up to so many letters to it. */
const LONGEST_ADDITION = 11;

function titleElementOf(tree: Tree): NodeId {
  return tree.allWithTag(Tag.Title).find((node) => tree.tag[tree.parent[node]!] !== Tag.Svg) ?? NONE;
}

/** The first title of each source. */
export function declaredTitlesOf(tree: Tree): DeclaredTitle[] {
  const { metaTags, entities, works } = declaredOf(tree);
  const titles: DeclaredTitle[] = [];
  const add = (source: TitleSource, text: string | undefined, node: NodeId): void => {
    if (text && text.length <= LONGEST_DECLARED && !titles.some((title) => title.source === source))
      titles.push({ source, text, node });
  };
  const element = titleElementOf(tree);
  if (element !== NONE && tree.end[element]! > element + 1) add('title', collapse(tree.data(element + 1)), element);
  for (const { content, node } of tree.kind === 'pdf' ? (metaTags.get('title') ?? []) : [])
    if (!FILE_NAME.test(content)) add('title', content, node);
  for (const [name, source] of TITLE_TAGS)
    for (const { content, node } of metaTags.get(name) ?? []) add(source, content, node);
  const [work] = works;
  const subject = entities.find(({ types }) => types.includes('Product') || types.includes('ProductGroup')) ?? work;
  if (work) add('headline', propertyTexts(work, 'headline')[0], work.node);
  if (subject) add('name', propertyTexts(subject, 'name')[0], subject.node);
  return titles;
}

function isLikeSiteName(text: string, siteKeys: readonly string[]): boolean {
  const key = squeezed(text);
  const isLike = (name: string): boolean =>
    name.startsWith(key) || (key.includes(name) && key.length <= name.length + LONGEST_ADDITION);
  return key.length > 1 && siteKeys.some(isLike);
}

/** Each part of a title, and the longer stretches that reach its start or lie near its end. */
export function stretchesOf(title: string, siteKeys: readonly string[]): Stretch[] {
  const pieces = title.split(SEPARATOR);
  const parts = pieces.filter((_, place) => place % 2 === 0);
  const end = parts.length - 1;
  const isSiteName = parts.map((part) => end > 0 && isLikeSiteName(part, siteKeys));
  const longest = parts.reduce((best, part, place) => (part.length > parts[best]!.length ? place : best), 0);
  const stretches: Stretch[] = [];
  for (let first = 0; first <= end && first < MOST_PARTS; first++) {
    for (let last = end; last >= first; last--) {
      if (last > first && first > 0 && last < end - 1) continue;
      stretches.push({
        text: pieces.slice(2 * first, 2 * last + 1).join(''),
        partsBefore: first,
        partsAfter: end - last,
        cuts: (pieces[2 * first - 1] ?? '') + (pieces[2 * last + 1] ?? ''),
        isBesideSiteName: Boolean(isSiteName[first - 1] || isSiteName[last + 1]),
        isOwnPart: first === Number(isSiteName[0]) && last === end - Number(isSiteName[end]),
        isLongestPart: first === longest && last === longest,
      });
    }
  }
  return stretches;
}
