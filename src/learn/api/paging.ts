// The ways in which a list in JSON may go on. All but a link are guesses, which the caller tries on the site.
import {
  envelopeOf,
  isAddress,
  listAround,
  membersOf,
  plainKey,
  scalarOf,
  signOfMore,
} from '../../analysis/envelope.js';
import type { Envelope, JsonList, Member } from '../../analysis/envelope.js';
import { linkedByHeader, parametersOf } from '../../fetch/continuation.js';
import type { PageRequest } from '../../fetch/request.js';
import type { Page } from '../../page/page.js';
import type { NodeId, Tree } from '../../page/tree.js';
import { quote } from '../../syntax/problem.js';
import type { PagingPlan } from '../plan/plan.js';

/** An answer with its list. */
export interface Answer {
  readonly page: Page;
  readonly list: JsonList;
  readonly envelope: Envelope;
}

type Kind = 'page' | 'offset' | 'cursor';

/** How requests name each kind of position. */
const PARAMETERS: Record<Kind, RegExp> = {
  page: /^(?:p|pg|paged|(?:current)?page(?:number|num|no|index)?)$/,
  offset: /^(?:page)?(?:offset|skip|from|start(?:at|index)?)$/,
  cursor: /cursor|after|continuation|^(?:next|page|nextpage)token$|^(?:next|maxid|before|scrollid)$/,
};
/** Unlike `p` or `from`, which may be an id or a year. */
const SURELY_PAGING = /page|offset|skip/i;
/** To try where the first request names none. */
const USUAL_NAMES: Record<Kind, readonly string[]> = {
  page: ['page'],
  offset: ['offset', 'skip', 'start'],
  cursor: ['cursor', 'after', 'pageToken', 'page_token'],
};

export function answerOf(page: Page, records: readonly NodeId[]): Answer {
  const list = listAround(page.tree, records[0]!, records.at(-1)!);
  return { page, list, envelope: envelopeOf(page.tree, list) };
}

function xpathTo(tree: Tree, node: NodeId): string {
  const steps: string[] = [];
  for (let step = node; step > 0; step = tree.parent[step]!) {
    const name = tree.name(step);
    const isRelated = step !== node && tree.isItem(step) && membersOf(tree, step).has('rel');
    const test = /^[a-z_][\w-]*$/i.test(name) ? name : `*[name() = '${name.replaceAll("'", '')}']`;
    steps.unshift(isRelated ? `${test}[rel = 'next']` : test);
  }
  return steps.join('/');
}

/** What holds in every answer but the last. */
function conditionOf({ page: { tree }, envelope: { more, last } }: Answer): string | undefined {
  return more ? `${xpathTo(tree, more.node)} = 'true'` : last && `${xpathTo(tree, last.node)} = 'false'`;
}

function byCursor(answer: Answer, { node }: Member, change: string): PagingPlan {
  const { tree } = answer.page;
  const [key, item] = [tree.name(node), answer.list.items.at(-1)!];
  const isOfItem = item < node && node < tree.end[item]!;
  const [own, ofItem] = [xpathTo(tree, node), xpathTo(tree, item)];
  return {
    basis: isOfItem ? `the ${quote(key)} of the last item` : `the cursor ${quote(key)}`,
    path: isOfItem ? `${ofItem}[last()]${own.slice(ofItem.length)}` : own,
    condition: conditionOf(answer),
    request: { change, to: '{S}' },
  };
}

function byCounting(answer: Answer, change: string, by: number | 'items', from?: number): PagingPlan {
  const items = xpathTo(answer.page.tree, answer.list.items[0]!);
  const condition = conditionOf(answer);
  return by === 'items'
    ? {
        basis: 'its offset',
        path: `count(${items})`,
        condition: condition ?? items,
        request: { change, by: '{S}', from },
      }
    : { basis: by === 1 ? 'its number' : 'its offset', path: `${items}[1]`, condition, request: { change, by, from } };
}

function byLinks(answer: Answer): PagingPlan[] {
  const { page, envelope } = answer;
  const link = envelope.next && isAddress(envelope.next.text) ? envelope.next.node : undefined;
  return [
    ...(link
      ? [
          {
            basis: `the link ${quote(page.tree.name(link))}`,
            path: xpathTo(page.tree, link),
            condition: conditionOf(answer),
          },
        ]
      : []),
    ...(linkedByHeader(page.linkHeader, 'next') ? [{ basis: 'the Link header', request: { rel: 'next' } }] : []),
  ];
}

/** The members of the last item, and of an object in it such as GraphQL's `node`. */
function lastItemOf({ page: { tree }, list }: Answer): Member[] {
  const members = tree.children(list.items.at(-1)!);
  return [...members, ...members.flatMap((member) => tree.children(member))].flatMap((node) => {
    const text = tree.isElement(node) && !tree.isItem(node) && scalarOf(tree, node);
    return text ? { node, text } : [];
  });
}

export function kindOfParameter(name: string): Kind | undefined {
  const key = plainKey(name.replace(/.*\./, ''));
  return (Object.keys(PARAMETERS) as Kind[]).find((kind) => PARAMETERS[kind].test(key));
}

