// The adoption agency algorithm (13.2.6.4.7), which repairs misnested formatting such as <b><p></b></p>.
import { NONE, type NodeId } from '../tree.js';
import { TABLE_FRAME, type Construction } from './construction.js';
import { Cell, Flag } from './content.js';
import type { Formatting } from './formatting-list.js';

const MOST_ROUNDS = 8;
const MOST_COPIES = 3;

/** Closes the innermost element with this tag, unless a block stands in the way. */
export function closeInline({ open }: Construction, tag: number): void {
  const depth = open.find(tag);
  if (depth !== NONE && !open.hasSpecialAbove(depth)) open.close(depth);
}

/** Makes an entry stand for a new copy of its element, which is yet to be moved to its place. */
function renew({ draft }: Construction, entry: Formatting): NodeId {
  const copy = draft.add(entry.tag, 0, Flag.None, NONE, NONE);
  draft.copyStartTag(entry.node, copy);
  return (entry.node = copy);
}

/** Takes the first block out of the formatting element at `depth`, and puts a copy of that element inside it. */
function liftBlock(page: Construction, entry: Formatting, depth: number): void {
  const { open, formatting, draft } = page;
  let blockDepth = depth + 1;
  while (!open.isSpecial(blockDepth)) blockDepth++;
  const block = open.nodeAt(blockDepth);
  const chain = [block];
  let bookmark = entry;
  for (let between = blockDepth - 1; between > depth; between--) {
    const index = formatting.findNode(open.nodeAt(between));
    if (index === NONE) continue;
    if (blockDepth - between > MOST_COPIES) {
      formatting.removeAt(index);
      continue;
    }
    if (bookmark === entry) bookmark = formatting.entries[index]!;
    const copy = renew(page, formatting.entries[index]!);
    page.moveInto(chain[0]!, copy);
    chain.unshift(copy);
  }
  if (TABLE_FRAME.has(open.tagAt(depth - 1))) page.foster(chain[0]!);
  else page.moveInto(chain[0]!, open.nodeAt(depth - 1));

  const inner = renew(page, entry);
  draft.move(inner, 'around', block);
  draft.set(inner, Cell.LastText, draft.get(block, Cell.LastText));
  draft.set(block, Cell.LastText, NONE);
  formatting.moveAfter(entry, bookmark);
  open.replace(depth, blockDepth, [...chain, inner]);
}

/** Handles the end tag of a formatting element. */
export function closeFormatting(page: Construction, tag: number): void {
  const { open, formatting } = page;
  if (open.tag === tag) {
    const { entries, first } = formatting;
    const isNewest = entries.length > first && entries[entries.length - 1]!.node === open.node;
    if (isNewest) formatting.removeAt(entries.length - 1);
    if (isNewest || formatting.findNode(open.node) === NONE) return open.pop();
  }
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const index = formatting.findTag(tag);
    if (index === NONE) return closeInline(page, tag);
    const entry = formatting.entries[index]!;
    const depth = open.depthOf(entry.node);
    if (depth === NONE) return formatting.removeAt(index);
    if (!open.isInScope(depth)) return;
    if (!open.hasSpecialAbove(depth)) {
      open.close(depth);
      return formatting.removeAt(index);
    }
    liftBlock(page, entry, depth);
  }
}
