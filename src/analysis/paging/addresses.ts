// How the address of a link differs from that of its page: by a page number, by an offset, or wholly.

const PAGE_KEY =
  /^(?:page|paged|pages?_?(?:n[or]?|num(?:ber)?|index)|.*[_-]page|currentpage|p|_?pgn?|pn|pag(?:ina)?|seite|sayfa|strona|pagen_\d)$/i;
const OFFSET_KEY = /^(?:start|offset|from|skip|limitstart|startat|startindex|start_?row|first|st)$/i;
const CURSOR_KEY = /^(?:after|next|cursor|before|max_id|updated-max|page_?token|continue)$/i;
/** Parameters that follow a visitor, and say nothing of the page. */
export const VISITOR_KEY = /^(?:utm_\w+|\w*clid|srsltid|(?:php|j)sess(?:ion)?id)$/i;
const NUMBERED_PATH = /(?:[/_,-](page|pagina|seite|p|pg)[/_=-]?|[/_,-])(\d{1,4})$/i;

/** An address taken apart into what names the list and what names the place in it. */
export interface Paged {
  /** The path without its page number, its `index.html` and its last slash. */
  readonly path: string;
  /** The same with its number. */
  readonly wholePath: string;
  /** The other parameters that have a value. */
  readonly parameters: readonly string[];
  readonly number?: number;
  /** `bare` is a number at the end of the path, which may as well be that of an item. */
  readonly by?: 'page' | 'offset' | 'cursor' | 'bare';
}

export function pagedOf(url: URL): Paged {
  const wholePath = url.pathname.replace(/(?:\/index)?\.[a-z]{3,5}$|\/+$/, '');
  let path = wholePath;
  let place: Pick<Paged, 'number' | 'by'> = {};
  const parameters: string[] = [];
  for (const [key, value] of url.search ? url.searchParams : []) {
    const isNumber = /^\d{1,6}$/.test(value);
    if (isNumber && PAGE_KEY.test(key) && !/per_?page/i.test(key)) place = { number: Number(value), by: 'page' };
    else if (isNumber && OFFSET_KEY.test(key)) place = { number: Number(value), by: 'offset' };
    else if (CURSOR_KEY.test(key)) place = { by: 'cursor' };
    else if (value && !VISITOR_KEY.test(key)) parameters.push(`${key}=${value}`);
  }
  const [written, word, number] = (place.by ? undefined : NUMBERED_PATH.exec(path)) ?? [];
  if (written) {
    path = path.slice(0, -written.length);
    place = { number: Number(number), by: word ? 'page' : 'bare' };
  }
  return { path, wholePath, parameters, ...place };
}

/** Whether a link keeps the page's path and all its parameters. A page number that is left out is no difference. */
export function isSameList(own: Paged, link: Paged): boolean {
  const isSamePath = link.path === own.path || link.path === own.wholePath;
  return isSamePath && own.parameters.every((parameter) => link.parameters.includes(parameter));
}

/** By how many pages or items a link is ahead of the page, if both are of one list. Some sites count from 0. */
export function stepBetween(own: Paged, link: Paged, firstPage: number): number | undefined {
  if (link.number === undefined || !isSameList(own, link)) return undefined;
  const first = link.by === 'offset' ? 0 : firstPage;
  return (
    link.number - (own.path === link.path && (own.by !== 'bare' || link.by === 'bare') ? (own.number ?? first) : first)
  );
}
