// The parts by which a login page is known.
import { Tag, TagSet } from '../page/tags.js';
import type { NodeId, Tree } from '../page/tree.js';

const LOGIN_PATH = /log-?[io]n|sign[-_]?in|auth(?!or)|(?<![a-z])(?:sso|sessions?)(?![a-z])/i;
const LOGOUT = /log[-_ ]?o(?:ut|ff)|sign[-_ ]?o(?:ut|ff)|abmelden|d[eé]connex|cerrar sesi|uitloggen/i;
/** What a page holds for its scripts says nothing about what it shows. */
const IN_RESERVE = new TagSet('script style template');

/** Whether a web address looks like that of a login page. */
export function isLoginAddress(address: string): boolean {
  const url = /^https?:/i.test(address) ? URL.parse(address) : null;
  return url !== null && LOGIN_PATH.test(url.hostname.replace(/[^.]*\.?[^.]*$/, '') + url.pathname);
}

export function isPasswordField(tree: Tree, node: NodeId): boolean {
  return tree.tag[node] === Tag.Input && tree.attribute(node, 'type')?.toLowerCase() === 'password';
}

export function countPasswordFields(tree: Tree): number {
  return findShown(tree, (node) => isPasswordField(tree, node)).length;
}

export function offersLogout(tree: Tree): boolean {
  const isLogout = (node: NodeId): boolean => LOGOUT.test(tree.data(node) || tree.attributes(node).flat().join(' '));
  return findShown(tree, isLogout).length > 0;
}

/**
 * Whether a page takes its reader for a stranger, be it only by a box in its header. A page for those who are logged in
 * offers a way out, and a form that changes a password has several fields.
 */
export function offersLogin(tree: Tree): boolean {
  return countPasswordFields(tree) === 1 && !offersLogout(tree);
}

function findShown(tree: Tree, matches: (node: NodeId) => boolean): NodeId[] {
  const found: NodeId[] = [];
  for (let node = 1; node < tree.size; node = IN_RESERVE.has(tree.tag[node]!) ? tree.end[node]! : node + 1)
    if (matches(node)) found.push(node);
  return found;
}
