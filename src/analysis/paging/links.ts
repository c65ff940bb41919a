// The links that may lead to a page's next page, each with the features of its look and its place.
import { Tag } from '../../page/tags.js';
import { textOf } from '../../page/text.js';
import { NONE, type NodeId, type Tree } from '../../page/tree.js';
import { remember } from '../../values/lazy.js';
import type { DraftFeatures } from '../choice.js';
import { wordsOfName } from '../markup-names.js';
import { textIndexOf, type TextIndex } from '../text-index.js';
import { ARROWS, NAMES, speaksOfPaging, wordingOf } from './wording.js';

export interface PagerLink {
  readonly node: NodeId;
  readonly href: string;
  /** The page number that it shows. */
  readonly number?: number;
  readonly features: DraftFeatures;
}

const NUMBER = /^[[(|]?\s*(?:(?:page|seite|página|pagina|第)\s*)?(\d{1,5})\s*(?:[-–]\s*(\d{1,6})\s*)?[页頁\])|,]?$/i;
const PAGED_HREF = /[?&/_-](?:page|paged|p|pg|start|offset)[=/-]?\d/i;
const ENDS_IN_NUMBER = /(?:^|[\s[:])(\d{1,4})\]?[\s|,·[]*$/;
const NAMED_NEXT = /next|older|load.?more/i;
const NAMED_FORWARD =
  /next|nxt|older|forward|fwd|(?:arrow|chevron|angle|caret|icon).?right|right.?arrow|suivant|weiter|siguiente/i;
const MORE = /more|page/i;
const ANY_ARROW = new RegExp(
  Object.values(ARROWS)
    .map(({ source }) => source)
    .join('|'),
);
const LEADS_NOWHERE = /^(?:#|javascript:|mailto:|tel:|$)/i;
const LABELS = ['aria-label', 'title'];
const LONGEST_TEXT = 40;
/** A link with more nodes than this is a card, not a control. */
const MOST_NODES = 16;
const PAGER_LEVELS = 4;
const RUNS_AROUND = 12;

/** The page number, or the range of items, that a run of text ends in. */
function numberIn(text: string): { first: number; last: number } | undefined {
  const [, first, last = first] =
    (text.length <= LONGEST_TEXT && /\d/.test(text) && (NUMBER.exec(text) ?? ENDS_IN_NUMBER.exec(text))) || [];
  return first === undefined ? undefined : { first: Number(first), last: Number(last) };
}

class LinkReader {
  private readonly index: TextIndex;
  private readonly knownNamesAround = new Map<NodeId, string>();

  constructor(private readonly tree: Tree) {
    this.index = textIndexOf(tree);
  }

  read(node: NodeId): PagerLink | undefined {
    const { tree, index } = this;
    const isNext = /\bnext\b/i.test(tree.attribute(node, 'rel') ?? '');
    if (!isNext && (tree.tag[node] === Tag.Link || tree.end[node]! - node > MOST_NODES)) return undefined;
    const span = index.spanOf(node);
    // A link that the index has no text for is a picture, or is hidden for scripts to follow.
    const text = span.to > span.from ? index.textOf(span) : textOf(tree, node);
    if (!isNext && !this.mayBeControl(node, text, span.from)) return undefined;
    const href = tree.attribute(node, 'href')?.trim() ?? '';
    return LEADS_NOWHERE.test(href) ? undefined : this.describe(node, href, text, isNext);
  }

  /** A page has hundreds of links, so this must be quick for the many that are plainly something else. */
  private mayBeControl(link: NodeId, text: string, place: number): boolean {
    const { tree } = this;
    if (text.length > LONGEST_TEXT) return false;
    if (speaksOfPaging(text) || NAMED_NEXT.test(tree.attribute(link, 'class') ?? '')) return true;
    const isNumber = NUMBER.test(text);
    if (!isNumber && /[a-z]{2}/i.test(text) && !MORE.test(text)) return false;
    if (PAGED_HREF.test(tree.attribute(link, 'href') ?? '')) return true;
    if (isNumber)
      return this.index.runs
        .slice(Math.max(0, place - 3), place)
        .some((run) => numberIn(run.text)?.last === parseInt(NUMBER.exec(text)![1]!) - 1);
    if (text.length > 3) return false;
    return ANY_ARROW.test(text) || NAMED_FORWARD.test(this.ownNames(link)) || this.labelsOf(link).some(speaksOfPaging);
  }

  private namesOf(node: NodeId): string {
    const { tree } = this;
    const file = tree.tag[node] === Tag.Img ? tree.attribute(node, 'src')?.slice(-40).replace(/^.*\//, '') : '';
    return `${tree.attribute(node, 'class')?.slice(0, 200) ?? ''} ${tree.attribute(node, 'id') ?? ''} ${tree.attribute(node, 'data-testid') ?? ''} ${file ?? ''}`;
  }

  /** The names of a link, of what is inside it, and of the elements that hold nothing else. */
  private ownNames(link: NodeId): string {
    const { tree } = this;
    let names = '';
    for (let node = this.itemOf(link); node < tree.end[link]!; node++)
      if (tree.isElement(node)) names += ` ${this.namesOf(node)}`;
    return names;
  }

  /** The words that name an element and its nearest ancestors. */
  private namesAround(element: NodeId): string {
    const { tree } = this;
    return remember(this.knownNamesAround, element, () => {
      const names: string[] = [];
      for (
        let holder = element;
        names.length < PAGER_LEVELS && holder > 0 && tree.tag[holder] !== Tag.Body;
        holder = tree.parent[holder]!
      )
        names.push(`${this.namesOf(holder)} ${tree.attribute(holder, 'aria-label') ?? ''}`);
      return names.map(wordsOfName).join(' , ');
    });
  }

  /** The outermost element that holds only this node, such as its `li`. */
  private itemOf(node: NodeId): NodeId {
    const { tree } = this;
    const holdsOnly = (holder: NodeId, item: NodeId): boolean =>
      holder > 0 && tree.end[holder]! - holder <= tree.end[item]! - item + 3 && tree.children(holder).length === 1;
    let item = node;
    for (let level = 0; level < 2 && holdsOnly(tree.parent[item]!, item); level++) item = tree.parent[item]!;
    return item;
  }

  private labelsOf(link: NodeId): string[] {
    const { tree } = this;
    const labels = LABELS.map((name) => tree.attribute(link, name));
    for (let node = link + 1; node < Math.min(tree.end[link]!, link + MOST_NODES); node++)
      if (tree.isElement(node))
        labels.push(tree.attribute(node, 'alt') ?? tree.attribute(node, 'aria-label') ?? tree.attribute(node, 'title'));
    return labels.filter((label): label is string => Boolean(label) && label!.length <= LONGEST_TEXT);
  }

  private describe(node: NodeId, href: string, text: string, isNext: boolean): PagerLink {
    const { tree } = this;
    if (tree.tag[node] === Tag.Link) return { node, href, features: { relatedInHead: true } };
    const features: DraftFeatures = { isShown: true, relatedAsNext: isNext, isWordless: !/\p{L}/u.test(text) };
    for (const each of [text, ...this.labelsOf(node)]) {
      const { meanings, otherWords } = wordingOf(each);
      for (const meaning of meanings) features[otherWords === 0 ? `says ${meaning}` : `mentions ${meaning}`] = true;
      if (each === text) features.otherWords = otherWords;
    }
    for (const [name, arrow] of Object.entries(ARROWS)) features[name] = arrow.test(text);
    const own = wordsOfName(this.ownNames(node));
    const around = `${own} , ${this.namesAround(tree.parent[node]!)}`;
    for (const name of ['next', 'previous', 'last', 'right', 'more', 'current', 'disabled'] as const)
      features[`named ${name}`] = NAMES[name].test(own);
    for (const name of ['pager', 'otherControl', 'neighbour'] as const)
      features[`in ${name}`] = NAMES[name].test(around);
    features['named disabled'] ||= tree.attribute(node, 'aria-disabled') === 'true';
    const [, number] = NUMBER.exec(text) ?? /^(?:go to )?page (\d+)$/i.exec(text) ?? [];
    this.describeNumbers(features, node, number === undefined ? undefined : Number(number));
    return { node, href, number: number === undefined ? undefined : Number(number), features };
  }

  /** Whether a run shows the number of the page itself: it is no link, or it is marked. */
  private isCurrent(place: number): boolean {
    const { tree } = this;
    const { link, node, isBold } = this.index.runs[place]!;
    if (link === NONE || LEADS_NOWHERE.test(tree.attribute(link, 'href')!)) return true;
    const item = this.itemOf(link);
    const isMarked = [link, item, tree.parent[node]!].some(
      (each) => (tree.attribute(each, 'aria-current') ?? 'false') !== 'false',
    );
    return (
      isMarked ||
      NAMES.current.test(wordsOfName(this.ownNames(link))) ||
      (isBold && !this.index.runs[place + 1]?.isBold)
    );
  }

  /** The numbers of one pager are siblings, or the items of one list. */
  private standsClose(earlier: NodeId, link: NodeId): boolean {
    const { parent } = this.tree;
    const holder = parent[this.itemOf(link)]!;
    return holder < earlier || parent[holder] === parent[this.itemOf(earlier)];
  }

  /** Looks at the numbers around a link, which make a pager if they count up and one of them is the page's own. */
  private describeNumbers(features: DraftFeatures, link: NodeId, number: number | undefined): void {
    const { runs } = this.index;
    const { from, to } = this.index.spanOf(link);
    let counting = 0;
    let before: number | undefined;
    for (let place = Math.max(0, from - RUNS_AROUND); place < Math.min(runs.length, to + RUNS_AROUND); place++) {
      const shown = numberIn(runs[place]!.text);
      if (!shown) continue;
      if (shown.first - 1 === before) counting++;
      before = shown.last;
      if (place >= from || place < from - 3 || number !== before + 1) continue;
      features.followsNumber = true;
      features.followsCurrent = this.isCurrent(place) && this.standsClose(runs[place]!.node, link);
      features.runsFromNumber = from - place;
      features.wordsAround = runs
        .slice(Math.max(0, place - 1), to + 1)
        .filter((run) => /\p{L}{3}/u.test(run.text)).length;
    }
    features.isNumber = number !== undefined;
    features.countingNumbers = counting;
    features.position = from / runs.length;
  }
}

export function pagerLinksOf(tree: Tree): PagerLink[] {
  const links: PagerLink[] = [];
  if (tree.kind !== 'html') return links;
  const reader = new LinkReader(tree);
  for (let node = 1; node < tree.size; node++) {
    const link = tree.tag[node] === Tag.A || tree.tag[node] === Tag.Link ? reader.read(node) : undefined;
    if (link) links.push(link);
  }
  return links;
}
