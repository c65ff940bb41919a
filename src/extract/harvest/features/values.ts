// What speaks for a text as the one value of a field. No feature names a field, so that one model serves any request.
import { Numbering } from '../../../analysis/lists/shape.js';
import { byMarkupNames, markupNamesOf } from '../../../analysis/markup-names.js';
import type { FeatureParts, Features } from '../../../analysis/model.js';
import { Tag, TagSet } from '../../../page/tags.js';
import { perTree, type NodeId, type Tree } from '../../../page/tree.js';
import { squeezed } from '../../../values/fold.js';
import { lazy, remember } from '../../../values/lazy.js';
import type { Candidate, PageContext } from '../candidate.js';
import { factsAround, type Survey } from '../survey.js';
import type { Target } from '../request/targets.js';
import { placeFeatures, sourceFeatures, textFeatures, type Focus } from './place.js';

const NAMING_ANCESTORS = 4;
const FAR = 100;
const SHORTEST_CODE = 4;
const MOST_COUNTED = 30;
const LABELS = new TagSet('th dt label');
const LINKING_ATTRIBUTES = ['value', 'src', 'href', 'id', 'action'];

const featuresOfField = new WeakMap<Target, Features>();

export function fieldFeatures(target: Target): Features {
  if (!featuresOfField.has(target)) featuresOfField.set(target, describeField(target));
  return featuresOfField.get(target)!;
}

function describeField({ kind, patterns, term, alone, field }: Target): Features {
  return {
    [`for ${kind}`]: true,
    forTyped: kind === 'money' || kind === 'date' || kind === 'number' || kind === 'duration',
    hasPatterns: patterns.length > 0,
    hasInstances: Boolean(term?.instances.length),
    mayStandAlone: Boolean(alone),
    isEnumerated: field.facets?.enumeration !== undefined,
  };
}

/** The attributes in which a page repeats its item's code: those of its forms, pictures and links. */
const attributesOf = perTree((tree: Tree): string => {
  const values: string[] = [];
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isElement(node)) continue;
    for (const name of LINKING_ATTRIBUTES) {
      const value = tree.attribute(node, name);
      if (value && value.length < 300 && /\d/.test(value)) values.push(value);
    }
  }
  return values.join(' ');
});

function countIn(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0 && count < MOST_COUNTED; at = text.indexOf(part, at + 1)) count++;
  return count;
}

/** Equal for nodes that a template has put in like places, as it does the prices of related items. */
const slotsOf = perTree((tree: Tree): ((node: NodeId) => number) => {
  const numbering = new Numbering();
  const nameOf = byMarkupNames(tree, ([first = '']) => numbering.of(first.replace(/\d+/g, '')));
  return (node) => {
    let slot = 0;
    for (let holder = node, depth = 0; holder > 0 && depth < NAMING_ANCESTORS; holder = tree.parent[holder]!, depth++)
      slot = numbering.ofPair(numbering.ofPair(slot, tree.tag[holder]!), nameOf(holder));
    return slot;
  };
});

/** What the elements close around a value are named after. */
function markupFeatures(
  { tree, index }: PageContext,
  { namings }: Survey,
  { span, node, target }: Candidate,
): Features {
  const names = markupNamesOf(tree);
  let [inLookalike, inNamed] = [false, false];
  for (let holder: NodeId = node, steps = 0; span && holder > 0 && steps < NAMING_ANCESTORS; steps++) {
    if (index.spanOf(holder).to - span.to > 2) break;
    const own = namings(holder).find((naming) => naming.target === target);
    inNamed ||= own !== undefined;
    inLookalike ||=
      own?.isLookalike === true ||
      (target.kind === 'money' && names.of(holder).some((name) => name !== 'list' && target.unlike.includes(name)));
    holder = tree.parent[holder]!;
  }
  return { inLookalike, inNamed };
}

