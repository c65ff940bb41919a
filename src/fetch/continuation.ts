// The request for an API's next answer: the last one again with one parameter changed, or what its Link header names.
import { isNoCursor } from '../analysis/envelope.js';
import type { Page } from '../page/page.js';
import { isFields, type Value } from '../records/record.js';
import { quote, WrapsmithError } from '../syntax/problem.js';
import { FORM_TYPE } from './encoding.js';
import type { Continuation, PageRequest } from './request.js';
import { fillText, type Lookup } from './template.js';

export type Scalar = string | number | boolean | null;
/** Gives a parameter's new value, or nothing to leave it out. */
type Change = (old: Scalar | undefined) => Scalar | undefined;

/** The address that a `Link` header (RFC 8288) gives for a relation. */
export function linkedByHeader(header: string | undefined, relation: string): string | undefined {
  for (const [, address, parameters] of header?.matchAll(/<([^<>]*)>([^<]*)/g) ?? []) {
    const [, quoted, bare = ''] = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))/i.exec(parameters!) ?? [];
    if ((quoted ?? bare).toLowerCase().split(/\s+/).includes(relation.toLowerCase())) return address;
  }
  return undefined;
}

/** The object or array that a text holds as JSON. */
function jsonIn(text: string | undefined): Value | undefined {
  try {
    return /^\s*[[{]/.test(text ?? '') ? (JSON.parse(text!) as Value) : undefined;
  } catch {
    return undefined;
  }
}

function* leavesOf(value: Value, path: string): Generator<[string, Scalar]> {
  if (typeof value !== 'object' || value === null) return yield [path, value];
  for (const [key, inner] of Object.entries(value)) yield* leavesOf(inner, path ? `${path}.${key}` : key);
}

const formOf = ({ headers, body }: PageRequest): string | undefined =>
  headers?.['content-type']?.startsWith(FORM_TYPE) ? body : undefined;

const partsOf = (url: string): string[] =>
  /^([^/]*\/\/[^/?#]*)?([^?#]*)\??([^#]*)/
    .exec(url)!
    .slice(1)
    .map((part) => part ?? '');

/**
 * The parameters of a request by their names: `?page` in the query, `/3` for the number in the path's third segment,
 * and `variables.after` in the body. Dots also lead into a parameter that holds JSON.
 */
export function parametersOf(request: PageRequest): Map<string, Scalar> {
  const [, path, query] = partsOf(request.url);
  const inForm = (form: string | undefined, mark: string): [string, Scalar][] =>
    [...new URLSearchParams(form)].flatMap(([name, text]) => [...leavesOf(jsonIn(text) ?? text, mark + name)]);
  const numbers = path!.split('/').flatMap((segment, index): [string, Scalar][] => {
    const number = /\d+/.exec(segment)?.[0];
    return number === undefined ? [] : [[`/${index}`, number]];
  });
  const json = jsonIn(request.body);
  return new Map([...inForm(query, '?'), ...(json ? leavesOf(json, '') : inForm(formOf(request), '')), ...numbers]);
}

function changedJson(value: Value | undefined, [key, ...rest]: readonly string[], change: Change): Value | undefined {
  if (key === undefined) return change(value as Scalar | undefined);
  if (Array.isArray(value))
    return value.map((item, index) => (String(index) === key ? (changedJson(item, rest, change) ?? null) : item));
  const members = value !== undefined && isFields(value) ? value : {};
  return { ...members, [key]: changedJson(Object.hasOwn(members, key) ? members[key] : undefined, rest, change)! };
}

/** The other parameters keep their spelling, since they may name a secret or be signed. */
function changedForm(form: string, name: string, change: Change): string {
  const pairs = form.split('&').filter(Boolean);
  const entries = pairs.map((pair) => [...new URLSearchParams(pair)][0]!);
  const index = entries.findIndex(([key, text]) => key === name || (name.startsWith(`${key}.`) && jsonIn(text)));
  const [key, text] = entries[index] ?? [name];
  const value =
    key === name
      ? change(text)
      : JSON.stringify(changedJson(jsonIn(text), name.slice(key.length + 1).split('.'), change));
  const pair = value === undefined ? [] : [`${encodeURIComponent(key)}=${encodeURIComponent(String(value))}`];
  return pairs.toSpliced(index < 0 ? pairs.length : index, 1, ...pair).join('&');
}

/** The request with another value for one of `parametersOf`. */
export function withParameter(request: PageRequest, name: string, change: Change): PageRequest {
  const [origin, path, query] = partsOf(request.url) as [string, string, string];
  const at = (path: string, query: string): PageRequest => ({
    ...request,
    url: origin + path + (query && `?${query}`),
  });
  if (name.startsWith('?')) return at(path, changedForm(query, name.slice(1), change));
  if (name.startsWith('/')) {
    const renumber = (segment: string): string =>
      segment.replace(/\d+/, (old) => encodeURIComponent(String(change(old))));
    return at(
      path
        .split('/')
        .map((each, index) => (`/${index}` === name ? renumber(each) : each))
        .join('/'),
      query,
    );
  }
  const [json, form] = [jsonIn(request.body), formOf(request)];
  if (json) return { ...request, body: JSON.stringify(changedJson(json, name.split('.'), change)) };
  if (form !== undefined) return { ...request, body: changedForm(form, name, change) };
  throw new WrapsmithError({
    code: 'bad-request',
    cause: `${quote(name)} cannot be changed, because this page was asked for with no form and no JSON`,
    remedy: `For a parameter of the address, write ${quote(`?${name}`)}`,
  });
}

/** Nothing, where the list ends. A saved page was not asked for, so only its links lead on. */
export function continuedRequest(page: Page, how: Continuation, lookup: Lookup): PageRequest | undefined {
  const { request, linkHeader, url }: Pick<Page, 'linkHeader' | 'url'> & { request?: PageRequest } = page;
  if ('rel' in how) {
    const address = linkedByHeader(linkHeader, how.rel);
    return address === undefined ? undefined : { url: URL.parse(address, url)?.href ?? address };
  }
  if (!request) return undefined;
  if ('to' in how) {
    const text = fillText(how.to, lookup);
    const isNumber = (old: unknown): boolean => typeof old === 'number' && String(Number(text)) === text;
    // No page may name an environment variable. In an address, the encoding sees to that.
    const safe =
      request.usesEnvironment && jsonIn(request.body) && !/^[?/]/.test(how.change)
        ? text.replaceAll('$', () => '$$')
        : text;
    return isNoCursor(text)
      ? undefined
      : withParameter(request, how.change, (old) => (isNumber(old) ? Number(text) : safe));
  }
  const step = Number(fillText(String(how.by), lookup));
  if (!(step > 0)) return undefined;
  const counted = withParameter(request, how.change, (old) => {
    const next = Number(old ?? how.from ?? 0) + step;
    return typeof old === 'string' ? String(next) : next;
  });
  return { ...counted, mayBePastEnd: true };
}
