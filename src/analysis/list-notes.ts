// What a page says just above and below a list: how many results there are, and that a button loads more of them.
import { Tag } from '../page/tags.js';
import { isHidden, textOf, UNSEEN } from '../page/text.js';
import type { NodeId, Tree } from '../page/tree.js';
import { NAMES, wordingOf } from './paging/wording.js';

/** The nodes of a list, from its first record up to the end of its last. */
export interface ListSpan {
  readonly from: NodeId;
  readonly to: NodeId;
}

export interface StatedTotal {
  readonly total: number;
  readonly text: string;
  /** Whether it says that this page shows the last of them, as in "41–57 of 57". */
  readonly isLastPage: boolean;
}

/** How many nodes from the list a note may stand. */
const NEAR = { before: 150, after: 60 };
const LONGEST_NOTE = 80;
const MOST_NODES_OF_A_NOTE = 16;

const NUMBER = String.raw`(\d{1,3}(?:[,.  ']\d{3})+|\d+)`;
const THINGS =
  `results|items|products|matches|listings|records|entries|jobs|ergebnisse|treffer|produkte|artikel|résultats|produits|
  resultados|productos|produtos|risultati|prodotti|resultaten|producten|wyników|результат\\p{L}+|товар\\p{L}+`.replace(
    /\s/g,
    '',
  );
const OF = '(?:out of|of|von|sur|de|di|van|av|z|из)';
const RANGE = new RegExp(
  String.raw`(?<![\d.,/–-])${NUMBER} ?(?:[-–—]|to|bis|à) ?${NUMBER} ${OF} ${NUMBER}(?![\d%])`,
  'iu',
);
const SO_FAR = new RegExp(
  String.raw`(?:showing|viewed|seen) ${NUMBER} ${OF} ${NUMBER}|(?<![\d.,])${NUMBER} ${OF} ${NUMBER} (?:${THINGS})`,
  'iu',
);
const TOTAL = new RegExp(
  String.raw`^\(?(?:(?:we )?found |there are |showing all )?${NUMBER} (?:${THINGS})(?: found| gefunden| trouvés| in total)?(?: (?:for|für|pour) .*)?[.:)]?$`,
  'iu',
);

const numberIn = (text: string): number => Number(text.replace(/\D/g, ''));

function isShown(tree: Tree, node: NodeId): boolean {
  for (let above = node; above > 0; above = tree.parent[above]!)
    if (tree.isElement(above) && (UNSEEN.has(tree.tag[above]!) || isHidden(tree, above))) return false;
  return true;
}

/** Menus count the items of other lists, as in "Ropes (12 products)". */
function isInControl(tree: Tree, node: NodeId): boolean {
  for (let above = node; above > 0; above = tree.parent[above]!)
    if (/^(?:a|button|label|option|select|li|aside)$/.test(tree.name(above))) return true;
  return false;
}

function totalIn(text: string, count: number): StatedTotal | undefined {
  if (text.length > LONGEST_NOTE) return undefined;
  const numbersOf = (regex: RegExp): number[] => regex.exec(text)?.slice(1).filter(Boolean).map(numberIn) ?? [];
  const [range, soFar, [alone]] = [numbersOf(RANGE), numbersOf(SO_FAR), numbersOf(TOTAL)];
  // A note that counts otherwise is about another list.
  if (range.length > 0)
    return range[1]! - range[0]! + 1 === count
      ? { total: range[2]!, text, isLastPage: range[1] === range[2] }
      : undefined;
  if (soFar.length > 0) return soFar[0] === count ? { total: soFar[1]!, text, isLastPage: false } : undefined;
  return alone === undefined ? undefined : { total: alone, text, isLastPage: false };
}

/** The total that the page states for its list of `count` records. */
export function statedTotalOf(tree: Tree, { from, to }: ListSpan, count: number): StatedTotal | undefined {
  const totalAt = (node: NodeId): StatedTotal | undefined => {
    if (!tree.isText(node) || UNSEEN.has(tree.tag[tree.parent[node]!]!) || !/\d/.test(tree.data(node)))
      return undefined;
    let found = totalIn(textOf(tree, node), count);
    for (let above = tree.parent[node]!; above > 0; above = tree.parent[above]!) {
      if (tree.end[above]! - above > MOST_NODES_OF_A_NOTE || (above < to && tree.end[above]! > from)) break;
      found = totalIn(textOf(tree, above), count) ?? found;
    }
    return found && isShown(tree, node) && !isInControl(tree, node) ? found : undefined;
  };
  for (let distance = 0; distance < NEAR.before; distance++) {
    const [before, after] = [from - 1 - distance, to + distance];
    const found = (before > 0 && totalAt(before)) || (distance < NEAR.after && after < tree.size && totalAt(after));
    if (found) return found;
  }
  return undefined;
}

const FIRST_OF_SEVERAL = new RegExp(
  String.raw`(?:page|seite|p[aá]gina|strona|страница) 1 ?(?:${OF}|/) ?(?!1(?!\d))[1-9]`,
  'iu',
);

/** Whether a page shows itself as the first of several: by a link to page "2", or as in "Page 1 of 3". */
export function isFirstOfSeveral(tree: Tree): boolean {
  for (const link of tree.allWithTag(Tag.A)) {
    if (tree.end[link]! - link > MOST_NODES_OF_A_NOTE || textOf(tree, link) !== '2') continue;
    if (/^[^#]*\d/.test(tree.attribute(link, 'href') ?? '')) return true;
  }
  return FIRST_OF_SEVERAL.test(textOf(tree, 0));
}

const SAYS_LOAD =
  /\b(?:load|show|laden|anzeigen|charger|afficher|cargar|mostrar?|carregar|carica|toon)\b|показать|загрузить/i;

/** The control below a list that brings more of it by a script. With `mayTurnPage`, one that says "next" counts too. */
export function moreButtonOf(tree: Tree, { to }: ListSpan, mayTurnPage = false): NodeId | undefined {
  for (let node = to; node < Math.min(to + NEAR.after, tree.size); node++) {
    const href = tree.attribute(node, 'href') ?? '#';
    const isButton = tree.tag[node] === Tag.Button || tree.attribute(node, 'role') === 'button';
    const name = `${tree.attribute(node, 'id') ?? ''} ${tree.attribute(node, 'class') ?? ''}`.toLowerCase();
    const isNamed = NAMES.more.test(name.replace(/[-_]/g, ' '));
    if (!isButton && !(tree.tag[node] === Tag.A && (isNamed || /^(?:#|javascript:)/.test(href)))) continue;
    const isOff = tree.hasAttribute(node, 'disabled') || tree.attribute(node, 'aria-disabled') === 'true';
    // One that unfolds a text says which.
    if (isOff || tree.hasAttribute(node, 'aria-expanded') || !isShown(tree, node)) continue;
    const text = textOf(tree, node) || (tree.attribute(node, 'aria-label') ?? '');
    const { meanings, otherWords } = wordingOf(text);
    if (meanings.includes('previous') || meanings.includes('newer')) continue;
    const saysMore = meanings.includes('more') || meanings.includes('older');
    if (saysMore && otherWords <= Number(isNamed || SAYS_LOAD.test(text))) return node;
    if (mayTurnPage && otherWords === 0 && (isNamed || meanings.includes('next'))) return node;
  }
  return undefined;
}
