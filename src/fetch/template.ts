// Fills the placeholders of a request. `{name}` is filled now; `${NAME}` stays until the moment of sending.
import { utf8Of } from '../syntax/platform.js';
import { UsageError } from '../syntax/problem.js';
import { encoderForBody, FORM_TYPE, mapTexts, oneLine, type Encode } from './encoding.js';
import type { PageRequest, RequestTemplate } from './request.js';

export type Lookup = (name: string) => string | undefined;

const NAME = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_]*`;
const PLACEHOLDER = new RegExp(String.raw`\$\{([A-Za-z_]\w*)\}|\{(\{${NAME}\})\}|\{(${NAME})\}`, 'gu');

// While a request is built, an environment variable is a word that no encoding changes and no page can guess.
const MARK = `env${Math.random().toString(36).slice(2)}x`;
const MARKED_VARIABLE = new RegExp(`${MARK}([\\da-f]+)x`, 'g');

const inHex = (name: string): string => name.replace(/./g, (letter) => letter.charCodeAt(0).toString(16));

/** The variables and parameters that a template needs. `{{name}}` stands for the text `{name}`. */
export function placeholdersOf(template: RequestTemplate): string[] {
  const names = new Set<string>();
  mapStrings(template, (text) => {
    for (const [, , , name] of text.matchAll(PLACEHOLDER)) if (name) names.add(name);
    return text;
  });
  return [...names];
}

/** A text as a template writes it, so that nothing in braces is filled. It must not hold `${NAME}`. */
export const asTemplateText = (text: string): string => text.replace(new RegExp(`\\{${NAME}\\}`, 'gu'), '{$&}');

/** With no `baseUrl`, the address stays as it is written. */
export function fillRequest(template: RequestTemplate, lookup: Lookup, baseUrl?: string): PageRequest {
  // A placeholder at the very start stands for an address, not for a piece of one.
  const address = fillText(template.url ?? '', lookup, (text, at) => (at === 0 ? text : encodeURIComponent(text)));
  const headers = Object.fromEntries(
    Object.entries(template.headers ?? {}).map(([name, value]) => [
      name.toLowerCase(),
      fillText(String(value), lookup, oneLine),
    ]),
  );
  let body: string | undefined;
  if (template.body != null) {
    const looksLikeJson = typeof template.body !== 'string' || /^\s*(\[|\{\s*["}])/.test(template.body);
    const type = (headers['content-type'] ??= looksLikeJson ? 'application/json' : FORM_TYPE);
    body = fillBody(template.body, type, lookup);
  }
  const method = template.method?.toUpperCase() ?? (body === undefined ? 'GET' : 'POST');
  return finishRequest({
    url: (baseUrl === undefined ? undefined : URL.parse(address, baseUrl)?.href) ?? address,
    ...(method !== 'GET' && { method }),
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(body !== undefined && { body }),
  });
}

/** The result may hold marks for environment variables, so the request that it goes into needs `finishRequest`. */
export function fillText(text: string, lookup: Lookup, encode: (text: string, at: number) => string = String): string {
  return text.replace(PLACEHOLDER, (_, variable?: string, literal?: string, name: string = '', at: number = 0) => {
    if (variable) return `${MARK}${inHex(variable)}x`;
    if (literal) return literal;
    const value = lookup(name);
    if (value !== undefined) return encode(utf8Of(value).toString(), at);
    throw new UsageError({
      code: 'missing-parameter',
      cause: `the request needs a value for {${name}}`,
      remedy: `Give one with --param ${name}=VALUE, or write {{${name}}} for the text itself`,
    });
  });
}

/** Turns the marks of `fillText` into `${NAME}`, and escapes every other dollar sign so that no page can name one. */
export function finishRequest(request: PageRequest): PageRequest {
  if (!JSON.stringify(request).includes(MARK)) return request;
  const unmark: Encode = (text) =>
    text
      .replaceAll('$', () => '$$')
      .replace(MARKED_VARIABLE, (_, name: string) => `\${${decodeURIComponent(name.replace(/../g, '%$&'))}}`);
  return { ...mapTexts(request, unmark), usesEnvironment: true };
}

function fillBody(body: unknown, type: string, lookup: Lookup): string {
  if (typeof body === 'string') return fillText(body, lookup, encoderForBody(type));
  const filled = mapStrings(body, (text) => fillText(text, lookup));
  if (!type.startsWith(FORM_TYPE)) return JSON.stringify(filled);
  const fields = Object.entries(filled as object).flatMap(([name, value]) =>
    [value].flat().map((item) => [name, String(item)]),
  );
  return new URLSearchParams(fields).toString();
}

function mapStrings(value: unknown, change: Encode): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapStrings(item, change)]));
}
