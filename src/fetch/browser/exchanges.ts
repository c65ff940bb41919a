// Notes what a page's scripts ask for and are told, for those who learn to ask by themselves.
import type { Page, Request } from 'playwright-core';
import type { PageRequest } from '../request.js';

export interface Exchange {
  /** With all its headers, cookies too. */
  readonly request: PageRequest;
  /** Absent where the answer was an error, or no JSON. */
  readonly bytes?: Uint8Array;
  readonly linkHeader?: string;
}

const MOST_EXCHANGES = 300;

async function exchangeOf(request: Request, maxBytes: number): Promise<Exchange> {
  const response = await request.response();
  const body = response?.ok() ? await response.body() : undefined;
  const isJson = body && body.length <= maxBytes && /^\W{0,8}[[{]/.test(body.toString('latin1', 0, 64).trim());
  const [url, method, headers] = [request.url(), request.method(), await request.allHeaders()];
  return {
    request: { url, method, headers, body: request.postData() ?? undefined },
    ...(isJson && { bytes: body, linkHeader: response!.headers().link }),
  };
}

/** Starts to listen. The function that it gives tells the finished exchanges so far, in the order of asking. */
export function listen(page: Page, maxBytes: number): () => Promise<Exchange[]> {
  const exchanges = new Map<Request, Promise<Exchange | undefined> | undefined>();
  page.on('request', (request) => {
    if (/^(?:xhr|fetch)$/.test(request.resourceType()) && exchanges.size < MOST_EXCHANGES)
      exchanges.set(request, undefined);
  });
  page.on('requestfinished', (request) => {
    if (exchanges.has(request))
      exchanges.set(
        request,
        exchangeOf(request, maxBytes).catch(() => undefined),
      );
  });
  return async () =>
    (await Promise.all([...exchanges.values()].filter((each) => each !== undefined))).filter(
      (each) => each !== undefined,
    );
}
