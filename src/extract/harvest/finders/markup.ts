// Finds by what the markup calls an element, as in <span class="sale-price">.
import { NONE, type NodeId } from '../../../page/tree.js';
import { addToGroup } from '../../../values/groups.js';
import { byMarkupNames } from '../../../analysis/markup-names.js';
import { Region } from '../evidence/regions.js';
import type { Naming } from '../request/request.js';
import { findOf, joined, type Find, type Search } from './find.js';
import { linesIn, readLines } from './lines.js';
import { membersIn } from './members.js';

export type MarkupNamings = (node: NodeId) => readonly Naming[];

const WEIGHT = { shaped: 0.55, plain: 0.5, data: 0.85 };
/** An element with more lines is a section that is named after one thing in it. */
const MOST_LINES = 4;
const NOT_THE_VALUE = /\b(?:label|lbl|heading|header|icon|button|btn|tab|filter|tooltip)\b/;

/** For each element, the fields that its names speak of, the surest first. */
export function markupNamingsOf({ page, request }: Search): MarkupNamings {
  return byMarkupNames(page.tree, (names) => {
    const namings: Naming[] = [];
    for (const name of names) {
      const named = request.namedBy(name);
      if (named.length > 0 && !NOT_THE_VALUE.test(name)) namings.push(...named);
    }
    return namings.sort((a, b) => b.strength - a.strength);
  });
}

function findAt(search: Search, node: NodeId, { target, phrase, strength }: Naming): Find | undefined {
  const { outline } = search;
  const { kind, field, patterns } = target;
  const span = outline.spanOf(node);
  if (span.to === span.from || search.regions[span.from]! > Region.Margin) return undefined;
  const isLong = field.many || kind === 'prose';
  const items = field.many ? membersIn(outline, span) : [];
  const lines = items.length > 1 ? items : linesIn(search, span, isLong ? undefined : MOST_LINES + 1);
  if (!isLong && lines.length > MOST_LINES) return undefined;
  const isLabel = (line: typeof span): boolean => outline.runs[line.from]!.heading !== NONE && lines.length > 1;
  const sighting = readLines(
    search,
    target,
    lines.filter((line) => !isLabel(line) && !search.request.isLabel(outline.runs[line.to - 1]!.words)),
  );
  const isShaped = patterns.length > 0 || kind === 'money' || kind === 'date';
  const weight = !outline.tree.hasHtmlNames ? WEIGHT.data : isShaped ? WEIGHT.shaped : WEIGHT.plain;
  return (
    sighting &&
    findOf(sighting, { target, rule: 'markup-name', family: 'markup', synonym: phrase, weight: weight * strength })
  );
}

export function markupFinds(search: Search, namings: MarkupNamings): Find[] {
  const { tree } = search.page;
  const finds: Find[] = [];
  // The members of a list often each carry its name, as in <li class="ingredient">.
  const members = new Map<string, Find[]>();
  for (const node of search.outline.holders) {
    const all = namings(node);
    for (const naming of all) {
      const { target, strength } = naming;
      const isSurest = strength > 0 && all.find((other) => other.target === target) === naming;
      const isSought = target.kind !== 'article' && (target.kind !== 'name' || !tree.hasHtmlNames);
      const find = isSurest && isSought ? findAt(search, node, naming) : undefined;
      if (!find) continue;
      finds.push(find);
      const kin = `${target.name} ${tree.tag[node]} ${tree.attribute(node, 'class')}`;
      if (!target.field.many || find.parts) continue;
      addToGroup(members, kin, find);
    }
  }
  const lists = [...members.values()].filter(({ length }) => length > 1);
  return [...finds, ...lists.map((list) => ({ ...list[0]!, ...joined(list), rule: 'markup-list' }))];
}
