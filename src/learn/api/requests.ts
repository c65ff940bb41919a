// From a request that a page made to one that a wrapper may hold: with nothing that belongs to one visitor.
import { plainKey } from '../../analysis/envelope.js';
import type { Exchange } from '../../fetch/browser/exchanges.js';
import { parametersOf, withParameter } from '../../fetch/continuation.js';
import type { PageRequest, RequestTemplate } from '../../fetch/request.js';
import { asTemplateText } from '../../fetch/template.js';
import type { Page } from '../../page/page.js';
import { TreeBuilder } from '../../page/tree-builder.js';
import type { NodeId } from '../../page/tree.js';

/** All that is kept. Any other header may be a credential. */
const PLAIN_HEADER = /^(?:accept|content-type|x-requested-with)$/;
const BROWSER_HEADER =
  /^(?:accept-.*|user-agent|referer|origin|host|connection|content-length|priority|pragma|cache-control|sec-.*|:.*)$/;
const NAMES_A_SECRET =
  /token|secret|passw|session|csrf|xsrf|nonce|signature|credential|(?:api|access|client|app)key|^(?:key|sig|sid|jwt|auth|authorization|hmac|pwd)$/;
/** Only there to get past caches. */
const NAMES_THE_MOMENT = /^(?:|t|ts|timestamp|cb|rand|random|nocache)$/;
/** GraphQL names a stored query by its digest. */
const NAMES_A_QUERY = /^(?:query|sha256hash|operationname)$/;
const SHORTEST_SECRET = 6;

const looksRandom = (text: string): boolean =>
  (text.match(/[\w+=-]{16,}/g) ?? []).some((word) => (word.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4);

/** The values of the cookies and credentials that a page sent. */
export function secretsOf(exchanges: readonly Exchange[]): string[] {
  const headers = exchanges.flatMap(({ request }) => Object.entries(request.headers ?? {}));
  const values = headers.flatMap(([name, value]) => {
    if (PLAIN_HEADER.test(name) || BROWSER_HEADER.test(name)) return [];
    return name === 'cookie'
      ? value.split(/;\s*/).map((pair) => pair.replace(/^[^=]*=/, ''))
      : value.replace(/^\w+ /, '');
  });
  return [...new Set(values)].filter(({ length }) => length >= SHORTEST_SECRET);
}

function isSecret(name: string, text: string, secrets: readonly string[]): boolean {
  const key = plainKey(name.replace(/.*\./, ''));
  if (secrets.some((secret) => text.includes(secret))) return true;
  return text !== '' && (NAMES_A_SECRET.test(key) || (looksRandom(text) && !NAMES_A_QUERY.test(key)));
}

/** Nothing, where a secret cannot be taken out. Whether the rest still works is for the site to say. */
export function withoutSecrets(sent: PageRequest, secrets: readonly string[]): PageRequest | undefined {
  const headers = Object.entries(sent.headers ?? {}).filter(
    ([name, value]) => PLAIN_HEADER.test(name) && value !== '*/*',
  );
  let request: PageRequest = { ...sent, headers: headers.length > 0 ? Object.fromEntries(headers) : undefined };
  const parameters = [...parametersOf(request)].filter(([name]) => !name.startsWith('/'));
  for (const [name, value] of parameters) {
    const text = String(value ?? '');
    const isMoment = NAMES_THE_MOMENT.test(plainKey(name)) && /^(?:\d{10,}|0\.\d+)$/.test(text);
    if (isMoment || isSecret(name, text, secrets)) request = withParameter(request, name, () => undefined);
  }
  const { username, pathname } = new URL(request.url);
  const isBodyRead = !request.body || parametersOf({ ...request, url: '' }).size > 0 || request.body === '{}';
  const hasSecret = username !== '' || pathname.includes(';') || isSecret('', pathname, secrets);
  // In a wrapper, this would name an environment variable.
  return hasSecret || !isBodyRead || JSON.stringify(request).includes('${') ? undefined : request;
}

/** As `@request` writes it. */
export function templateOf({ url, method, headers = {}, body }: PageRequest): RequestTemplate {
  const isJson = headers['content-type']?.includes('json');
  const kept = Object.entries(headers).filter(
    ([name, value]) => name !== 'content-type' || (body && value !== 'application/json'),
  );
  const text = body && asTemplateText(isJson ? JSON.stringify(JSON.parse(body)) : body);
  return {
    url: url.replace(/[{}]/g, encodeURIComponent),
    method: method === (body ? 'POST' : 'GET') ? undefined : method,
    headers:
      kept.length > 0 ? Object.fromEntries(kept.map(([name, value]) => [name, asTemplateText(value)])) : undefined,
    body: isJson && text ? JSON.parse(text) : text,
  };
}

/** An answer without the secrets that it holds, since a fingerprint quotes values and the text around them. */
export function censored(page: Page, secrets: readonly string[]): Page {
  const { tree } = page;
  const builder = new TreeBuilder('json', { maxNodes: Infinity });
  const ends: NodeId[] = [];
  for (let node = 1; node < tree.size; node++) {
    for (; node >= (ends.at(-1) ?? Infinity); ends.pop()) builder.close();
    const text = tree.data(node);
    if (tree.isElement(node)) {
      builder.open(tree.name(node));
      ends.push(tree.end[node]!);
    } else if (tree.isNumber(node)) builder.number(text);
    else {
      const isNamed = NAMES_A_SECRET.test(plainKey(tree.name(tree.parent[node]!)));
      builder.text(
        isNamed || secrets.some((secret) => text.includes(secret))
          ? text.replace(/\p{L}/gu, 'x').replace(/\d/g, '0')
          : text,
      );
    }
  }
  return { ...page, tree: builder.finish() };
}
