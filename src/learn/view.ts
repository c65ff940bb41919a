// A page as the learner reads it: indexed for finding values, and with every answer remembered.
import { isUnread, textIndexOf, type TextIndex } from '../analysis/text-index.js';
import { embeddedJson } from '../page/json/embedded.js';
import { labelOf } from '../analysis/labels.js';
import type { Page } from '../page/page.js';
import { textOf, UNSEEN } from '../page/text.js';
import { NONE, type NodeId, type Tree } from '../page/tree.js';
import { remember } from '../values/lazy.js';

const NOT_PLAIN = /[^ -~\s]/;
const RUNS_AT_A_TIME = 1000;

/** The letters and digits of a text, without case or accents: the form in which values are compared. */
export function lettersOf(text: string): string {
  if (!NOT_PLAIN.test(text)) return text.toLowerCase().replace(/[^a-z\d]+/g, '');
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '')
    .replaceAll('ς', 'σ');
}

export class View {
  readonly page: Page;
  readonly tree: Tree;
  readonly index: TextIndex;
  /** The letters of the text index, followed by those of each element that it leaves out. */
  readonly letters: string;
  /** The text nodes that have letters, in the order of `letters`. */
  private readonly texts: NodeId[] = [];
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  private readonly hidden: Uint8Array;
  private readonly knownTexts = new Map<NodeId, string>();
  private readonly knownLabels = new Map<NodeId, string>();
  private readonly knownJson = new Map<NodeId, View[]>();

  constructor(page: Page) {
    const { tree } = page;
    this.page = page;
    this.tree = tree;
    this.index = textIndexOf(tree);
    this.starts = new Int32Array(tree.size);
    this.ends = new Int32Array(tree.size);
    this.hidden = new Uint8Array(tree.size);
    this.letters = this.withUnreadText(this.lettersOfRuns());
  }

  private lettersOfRuns(): string {
    const { runs } = this.index;
    const pieces: string[] = [];
    const offsets = new Int32Array(runs.length + 1);
    // A string that grows by `+=` keeps all its pieces, so they are joined some at a time.
    for (let first = 0; first < runs.length; first += RUNS_AT_A_TIME) {
      const some = runs.slice(first, first + RUNS_AT_A_TIME).map(({ node, text }, at) => {
        const letters = lettersOf(text);
        if (letters && this.texts.at(-1) !== node) this.texts.push(node);
        offsets[first + at + 1] = offsets[first + at]! + letters.length;
        return letters;
      });
      pieces.push(some.join(''));
    }
    for (let node = 0; node < this.tree.size; node++) {
      const { from, to } = this.index.spanOf(node);
      this.starts[node] = offsets[from]!;
      this.ends[node] = offsets[to]!;
    }
    return `${pieces.join('')}\n`;
  }

  /** An example may come from a closed tab, a menu of options or the window's title. */
  private withUnreadText(read: string): string {
    const { tree, starts, ends } = this;
    let letters = read;
    const roots = [0];
    for (const root of roots) {
      const visited: NodeId[] = [];
      for (let node = root; node < tree.end[root]!; node++) {
        if (node !== root && tree.isElement(node) && isUnread(tree, node)) {
          if (!UNSEEN.has(tree.tag[node]!)) roots.push(node);
          node = tree.end[node]! - 1;
        } else if (root > 0) {
          starts[node] = letters.length;
          if (tree.isText(node) && tree.isSelectable(node)) letters += lettersOf(tree.data(node));
          ends[node] = letters.length;
          if (ends[node]! > starts[node]!) this.texts.push(node);
          visited.push(node);
        }
      }
      if (root === 0) continue;
      for (const node of visited.slice(1).reverse()) {
        const parent = tree.parent[node]!;
        ends[parent] = Math.max(ends[parent]!, ends[node]!);
      }
      for (const node of visited) this.hidden[node] = 1;
      letters += '\n';
    }
    return letters;
  }

  /** Where a node's text starts in `letters`. */
  start(node: NodeId): number {
    return this.starts[node]!;
  }

