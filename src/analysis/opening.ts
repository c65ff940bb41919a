// The first things that a page itself says, past its menus and banners. Every page of a run is asked, so this reads
// only a few hundred characters, where the analysis of boilerplate would read the whole page.
import { HEADINGS, Tag, TagSet } from '../page/tags.js';
import { collapse, isBlock, isHidden, textOf, UNSEEN } from '../page/text.js';
import { type NodeId, type Tree } from '../page/tree.js';

export interface Line {
  readonly text: string;
  /** From 1 to 6 for a heading, and else 0. */
  readonly level: number;
  readonly isInForm: boolean;
}

export interface Opening {
  /** The text of each block, without that of links and buttons. */
  readonly lines: readonly Line[];
  /** Their length, which is infinite if the page goes on past the limit. */
  readonly length: number;
  /** The links and buttons among them. */
  readonly actions: readonly NodeId[];
  readonly inputs: readonly NodeId[];
  /** The menus, banners and hidden elements that were passed over. */
  readonly leftOut: readonly NodeId[];
}

const SKIPPED = new TagSet('head nav aside footer dialog search select svg textarea');
const CONTAINERS = new TagSet('div section header form ul table');
const LANDMARK_ROLE = /^(?:navigation|banner|complementary|contentinfo|search|dialog|alertdialog)$/;
const BOILERPLATE_NAME =
  /header|footer|masthead|top-?bar|side-?bar|menu|\bnav|cookie|consent|gdpr|modal|popup|drawer|dropdown|newsletter/i;
const MODIFIER = /(?:with|has|no)[-_]\S*/gi;

/** Reads on until the text is longer than the highest limit that `limitOf` has given for a line. */
export function openingOf(tree: Tree, limitOf: (latest: Line) => number): Opening {
  const { tag, end } = tree;
  const opening = {
    lines: [] as Line[],
    length: 0,
    actions: [] as NodeId[],
    inputs: [] as NodeId[],
    leftOut: [] as NodeId[],
  };
  const blockEnds = [tree.size];
  let [text, formEnd, limit] = ['', 0, 0];
  const endLine = (level = 0, node = 0): void => {
    const line = { text: text && collapse(text), level, isInForm: node <= formEnd };
    text = '';
    if (!line.text) return;
    opening.lines.push(line);
    opening.length += line.text.length;
    limit = Math.max(limit, limitOf(line));
  };
  for (let node = 1; node < tree.size;) {
    while (node >= blockEnds.at(-1)!) endLine(0, blockEnds.pop());
    if (opening.length > limit) break;
    const name = tag[node]!;
    let next = end[node]!;
    if (name === Tag.Text) {
      text += tree.isSelectable(node) ? tree.data(node) : text && ' ';
    } else if (name === Tag.A || name === Tag.Button) {
      opening.actions.push(node);
    } else if (SKIPPED.has(name) || UNSEEN.has(name) || (next === node + 1 && name !== Tag.Input)) {
      if (name === Tag.Br) text += ' ';
      else if (SKIPPED.has(name)) opening.leftOut.push(node);
    } else if (isHidden(tree, node) || (isBoilerplate(tree, node) && !holdsContent(tree, node))) {
      opening.leftOut.push(node);
    } else if (name === Tag.Input) {
      (tree.attribute(node, 'type') === 'submit' ? opening.actions : opening.inputs).push(node);
    } else if (HEADINGS.has(name) && (name === Tag.H1 || !tag.subarray(node, next).includes(Tag.A))) {
      endLine(0, node);
      text = textOf(tree, node);
      endLine(name - Tag.H1 + 1, next);
    } else {
      if (isBlock(tree, node)) {
        endLine(0, node);
        blockEnds.push(next);
      }
      if (name === Tag.Form) formEnd = next;
      next = node + 1;
    }
    node = next;
  }
  endLine(0, blockEnds.at(-1));
  return opening.length > limit ? { ...opening, length: Infinity } : opening;
}

function isBoilerplate(tree: Tree, node: NodeId): boolean {
  if (!CONTAINERS.has(tree.tag[node]!)) return false;
  if (tree.tag[node] === Tag.Header || LANDMARK_ROLE.test(tree.attribute(node, 'role') ?? '')) return true;
  const names = `${tree.attribute(node, 'class') ?? ''} ${tree.attribute(node, 'id') ?? ''}`;
  return BOILERPLATE_NAME.test(names) && BOILERPLATE_NAME.test(names.replace(MODIFIER, ''));
}

/**
 * Wrappers of the whole page have names such as `sidebar-layout` too, and a headline may stand in a `header`. A site's
 * header whose `h1` is its logo is told by its menu or its form.
 */
function holdsContent(tree: Tree, node: NodeId): boolean {
  const inside = tree.tag.subarray(node, tree.end[node]);
  if (inside.includes(Tag.Main) || inside.includes(Tag.Article)) return true;
  if (!inside.includes(Tag.H1) || /dialog/.test(tree.attribute(node, 'role') ?? '')) return false;
  return tree.tag[node] !== Tag.Header || !(inside.includes(Tag.Nav) || inside.includes(Tag.Form));
}
