// What a page shows highlighted or typeset, as its author typed it: code and formulas.
import { walk } from '../markup.js';
import { Tag } from '../tags.js';
import { collapse, isBlock } from '../text.js';
import type { NodeId, Tree } from '../tree.js';

/** Says which elements and texts a writer leaves out. */
export type Omits = (tree: Tree, node: NodeId) => boolean;

const LINE_NUMBERS =
  /(?:^|\s)(?:linenos?|line-?number|line-numbers-rows|lnt?|gutter|rouge-gutter|hljs-ln-numbers|react-syntax-highlighter-line-number)(?:\s|$)/;
const LANGUAGE_CLASS = /(?:^|\s)(?:(?:language|lang|highlight(?:-source)?)-|brush: ?|sourceCode )([\w+#.-]+)/;
const NO_LANGUAGE = /^(?:none|default|plain|plaintext|undefined|auto|wrapper|container)$/;
const FORMULA_CLASS = /(?:^|\s)(?:katex|katex-display|mwe-math-element|math|arithmatex|latex|tex)(?:\s|$)/;
const DELIMITED = /^(?:\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|(\\begin\{.*\}))$/;
const MOST_FORMULA_NODES = 5000;

export const isLineNumber = (tree: Tree, node: NodeId): boolean =>
  LINE_NUMBERS.test(tree.attribute(node, 'class') ?? '');

/** The lines of a block of code. Highlighters may end them with `br`, or put each into a block. */
export function codeOf(tree: Tree, root: NodeId, omits: Omits): string {
  let [code, isLineOpen, endsBlock] = ['', false, false];
  const add = (text: string): false => {
    if (text === '') return false;
    code += endsBlock && isLineOpen && text[0] !== '\n' ? `\n${text}` : text;
    [isLineOpen, endsBlock] = [!text.endsWith('\n'), false];
    return false;
  };
  const enter = (node: NodeId): boolean => {
    if (tree.isText(node)) return add(tree.data(node));
    if (node === root) return true;
    if (tree.tag[node] === Tag.Button || omits(tree, node) || isLineNumber(tree, node)) return false;
    if (tree.tag[node] === Tag.Br) return add('\n');
    endsBlock ||= isBlock(tree, node) && tree.tag[node] !== Tag.Td;
    return true;
  };
  walk(tree, root, root, enter, (node) => (endsBlock ||= isBlock(tree, node) && tree.tag[node] !== Tag.Td));
  return code
    .replace(/\r\n?/g, '\n')
    .replace(/^\s*\n/, '')
    .trimEnd();
}

/** The language that a block of code, the `code` in it or a wrapper close around it names. */
export function languageOfCode(tree: Tree, pre: NodeId): string {
  const inner = tree.tag.subarray(pre, tree.end[pre]).indexOf(Tag.Code);
  const holders = inner > 0 ? [pre + inner] : [];
  for (
    let node = pre, level = 0;
    node > 0 && level < 3 && !tree.isTransparent(node);
    node = tree.parent[node]!, level++
  )
    holders.push(node);
  for (const node of holders) {
    const named =
      tree.attribute(node, 'data-language') ??
      tree.attribute(node, 'data-lang') ??
      LANGUAGE_CLASS.exec(tree.attribute(node, 'class') ?? '')?.[1];
    if (named && /^[\w+#.-]+$/.test(named) && !NO_LANGUAGE.test(named)) return named.toLowerCase();
  }
  return '';
}

export interface Formula {
  /** TeX, on one line. */
  readonly source: string;
  /** Whether it stands on a line of its own. */
  readonly isDisplayed: boolean;
}

function allText(tree: Tree, root: NodeId): string {
  let text = '';
  for (let node = root; node < tree.end[root]!; node++) text += tree.data(node);
  return collapse(text);
}

function mathMlSource(tree: Tree, math: NodeId): string | undefined {
  for (let node = math + 1; node < tree.end[math]!; node++) {
    if (tree.name(node) === 'annotation' && /tex/i.test(tree.attribute(node, 'encoding') ?? ''))
      return allText(tree, node);
  }
  return tree.attribute(math, 'alttext') ?? tree.attribute(math, 'data-latex');
}

function formula(source: string | undefined, isDisplayed: boolean): Formula | undefined {
  const tex = collapse(source ?? '')
    .replace(/^\{\\(?:display|text)style (.*)\}$/, '$1')
    .trim();
  return tex === '' ? undefined : { source: tex, isDisplayed };
}

/** The formula that an element is, where the page has its source: as MathML, KaTeX, MathJax or MediaWiki write it. */
export function formulaOf(tree: Tree, node: NodeId): Formula | undefined {
  const tag = tree.tag[node];
  if (tag === Tag.Math) return formula(mathMlSource(tree, node), tree.attribute(node, 'display') === 'block');
  if (tag === Tag.Script) {
    const type = tree.attribute(node, 'type');
    return type?.startsWith('math/tex') ? formula(allText(tree, node), type.includes('display')) : undefined;
  }
  if (tag !== Tag.Span && tag !== Tag.Div && tag !== Tag.Img) return undefined;
  const classes = tree.attribute(node, 'class');
  if (classes === undefined || !FORMULA_CLASS.test(classes) || tree.end[node]! - node > MOST_FORMULA_NODES)
    return undefined;
  const isDisplayed = tag === Tag.Div || /display|block/.test(classes);
  if (tag === Tag.Img) return formula(tree.attribute(node, 'alt'), isDisplayed);
  const tags = tree.tag.subarray(node, tree.end[node]);
  const math = tags.indexOf(Tag.Math);
  // A section may have such a class too, but then holds paragraphs or several formulas.
  if (tags.includes(Tag.P) || math !== tags.lastIndexOf(Tag.Math)) return undefined;
  if (math > 0)
    return formula(mathMlSource(tree, node + math), isDisplayed || tree.attribute(node + math, 'display') === 'block');
  const [whole, ...sources] = DELIMITED.exec(allText(tree, node)) ?? [];
  return formula(
    sources.find((source) => source !== undefined),
    isDisplayed || /^(?:\\\[|\$\$)/.test(whole ?? ''),
  );
}
