// Secrets enter a request at the moment of sending, and are taken out again of any address that comes back.
import { encodeFormValue } from '../page/encoding.js';
import { UsageError } from '../syntax/problem.js';
import { mapTexts } from './encoding.js';
import type { Access } from './options.js';
import type { PageRequest } from './request.js';
import type { Target } from './target.js';
import { fillText, finishRequest } from './template.js';

const VARIABLE = /\$\$|\$\{(\w+)\}/g;
/** A shorter value could stand in an address by chance. */
const SHORTEST_SECRET = 4;

export function secretOf(name: string, access: Access | undefined): string {
  const value = access ? access.environment?.(name) : process.env[name];
  if (value !== undefined) return value;
  throw new UsageError({
    code: 'missing-secret',
    cause: `the environment variable ${name} is not set${access ? ', or may not be used here' : ''}`,
    remedy: `Set it first, as in: export ${name}=...`,
  });
}

export function withSecrets(request: PageRequest, access: Access | undefined): PageRequest {
  if (!request.usesEnvironment) return request;
  const filled = mapTexts(request, (text, encode) =>
    text.replace(VARIABLE, (_, name?: string) => (name ? encode(secretOf(name, access)) : '$')),
  );
  return { ...filled, usesEnvironment: false };
}

/** A text to type into a page, with its parameters and secrets filled in. */
export function textWithSecrets(template: string, params: Target['params'], access: Access | undefined): string {
  const body = fillText(template, (name) => params?.[name]);
  return withSecrets(finishRequest({ url: '', body }), access).body!;
}

/** Writes `${NAME}` in `url` for the secret of each of `names`. */
export function concealed(
  url: string,
  names: readonly string[],
  access: Access | undefined,
  encoding?: string,
): string {
  let text = url;
  for (const name of names) {
    const secret = secretOf(name, access);
    // A relative link inherits `${NAME}` from the page's concealed address, with its braces encoded.
    const spellings = [`$%7B${name}%7D`];
    if (secret.length >= SHORTEST_SECRET)
      spellings.push(secret, encodeURIComponent(secret), encodeFormValue(secret), encodeFormValue(secret, encoding));
    for (const spelling of spellings) text = text.replaceAll(spelling, () => `\${${name}}`);
  }
  return text;
}

/** An API often repeats its key in the link to its next page. That link then names the variable too. */
export function concealedLink(link: PageRequest, sent: PageRequest, access: Access | undefined): PageRequest {
  const names = namesIn(sent);
  if (names.length === 0) return link;
  const url = concealed(link.url, names, access, sent.encoding);
  if (link.usesEnvironment) return { ...link, url };
  if (!names.some((name) => url.includes(`\${${name}}`))) return link;
  // Only the variables that this site has already been sent come to life, whatever else the page wrote.
  const escaped = mapTexts({ ...link, url }, (text) => text.replaceAll('$', () => '$$'));
  const revived = names.reduce((text, name) => text.replaceAll(`$\${${name}}`, () => `\${${name}}`), escaped.url);
  return { ...escaped, url: revived, usesEnvironment: true, ...(sent.encoding && { encoding: sent.encoding }) };
}

/** The variables that are sent in the address of a request. */
export function namesIn({ url, usesEnvironment }: PageRequest): string[] {
  return usesEnvironment ? variablesOf(url) : [];
}

export function variablesOf(text: string): string[] {
  return [...new Set([...text.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []))];
}

export function sendsPassword(request: PageRequest): boolean {
  return Boolean(request.usesEnvironment) && variablesOf(request.body ?? '').length > 0;
}
