// Asks of a reply that is not parsed yet whether it wants a login.
import { countPasswordFields, offersLogin } from '../../analysis/login-form.js';
import { DEFAULT_LIMITS } from '../../page/limits.js';
import { parseHtml } from '../../page/html/parse.js';
import type { Tree } from '../../page/tree.js';
import type { Content } from '../target.js';

/** Most pages have no such field, and are not parsed for this. */
function treeWithPassword({ bytes = new Uint8Array() }: Content): Tree | undefined {
  const markup = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return /type\s*=\s*["']?password/i.test(markup.toString('latin1'))
    ? parseHtml(markup, DEFAULT_LIMITS.maxNodes)
    : undefined;
}

export function hasPasswordField(content: Content): boolean {
  const tree = treeWithPassword(content);
  return tree !== undefined && countPasswordFields(tree) > 0;
}

export function isLoginForm(content: Content): boolean {
  const tree = treeWithPassword(content);
  return tree !== undefined && offersLogin(tree);
}
