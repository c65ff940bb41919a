// What the headers of a response say about its content.
import type { Content } from '../target.js';

const OFFERED_NAME = /\bfilename\*?=\s*(?:"([^"]+)"|(?:[\w-]+'[\w-]*')?([^;\s]+))/i;
const TOTAL_HEADERS = ['x-total-count', 'x-total', 'x-wp-total', 'total-count'];
/** Most Link headers only name fonts and scripts to load early. */
const USEFUL_LINK = /\brel="?(?!pre(?:load|connect)|dns-|canonical|shortlink|alternate|http)\w/i;

export function describedBy(header: (name: string) => string | undefined): Content {
  const [, quoted, bare] = OFFERED_NAME.exec(header('content-disposition') ?? '') ?? [];
  const links = header('link') ?? '';
  return {
    contentType: header('content-type'),
    fileName: quoted ?? bare,
    linkHeader: USEFUL_LINK.test(links) ? links : undefined,
    total: Number(TOTAL_HEADERS.map(header).find(Boolean)) || undefined,
  };
}
