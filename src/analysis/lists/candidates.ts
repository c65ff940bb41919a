// Every way to see repeated records in a page. Most are wrong, and the model tells which.
import { Tag, TagSet } from '../../page/tags.js';
import { NONE, type NodeId, type Tree } from '../../page/tree.js';
import { addToGroup } from '../../values/groups.js';
import { readableTextOf } from '../deferred.js';
import type { Span } from '../text-index.js';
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
  const groups = new Map<number, NodeId[]>();
  const classesOf = classNumbersOf(tree);
  for (const node of readableTextOf(tree).index.holders) {
    const [parent, tag, classes] = [tree.parent[node]!, tree.tag[node]!, classesOf(node)];
    const tagPath = (tagPaths[node] = keys.ofPair(tagPaths[parent]!, tag));
    const belowClassPath = keys.ofPair(classPaths[parent] || keys.of('classes'), tag);
    classPaths[node] = keys.ofPair(belowClassPath, -1 - (classes[0] ?? 0));
    const belowParent = keys.ofPair(-parent - 1, tag);
    const anywhere = keys.ofPair(keys.of('anywhere'), tag);
    const own = new Set([tagPath, belowClassPath, belowParent]);
    for (const name of classes)
      for (const place of [tagPath, belowClassPath, belowParent, anywhere]) own.add(keys.ofPair(place, -1 - name));
    for (const name of KIND_ATTRIBUTES) {
      const value = tree.attribute(node, name);
      if (value) own.add(keys.of(`${tag} ${name} ${value}`));
    }
    if (tag >= Tag.FirstCustom || tree.name(node) === 'article') own.add(anywhere);
    for (const key of own) addToGroup(groups, key, node);
  }
  return [...groups.values()].filter((group) => group.length > 1);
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
  return nodes.flatMap((node, at) => {
    const { from, to } = index.spanOf(node);
    const next = nodes[at + 1];
    const span = { from, to: next === undefined ? to : Math.min(to, index.spanOf(next).from) };
    return span.to > from ? [{ first: node, last: node, span }] : [];
  });
}

/** The runs that start at these elements, if most of them are followed by siblings that show more. */
function runRecords(tree: Tree, starts: readonly NodeId[]): ListRecord[] | undefined {
  const index = readableTextOf(tree).index;
  const isSibling = (at: number): boolean => tree.parent[starts[at]!] === tree.parent[starts[at + 1] ?? 0];
  const gaps = starts.flatMap((start, at) =>
    isSibling(at) ? [index.spanOf(starts[at + 1]!).from - index.spanOf(start).to] : [],
  );
  if (gaps.length === 0 || gaps.filter(Boolean).length < LEAST_FILLED_GAPS * gaps.length) return undefined;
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

/**
 * Each group of like elements grows to the largest elements that hold one member each. So the titles, the prices and
 * the cards of a list all lead to its cards, and the prices leave out an advertisement that is built like a card.
 */
export function listCandidatesOf(tree: Tree): ListCandidate[] {
  const grown = new Map<string, { nodes: readonly NodeId[]; support: number }>();
  const grow = (nodes: readonly NodeId[]): { nodes: readonly NodeId[]; support: number } => {
    const passed: string[] = [];
    let result = grown.get(nodes.join());
    for (let level = nodes; !result;) {
      passed.push(level.join());
      const parents = parentsOf(tree, level);
      result = parents ? grown.get(parents.join()) : { nodes: level, support: 0 };
      level = parents ?? level;
    }
    for (const key of passed) grown.set(key, result);
    return result;
  };
  for (const group of groupsOfLikeElements(tree)) grow(group).support++;

  const candidates = [...new Set(grown.values())].flatMap(({ nodes: all, support }) => {
    const nodes = tree.hasHtmlNames ? all.filter((node) => !isHeadRow(tree, node)) : all;
    const areElements = nodes.length > 1 && !(tree.hasHtmlNames && NEVER_RECORDS.has(tree.tag[nodes[0]!]!));
    const forms = [
      { records: areElements ? elementRecords(tree, nodes) : [], isRuns: false },
      { records: (!isNested(tree, nodes) && runRecords(tree, nodes)) || [], isRuns: true },
    ];
    return forms
      .filter(({ records }) => records.length > 1)
      .map((form) => ({ ...form, support, bulk: bulkOf(tree, form.records) }));
  });
  return candidates.sort((a, b) => b.bulk - a.bulk).slice(0, MOST_CANDIDATES);
}
