// What JSON says about a list beside its items: how many there are in all, and how to get the rest.
import type { NodeId, Tree } from '../page/tree.js';
import { addToGroup } from '../values/groups.js';

/** The items of one array. */
export interface JsonList {
  readonly holder: NodeId;
  readonly items: readonly NodeId[];
}

/** A member that is no object. */
export interface Member {
  readonly node: NodeId;
  readonly text: string;
}

/** Members go by their keys, in lower case and without punctuation. The key of the object around them may count too. */
const ROLES = {
  more: /^(?:has(?:more|next)(?:pages?|results|items|data)?|more(?:available|results|items)?|nextpageexists)$/,
  last: /^(?:is)?last(?:page)?$/,
  next: /^(?:odata)?next(?:page)?(?:url|uri|link|href|path|cursor|token|offset|start|number|num|id|key|after)?$|^(?:cursor|page|link|url)next$/,
  cursor:
    /^(?:end|last|page|paging|pagination|continuation)?(?:cursor|continuation)(?:token)?$|^(?:after|scrollid|lastid|(?:page|continuation)token)$/,
  total:
    /^(?:odata)?(?:count|total(?:count|results?|items|records|elements|entries|hits|size|rows)?|totalresultscount|nbhits|numfound|(?:num|numberof)results)$/,
  pages: /^(?:(?:total|nb|num|numberof|max)?pages|pages?count|lastpage|totalpage)$/,
  page: /^(?:current)?page(?:number|num|no|index)?$/,
  offset: /^(?:offset|skip|start(?:at|index)?)$/,
  size: /^(?:limit|(?:page)?size|(?:hits|items|results)?perpage|maxresults)$/,
};
export type Role = keyof typeof ROLES;

export type Envelope = Partial<Record<Role, Member>> & {
  /** Every member, the nearest to the list first. */
  readonly members: readonly Member[];
};

const ABOUT_THE_LIST =
  /^(?:response)?meta(?:data)?$|^(?:pag(?:e|er|ing|ination)(?:info|data)?|links|cursors?|info|next(?:page)?|total)$/;
const NAMES_A_RESULT = /^(?:data|results?|items?|hits|edges|nodes|records|content|value)$/;
/** Stands for the key around it, as in `"next": {"href": …}`. */
const ONLY_A_VALUE = /^(?:href|url|uri|link|value|number)$/;
/** Beside these, `total` is a sum of money. */
const OF_A_BILL = /^(?:subtotal|tax|vat|shipping|discount|currency|quantity|qty|amount)$/;
const MOST_LEVELS_UP = 2;
const MOST_LEVELS_DOWN = 3;

export const plainKey = (key: string): string => key.toLowerCase().replace(/[^a-z\d]/g, '');

/** The text of a member, unless it is an object. */
export function scalarOf(tree: Tree, node: NodeId): string | undefined {
  if (tree.end[node] === node + 1) return '';
  return tree.isText(node + 1) ? tree.data(node + 1).trim() : undefined;
}

export const isObject = (tree: Tree, node: NodeId): boolean => tree.end[node]! > node + 1 && tree.isElement(node + 1);

export const isAddress = (text: string): boolean =>
  /^(?:https?:\/\/|\.{0,2}\/|\?)|^[\w./-]+(?:\?\w+=|\.json\b)/i.test(text);

/** What APIs put in place of a cursor on their last page. */
export const isNoCursor = (text: string): boolean => /^(?:|0|-1|false)$/.test(text);

/** The members of an object, by their keys. An array gives several. */
export function membersOf(tree: Tree, object: NodeId): Map<string, NodeId[]> {
  const members = new Map<string, NodeId[]>();
  for (const child of tree.children(object)) if (tree.isElement(child)) addToGroup(members, tree.name(child), child);
  return members;
}

/** The array that holds these two records, each as an item or inside one. */
export function listAround(tree: Tree, first: NodeId, last: NodeId): JsonList {
  let item = first === last && tree.name(first) === 'node' ? tree.parent[first]! : first;
  while (tree.end[tree.parent[item]!]! <= last) item = tree.parent[item]!;
  const holder = tree.parent[item]!;
  return { holder, items: membersOf(tree, holder).get(tree.name(item)) ?? [] };
}