/** From two requests that a page made in turn. */
export function pagingsSeen(answer: Answer, first: PageRequest, second: PageRequest): PagingPlan[] {
  const before = parametersOf(first);
  const changes = [...parametersOf(second)].filter(([name, value]) => String(before.get(name)) !== String(value));
  const count = answer.list.items.length;
  const cursors = changes.flatMap(([name, value]) => {
    const { next, cursor, members } = answer.envelope;
    // A number that merely equals the next page's, such as the page size, is no cursor.
    const isCount = kindOfParameter(name) !== 'cursor' && /^\d+$/.test(String(value)) && !/id$/i.test(name);
    const places = [next, cursor, ...(isCount ? [] : [...members, ...lastItemOf(answer)])];
    const member = places.find((each) => each?.text === String(value));
    return member ? byCursor(answer, member, name) : [];
  });
  const counts = changes.flatMap(([name, value]) => {
    const kind = kindOfParameter(name);
    const from = before.has(name) ? undefined : Number(value) === count ? 0 : Number(value) - 1;
    const step = Number(value) - Number(before.get(name) ?? from);
    if (kind === 'cursor' || !Number.isInteger(step) || step < 1 || (step > 1 && step !== count && kind !== 'offset'))
      return [];
    return byCounting(answer, name, step === count && count > 1 ? 'items' : step, from || undefined);
  });
  return [...byLinks(answer), ...cursors, ...counts];
}

/** The parameters that may set a position of this kind: the request's own, or else those that APIs usually take. */
function parametersFor({ page, envelope, list }: Answer, request: PageRequest, kind: Kind, echo?: Member): string[] {
  const count = list.items.length;
  const promisesMore = Boolean(signOfMore(envelope, count) ?? envelope.cursor) || Number(envelope.total?.text) > count;
  const given = [...parametersOf(request).keys()].filter((name) => kindOfParameter(name) === kind);
  if (!promisesMore) return given.filter((name) => SURELY_PAGING.test(name));
  if (given.length > 0) return given;
  const key = echo ? page.tree.name(echo.node) : '';
  const bare = key.replace(/^(?:next|end|current)_?(.)/, (_, start: string) => start.toLowerCase());
  const names = [...[bare, key].filter((name) => kindOfParameter(name) === kind), ...USUAL_NAMES[kind]];
  return [...new Set(names)].map((name) => prefixIn(request) + name);
}

/** Where a further parameter goes: into the query or the body, and for GraphQL among the variables. */
function prefixIn(request: PageRequest): string {
  const hasVariables = [...parametersOf(request)].some(
    ([name, value]) => /^\??variables\./.test(name) || (name === 'query' && String(value).includes('{')),
  );
  return (request.body ? '' : '?') + (hasVariables ? 'variables.' : '');
}

/** By what the answer names as next, which may be a page number or an offset too. With nothing named, by its last item. */
function guessedCursors(answer: Answer, request: PageRequest): PagingPlan[] {
  const { next, cursor, offset, more } = answer.envelope;
  const keyOf = ({ node }: Member): string => answer.page.tree.name(node);
  const named = [next, cursor].find((member) => member && !isAddress(member.text));
  if (!named) {
    const [mark] = ['cursor', 'id'].flatMap((key) => lastItemOf(answer).filter((member) => keyOf(member) === key));
    const names = more && mark ? ['starting_after', 'after'] : [];
    return names.map((name) => byCursor(answer, mark!, prefixIn(request) + name));
  }
  const count = answer.list.items.length;
  const isNumber = /^\d{1,9}$/.test(named.text) && !/cursor|token|id$/i.test(keyOf(named));
  const isOffset = count > 2 && Number(named.text) === Number(offset?.text ?? 0) + count;
  const kind = !isNumber ? 'cursor' : isOffset ? 'offset' : 'page';
  return parametersFor(answer, request, kind, named).map((name) => byCursor(answer, named, name));
}

/** From one answer alone, the likeliest first. There are none unless something in it or its request speaks of paging. */
export function pagingsGuessed(answer: Answer): PagingPlan[] {
  const { more, last, next, cursor, page, offset } = answer.envelope;
  const request: PageRequest | undefined = answer.page.request;
  if (more?.text === 'false' || last?.text === 'true') return [];
  if (!request) return byLinks(answer);
  const given = parametersOf(request);
  // A request without a page number may stand for page 0 or for page 1. If it is 1, the first guess only repeats it.
  const pages = parametersFor(answer, request, 'page', page).flatMap((name) =>
    (given.has(name) ? [undefined] : [undefined, 1]).map((from) => byCounting(answer, name, 1, from)),
  );
  const offsets = parametersFor(answer, request, 'offset', offset).map((name) => byCounting(answer, name, 'items'));
  const [counts, cursors] = [offset ? [...offsets, ...pages] : [...pages, ...offsets], guessedCursors(answer, request)];
  const guesses = next || cursor ? [...cursors, ...counts] : [...counts, ...cursors];
  const isGiven = ({ request }: PagingPlan): number =>
    Number(request && 'change' in request && given.has(request.change));
  return [...byLinks(answer), ...guesses.sort((a, b) => isGiven(b) - isGiven(a))];
}
