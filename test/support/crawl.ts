import { connect } from 'node:net';
import { run } from '../../src/commands/run.js';
import { compile } from '../../src/commands/compile.js';
import { collect } from '../../src/records/record.js';

/** A record for each `li`, and the pages behind `a.next`. */
export const LIST = `
@record item
item(S,X) <- document(_,S), subelem(S,css("li"),X).
name(S,X) <- item(_,S), subtext(S,".+",X).
next(S,X) <- document(_,S), subelem(S,css("a.next"),X).
document(S,X) <- next(_,S), getDocument(S,X).
`;

/** As LIST, with the `h1` of the page that each item links to. */
export const LIST_WITH_DETAILS = `${LIST}
@hide link, details
link(S,X) <- item(_,S), subelem(S,.a,X).
details(S,X) <- link(_,S), getDocument(S,X).
title(S,X) <- details(_,S), subelem(S,?.h1,X).
`;

export const listPage = (names, ...next) =>
  `<ul>${names.map((name) => `<li><a href="/items/${name}">${name}</a>`).join('')}</ul>` +
  next.map((address) => (address ? `<a class=next href="${address}">on</a>` : '')).join('');

/** Runs a wrapper's text in this process. `failed` and `warned` are the codes of `problems`. */
export async function crawl(text, pages, options = {}) {
  const [problems, failed, warned] = [[], [], []];
  const noting = (codes) => (problem) => {
    problems.push(problem);
    codes.push(problem.code);
  };
  const wrapper = compile(text, { file: 'test.elog' });
  const stream = await run(wrapper, pages, {
    resume: false,
    reporter: { fail: noting(failed), warn: noting(warned) },
    ...options,
  });
  const records = await collect(stream.records);
  return { records, names: records.map(({ name }) => name), problems, failed, warned, progress: stream.progress };
}

export const urlsOf = (site) => site.requests.map(({ url }) => url);

/**
 * A pretended network, in which `hosts` maps names to addresses. Whatever the address, a connection goes to the test's
 * own `site` and nowhere else. `connected` lists the addresses that were meant.
 */
export function networkOf(site, hosts) {
  const connected = [];
  return {
    connected,
    async resolve(host) {
      if (!hosts[host]) throw Object.assign(new Error(host), { code: 'ENOTFOUND' });
      return [typeof hosts[host] === 'function' ? hosts[host]() : hosts[host]].flat();
    },
    connect(addresses) {
      connected.push(...addresses);
      return connect(site.port, '127.0.0.1');
    },
  };
}
