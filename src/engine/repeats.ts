// How to tell that two pages show the same thing, or belong to the same list.
import { digestOf } from '../fetch/target.js';
import type { Page } from '../page/page.js';
import { textOf } from '../page/text.js';
import { countsOf } from '../values/statistics.js';

const ADDRESS_WITH_QUERY = /^(?:\w+:\/\/|[\w./-]*\?)\S*=\S*$/;
const PARAMETER = /[?&;][^?&;#=]+=[^&;#]*/g;
const TRACKING = /^.(?:utm_\w+|\w*clid|mc_[ce]id|_g[al]|j?session_?id|phpsessid|sid)=/i;
const CLOCK = /\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\b/g;
const PAGE_NUMBER =
  /(?<![a-z])(?:p|pg|paged?|pagina|seite|list|start|offset|from|skip)(?:[-_]?n(?:o|um|umber))?[-_=/]?\d+/gi;

/** A digest of what a page gave, and of the text of `pages`, less what changes from one request to the next. */
export function contentDigest(content: readonly unknown[], pages: readonly Page[]): string {
  const texts = pages.map(({ tree }) => textOf(tree, 0).replace(CLOCK, ''));
  const parameters: string[] = [];
  const without = (isNoise: (parameter: string) => boolean): unknown[] =>
    JSON.parse(JSON.stringify(content), (_, value: unknown) =>
      typeof value === 'string' && ADDRESS_WITH_QUERY.test(value)
        ? value.replace(PARAMETER, (parameter) => (isNoise(parameter) ? '' : parameter))
        : value,
    ) as unknown[];
  const bare = without((parameter) => parameters.push(parameter.slice(1)) > 0);
  if (parameters.length === 0) return digestOf([...inAnyOrder(content), ...texts]);
  // Where the records differ by more than their queries, a parameter that most of them share is a token of the visit.
  const distinct = new Set(bare.map((item) => JSON.stringify(item))).size;
  const counts = countsOf(parameters);
  const isShared = (parameter: string): boolean => distinct > 2 && 2 * counts.get(parameter.slice(1))! >= distinct;
  return digestOf([...inAnyOrder(without((parameter) => TRACKING.test(parameter) || isShared(parameter))), ...texts]);
}

const inAnyOrder = (content: readonly unknown[]): string[] => content.map((item) => JSON.stringify(item)).sort();

/** An address less its page number, which the first page of a list often lacks. */
export function listAddressOf(address: string): { readonly list: string; readonly number?: number } {
  const untracked = address.replace(PARAMETER, (parameter) => (TRACKING.test(parameter) ? '' : parameter));
  const rest = untracked.replace(PAGE_NUMBER, '');
  const digits = /\d+$/.exec(untracked.match(PAGE_NUMBER)?.at(-1) ?? '');
  const number = digits ? Number(digits[0]) : undefined;
  return { list: rest.replace(/[?&/_-]+/g, ' ').trim(), number };
}
