// A name for a column, from its label, its markup or its type.
import { uniqueNamer } from '../../formats/unique-names.js';
import { labelMarkupOf, labelNodeOf, openingLabelOf } from '../../analysis/labels.js';
import { HEADINGS, Tag } from '../../page/tags.js';
import { isStruck } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { selectIn } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import { headerRowOf } from '../records/header-row.js';
import { COST, marksOf } from '../selectors/marks.js';
import { regionHolds, type PageRegion, type View } from '../view.js';
import { recordCountOf, type Slot } from './align.js';
import { EMPTY_WORDS, NOUNS, QUALIFIERS } from './vocabulary.js';

export interface Unnamed {
  readonly slot: Slot;
  readonly field: FieldPlan;
}

type NameReader = (record: PageRegion, node: NodeId) => string | undefined;

const LONGEST_NAME = 30;
const LENGTH_OF_PROSE = 70;
const WRAPPER_LEVELS = 3;
/** A text that fewer records have is a badge or a note, even if it comes first. */
const TITLE_SHARE = 0.8;

export function snakeCase(text: string): string {
  const words = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.join('_').toLowerCase();
}

/** The answer that more than half give. */
function agreed(answers: readonly (string | undefined)[]): string | undefined {
  const middle = answers.toSorted()[answers.length >> 1];
  return answers.filter((answer) => answer === middle).length > answers.length / 2 ? middle : undefined;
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

/** The node and the elements around it in the record that show nothing more. */
function wrappersOf(record: PageRegion, node: NodeId): NodeId[] {
  const { view } = record;
  const above = view
    .ancestors(node)
    .filter((outer) => regionHolds(record, outer) && view.length(outer) === view.length(node));
  return [node, ...above.slice(0, WRAPPER_LEVELS)];
}

function labelBefore(record: PageRegion, node: NodeId): string | undefined {
  const { view } = record;
  const opening = openingLabelOf(view.text(node));
  const text = labelNodeOf(view.tree, node);
  if (opening || text === undefined || !regionHolds(record, text)) return opening;
  const isLabel = labelMarkupOf(view.tree, text, node).kind === 'declared';
  return isLabel ? view.label(node) : /^by$/i.test(view.label(node)) ? 'author' : undefined;
}

function declaredName(record: PageRegion, node: NodeId): string | undefined {
  const { view } = record;
  const wrappers = wrappersOf(record, node);
  if (!view.tree.hasHtmlNames) return view.tree.name(wrappers.find((one) => view.tree.isElement(one)) ?? node);
  const attribute = (name: string): string | undefined =>
    wrappers.map((one) => view.tree.attribute(one, name)).find(Boolean);
  const cell = wrappers.find((one) => [Tag.Td, Tag.Th].includes(view.tree.tag[one]!));
  return (cell === undefined ? undefined : headerOf(view, cell)) || (attribute('data-label') ?? attribute('itemprop'));
}

/** The words of the classes and ids on a node, the rarest first, without a block's name as in `card__price`. */
function markWords(record: PageRegion, node: NodeId): string[][] {
  const { view } = record;
  const wordsOf = (name: string): string[] => snakeCase(name).split('_');
  const common = new Set(marksOf(view, record.first).flatMap(({ name }) => wordsOf(name)));
  const isTelling = (word: string): boolean =>
    NOUNS.has(word) || (/^\p{L}{3,}$/u.test(word) && !EMPTY_WORDS.has(word) && !common.has(word));
  return wrappersOf(record, node)
    .flatMap((wrapper) => marksOf(view, wrapper))
    .filter(({ cost }) => cost <= COST.partialName)
    .sort((a, b) => selectIn(record, a.css).length - selectIn(record, b.css).length)
    .map(({ name }) => wordsOf(name.replace(/^.*__(?=.)|^[A-Z][A-Za-z]*_(?=.+__$)/, '')).filter(isTelling));
}

/** A noun of data in a class, with the word before it if that tells which one is meant, as in `old_price`. */
function markedNoun(record: PageRegion, node: NodeId): string | undefined {
  const words = markWords(record, node).find((some) => some.some((word) => NOUNS.has(word))) ?? [];
  const at = words.findLastIndex((word) => NOUNS.has(word));
  return words
    .slice(QUALIFIERS.has(words[at - 1] ?? '') || NOUNS.has(words[at - 1] ?? '') ? at - 1 : at, at + 1)
    .join('_');
}

function headingName(record: PageRegion, node: NodeId): string | undefined {
  return wrappersOf(record, node).some((one) => HEADINGS.has(record.view.tree.tag[one]!)) ? 'title' : undefined;
}

function agreedName(
  records: readonly PageRegion[],
  { spots }: Slot,
  readers: readonly NameReader[],
): string | undefined {
  const firsts = spots.filter((spot, index) => spot.record !== spots[index - 1]?.record);
  return readers
    .map((read) => snakeCase(agreed(firsts.map(({ record, node }) => read(records[record]!, node))) ?? ''))
    .find((name) => name && name.length <= LONGEST_NAME);
}

/** What the page calls a slot's text, if it says so clearly. */
export function givenName(records: readonly PageRegion[], slot: Slot): string | undefined {
  const isList = recordCountOf(slot.spots) < slot.spots.length;
  const holderNoun: NameReader = (record, node) =>
    isList ? markedNoun(record, record.view.tree.parent[node]!) : undefined;
  return agreedName(records, slot, [declaredName, labelBefore, markedNoun, holderNoun, headingName]);
}

function guessedName(records: readonly PageRegion[], { slot, field: { type } }: Unnamed): string {
  const { view } = records[0]!;
  const { node } = slot.spots[0]!;
  if (type === 'money' && [node, view.tree.parent[node]!].some((one) => isStruck(view.tree, one))) return 'old_price';
  if (type !== undefined && type !== 'number') return type === 'money' ? 'price' : type;
  if (view.tree.name(node) === 'time') return 'date';
  const texts = slot.spots.map((spot) => view.text(spot.node));
  const unit = agreed(texts.map((text) => /^[\d.,]+ (\p{L}{3,})$/u.exec(text)?.[1]));
  const marked = agreedName(records, slot, [
    (record, one) =>
      markWords(record, one)
        .find(({ length }) => length)
        ?.slice(-2)
        .join('_'),
  ]);
  const isProse = texts.join('').length / texts.length > LENGTH_OF_PROSE;
  return unit?.toLowerCase() ?? (isProse ? 'description' : (marked ?? type ?? 'text'));
}

/** Gives each column a name of its own. A field's present name is the given one, or empty. */
export function namedFields(records: readonly PageRegion[], columns: readonly Unnamed[]): FieldPlan[] {
  const { view } = records[0]!;
  const holds = (outer: Unnamed, inner: Unnamed): boolean =>
    inner.slot.spots.some(({ node }) => view.holds(outer.slot.spots[0]!.node, node));
  const texts = columns.filter(({ slot }) => !slot.isAddress);
  const links = columns.filter(({ slot }) => slot.isAddress && view.tree.tag[slot.spots[0]!.node] !== Tag.Img);
  const mayBeTitle = ({ field, slot }: Unnamed): boolean =>
    !field.name && !field.type && !field.many && recordCountOf(slot.spots) >= TITLE_SHARE * records.length;
  const hasTitle = texts.some(({ field }) => /^(?:title|name|headline)$/.test(field.name));
  const untitled = hasTitle ? [] : texts.filter(mayBeTitle);
  const title = untitled.find((text) => links.some((link) => holds(link, text))) ?? untitled[0];
  const wishes = new Map(
    texts.map((text) => [text, text === title ? 'title' : text.field.name || guessedName(records, text)]),
  );
  const mainLink = links.find((link) => title && holds(link, title)) ?? links.find(({ field }) => !field.many);

  const wishOf = (column: Unnamed): string => {
    const inner = texts.filter((text) => text !== column && holds(column, text)).map((text) => wishes.get(text));
    const wish = wishes.get(column);
    if (wish !== undefined) return inner.includes(wish) ? `${wish}_text` : wish;
    if (!links.includes(column)) return 'image';
    return column === mainLink ? 'url' : `${inner[0] ?? 'other'}_url`;
  };
  const unique = uniqueNamer();
  // Of two columns with one wish, the fuller gets the plain name.
  const claimOf = (column: Unnamed): number => (column === mainLink ? Infinity : recordCountOf(column.slot.spots));
  const names = new Map(
    columns.toSorted((a, b) => claimOf(b) - claimOf(a)).map((column) => [column, unique(wishOf(column))]),
  );
  return columns.map((column) => ({ ...column.field, name: names.get(column)! }));
}