/** Whether a value that has no label of its field stands under the label of something else. */
function labelledOtherwise({ index, tree, request }: PageContext, { span, target, source }: Candidate): boolean {
  if (!span || source === 'label' || source === 'entity' || source === 'sentence') return false;
  const [before, own] = [index.runs[span.from - 1], index.runs[span.from]!];
  const isOwnLabel = /^\D{2,40}[:：]/.test(own.text);
  const label = isOwnLabel
    ? own
    : before && (/[:：]$/.test(before.text) || LABELS.has(tree.tag[before.block]!)) && before;
  return Boolean(label) && !request.labelledBy((label as typeof own).words).some((naming) => naming.target === target);
}

/** All the candidates are for one field. */
export function valueFeatures(
  context: PageContext,
  survey: Survey,
  candidates: readonly Candidate[],
  focus: Focus,
): FeatureParts[] {
  const { index, tree, addresses, foldedTitle } = context;
  const { target } = candidates[0]!;
  const ofField = fieldFeatures(target);
  const slots = candidates.map(({ rule, synonym = '', node }) => `${rule} ${synonym} ${slotsOf(tree)(node)}`);
  const keysAt = new Map<string, string[]>();
  for (const [at, slot] of slots.entries()) {
    const keys = remember(keysAt, slot, () => []);
    if (!keys.includes(candidates[at]!.key)) keys.push(candidates[at]!.key);
  }
  const start = focus.subject ?? focus.item?.from ?? 0;
  const following = candidates
    .filter(({ span }) => span && span.from >= start)
    .sort((a, b) => a.span!.from - b.span!.from);
  const inOrder = [...new Set(following.map(({ key }) => key))];
  const others = factsAround(survey, focus.item).filter((fact) => fact.target !== target);
  const [address, titled] = [lazy(() => squeezed(addresses.join(' '))), lazy(() => foldedTitle.replaceAll(' ', ''))];
  const counts = new Map<string, number>();

  return candidates.map((candidate, at) => {
    const { key, text, span, source } = candidate;
    const crowd = keysAt.get(slots[at]!)!;
    const line = span ? index.runs[span.from]!.line : 0;
    const isCode = target.kind === 'code' && key.length >= SHORTEST_CODE && !focus.item;
    const isWorded = !ofField.forTyped && !focus.item && key.length > 2;
    const nearestFact = others.reduce((least, { run }) => Math.min(least, Math.abs(index.runs[run]!.line - line)), FAR);
    const { inLookalike, inNamed } = markupFeatures(context, survey, candidate);
    const underLookalike = span !== undefined && survey.lookalikes.has(`${target.name} ${span.from}`);
    const { isLookalike, besideLookalike, namedWholly, namedByName } = candidate.features ?? {};
    // Only the bare word "price" leaves open which price is meant.
    const isSettled =
      source === 'entity' || (source === 'label' && namedWholly && !(namedByName && target.kind === 'money'));
    return [
      ofField,
      ...placeFeatures(context, candidate, focus),
      textFeatures(text),
      candidate.features,
      sourceFeatures(source),
      {
        crowd: crowd.length,
        earlierInCrowd: crowd.indexOf(key),
        earlierValues: !span ? 0 : span.from >= start ? inOrder.indexOf(key) : inOrder.length,
        linesToOtherFact: span ? nearestFact : 0,
        isOtherFact: span !== undefined && source !== 'label' && others.some(({ run }) => run === span.from),
        inNamed,
        isLookalike: Boolean(isLookalike || besideLookalike || (!isSettled && (inLookalike || underLookalike))),
        isDeclared:
          source === 'entity' ||
          Boolean(source === 'label' && namedWholly && candidate.features?.isPaired && !candidate.features.labelLeads),
        underOtherLabel: labelledOtherwise(context, candidate),
        followsStruck:
          span !== undefined && index.runs.slice(Math.max(0, span.from - 1), span.to + 1).some((run) => run.isStruck),
        isTime: tree.tag[candidate.node] === Tag.Time,
        isInAddress: isCode && address().includes(key),
        isInTitle: isWorded && titled().includes(key.replaceAll(' ', '')),
        attributeRepeats: isCode ? remember(counts, text, () => countIn(attributesOf(tree), text)) : 0,
        isSiteName: isWorded && context.isSiteName(text),
      },
    ];
  });
}
