// Finds, among the requests that a page made, those that brought its records.
import type { Exchange } from '../../fetch/browser/exchanges.js';
import { parametersOf, withParameter } from '../../fetch/continuation.js';
import type { PageRequest } from '../../fetch/request.js';
import { parsePage } from '../../page/page.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { viewOf, type PageRegion } from '../view.js';
import { dataListsOf, type DataList } from './lists.js';
import { kindOfParameter } from './paging.js';
import { withoutSecrets } from './requests.js';
import { pairsIn } from './shown.js';

export interface ApiCall {
  readonly request: PageRequest;
  readonly list: DataList;
}

const MOST_LISTS_AN_ANSWER = 4;

function listsIn({ request, bytes, linkHeader }: Exchange): DataList[] {
  if (!bytes || !/^(?:GET|POST)$/.test(request.method!)) return [];
  try {
    const page = parsePage(bytes, { url: request.url, contentType: 'application/json' });
    return dataListsOf(viewOf({ ...page, request, linkHeader })).slice(0, MOST_LISTS_AN_ANSWER);
  } catch (error) {
    if (error instanceof WrapsmithError) return [];
    throw error;
  }
}

/** The calls of the API that gave most of the shown records, in order, each once. */
export function callsBehind(shown: readonly PageRegion[], exchanges: readonly Exchange[]): ApiCall[] {
  const apis = new Map<string, { calls: Map<string, ApiCall>; found: Set<PageRegion>; size: number }>();
  for (const exchange of exchanges) {
    const { request } = exchange;
    for (const list of listsIn(exchange)) {
      const pairs = pairsIn(shown, list);
      if (pairs.length < Math.min(2, list.records.length)) continue;
      const name = `${request.url.replace(/\?.*/, '').replace(/\d+/g, '')} ${list.route.basis}`;
      const api = apis.get(name) ?? { calls: new Map(), found: new Set(), size: list.view.length(list.records[0]!) };
      api.calls.set(`${request.url} ${request.body}`, { request, list });
      for (const [record] of pairs) api.found.add(record);
      apis.set(name, api);
    }
  }
  const [best] = [...apis.values()].sort((a, b) => b.found.size - a.found.size || b.size - a.size);
  return [...(best?.calls.values() ?? [])];
}

/** Requests that may give the start of the list. Where the page came with its first records, the first call lies further on. */
export function startsOf([first, second]: readonly ApiCall[], secrets: readonly string[]): PageRequest[] {
  const request = withoutSecrets(first!.request, secrets);
  if (!request) return [];
  const later = second && parametersOf(second.request);
  const rewound = [...parametersOf(request)].flatMap(([name, value]) => {
    const kind = kindOfParameter(name);
    if (!kind && (!later || later.get(name) === value)) return [];
    const isCount = kind !== 'cursor' && /^\d+$/.test(String(value));
    const starts = !isCount ? [undefined] : kind === 'offset' ? [0, 1] : [1, 0];
    return starts.map((start) =>
      withParameter(request, name, (old) => (typeof old === 'string' ? start?.toString() : start)),
    );
  });
  return [...new Map([request, ...rewound].map((each) => [`${each.url} ${each.body}`, each])).values()];
}
