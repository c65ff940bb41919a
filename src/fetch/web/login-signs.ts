// How to tell that a site is asking for a login.
import type { Content } from '../target.js';

export const LOGIN_ADDRESS = /log-?[io]n|sign[-_]?in|auth(?!or)|sso|session/i;

const PASSWORD_FIELD = /<input\b[^<>]{0,2000}\btype\s*=\s*["']?password/gi;
const WAY_OUT = /log[-_ ]?o(ut|ff)|sign[-_ ]?o(ut|ff)|abmelden|d[eé]connex|cerrar sesi|uitloggen/i;
/** What a page holds in reserve for its scripts says nothing about what it shows. */
const UNSHOWN = /<(script|template)\b.*?(<\/\1>|$)/gis;

function markupOf({ bytes = new Uint8Array() }: Content): string {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
  return /password/i.test(text) ? text.replace(UNSHOWN, '') : '';
}

export function hasPasswordField(content: Content): boolean {
  return markupOf(content).match(PASSWORD_FIELD) !== null;
}

/** A page for those who are logged in offers a way out, and a form that changes a password has several fields. */
export function isLoginForm(content: Content): boolean {
  const markup = markupOf(content);
  return markup.match(PASSWORD_FIELD)?.length === 1 && !WAY_OUT.test(markup);
}