/** Whether what an object says is about the list in `child`, and not about a larger one beside it. */
function isMainIn(tree: Tree, object: NodeId, child: NodeId): boolean {
  const members = membersOf(tree, object);
  const weightOf = (nodes: readonly NodeId[]): number => tree.end[nodes.at(-1)!]! - nodes[0]!;
  const own = members.get(tree.name(child))!;
  if (NAMES_A_RESULT.test(plainKey(tree.name(child)))) return true;
  return [...members].every(
    ([key, nodes]) =>
      nodes === own ||
      nodes.length < 2 ||
      ABOUT_THE_LIST.test(plainKey(key)) ||
      (weightOf(nodes) <= weightOf(own) && !NAMES_A_RESULT.test(plainKey(key))),
  );
}

function* scalarsBeside(tree: Tree, object: NodeId, child: NodeId, depth = 0): Generator<Member & { key: string }> {
  const members = membersOf(tree, object);
  const relation = members.has('rel') ? scalarOf(tree, members.get('rel')![0]!) : undefined;
  for (const [name, nodes] of members) {
    if (nodes.includes(child)) continue;
    const own = plainKey(name);
    const key = depth > 0 && ONLY_A_VALUE.test(own) ? plainKey(relation ?? tree.name(object)) : own;
    const text = scalarOf(tree, nodes[0]!);
    if (text !== undefined && nodes.length === 1) yield { node: nodes[0]!, text, key };
    else if (depth < MOST_LEVELS_DOWN && ABOUT_THE_LIST.test(own))
      for (const node of nodes) yield* scalarsBeside(tree, node, child, depth + 1);
  }
}

function fits(role: Role, text: string): boolean {
  if (role === 'more' || role === 'last') return /^(?:true|false)$/.test(text);
  if (role === 'next' || role === 'cursor') return text !== 'true' && !isNoCursor(text) && !/\s/.test(text);
  return /^\d+$/.test(text);
}

export function envelopeOf(tree: Tree, { holder, items }: JsonList): Envelope {
  const members: (Member & { key: string })[] = [];
  for (let [object, child, level] = [holder, items[0]!, 0]; level <= MOST_LEVELS_UP; level++) {
    if (!isMainIn(tree, object, child)) break;
    members.push(...scalarsBeside(tree, object, child));
    // One item of another array says nothing about its neighbours' lists.
    if (object === 0 || membersOf(tree, tree.parent[object]!).get(tree.name(object))!.length > 1) break;
    [object, child] = [tree.parent[object]!, object];
  }
  const keys = [...members.map(({ key }) => key), ...[...membersOf(tree, items[0]!).keys()].map(plainKey)];
  const envelope: Envelope = { members };
  for (const role of Object.keys(ROLES) as Role[]) {
    const fitting = members.filter(({ key, text }) => ROLES[role].test(key) && fits(role, text));
    // `count` may be that of this page, beside a total.
    envelope[role] = role === 'total' ? fitting.sort((a, b) => Number(b.text) - Number(a.text))[0] : fitting[0];
  }
  const isPaged = Object.entries(envelope).some(([role, member]) => member && role !== 'total' && role !== 'members');
  const isSum = envelope.total && tree.name(envelope.total.node) === 'total' && keys.some((key) => OF_A_BILL.test(key));
  return isSum && !isPaged ? { members } : envelope;
}

/** The member by which an answer with `count` items says that more follow. */
export function signOfMore(envelope: Envelope, count: number): Member | undefined {
  const { more, last, next, page, pages, offset, total } = envelope;
  if (more) return more.text === 'true' ? more : undefined;
  if (last) return last.text === 'false' ? last : undefined;
  if (next) return next;
  if (page && pages) return Number(page.text) < Number(pages.text) ? pages : undefined;
  const before = offset ? Number(offset.text) : page && Number(page.text) * count;
  const isFull = !envelope.size || Number(envelope.size.text) === count;
  return total && before !== undefined && isFull && before + (offset ? count : 0) < Number(total.text)
    ? total
    : undefined;
}
