// What the page itself calls a slot: in a table's header, a label, an attribute or a class.
import { labelMarkupOf, labelNodeOf, openingLabelOf } from '../../analysis/labels.js';
import { HEADINGS, Tag } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { selectIn } from '../plan/apply.js';
import { headerRowOf } from '../records/header-row.js';
import { COST, marksOf } from '../selectors/marks.js';
import { regionHolds, type PageRegion, type View } from '../view.js';
import { isList, wrappersOf, type Slot } from './slot.js';
import { EMPTY_WORDS, NOUNS, QUALIFIERS } from './vocabulary.js';

type NameReader = (record: PageRegion, node: NodeId) => string | undefined;

const LONGEST_NAME = 30;
const RECORDS_ASKED = 9;
const WRAPPERS_ASKED = 4;

export function snakeCase(text: string): string {
  const words = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.join('_').toLowerCase();
}

/** Makes a function that gives the name on which more than half of a slot's records agree. */
export function agreedName(read: NameReader): (records: readonly PageRegion[], slot: Slot) => string | undefined {
  return (records, { spots }) => {
    const firsts = spots.filter((spot, index) => spot.record !== spots[index - 1]?.record);
    const answers = spread(firsts, RECORDS_ASKED).map(({ record, node }) =>
      snakeCase(read(records[record]!, node) ?? ''),
    );
    const middle = answers.toSorted()[answers.length >> 1]!;
    const isAgreed = answers.filter((answer) => answer === middle).length > answers.length / 2;
    return isAgreed && /\p{L}/u.test(middle) && middle.length <= LONGEST_NAME ? middle : undefined;
  };
}

/** The text at the top of a cell's column. */
function headerOf(view: View, cell: NodeId): string | undefined {
  const { tree } = view;
  const row = tree.parent[cell]!;
  const table = view.ancestors(row).find((node) => tree.tag[node] === Tag.Table);
  const columnOf = (node: NodeId): number =>
    view
      .elementChildren(tree.parent[node]!)
      .filter((sibling) => sibling < node)
      .reduce((sum, sibling) => sum + (Number(tree.attribute(sibling, 'colspan')) || 1), 0);
  if (table === undefined) return undefined;
  const firstHeader = tree.tag.indexOf(Tag.Th, table);
  const headerRow = firstHeader >= 0 && firstHeader < row ? tree.parent[firstHeader] : headerRowOf(view, table);
  if (headerRow === undefined) return undefined;
  const header = view.elementChildren(headerRow).find((node) => columnOf(node) === columnOf(cell));
  return header === undefined ? undefined : view.text(header);
}

const attributeAround = (record: PageRegion, node: NodeId, name: string): string | undefined =>
  wrappersOf(record, node)
    .map((one) => record.view.tree.attribute(one, name))
    .find(Boolean);

/** The header of a table's column, or the key in JSON or XML. */
export const columnName = agreedName((record, node) => {
  const { view } = record;
  const wrappers = wrappersOf(record, node);
  if (!view.tree.hasHtmlNames) return view.tree.name(wrappers.find((one) => view.tree.isElement(one)) ?? node);
  const cell = wrappers.find((one) => [Tag.Td, Tag.Th].includes(view.tree.tag[one]!));
  return (cell === undefined ? undefined : headerOf(view, cell)) || attributeAround(record, node, 'data-label');
});

export const propertyName = agreedName((record, node) => {
  const property = attributeAround(record, node, 'itemprop');
  // A link's `url` is its address, and not its text.
  return property === 'url' ? undefined : property;
});

/** A label that is an icon has its words in an attribute. */
function iconLabel({ tree }: View, node: NodeId): string | undefined {
  const before = tree.children(tree.parent[node]!).findLast((sibling) => sibling < node);
  if (before === undefined || tree.name(before) !== 'dt') return undefined;
  for (let inner = before; inner < tree.end[before]!; inner++) {
    const words = tree.attribute(inner, 'title') ?? tree.attribute(inner, 'aria-label');
    if (words) return words;
  }
  return undefined;
}

