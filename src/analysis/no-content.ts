// Pages that lack their content. The model keeps its best guesses on any page, so here those are only the site's frame.
import { scriptsOf } from '../page/scripts.js';
import { Tag } from '../page/tags.js';
import { NONE, type Tree } from '../page/tree.js';
import { layoutOf } from './block-features.js';
import { roleIndex, type Block, type Blocks } from './blocks.js';
import { isBoilerplate } from './boilerplate.js';
import { PAYWALL } from './obstacle-phrases.js';
import { isIn } from './running-text.js';
import { runningTextOf } from './selection.js';

/** What a page shows while it waits for its scripts, or where they cannot run. */
const PLACEHOLDER =
  /^\P{L}*(?:(?:still |now |page |content )?loading(?:\s+\p{L}+){0,2}\s*(?:…|\.\.\.|$)|please wait|wird geladen|chargement|cargando|загрузка|読み込み中|加载中)|(?:enable|requires?|needs?|activate|turn on|without) javascript|javascript (?:is |must be )?(?:required|disabled|enabled|aktivieren)/iu;
const LONGEST_PLACEHOLDER = 250;
/** The elements into which the common frameworks put the page that they build. */
const MOUNT_POINT = /^(?:root|app|__next|__nuxt|___gatsby|app-root|svelte)$/;
const COPYRIGHT = /^(?:©|\(c\) ?\d|copyright (?:©|\(c\)|\d))|all rights reserved/i;
/** A page with more words than this in links alone may be an index. */
const MOST_FRAME_WORDS = 60;
/** Of a line such as "Popular", over a list of links. */
const LABEL_WORDS = 3;
/** Of a line such as "Page 2 of 3". */
const COUNTER_WORDS = 4;
const LINE_START = 200;
/** How many blocks after the last of the content a paywall may stand. */
const PAYWALL_REACH = 3;
const LONGEST_PAYWALL = 300;

const FRAME = (['navigation', 'footer', 'aside', 'dialog', 'header'] as const).map((role) =>
  roleIndex(`declared ${role}`),
);
const OWN = [roleIndex('declared main'), roleIndex('declared article')];
const COMMENTS = [roleIndex('named comments')];

const isLinks = (block: Block | undefined): boolean => block !== undefined && block.linkWords === block.words;

function isPlaceholder(blocks: Blocks, block: Block): boolean {
  return block.length <= LONGEST_PLACEHOLDER && !isLinks(block) && PLACEHOLDER.test(blocks.textOf(block));
}

/** Whether the page has scripts, and a place for their work that is empty or holds a placeholder. */
function hasUnfilledPlace(blocks: Blocks): boolean {
  const { tree, list } = blocks;
  if (scriptsOf(tree).length === 0) return false;
  for (let node = 1; node < tree.size; node++) {
    const isPlace = tree.tag[node] === Tag.Main || MOUNT_POINT.test(tree.attribute(node, 'id') ?? tree.name(node));
    if (isPlace && blocks.words.in(blocks.spanOf(node)) === 0) return true;
  }
  return list.some((block) => isPlaceholder(blocks, block));
}

/** Whether all that the page has is a headline, a placeholder, or the menus, sidebars and footers of the site. */
function isOnlyFrame(tree: Tree, hasPicture: boolean): boolean {
  const { blocks, kept } = runningTextOf(tree);
  const { list } = blocks;
  const found = layoutOf(tree).headline;
  const headline = found !== NONE && list[found]!.rank > 0 && !isLinks(list[found]) ? found : Infinity;
  if (hasPicture && headline < Infinity) return false;
  const hasMain = tree.tag.includes(Tag.Main);
  let unmarkedWords = 0;
  for (const [place, block] of list.entries()) {
    if (block.words === 0 || place === headline || isPlaceholder(blocks, block)) continue;
    const isOwn = OWN.some((role) => block.setting.roles[role]! > 0);
    const isMarked = !isOwn && (isIn(block, FRAME) || isBoilerplate(tree, block.holder));
    const isNotice = !isOwn && block.length <= LONGEST_PLACEHOLDER && COPYRIGHT.test(blocks.textOf(block));
    const isLabel = block.words <= LABEL_WORDS && block.digits === 0 && isLinks(list[place + 1]);
    // Links under the page's own headline are what it has to offer.
    const isMenu = !isOwn && place < headline && (isLinks(block) || isLabel);
    if (!isMarked && !isNotice && !isMenu) return false;
    // A tag that is never closed may put a whole article into a header.
    if (kept[place] && (!isMarked || !hasMain)) unmarkedWords += block.words;
  }
  return unmarkedWords <= MOST_FRAME_WORDS || hasUnfilledPlace(blocks);
}

/** Why a page whose content came out as `text` and `markdown` has none, if it has none. */
export function emptinessOf(tree: Tree, text: string, markdown: string): 'scripts' | 'empty' | undefined {
  const isBlank = text === '' && markdown.trim() === '';
  if (tree.kind !== 'html') return isBlank ? 'empty' : undefined;
  if (text === '') return scriptsOf(tree).length > 0 ? 'scripts' : isBlank ? 'empty' : undefined;
  const { blocks, kept } = runningTextOf(tree);
  if (isOnlyFrame(tree, /(?<![\\[])!\[/.test(markdown))) return hasUnfilledPlace(blocks) ? 'scripts' : 'empty';
  // A line or two beside an unfilled place are a teaser, unless they stand in the page's main part.
  const isOwn = (block: Block, place: number): boolean =>
    kept[place] === 1 && OWN.some((role) => block.setting.roles[role]! > 0);
  if (text.length > LONGEST_PLACEHOLDER || !hasUnfilledPlace(blocks)) return undefined;
  const own = blocks.list.filter(isOwn);
  return own.length === 0 || own.some((block) => isPlaceholder(blocks, block)) ? 'scripts' : undefined;
}

/** The line at the end of the content that asks the reader to pay or to log in for the rest. */
export function paywallOn(tree: Tree): string | undefined {
  const { blocks, span } = runningTextOf(tree);
  if (tree.kind !== 'html') return undefined;
  return blocks.list
    .slice(Math.max(span.from, span.to - PAYWALL_REACH), span.to + PAYWALL_REACH)
    .filter((block) => block.length <= LONGEST_PAYWALL && !isIn(block, COMMENTS))
    .map((block) => blocks.textOf(block))
    .find((line) => PAYWALL.test(line.toLowerCase().replaceAll('’', "'")));
}

export interface LineStarts {
  readonly all: readonly string[];
  /** Those of the content that say something, as a heading, a link or "Page 2 of 3" does not. */
  readonly telling: readonly string[];
}

/** The start of each line. By these, another page's text can be told from a byline or a note that both pages have. */
export function lineStartsOf(tree: Tree): LineStarts {
  const { blocks, kept } = runningTextOf(tree);
  const startOf = (block: Block): string => blocks.textOf(block).slice(0, LINE_START);
  const tells = ({ rank, words, linkWords, links, digits }: Block, place: number): boolean =>
    kept[place] === 1 && rank === 0 && (words - linkWords > COUNTER_WORDS || links + digits === 0);
  return { all: blocks.list.map(startOf), telling: blocks.list.filter(tells).map(startOf) };
}

export function hasComments(tree: Tree): boolean {
  return runningTextOf(tree).blocks.list.some((block) => block.prose > 0 && isIn(block, COMMENTS));
}
