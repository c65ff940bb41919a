// Every place in a region that a value could come from.
import { addressOf, resolveAddress } from '../../page/address.js';
import { Tag, TagSet } from '../../page/tags.js';
import { isBlock } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { lettersOf, perView, regionAt, regionHolds, rootOf, type PageRegion, type View } from '../view.js';
import { isWanted, readsAs, type Wanted } from './wanted.js';

export type Occurrence = { readonly node: NodeId } & (
  | { readonly kind: 'whole' | 'address' }
  | { readonly kind: 'attribute'; readonly name: string }
  /** Part of the node's text, or of one of its attributes. */
  | {
      readonly kind: 'part';
      readonly before: string;
      readonly value: string;
      readonly after: string;
      readonly name?: string;
    }
  /** Several children of the node. */
  | { readonly kind: 'run'; readonly first: NodeId; readonly last: NodeId }
  /** In a JSON literal in the node, which is a script. */
  | { readonly kind: 'json'; readonly view: View; readonly inner: Occurrence }
);

const MOST_WHOLE_VALUES = 200;
const MOST_PARTS = 12;
const LONGEST_ATTRIBUTE = 2000;
const ADDRESS_TAGS = new TagSet('a img link source');
const LOOKS_LIKE_ADDRESS = /^(?=.*[\p{L}/])\S*[/.?:]\S+$/u;
const WORD_CHARACTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;

/** Whether a cut here would split a word or a number. */
function splitsWord(before: string, after: string): boolean {
  if (/\d[.,]$/.test(before) && /^\d/.test(after)) return true;
  if (/\d$/.test(before) && /^[.,]\d/.test(after)) return true;
  const [left, right] = [before.at(-1) ?? '', after[0] ?? ''];
  return WORD_CHARACTER.test(left) && WORD_CHARACTER.test(right) && /\d/.test(left) === /\d/.test(right);
}

/** Splits a text around the first place where the value stands as whole words. */
function splitAround(text: string, wanted: Wanted): { before: string; value: string; after: string } | undefined {
  const offsets: number[] = [];
  let letters = '';
  for (const { 0: character, index } of text.matchAll(/./gsu)) {
    letters += lettersOf(character);
    while (offsets.length < letters.length) offsets.push(index);
  }
  const [, opening = '', closing = ''] = /^([^\p{L}\p{N}]*).*?([^\p{L}\p{N}]*)$/su.exec(wanted.text)!;
  for (let at = letters.indexOf(wanted.letters); at >= 0; at = letters.indexOf(wanted.letters, at + 1)) {
    let start = offsets[at]!;
    let end = offsets[at + wanted.letters.length - 1]!;
    end += /^.\p{M}*/su.exec(text.slice(end, end + 8))![0].length;
    if (splitsWord(text.slice(0, start), text.slice(start)) || splitsWord(text.slice(0, end), text.slice(end)))
      continue;
    // The example's own punctuation, such as a currency sign, belongs to the value.
    if (text.endsWith(opening, start)) start -= opening.length;
    if (text.startsWith(closing, end)) end += closing.length;
    const value = text.slice(start, end);
    if (readsAs(value, wanted)) return { before: text.slice(0, start), value, after: text.slice(end) };
  }
  return undefined;
}

/** A node and the elements around it that show the same letters, innermost first. */
function wrappersOf(region: PageRegion, node: NodeId): NodeId[] {
  const { view } = region;
  const wrappers = [node];
  for (let above = view.tree.parent[node]!; above > 0 && regionHolds(region, above); above = view.tree.parent[above]!) {
    if (view.start(above) !== view.start(node) || view.end(above) !== view.end(node)) break;
    wrappers.push(above);
  }
  return wrappers;
}

function partsIn(region: PageRegion, node: NodeId, wanted: Wanted): Occurrence[] {
  return wrappersOf(region, node)
    .slice(0, 3)
    .flatMap((wrapper) => {
      const split = splitAround(region.view.text(wrapper), wanted);
      return split ? [{ kind: 'part', node: wrapper, ...split }] : [];
    });
}

/** The letters of a region, hidden parts included, lie in one stretch for each hidden element and one for the rest. */
function offsetsIn(region: PageRegion, letters: string): number[] {
  const { view } = region;
  const offsets: number[] = [];
  for (let at = view.letters.indexOf(letters); at >= 0; at = view.letters.indexOf(letters, at + 1)) {
    const isInside =
      regionHolds(region, view.textNodeAt(at)) && regionHolds(region, view.textNodeAt(at + letters.length - 1));
    if (isInside) offsets.push(at);
  }
  return offsets;
}

function inText(region: PageRegion, wanted: Wanted): Occurrence[] {
  const { view } = region;
  const wholes: Occurrence[] = [];
  const parts = new Map<NodeId, Occurrence[]>();
  let partCount = 0;
  for (const start of offsetsIn(region, wanted.letters)) {
    const end = start + wanted.letters.length;
    const [firstText, lastText] = [view.textNodeAt(start), view.textNodeAt(end - 1)];
    const node = view.commonAncestor([firstText, lastText]);
    const fillsNode = view.start(node) === start && view.end(node) === end;
    const exact = fillsNode ? wrappersOf(region, node).filter((wrapper) => readsAs(view.text(wrapper), wanted)) : [];
    if (exact.length > 0) {
      wholes.push(...exact.map((wrapper) => ({ kind: 'whole' as const, node: wrapper })));
    } else if (partCount < MOST_PARTS && !parts.has(node)) {
      const found = partsIn(region, node, wanted);
      if (node !== firstText) {
        const [first, last] = [view.childToward(node, firstText), view.childToward(node, lastText)];
        const isRun = view.start(first) === start && view.end(last) === end && isBlock(view.tree, first);
        if (isRun && view.tree.isElement(last)) found.unshift({ kind: 'run', node, first, last });
      }
      parts.set(node, found);
      if (found.length > 0) partCount++;
    }
    if (wholes.length >= MOST_WHOLE_VALUES) break;
  }
  return [...wholes, ...[...parts.values()].flat()];
}