  end(node: NodeId): number {
    return this.ends[node]!;
  }

  /** The number of letters and digits that a node shows. */
  length(node: NodeId): number {
    return this.ends[node]! - this.starts[node]!;
  }

  /** The text node that holds this place of `letters`. */
  textNodeAt(offset: number): NodeId {
    let [low, high] = [0, this.texts.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.ends[this.texts[middle]!]! > offset) high = middle;
      else low = middle + 1;
    }
    return this.texts[low]!;
  }

  /** Whether a node is hidden or lies in something hidden. */
  isUnseen(node: NodeId): boolean {
    return this.hidden[node] === 1;
  }

  text(node: NodeId): string {
    return remember(this.knownTexts, node, () => textOf(this.tree, node));
  }

  label(node: NodeId): string {
    return remember(this.knownLabels, node, () => labelOf(this.tree, node));
  }

  /** The JSON literals in a node's text. */
  json(node: NodeId): View[] {
    return remember(this.knownJson, node, () => {
      const source = this.tree.children(node).map((child) => this.tree.data(child));
      return embeddedJson(source.join('')).trees.map((tree) => new View({ ...this.page, tree }));
    });
  }

  /** Whether `inner` is `outer` or lies below it. */
  holds(outer: NodeId, inner: NodeId): boolean {
    return outer <= inner && inner < this.tree.end[outer]!;
  }

  /** The lowest node that holds all of these. */
  commonAncestor(nodes: readonly NodeId[]): NodeId {
    let ancestor = nodes[0]!;
    for (const node of nodes) while (!this.holds(ancestor, node)) ancestor = this.tree.parent[ancestor]!;
    return ancestor;
  }

  /** The child of `ancestor` that holds `node`. */
  childToward(ancestor: NodeId, node: NodeId): NodeId {
    let child = node;
    while (this.tree.parent[child] !== ancestor) child = this.tree.parent[child]!;
    return child;
  }

  /** The elements above a node, nearest first, as far as they lie below `limit`. */
  ancestors(node: NodeId, limit: NodeId = 0): NodeId[] {
    const ancestors: NodeId[] = [];
    for (let above = this.tree.parent[node]!; above > limit; above = this.tree.parent[above]!) ancestors.push(above);
    return ancestors;
  }

  elementChildren(node: NodeId): NodeId[] {
    const children: NodeId[] = [];
    for (let child = this.tree.firstChild[node]!; child !== NONE; child = this.tree.nextSibling[child]!) {
      if (this.tree.isElement(child)) children.push(child);
    }
    return children;
  }
}

/** Wraps `compute` so that it runs once on each page, or once for each key there if it takes one. */
export function perView<Answer, Key = void>(
  compute: (view: View, key: Key) => Answer,
): (view: View, key: Key) => Answer {
  const answers = new WeakMap<View, Map<Key, Answer>>();
  return (view, key) => {
    if (!answers.has(view)) answers.set(view, new Map());
    return remember(answers.get(view)!, key, () => compute(view, key));
  };
}

const views = new WeakMap<Page, View>();

/** A page is indexed once, so learning from it again, as after each click, starts warm. */
export function viewOf(page: Page): View {
  if (!views.has(page)) views.set(page, new View(page));
  return views.get(page)!;
}

/** A stretch of a page: one node, a run of siblings, or a text taken from them. */
export interface PageRegion {
  readonly view: View;
  readonly first: NodeId;
  readonly last: NodeId;
  /** Whether `first` to `last` are the members of a run, and not one node. */
  readonly isRun?: boolean;
  /** An attribute's value, or a part of the text. */
  readonly text?: string;
}

export function regionAt(view: View, node: NodeId): PageRegion {
  return { view, first: node, last: node };
}

/** The node whose children a region's paths start from. */
export function rootOf({ view, first, isRun }: PageRegion): NodeId {
  return isRun ? view.tree.parent[first]! : first;
}

export function regionHolds({ view, first, last }: PageRegion, node: NodeId): boolean {
  return first <= node && node < view.tree.end[last]!;
}
