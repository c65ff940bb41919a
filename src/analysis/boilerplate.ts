// The parts of a page that its markup sets apart from its subject. This needs no model, and so is cheap to ask.
import { Tag } from '../page/tags.js';
import { NONE, perTree, type NodeId, type Tree } from '../page/tree.js';
import { Declared, declaredRoles, Named, namingReader } from './roles.js';
import { textIndexOf } from './text-index.js';

const DECLARED = Declared.navigation | Declared.footer | Declared.aside | Declared.dialog | Declared.control;
const NAMED =
  Named.navigation |
  Named.footer |
  Named.sidebar |
  Named.related |
  Named.advertisement |
  Named.sharing |
  Named.signup |
  Named.overlay |
  Named.wayfinding |
  Named.filter;
/** An element with this share of the text outside links wraps the page, and may be named after anything in it. */
const WRAPPER_SHARE = 0.5;

const marksOf = perTree((tree): Uint8Array => {
  const { end, size } = tree;
  const index = textIndexOf(tree);
  const proseBefore = new Float64Array(index.runs.length + 1);
  for (const [place, { link, text }] of index.runs.entries())
    proseBefore[place + 1] = proseBefore[place]! + (link === NONE ? text.length : 0);
  const proseIn = (node: NodeId): number => {
    const { from, to } = index.spanOf(node);
    return proseBefore[to]! - proseBefore[from]!;
  };
  const [main, headline] = [tree.firstWithTag(Tag.Main), tree.firstWithTag(Tag.H1)];
  const holds = (node: NodeId, inner: NodeId): boolean => node <= inner && inner < end[node]!;
  const namingOf = namingReader(tree);
  const marks = new Uint8Array(size);
  const marked: NodeId[] = [];
  let prose = proseIn(0);
  for (let node = 1; node < size; node++) {
    if (end[node] === node + 1 || holds(node, main)) continue;
    const { roles } = namingOf(node);
    // Readers' comments are often longer than what they are about.
    if (roles & Named.comments && !holds(node, headline)) {
      marks.fill(1, node, end[node]);
      prose -= proseIn(node);
      node = end[node]! - 1;
    } else if (roles & NAMED || declaredRoles(tree, node) & DECLARED || tree.attribute(node, 'role') === 'banner')
      marked.push(node);
  }
  for (const node of marked) {
    const isWrapper = proseIn(node) > prose * WRAPPER_SHARE * (holds(node, headline) ? WRAPPER_SHARE : 1);
    if (!marks[node] && !isWrapper) marks.fill(1, node, end[node]);
  }
  return marks;
});

/** Whether a node is or stands in a menu, a footer, a sidebar, an advertisement, a comment or the like. */
export function isBoilerplate(tree: Tree, node: NodeId): boolean {
  return marksOf(tree)[node] === 1;
}
