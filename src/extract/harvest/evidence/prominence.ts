import { Tag } from '../../../page/tags.js';
import { textOf } from '../../../page/text.js';
import { NONE, type NodeId, type Tree } from '../../../page/tree.js';
import { fold } from '../../../values/fold.js';
import { indexOfWords } from '../request/phrases.js';
import { byMarkupNames } from '../../../analysis/markup-names.js';
import type { TextIndex, Span } from '../../../analysis/text-index.js';
import { Region } from './regions.js';

/** A text that may be the name of the page's subject. */
export interface Headline {
  readonly kind: 'heading' | 'title-echo' | 'markup-name';
  readonly text: string;
  readonly span: Span;
  /** From 0 to 1. */
  readonly strength: number;
}

const HEADING_STRENGTHS = [0.55, 0.25, 0.15, 0.1, 0.1, 0.1];
const TOPMOST_H2 = 0.38;
const ECHO_STRENGTH = 0.5;
const NAMED_STRENGTH = { generic: 0.15, specific: 0.4 };
/** Each further heading of a rank is less likely to be the main one. */
const LATER_HEADING = 0.6;
const LEAST_STRENGTH = 0.07;
const IN_LINK = 0.6;
const APART_FROM_CONTENT = 0.5;
const SITE_NAME = 0.3;
const LONGEST_HEADLINE = 250;
const MOST_PIECES = 8;
const TITLING_NAME = /(?:title|name|headline|^fn)$/;
const DOMAIN_NAME = /^(?:www\.)?[\w-]+\.(?:com|net|org|co\.\w\w)$/i;
const TITLE_SEPARATOR = / [-–—|:·•»›>~/]+ |\s*\|\s*|(?<=\.\w{2,3}): |[｜_]/;

export function titleNodeOf(tree: Tree): NodeId | undefined {
  const node = tree.hasHtmlNames ? tree.tag.indexOf(Tag.Title) : NONE;
  return node === NONE || tree.tag[tree.parent[node]!] === Tag.Svg ? undefined : node;
}

/** The parts of a title such as "Desk lamp | Lighting | Shop". */
export function titleParts(title: string): string[] {
  return title
    .split(TITLE_SEPARATOR)
    .map((part) => part.trim())
    .filter(Boolean);
}

/** Whether a text is the site's own name. `siteNames` are folded and have no spaces. */
export function isSiteName(text: string, siteNames: readonly string[]): boolean {
  if (DOMAIN_NAME.test(text)) return true;
  return siteNames.length > 0 && siteNames.includes(fold(text.replace(/\.[a-z.]{2,6}$/i, '')).replaceAll(' ', ''));
}

/** How well a text repeats the window title: its start or a long part of it counts most. */
function echoOf(words: string, title: string, parts: readonly string[]): number {
  const at = words.length < 2 ? -1 : indexOfWords(title, words);
  if (at < 0) return words.length > title.length && title.length > 10 && words.startsWith(title) ? 0.8 : 0;
  const part = parts.find((each) => each.includes(words)) ?? words;
  const position = at === 0 ? 1 : title.endsWith(words) ? 0.45 : 0.7;
  return (
    position * Math.min(1, (at === 0 ? 0.5 : 0.25) + words.length / part.length) * Math.min(1, 0.45 + words.length / 20)
  );
}

/** How well a heading repeats the window title in another order, or with a few words more. */
function sharedWords(words: string, title: string): number {
  const [own, titled] = [words.split(' '), title.split(' ')];
  const shared = own.filter((word) => titled.includes(word)).length;
  return shared >= 2 && shared >= own.length * 0.7 ? 0.8 * Math.sqrt(shared / Math.max(own.length, titled.length)) : 0;
}

/**
 * The texts that stand out: headings, lines that repeat the window title, and elements that the markup calls a title.
 * `subjects` are folded words for what the page describes, as in the class `job-title`.
 */
export function headlinesOf(
  outline: TextIndex,
  regions: Uint8Array,
  subjects: readonly string[],
  siteNames: readonly string[],
): Headline[] {
  const { tree, runs } = outline;
  const headlines: Headline[] = [];
  const add = (kind: Headline['kind'], span: Span, strength: number): void => {
    const text = strength >= LEAST_STRENGTH && span.to - span.from <= MOST_PIECES ? outline.textOf(span) : '';
    if (text.length < 2 || text.length > LONGEST_HEADLINE || text.endsWith(':')) return;
    const place =
      (runs[span.from]!.link === NONE ? 1 : IN_LINK) * (regions[span.from]! > Region.Margin ? APART_FROM_CONTENT : 1);
    headlines.push({ kind, text, span, strength: strength * place * (isSiteName(text, siteNames) ? SITE_NAME : 1) });
  };

  const titleNode = titleNodeOf(tree);
  const written = titleNode === undefined ? '' : textOf(tree, titleNode).slice(0, LONGEST_HEADLINE);
  const [title, parts] = [fold(written), titleParts(written).map(fold)];
  const ranks = [...HEADING_STRENGTHS];
  if (!tree.tag.includes(Tag.H1)) ranks[1] = TOPMOST_H2;
  const strengths = [...ranks];
  for (const [index, { heading, words, line, isBold }] of runs.entries()) {
    const own = { from: index, to: index + 1 };
    const echo = ECHO_STRENGTH * echoOf(words, title, parts);
    const whole = outline.lines[line]!;
    if (echo > 0) add('title-echo', own, echo * (isBold ? 1 : whole.to - whole.from === 1 ? 0.8 : 0.6));
    if (heading === NONE || runs[index - 1]?.heading === heading) continue;
    const rank = tree.tag[heading]! - Tag.H1;
    const span = outline.spanOf(heading);
    const wholeEcho =
      span.to > own.to && span.to - span.from <= MOST_PIECES ? echoOf(fold(outline.textOf(span)), title, parts) : 0;
    const looseEcho = echo > 0 || wholeEcho > 0 ? 0 : sharedWords(words, title);
    const strength = echo + wholeEcho + looseEcho > 0 ? ranks[rank]! : strengths[rank]!;
    // A heading often trails off into a year, an edition or a badge, which the title leaves out.
    add('heading', echo > ECHO_STRENGTH / 2 && wholeEcho === 0 ? own : span, strength);
    if (wholeEcho + looseEcho > 0) add('title-echo', span, ECHO_STRENGTH * (wholeEcho + looseEcho));
    if (regions[index]! <= Region.Margin) strengths[rank]! *= LATER_HEADING;
  }

  const strengthOf = byMarkupNames(tree, (names) => {
    const titling = names.filter((name) => TITLING_NAME.test(name));
    const isSpecific = (name: string): boolean =>
      subjects.some((subject) => ` ${name.replace(TITLING_NAME, '').trim()}`.endsWith(` ${subject}`));
    if (titling.some(isSpecific)) return NAMED_STRENGTH.specific;
    return titling.some((name) => /(?:^| )(?:title|name|headline|fn)$/.test(name)) ? NAMED_STRENGTH.generic : 0;
  });
  const seen = new Map<number, number>();
  for (const node of outline.holders) {
    const strength = strengthOf(node);
    if (strength === 0) continue;
    const earlier = seen.get(strength) ?? 0;
    seen.set(strength, earlier + 1);
    add('markup-name', outline.spanOf(node), strength / (1 + earlier / MOST_PIECES));
  }
  return headlines;
}