export const labelName = agreedName((record, node) => {
  const { view } = record;
  const opening = openingLabelOf(view.text(node));
  // A line of several facts is not named after the first.
  if (opening && /\p{L}: .*\p{L}: /u.test(view.text(node)) && !/^re$/i.test(opening)) return undefined;
  if (opening && /^(?:re|aw|fwd?)$/i.test(opening)) return 'subject';
  // What opens every title, or stands before it, is the name of a series or a section.
  const tags = wrappersOf(record, node).map((one) => view.tree.tag[one]!);
  if (tags.some((tag) => HEADINGS.has(tag)) || (opening && tags.includes(Tag.A))) return undefined;
  if (opening) return opening;
  const text = labelNodeOf(view.tree, node);
  const isLabel =
    text !== undefined && regionHolds(record, text) && labelMarkupOf(view.tree, text, node).kind === 'declared';
  return isLabel ? view.label(node) : iconLabel(view, wrappersOf(record, node).at(-1)!);
});

/** The one or two words beside a figure, such as "Views" above it. */
export const captionName = agreedName((record, node) => {
  const { view } = record;
  const wider = view.tree.parent[wrappersOf(record, node).at(-1)!]!;
  if (!regionHolds(record, wider) || view.length(wider) > view.length(node) + LONGEST_NAME) return undefined;
  return /^\p{L}{3,}(?: \p{L}+)?$/u.exec(view.text(wider).replace(view.text(node), '').trim())?.[0];
});

/** What shows when the pointer rests on a figure, as "Views" does. */
export const tooltipName = agreedName((record, node) => {
  const words = attributeAround(record, node, 'title') ?? attributeAround(record, node, 'aria-label');
  return words !== undefined && /^\p{L}+(?: \p{L}+)?$/u.test(words) && words !== record.view.text(node)
    ? words
    : undefined;
});

/** The words of each class and id that no other text of the record has, without a block's name as in `card__price`. */
function markWords(record: PageRegion, node: NodeId): string[][] {
  const { view } = record;
  const wordsOf = (name: string): string[] => snakeCase(name).split('_');
  const common = new Set(marksOf(view, record.first).flatMap(({ name }) => wordsOf(name)));
  const isTelling = (word: string): boolean =>
    NOUNS.has(word) || (/^\p{L}{4,}$/u.test(word) && !EMPTY_WORDS.has(word) && !common.has(word));
  const isOwn = (css: string): boolean => {
    const others = selectIn(record, css).filter(
      (other) => view.length(other) > 0 && view.text(other) !== view.text(node),
    );
    return others.every(
      (other) =>
        view.tree.parent[other] === view.tree.parent[node] &&
        view.tree.tag[other] === view.tree.tag[node] &&
        view.tree.attribute(other, 'class') === view.tree.attribute(node, 'class'),
    );
  };
  return wrappersOf(record, node)
    .slice(0, WRAPPERS_ASKED)
    .filter((wrapper) => wrapper !== record.first || record.isRun)
    .flatMap((wrapper) => marksOf(view, wrapper))
    .filter(({ cost, css, name }) => cost <= COST.partialName && !/^ips?Type|^icon|^fa-/.test(name) && isOwn(css))
    .map(({ name }) =>
      wordsOf(name.replace(/^.*__(?=.)|^[A-Z][A-Za-z]*_(?=.+__$)/, '').replace(/--.*/, '')).filter(isTelling),
    );
}

/** A noun of data in a class, with the word before it if that tells which one is meant, as in `old_price`. */
function markedNoun(record: PageRegion, node: NodeId): string | undefined {
  const words = markWords(record, node).find((some) => some.some((word) => NOUNS.has(word))) ?? [];
  const at = words.findLastIndex((word) => NOUNS.has(word));
  const [before = '', noun] = [words[at - 1], words[at]];
  if (noun === 'name' && NOUNS.has(before)) return before;
  return QUALIFIERS.has(before) || (noun === 'count' && before) ? `${before} ${noun}` : noun;
}

export function nounName(records: readonly PageRegion[], slot: Slot): string | undefined {
  const holderNoun: NameReader = (record, node) => markedNoun(record, record.view.tree.parent[node]!);
  return (isList(slot) ? agreedName(holderNoun)(records, slot) : undefined) ?? agreedName(markedNoun)(records, slot);
}

/** Any other word of a class that is not known to tell of looks. */
export const classWordName = agreedName((record, node) =>
  markWords(record, node)
    .find(({ length }) => length)
    ?.at(-1),
);

const headingName = agreedName((record, node) =>
  wrappersOf(record, node).some((one) => HEADINGS.has(record.view.tree.tag[one]!)) ? 'title' : undefined,
);

/** What the page calls a slot's text, if it says so clearly. */
export function givenName(records: readonly PageRegion[], slot: Slot): string | undefined {
  return (
    columnName(records, slot) ??
    propertyName(records, slot) ??
    labelName(records, slot) ??
    nounName(records, slot) ??
    headingName(records, slot)
  );
}
