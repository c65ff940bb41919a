// Finds in what a page keeps for its own scripts and forms: data attributes around the subject, and hidden inputs.
import { Tag } from '../../../page/tags.js';
import type { NodeId } from '../../../page/tree.js';
import { wordsOfName } from '../../../analysis/markup-names.js';
import { Region } from '../evidence/regions.js';
import { findOf, type Find, type Search } from './find.js';

const WEIGHT = 0.36;
const MOST_INPUTS = 40;
const KINDS: readonly string[] = ['money', 'currency', 'code', 'date', 'text', 'names'];

export function attributeFinds({ outline, regions, request, subject }: Search): Find[] {
  const { tree } = outline;
  if (subject === undefined || !tree.hasHtmlNames) return [];
  const finds: Find[] = [];
  const read = (node: NodeId, synonym: string, text: string, rule: string): void => {
    for (const { target, isWhole, strength } of request.namedBy(wordsOfName(synonym.replace(/^data-/, '')))) {
      // A form's "location" or "type" is the state of a search, but its "sku" is the item's.
      const isSought = rule === 'hidden-input' ? target.kind === 'code' : KINDS.includes(target.kind);
      if (!isWhole || !isSought || (target.kind === 'text' && !target.aliases.length)) continue;
      const weight = WEIGHT * strength;
      finds.push(findOf({ text, node, isMachine: true }, { target, rule, family: 'state', synonym, weight }));
    }
  };
  const named = outline.runs[subject]!.node;
  for (let node = tree.parent[named]!; node > 0; node = tree.parent[node]!) {
    for (const [name, value] of tree.attributes(node))
      if (name.startsWith('data-')) read(node, name, value, 'data-attribute');
  }
  let node = named;
  for (let count = 0; count < MOST_INPUTS && (node = tree.tag.indexOf(Tag.Input, node + 1)) >= 0; count++) {
    if (regions[outline.spanOf(node).from] !== Region.Content || tree.attribute(node, 'type') !== 'hidden') continue;
    read(node, tree.attribute(node, 'name') ?? '', tree.attribute(node, 'value') ?? '', 'hidden-input');
  }
  return finds;
}
