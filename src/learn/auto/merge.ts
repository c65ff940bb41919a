// Joins slots that are one field in different layouts: a question and its answers, a price and a sale's price.
import { classNumbersOf, formOf } from '../../analysis/lists/shape.js';
import { markupNamesOf } from '../../analysis/markup-names.js';
import { HEADINGS, Tag } from '../../page/tags.js';
import { isStruck, textBetween } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { groupBy } from '../../values/groups.js';
import { scanMoney } from '../../values/numbers/money.js';
import { setLikeness } from '../../values/similarity.js';
import { regionHolds, type PageRegion } from '../view.js';
import { labelName } from './markup-name.js';
import { formOfSlot, holdsMostly, liesIn, recordCountOf, wrappersOf, type Slot, type Spot } from './slot.js';

const OLD_PRICE = /\b(?:old|was|compare|original|previous|before|list price|rrp|msrp|strike\w*|crossed|del)\b/;
const SALE_PRICE = /\b(?:sale|special|current|now|final|reduced|discounted)\b/;
/** An amount that is not what the thing costs. */
const OTHER_AMOUNT =
  /\b(?:sav(?:e|ings?)|off|shipping|delivery|month|mo|per|unit|coupon|tax|vat|members?|family|club|loyalty|financ\w+|instal+ments?)\b/i;
const RANGE_OR_EXTRA = /\d\s*(?:\p{Pd}|to|\+|\/)\s*\p{Sc}?\s?\d|\b(?:save|off|shipping|month|mo|per|or|tax|vat)\b/iu;
const LONGEST_PAIR = 70;
const LONGEST_LABEL = 16;
const LEVELS_NAMED = 4;

export const isOldPrice = (words: string): boolean => OLD_PRICE.test(words);

const digitsOf = (text: string): string => text.replace(/\D/g, '');

const byRecord = (spots: readonly Spot[]): Spot[] => spots.toSorted((a, b) => a.record - b.record || a.node - b.node);

/** What tells a slot's part, wherever in the record it stands. */
function signatureOf(records: readonly PageRegion[], { spots }: Slot): Set<string> {
  const { record, node } = spots[0]!;
  const { tree } = records[record]!.view;
  const marks = wrappersOf(records[record]!, node)
    .slice(0, LEVELS_NAMED)
    .flatMap((wrapper) => [
      ...classNumbersOf(tree)(wrapper).map(String),
      ...(HEADINGS.has(tree.tag[wrapper]!)
        ? ['heading']
        : ['time', 'img'].filter((name) => name === tree.name(wrapper))),
    ]);
  return new Set(marks);
}

function areOneField(records: readonly PageRegion[], slot: Slot, other: Slot): boolean {
  const { view } = records[0]!;
  if (
    slot.isAddress !== other.isAddress ||
    slot.isRemainder !== other.isRemainder ||
    slot.paragraphs !== other.paragraphs
  )
    return false;
  const taken = new Set(slot.spots.map(({ record }) => record));
  if (other.spots.some(({ record }) => taken.has(record))) return false;
  const [node, otherNode] = [slot.spots[0]!.node, other.spots[0]!.node];
  if (slot.isAddress && view.tree.tag[node] !== view.tree.tag[otherNode]) return false;
  const [label, otherLabel] = [labelName(records, slot), labelName(records, other)];
  if (label !== undefined && otherLabel !== undefined && label !== otherLabel) return false;
  const [mine, theirs] = [signatureOf(records, slot), signatureOf(records, other)];
  const [form, otherForm] = [formOfSlot(view, slot), formOfSlot(view, other)];
  const isText = (one: string): boolean => one === 'words' || one === 'sentence';
  if (slot.isProse && (other.isProse || otherForm === 'sentence')) return true;
  if (form !== otherForm && !(isText(form) && isText(otherForm))) return false;
  const likeness = setLikeness(mine, theirs);
  return likeness >= 0.5 || (mine.has('heading') && theirs.has('heading')) || (form === 'date' && likeness > 0);
}

function withLayoutsJoined(records: readonly PageRegion[], slots: readonly Slot[]): Slot[] {
  const joined: Slot[] = [];
  for (const slot of slots.toSorted((a, b) => recordCountOf(b.spots) - recordCountOf(a.spots))) {
    const at = joined.findIndex((other) => areOneField(records, other, slot));
    if (at < 0) joined.push(slot);
    else
      joined[at] = {
        ...joined[at]!,
        isProse: joined[at]!.isProse || slot.isProse,
        spots: byRecord([...joined[at]!.spots, ...slot.spots]),
      };
  }
  return joined;
}

type Role = 'old' | 'sale' | 'plain' | 'other';

const isStruckOut = (record: PageRegion, node: NodeId): boolean =>
  [node, ...record.view.ancestors(node).slice(0, LEVELS_NAMED)].some(
    (one) => regionHolds(record, one) && isStruck(record.view.tree, one),
  );

function roleOf(record: PageRegion, node: NodeId): Role {
  const { view } = record;
  const { tree } = view;
  const wrappers = wrappersOf(record, node).slice(0, LEVELS_NAMED);
  const names = wrappers.flatMap((wrapper) => markupNamesOf(tree).of(wrapper)).join(' ');
  const around = [node, ...view.ancestors(node).slice(0, LEVELS_NAMED)].filter((one) => regionHolds(record, one));
  const line = around.findLast(
    (one) =>
      view.length(one) < view.length(node) + LONGEST_LABEL && digitsOf(view.text(one)) === digitsOf(view.text(node)),
  );
  const words = `${names} ${view.text(line ?? node).toLowerCase()}`;
  if (isStruckOut(record, node) || isOldPrice(words)) return 'old';
  const isMonthly = /^(?:per)?mo(?:nth|[^a-z]|$|with|for)/.test(
    view.letters.slice(view.end(node), view.end(node) + 12),
  );
  if (isMonthly || OTHER_AMOUNT.test(words)) return 'other';
  return SALE_PRICE.test(words) || around.some((one) => tree.name(one) === 'ins') ? 'sale' : 'plain';
}