function nodesOf(region: PageRegion): NodeId[] {
  const from = Math.max(1, region.first);
  return Array.from({ length: region.view.tree.end[region.last]! - from }, (_, index) => from + index);
}

/** For values that letters cannot find: signs alone, and numbers and dates in another spelling. */
function inShortTexts(region: PageRegion, wanted: Wanted): Occurrence[] {
  const { view } = region;
  return nodesOf(region)
    .filter((node) => view.length(node) < 40 && view.tree.isSelectable(node))
    .filter((node) => (wanted.typed ? /\d/.test(view.text(node)) : view.length(node) === 0))
    .filter((node) => isWanted(regionAt(view, node), wanted, false))
    .map((node) => ({ kind: 'whole', node }));
}

function inAddresses(region: PageRegion, wanted: Wanted): Occurrence[] {
  const { view } = region;
  if (!LOOKS_LIKE_ADDRESS.test(wanted.text)) return [];
  const address = resolveAddress(view.page, wanted.text);
  return nodesOf(region)
    .filter((node) => ADDRESS_TAGS.has(view.tree.tag[node]!) && addressOf(view.page, node) === address)
    .map((node) => ({ kind: 'address', node }));
}

const attributesOf = perView((view, node: NodeId) =>
  view.tree
    .attributes(node)
    .filter(([name, value]) => name !== 'style' && value.length <= LONGEST_ATTRIBUTE)
    .map(([name, value]) => ({ name, value, letters: lettersOf(value) })),
);

function inAttributes(region: PageRegion, wanted: Wanted): Occurrence[] {
  const wholes: Occurrence[] = [];
  const parts: Occurrence[] = [];
  for (const node of nodesOf(region)) {
    if (!region.view.tree.isElement(node)) continue;
    for (const { name, value, letters } of attributesOf(region.view, node)) {
      if (!letters.includes(wanted.letters)) continue;
      if (readsAs(value, wanted)) wholes.push({ kind: 'attribute', node, name });
      else if (wanted.letters && parts.length < MOST_PARTS) {
        const split = splitAround(value, wanted);
        if (split) parts.push({ kind: 'part', node, name, ...split });
      }
    }
  }
  return [...wholes, ...parts];
}

/** The scripts in a region that may hold this text. Escapes hide most characters, but not a plain word. */
function scriptsWith(region: PageRegion, text: string): NodeId[] {
  const { tree } = region.view;
  const word = text.match(/[a-z\d]+/gi)?.sort((a, b) => b.length - a.length)[0] ?? '';
  const pattern = new RegExp(word, 'i');
  return nodesOf(region).filter((node) => tree.tag[node] === Tag.Script && pattern.test(tree.data(node + 1)));
}

function inScripts(region: PageRegion, wanted: Wanted): Occurrence[] {
  return scriptsWith(region, wanted.text).flatMap((node) =>
    region.view.json(node).flatMap((view) =>
      occurrencesShown(regionAt(view, 0), wanted)
        .filter((inner) => inner.kind === 'whole' && view.tree.isElement(inner.node))
        .map((inner) => ({ kind: 'json' as const, node, view, inner })),
    ),
  );
}

function atPicked(region: PageRegion, wanted: Wanted): Occurrence[] {
  const { view } = region;
  const { node, span, address, attribute } = wanted.picked!;
  if (address) return [{ kind: 'address', node }];
  if (attribute !== undefined) return [{ kind: 'attribute', node, name: attribute }];
  const text = view.text(node);
  if (span && text !== wanted.text) {
    return [
      { kind: 'part', node, before: text.slice(0, span[0]), value: text.slice(...span), after: text.slice(span[1]) },
    ];
  }
  const innermost = wanted.letters
    ? view.commonAncestor([view.textNodeAt(view.start(node)), view.textNodeAt(view.end(node) - 1)])
    : node;
  return wrappersOf(region, innermost)
    .filter((wrapper) => wrapper === node || view.text(wrapper) === text)
    .map((wrapper) => ({ kind: 'whole', node: wrapper }));
}

/** Where the page shows a value: as text, or as the address of a link or image. */
export function occurrencesShown(region: PageRegion, wanted: Wanted): Occurrence[] {
  if (wanted.picked) return regionHolds(region, wanted.picked.node) ? atPicked(region, wanted) : [];
  const texts = wanted.typed || !wanted.letters ? inShortTexts(region, wanted) : inText(region, wanted);
  return [...texts, ...inAddresses(region, wanted)];
}

/** Where a value stands out of sight: in attributes and in embedded JSON. */
export function occurrencesInSource(region: PageRegion, wanted: Wanted): Occurrence[] {
  if (wanted.picked) return [];
  return [...inAttributes(region, wanted), ...inScripts(region, wanted)].filter(
    ({ node }) => node !== rootOf(region) || !region.isRun,
  );
}
