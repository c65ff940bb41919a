// Every way to see repeated records in a page. Most are wrong, and the model tells which.
import { Tag, TagSet } from '../../page/tags.js';
import { NONE, type NodeId, type Tree } from '../../page/tree.js';
import { addToGroup } from '../../values/groups.js';
import { readableTextOf } from '../deferred.js';
import type { Span } from '../text-index.js';
import { mix } from '../words.js';
import { classNumbersOf, Numbering } from './shape.js';

/** One element, or the siblings from `first` to `last`. */
export interface ListRecord {
  readonly first: NodeId;
  readonly last: NodeId;
  /** Its text, up to the first record that is nested in it, as a reply is in a comment. */
  readonly span: Span;
}

export interface ListCandidate {
  /** In document order. Their spans are in the index of readable text, which includes closed tabs. */
  readonly records: readonly ListRecord[];
  /** Whether each record is a run of siblings, such as a `dt` and its `dd`s. */
  readonly isRuns: boolean;
  /** How many of the page's groups of like elements lead to these very records. */
  readonly support: number;
  /** A rough measure of how much it holds, by which the candidates are shortlisted. */
  readonly bulk: number;
}

const NEVER_RECORDS = new TagSet('html head body title option optgroup b i em strong u br sup sub th thead');
const KIND_ATTRIBUTES = ['itemprop', 'itemtype', 'data-testid', 'role'];
const MOST_CANDIDATES = 80;
const MOST_RUNS_COUNTED = 8;
/** Starts of runs have something between them at least this often. */
const LEAST_FILLED_GAPS = 0.6;

/** Elements with text that are alike in some way: in the path to them, in their parent, or in a class. */
function groupsOfLikeElements(tree: Tree): NodeId[][] {
  const keys = new Numbering();
  const [tagPaths, classPaths] = [new Int32Array(tree.size), new Int32Array(tree.size)];
  const classesOf = classNumbersOf(tree);
  const [classRoot, anywhereRoot] = [keys.of('classes'), keys.of('anywhere')];
  /** By key, its first element, and all its elements once there are two. Most keys never get a second. */
  const [firsts, groups, order] = [[] as NodeId[], new Map<number, NodeId[]>(), [] as number[]];
  const add = (key: number, node: NodeId): void => {
    while (firsts.length <= key) firsts.push(NONE);
    if (firsts[key] === NONE) {
      firsts[key] = node;
      order.push(key);
    } else if (firsts[key] !== node) {
      const group = groups.get(key);
      if (!group) groups.set(key, [firsts[key]!, node]);
      else if (group[group.length - 1] !== node) group.push(node);
    }
  };
  for (const node of readableTextOf(tree).index.holders) {
    const [parent, tag, classes] = [tree.parent[node]!, tree.tag[node]!, classesOf(node)];
    const tagPath = (tagPaths[node] = keys.ofPair(tagPaths[parent]!, tag));
    const belowClassPath = keys.ofPair(classPaths[parent] || classRoot, tag);
    classPaths[node] = keys.ofPair(belowClassPath, -1 - (classes[0] ?? 0));
    const places = [tagPath, belowClassPath, keys.ofPair(-parent - 1, tag)];
    for (const place of places) add(place, node);
    const anywhere = keys.ofPair(anywhereRoot, tag);
    for (const name of classes) {
      for (const place of places) add(keys.ofPair(place, -1 - name), node);
      add(keys.ofPair(anywhere, -1 - name), node);
    }
    for (const name of KIND_ATTRIBUTES) {
      const value = tree.attribute(node, name);
      if (value) add(keys.of(`${tag} ${name} ${value}`), node);
    }
    if (tag >= Tag.FirstCustom || tag === Tag.Article) add(anywhere, node);
  }
  return order.filter((key) => groups.has(key)).map((key) => groups.get(key)!);
}

function isNested(tree: Tree, nodes: readonly NodeId[]): boolean {
  return nodes.some((node, index) => index > 0 && node < tree.end[nodes[index - 1]!]!);
}

/** The elements' parents, if these are alike and each holds just one of them. */
function parentsOf(tree: Tree, nodes: readonly NodeId[]): NodeId[] | undefined {
  const parents = nodes.map((node) => tree.parent[node]!);
  const tag = tree.tag[parents[0]!];
  return parents.every((parent) => tree.tag[parent] === tag) && !isNested(tree, parents) ? parents : undefined;
}