/** A shop writes a reduced price in another place than a plain one. Here `price` is always what is to be paid. */
function withPricesSorted(records: readonly PageRegion[], slots: readonly Slot[]): readonly Slot[] {
  const { view } = records[0]!;
  const isCell = ({ spots: [spot] }: Slot): boolean =>
    wrappersOf(records[spot!.record]!, spot!.node).some((node) => view.tree.tag[node] === Tag.Td);
  const amounts = slots.filter(
    (slot) =>
      view.tree.hasHtmlNames &&
      !slot.isAddress &&
      !slot.isRemainder &&
      slot.spots.length <= 2 * records.length &&
      formOfSlot(view, slot) === 'price' &&
      !isCell(slot) &&
      (!labelName(records, slot) || /price/.test(labelName(records, slot)!)),
  );
  const isAmount = (node: NodeId): boolean => formOf(view.text(node)) === 'price' && view.length(node) < 30;
  const holdsAnother = (spot: Spot): boolean =>
    amounts.some(({ spots }) =>
      spots.some(({ node }) => node !== spot.node && view.holds(spot.node, node) && isAmount(node)),
    );
  const offers = amounts
    .flatMap((slot) => slot.spots.map((spot) => ({ ...spot, slot })))
    .filter((spot) => isAmount(spot.node) && !holdsAnother(spot))
    .map((spot) => ({ ...spot, role: roleOf(records[spot.record]!, spot.node) }));
  const amountOf = ({ node }: Spot): number =>
    scanMoney(view.text(node), { language: view.page.language })[0]?.value?.amount ?? 0;
  const isPair = (a: Spot, b: Spot): boolean => {
    const text = textBetween(view.tree, Math.min(a.node, b.node), view.tree.end[Math.max(a.node, b.node)]!);
    return (
      text.length < LONGEST_PAIR &&
      !RANGE_OR_EXTRA.test(text) &&
      text.match(/\p{Sc}/gu)?.every((sign, _, [other]) => sign === other) !== false
    );
  };
  const [prices, oldPrices]: [Spot[], Spot[]] = [[], []];
  for (const own of groupBy(offers, ({ record }) => record).values()) {
    const [sale, plain, old] = (['sale', 'plain', 'old'] as const).map((role) =>
      own.find((offer) => offer.role === role),
    );
    // Style sheets are not read, so of two amounts side by side the higher is taken to be struck out.
    const first = sale ?? plain ?? (old && !isStruckOut(records[old.record]!, old.node) ? old : undefined);
    const beside =
      first &&
      own.find(
        (offer) =>
          offer.role !== 'other' && offer.role !== 'old' && amountOf(offer) !== amountOf(first) && isPair(first, offer),
      );
    const [price, higher] = first && beside && amountOf(beside) < amountOf(first) ? [beside, first] : [first, beside];
    const former = old === price ? higher : (old ?? higher);
    // Of an amount and the sentence that says it again for screen readers, the amount.
    const barest = (offer: Spot): Spot =>
      own
        .filter(({ node }) => digitsOf(view.text(node)) === digitsOf(view.text(offer.node)))
        .reduce((best: Spot, other) => (view.length(other.node) < view.length(best.node) ? other : best), offer);
    if (price) prices.push(view.text(price.node).split(' ').length > 2 ? barest(price) : price);
    if (former) oldPrices.push(barest(former));
  }
  const sources = new Set(
    offers.filter((offer) => prices.includes(offer) || oldPrices.includes(offer)).map(({ slot }) => slot),
  );
  if (sources.size < 2 && oldPrices.length === 0) return slots;
  // A word in the place of an amount, such as "Free", stays in the column.
  const words = [...sources]
    .filter((slot) => slot.spots.some((spot) => prices.some(({ node }) => node === spot.node)))
    .flatMap(({ spots }) => spots)
    .filter(({ record, node }) => !isAmount(node) && !prices.some((price) => price.record === record));
  const sorted: Slot[] = [
    { name: 'price', spots: byRecord([...prices, ...new Map(words.map((spot) => [spot.record, spot])).values()]) },
    { name: 'old_price', spots: byRecord(oldPrices) },
  ].filter(({ spots }) => spots.length > 0);
  const isSpent = (slot: Slot): boolean =>
    sources.has(slot)
      ? holdsMostly(slot.spots, ({ node }) => sorted.some(({ spots }) => spots.some((spot) => spot.node === node)))
      : amounts.includes(slot) && slot.spots.every(holdsAnother) && sorted.some((one) => liesIn(view, one, slot));
  // Shops say a price again for screen readers.
  const shown = new Set(
    sorted.flatMap(({ spots }) => spots.map(({ record, node }) => `${record} ${digitsOf(view.text(node))}`)),
  );
  const isEcho = (slot: Slot): boolean =>
    amounts.includes(slot) &&
    slot.spots.every(({ record, node }) => shown.has(`${record} ${digitsOf(view.text(node))}`));
  return [...sorted, ...slots.filter((slot) => !isSpent(slot) && !isEcho(slot))];
}

export function mergedSlots(records: readonly PageRegion[], slots: readonly Slot[]): readonly Slot[] {
  return withPricesSorted(records, withLayoutsJoined(records, slots));
}
