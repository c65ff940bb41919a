// Which slots a person would keep as columns: the data, once, and not the site's labels and buttons.
import { uniqueNamer } from '../../formats/unique-names.js';
import { Tag, TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { groupBy } from '../../values/groups.js';
import { countsOf } from '../../values/statistics.js';
import { valueIn } from '../fields/wanted.js';
import { lettersOf, regionAt, regionHolds, type PageRegion, type View } from '../view.js';
import { columnName, givenName, propertyName } from './markup-name.js';
import { namesOfTexts } from './names.js';
import {
  formOfSlot,
  holdsMostly,
  isControl,
  isList,
  isWithin,
  liesIn,
  placeOf,
  recordCountOf,
  textsOf,
  type Slot,
} from './slot.js';

const HEADINGS_AND_LINKS = new TagSet('a h1 h2 h3 h4 h5 h6');
const LABELS = new TagSet('dt label th');
/** The share of the records that must fill a column: one that the page names, and any other. */
const LEAST_FILLED = { named: 0.1, unnamed: 0.3 };
/** Fewer equal values than this may be chance. */
const COUNT_OF_A_CONSTANT = 3;
const MOST_TEXTS = 10;
const MOST_TABULAR = 60;
const LEAST_WORTH = { unnamed: 0.7, inThread: 1 };

const valuesOf = (view: View, { spots, isAddress = false }: Slot): string[] =>
  spots.map(({ node }) => valueIn(regionAt(view, node), isAddress));

/** Whether a slot holds the site's own words, such as labels, units and "Read more". */
function isTemplate(records: readonly PageRegion[], slot: Slot): boolean {
  const { view } = records[0]!;
  const { tree } = view;
  const texts = textsOf(view, slot);
  if (holdsMostly(texts, (text) => /[:：]$/.test(text) && text.length < 40) && !slot.isProse) return true;
  const { record, node } = slot.spots[0]!;
  const around = [node, ...view.ancestors(node).slice(0, 3)].filter((one) => regionHolds(records[record]!, one));
  const distinct = new Set(texts).size;
  const form = formOfSlot(view, slot);
  if (form === 'price' || form === 'date' || !tree.hasHtmlNames) return false;
  const isRepetitive = 2 * distinct <= texts.length;
  const isLabel = (one: NodeId): boolean =>
    LABELS.has(tree.tag[one]!) &&
    (distinct === 1 ||
      tree.children(tree.parent[one]!).filter((other) => tree.tag[other] === tree.tag[one]).length > 1);
  if (isRepetitive && around.some(isLabel)) return true;
  if (holdsMostly(texts, (text) => /^(?:by|on|in|at|from|and|\p{L})$/iu.test(text)) && !columnName(records, slot))
    return true;
  if (isRepetitive && form === 'words' && isControl(records, slot)) return true;
  const wider = around.find((one) => view.length(one) > view.length(node));
  const isBesideFigure = wider !== undefined && /^[\d\s.,k]+$/i.test(view.text(wider).replace(texts[0]!, ''));
  if (isRepetitive && distinct <= 3 && form === 'words' && isBesideFigure) return true;
  if (distinct > 1 || texts.length < COUNT_OF_A_CONSTANT || columnName(records, slot) || propertyName(records, slot))
    return false;
  const isAction = (one: NodeId): boolean =>
    tree.tag[one] === Tag.A && /^(?:#|javascript:|$)/.test(tree.attribute(one, 'href') ?? '');
  if (around.some(isAction)) return true;
  // What every record says is data only if the markup calls it so, as a brand or a stock level.
  const isBadge =
    slot.spots.length < records.length &&
    !around.some((one) => tree.tag[one] === Tag.A && view.length(one) === view.length(node));
  return tree.isText(node) || !((isBadge && 2 * slot.spots.length < records.length) || givenName(records, slot));
}

/** Whether a slot says nothing that another does not. A control may add words of its own, as in "Add Oak shelf to cart". */
function repeats(view: View, slot: Slot, other: Slot, mayAddWords = false): boolean {
  if (slot.isAddress !== other.isAddress || slot.paragraphs || other.paragraphs) return false;
  const values = valuesOf(view, other).map(lettersOf);
  const known = groupBy(values.keys(), (at) => other.spots[at]!.record);
  const repeated = valuesOf(view, slot)
    .map(lettersOf)
    .filter((value, index) =>
      known
        .get(slot.spots[index]!.record)
        ?.some((at) => value === values[at] || (mayAddWords && values[at]!.length > 3 && value.includes(values[at]!))),
    );
  return repeated.length >= 0.9 * slot.spots.length;
}

/**
 * A line such as "Posted by Ann on 3 May" is a slot, and so are the name and the date in it. The line goes if its own
 * words are the template's. Otherwise it stays, with only those of its parts that the markup names.
 */
function withoutOverlaps(records: readonly PageRegion[], slots: readonly Slot[]): Slot[] {
  const { view } = records[0]!;
  const dropped = new Set<Slot>();
  for (const line of slots) {
    const parts = slots.filter(
      (part) => part !== line && !part.isRemainder && !line.paragraphs && liesIn(view, part, line),
    );
    if (parts.length === 0 || line.isProse) continue;
    const isFigure = (slot: Slot): boolean => ['date', 'number'].includes(formOfSlot(view, slot));
    const partNodes = new Set(parts.flatMap(({ spots }) => spots.map(({ node }) => node)));
    const ownWords = (node: NodeId): string =>
      partNodes.has(node)
        ? '|'
        : view.tree.isText(node)
          ? lettersOf(view.text(node))
          : view.length(node) > 0
            ? view.tree.children(node).map(ownWords).join('')
            : '';
    const frames = line.spots.map(({ node }) => ownWords(node));
    const frameCounts = countsOf(frames.map((frame) => frame.replace(/s?\||s$/g, '')));
    const isFramed = frames.every((frame) => frame.includes('|')) && frameCounts.size <= Math.max(1, frames.length / 4);
    // A day and its time are one date.
    if (
      !isFramed &&
      formOfSlot(view, line) === 'date' &&
      parts.every(isFigure) &&
      holdsMostly(frames, (frame) => /\d/.test(frame))
    ) {
      for (const part of parts) dropped.add(part);
      continue;
    }
    const hasUnit = parts.length === 1 && holdsMostly(frames, (frame) => /^\|[^|]/.test(frame));
    const isLed =
      holdsMostly(frames, (frame) => /^[^|]/.test(frame)) &&
      !holdsMostly(textsOf(view, line), (text) => /^[^:]{1,25}:\D/.test(text));
    if (isFramed && !hasUnit && !isLed) dropped.add(line);
    else if (!isFramed || hasUnit)
      for (const part of parts) {
        const standsAlone =
          !hasUnit &&
          (part.name ||
            givenName(records, part) ||
            formOfSlot(view, part) === 'date' ||
            recordCountOf(part.spots) >= 0.9 * records.length);
        if (!standsAlone) dropped.add(part);
      }
  }
  return slots.filter((slot) => !dropped.has(slot));
}

/** A slot that becomes a column. */
export interface NamedSlot extends Slot {
  readonly name: string;
  /** Whether it is a title, a body or the like. */
  readonly isEssential?: boolean;
}

/** The slots that hold data, each value once, the fullest first. */
function dataSlots(records: readonly PageRegion[], slots: readonly Slot[]): Slot[] {
  const { view } = records[0]!;
  const isFilled = (slot: Slot): boolean => {
    const fill = recordCountOf(slot.spots) / records.length;
    return (
      Boolean(slot.name) ||
      fill >= LEAST_FILLED.unnamed ||
      (fill >= LEAST_FILLED.named && Boolean(givenName(records, slot)))
    );
  };
  const rankOf = (slot: Slot): number =>
    recordCountOf(slot.spots) * (slot.name ? 2 : slot.isRemainder || isControl(records, slot) ? 0.5 : 1) +
    Number(Boolean(slot.isProse) || isWithin(records, slot, HEADINGS_AND_LINKS));
  const data = withoutOverlaps(
    records,
    slots.filter((slot) => isFilled(slot) && !isTemplate(records, slot)),
  );
  const kept: Slot[] = [];
  for (const slot of data.sort((a, b) => rankOf(b) - rankOf(a))) {
    const isEcho = (other: Slot): boolean => repeats(view, slot, other, isControl(records, slot));
    if (slot.name || columnName(records, slot) || !kept.some(isEcho)) kept.push(slot);
  }
  return kept;
}

function textColumns(records: readonly PageRegion[], slots: readonly Slot[]): NamedSlot[] {
  const { view } = records[0]!;
  const data = dataSlots(records, slots);
  const { names, isThread } = namesOfTexts(
    records,
    data.toSorted((a, b) => placeOf(records, a) - placeOf(records, b)),
  );
  const worthOf = (slot: Slot): number => {
    const { basis } = names.get(slot)!;
    const variety = new Set(textsOf(view, slot)).size / slot.spots.length;
    const fill = recordCountOf(slot.spots) / records.length;
    return basis === 'role' || slot.name
      ? Infinity
      : fill * (1 + Math.sqrt(variety) + Number(basis === 'page')) * (isControl(records, slot) ? 0.4 : 1);
  };
  const worths = new Map(data.map((slot) => [slot, worthOf(slot)]));
  const columns: NamedSlot[] = [];
  let chosen = 0;
  for (const slot of data.sort((a, b) => worths.get(b)! - worths.get(a)! || 0)) {
    const { name, basis } = names.get(slot)!;
    if (slot.isRemainder && !(isThread && name === 'author')) continue;
    const isKnown = basis !== 'form' && !columns.some((other) => other.name === name);
    // What has no name of its own must be nearly everywhere. Around a post, it is the forum's decoration.
    const isWanted = isThread
      ? isKnown && worths.get(slot)! >= LEAST_WORTH.inThread
      : isKnown || worths.get(slot)! >= LEAST_WORTH.unnamed;
    // A table's columns and the keys of JSON were chosen by a person already.
    const isTabular =
      !view.tree.hasHtmlNames ||
      columnName(records, slot) !== undefined ||
      view.tree.tag[slot.spots[0]!.node] === Tag.Td;
    if (isTabular ? columns.length < MOST_TABULAR : isWanted && chosen++ < MOST_TEXTS)
      columns.push({ ...slot, name, isEssential: worths.get(slot) === Infinity });
  }
  return columns;
}

/** The record's picture and its own link. A table's links are its data, so each of its columns keeps them. */
function addressColumns(
  records: readonly PageRegion[],
  slots: readonly Slot[],
  texts: readonly NamedSlot[],
): NamedSlot[] {
  const { view } = records[0]!;
  const textOf = (link: Slot): NamedSlot | undefined => texts.find((text) => !isList(text) && liesIn(view, text, link));
  const rankOf = (slot: Slot): number => {
    const name = textOf(slot)?.name ?? '';
    const share = new Set(valuesOf(view, slot)).size / records.length;
    return share * (/^(?:title|name|headline)$/.test(name) ? 3 : name === 'author' ? 0.5 : name ? 1.2 : 1);
  };
  const useful = slots
    .filter((slot) => {
      const values = valuesOf(view, slot);
      if (recordCountOf(slot.spots) < LEAST_FILLED.unnamed * records.length) return false;
      if (holdsMostly(values, (value) => /^(?:javascript|data):|#$|^$/.test(value))) return false;
      return new Set(values).size > 1 || values.length < COUNT_OF_A_CONSTANT;
    })
    .map((slot) => ({ slot, rank: rankOf(slot) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ slot }) => slot);
  const isImage = ({ spots }: Slot): boolean => view.tree.tag[spots[0]!.node] === Tag.Img;
  const columns: NamedSlot[] = useful
    .filter(isImage)
    .slice(0, 1)
    .map((slot) => ({ ...slot, name: 'image' }));
  for (const link of useful.filter((slot) => !isImage(slot))) {
    const text = textOf(link);
    const isMain =
      text?.name !== 'author' && !columns.some(({ name }) => name === 'url') && (text || !isControl(records, link));
    const isData = text && (text.name === 'author' || columnName(records, text));
    if ((isMain || isData) && !columns.some((other) => repeats(view, link, other)))
      columns.push({ ...link, name: isMain ? 'url' : `${text!.name}_url` });
  }
  return columns;
}

/** The columns of a list with their names: texts in page order, then its picture and links. */
export function columnsOf(records: readonly PageRegion[], slots: readonly Slot[]): NamedSlot[] {
  const texts = textColumns(
    records,
    slots.filter(({ isAddress }) => !isAddress),
  );
  const addresses = addressColumns(
    records,
    slots.filter(({ isAddress }) => isAddress),
    texts,
  );
  // Of two columns with one name, the better keeps it plain.
  const unique = uniqueNamer();
  const named = (columns: NamedSlot[]): NamedSlot[] =>
    columns.map((column) => ({ ...column, name: unique(column.name) }));
  return [...named(texts).sort((a, b) => placeOf(records, a) - placeOf(records, b)), ...named(addresses)];
}
