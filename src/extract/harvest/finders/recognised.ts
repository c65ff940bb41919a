// Finds that speak for themselves: the ontology's instances, and texts with a telling shape.
import { textOf } from '../../../page/text.js';
import { NONE } from '../../../page/tree.js';
import { instancesIn } from '../../../records/ontology/instances.js';
import { fold } from '../../../values/fold.js';
import { titleNodeOf } from '../evidence/prominence.js';
import { Region } from '../evidence/regions.js';
import type { Target } from '../request/targets.js';
import { findOf, sightingAt, type Find, type Search, type Sighting } from './find.js';

const INSTANCE_WEIGHT = { whole: 0.5, inSubject: 0.55, inTitle: 0.4, inPhrase: 0.33 };
/** Longer texts are prose, which mentions all sorts of things. */
const LONGEST_PHRASE = 70;
const LONGEST_LINE = 160;
const MOST_PIECES = 16;
const MAY_BE_MONEY = /\p{Sc}|\d ?[\p{L}]{1,4}\.?$|^\p{L}{2,3}\.? ?\d|\d[.,](?:\d\d|-)/u;
const MAY_BE_DATE = /\d{4}|\d[-/.]\d\d?[-/.]\d|\bago\b/;

export function instanceFinds(search: Search): Find[] {
  const { outline, request, regions, subject } = search;
  if (request.instances.isEmpty) return [];
  const finds: Find[] = [];
  const read = (words: string, text: string, weight: number, { node, span }: Pick<Find, 'node' | 'span'>): void => {
    const matches = request.instances.in(words);
    for (const target of new Set(matches.map(({ meaning }) => meaning))) {
      const isWhole = matches.some(({ meaning, place }) => meaning === target && place === 'whole');
      const named = isWhole ? text : instancesIn(text, target.term!).join(', ');
      const rank = Math.max(weight, isWhole ? INSTANCE_WEIGHT.whole : 0);
      if (named)
        finds.push(findOf({ text: named, node, span }, { target, rule: 'instance', family: 'instance', weight: rank }));
    }
  };
  for (const [index, { text, words, node }] of outline.runs.entries()) {
    if (index !== subject && (text.length > LONGEST_PHRASE || regions[index]! > Region.Margin)) continue;
    read(words, text, index === subject ? INSTANCE_WEIGHT.inSubject : INSTANCE_WEIGHT.inPhrase, {
      node,
      span: { from: index, to: index + 1 },
    });
  }
  const node = titleNodeOf(outline.tree);
  const title = node === undefined ? '' : textOf(outline.tree, node);
  read(fold(title), title, INSTANCE_WEIGHT.inTitle, { node: node ?? NONE });
  return finds;
}

function mayHold({ kind, patterns }: Target, text: string): boolean {
  if (kind === 'money') return /\d/.test(text) && MAY_BE_MONEY.test(text);
  if (kind === 'date') return MAY_BE_DATE.test(text);
  return patterns.some(({ regex, fit }) => fit === 1 && regex.test(text));
}

/** A street may show that it is one only by the town on the line below. */
function withNextLine(search: Search, target: Target, line: number, first: string): Sighting | undefined {
  const { outline } = search;
  const next = outline.lines[line + 1];
  if (target.kind !== 'lines' || !next || next.to - next.from > MOST_PIECES || !/\d/.test(first)) return undefined;
  const span = { from: outline.lines[line]!.from, to: next.to };
  const text = outline.textOf(span, ', ');
  return text.length <= LONGEST_LINE && mayHold(target, text) ? sightingAt(search, span, text) : undefined;
}

export function shapeFinds(search: Search): Find[] {
  const { outline, request, regions } = search;
  const targets = request.targets.filter(({ alone }) => alone > 0);
  const finds: Find[] = [];
  for (const [index, line] of targets.length > 0 ? outline.lines.entries() : []) {
    if (regions[line.from]! > Region.Margin || line.to - line.from > MOST_PIECES) continue;
    const text = outline.textOf(line);
    if (text.length > LONGEST_LINE) continue;
    for (const target of targets) {
      const sighting = mayHold(target, text)
        ? sightingAt(search, line, text)
        : withNextLine(search, target, index, text);
      if (sighting) finds.push(findOf(sighting, { target, rule: 'shape', family: 'shape', weight: target.alone }));
    }
  }
  return finds;
}