function isHeadRow(tree: Tree, node: NodeId): boolean {
  return tree.tag[node] === Tag.Tr && tree.children(node).every((cell) => tree.tag[cell] === Tag.Th);
}

function elementRecords(tree: Tree, nodes: readonly NodeId[]): ListRecord[] {
  const index = readableTextOf(tree).index;
  const records: ListRecord[] = [];
  for (const [at, node] of nodes.entries()) {
    const { from, to } = index.spanOf(node);
    const span = { from, to: at + 1 < nodes.length ? Math.min(to, index.spanOf(nodes[at + 1]!).from) : to };
    if (span.to > from) records.push({ first: node, last: node, span });
  }
  return records;
}

/** The runs that start at these elements, if most of them are followed by siblings that show more. */
function runRecords(tree: Tree, starts: readonly NodeId[]): ListRecord[] | undefined {
  const index = readableTextOf(tree).index;
  let [gaps, filled] = [0, 0];
  for (let at = 1; at < starts.length; at++) {
    const [start, next] = [starts[at - 1]!, starts[at]!];
    if (tree.parent[start] !== tree.parent[next]) continue;
    gaps++;
    if (index.spanOf(next).from !== index.spanOf(start).to) filled++;
  }
  if (gaps === 0 || filled < LEAST_FILLED_GAPS * gaps) return undefined;
  return starts.map((first, at) => {
    let last = first;
    for (let next = tree.nextSibling[first]!; next !== NONE && next !== starts[at + 1]; next = tree.nextSibling[next]!)
      if (tree.isSelectable(next)) last = next;
    return { first, last, span: { from: index.spanOf(first).from, to: index.spanOf(last).to } };
  });
}

/** A lone text is a paragraph or a menu's entry, and a long record counts for no more than a rich one. */
function bulkOf(tree: Tree, records: readonly ListRecord[]): number {
  const { runs } = readableTextOf(tree).index;
  let bulk = 0;
  for (const { span } of records) {
    const end = Math.min(span.to, span.from + MOST_RUNS_COUNTED);
    let length = 0;
    for (let run = span.from; run < end; run++) length += runs[run]!.text.length;
    bulk += Math.sqrt(Math.min(length, 400) * (end - span.from));
  }
  return bulk;
}

interface Grown {
  readonly nodes: readonly NodeId[];
  support: number;
}

const areEqual = (a: readonly NodeId[], b: readonly NodeId[]): boolean =>
  a.length === b.length && a.every((node, at) => node === b[at]);

/**
 * Each group of like elements grows to the largest elements that hold one member each. So the titles, the prices and
 * the cards of a list all lead to its cards, and the prices leave out an advertisement that is built like a card.
 */
export function listCandidatesOf(tree: Tree): ListCandidate[] {
  const known = new Map<number, { readonly nodes: readonly NodeId[]; readonly grown: Grown }[]>();
  const results = new Set<Grown>();
  const grow = (start: readonly NodeId[]): Grown => {
    const passed: [hash: number, nodes: readonly NodeId[]][] = [];
    let grown: Grown | undefined;
    for (let level = start; !grown;) {
      const hash = level.reduce(mix, 0);
      grown = known.get(hash)?.find(({ nodes }) => areEqual(nodes, level))?.grown;
      if (grown) break;
      passed.push([hash, level]);
      const parents = parentsOf(tree, level);
      if (parents) level = parents;
      else results.add((grown = { nodes: level, support: 0 }));
    }
    for (const [hash, nodes] of passed) addToGroup(known, hash, { nodes, grown });
    return grown;
  };
  for (const group of groupsOfLikeElements(tree)) grow(group).support++;

  const candidates = [...results].flatMap(({ nodes: all, support }) => {
    const nodes = tree.hasHtmlNames ? all.filter((node) => !isHeadRow(tree, node)) : all;
    const areElements = nodes.length > 1 && !(tree.hasHtmlNames && NEVER_RECORDS.has(tree.tag[nodes[0]!]!));
    const forms = [
      { records: areElements ? elementRecords(tree, nodes) : [], isRuns: false },
      { records: (!isNested(tree, nodes) && runRecords(tree, nodes)) || [], isRuns: true },
    ];
    return forms
      .filter(({ records }) => records.length > 1)
      .map(({ records, isRuns }) => ({ records, isRuns, support, bulk: bulkOf(tree, records) }));
  });
  return candidates.sort((a, b) => b.bulk - a.bulk).slice(0, MOST_CANDIDATES);
}
