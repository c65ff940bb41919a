import { walk } from '../markup.js';
import { Tag, TagSet } from '../tags.js';
import { collapse, isBlock, isHidden, shownData } from '../text.js';
import type { NodeId, Tree } from '../tree.js';
import { isAnchorMark } from './anchors.js';
import { isSetApart } from './spacing.js';
import { codeOf, formulaOf, isLineNumber, type Omits } from './sources.js';

/** What can stand between two lines. Where several meet, the last of these wins. */
const SEPARATORS = ['', '\t', '\n', '\n\n'];
const CELLS = new TagSet('td th');
const LINES = new TagSet('br li tr dt dd thead tbody tfoot');

/** A page's text with its paragraphs. Items and rows get a line each, with tabs between cells, and code keeps its lines. */
export function plainTextOf(tree: Tree, omits: Omits): string {
  let [text, line, separator] = ['', '', 0];
  const add = (part: string): void => {
    if (part === '') return;
    text += text === '' ? part : SEPARATORS[separator] + part;
    separator = 0;
  };
  const atEdge = (node: NodeId): void => {
    if (!isBlock(tree, node)) return;
    const tag = tree.hasHtmlNames ? tree.tag[node]! : Tag.Li;
    add(collapse(line));
    line = '';
    separator = Math.max(separator, CELLS.has(tag) ? 1 : LINES.has(tag) ? 2 : 3);
  };
  const enter = (node: NodeId): boolean => {
    const tag = tree.hasHtmlNames || tree.isText(node) ? tree.tag[node] : Tag.FirstCustom;
    const formula = tree.hasHtmlNames ? formulaOf(tree, node) : undefined;
    if (node > 0 && !(formula && tag === Tag.Script) && omits(tree, node)) {
      if (!isHidden(tree, node)) atEdge(node);
      return false;
    }
    atEdge(node);
    if (isSetApart(tree, node) && tree.tag[tree.parent[node]!] !== Tag.Code) line += ' ';
    if (tag === Tag.Text) line += shownData(tree, node);
    else if (formula) line += formula.isDisplayed ? ` ${formula.source} ` : formula.source;
    else if (tag === Tag.Pre) add(codeOf(tree, node, omits));
    else return !(tag === Tag.Td ? isLineNumber(tree, node) : isAnchorMark(tree, node));
    atEdge(node);
    return false;
  };
  walk(tree, 0, 0, enter, atEdge);
  add(collapse(line));
  return text;
}
