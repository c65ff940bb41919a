// The pages that a wrapper starts from: those that are open when it is saved, and those to open when it comes back.
import { existsSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { inserting, lineOf, replacing, spliced, type Splice } from '../../../extract/elog/edit/splices.js';
import { directivesOf, DOCUMENT, type Directive, type Program } from '../../../extract/elog/syntax/ast.js';
import type { WrapperExtractor } from '../../../extract/extractor.js';
import { isWebAddress, shownAddress } from '../../../fetch/request.js';
import { startAddressOf } from '../../../learn/save.js';
import { writeString } from '../../../syntax/scanner.js';
import type { Folder } from '../folder.js';
import type { Draft, DraftPage } from './draft.js';

const isTemplate = (address: string): boolean => address.includes('{');

/** Puts a line in place of a directive, or else at the top. */
function setting(program: Program, old: Directive | undefined, line: string): Splice {
  const { text } = program.source;
  const [version] = directivesOf(program, 'version');
  return old ? replacing(lineOf(text, old), line) : inserting(version ? lineOf(text, version).end : 0, line);
}

/** The open pages that a run must be given. A recorded one is reached by its steps, and a next page by its link. */
export function startPagesOf({ pages, extractor }: Draft): DraftPage[] {
  const reached = new Set<string | undefined>();
  return pages.filter(({ page, pattern, takenBy }) => {
    if (pattern !== DOCUMENT || takenBy === 'recording') return false;
    const isNew = !reached.has(page.url);
    reached.add(page.url);
    const links = extractor?.follows.roots ? extractor.evaluate(page, {}).links : [];
    for (const link of links) if (link.pattern === DOCUMENT) reached.add(link.request.url);
    return isNew;
  });
}

/** The text with the open pages as its start. One that names no page is given them only if `mayAdd`. */
export function withStarts(draft: Draft, mayAdd: boolean): string {
  const { program, source, text } = draft;
  const placeOf = (address: string): string =>
    isWebAddress(address) ? shownAddress(URL.parse(address)?.href ?? address) : resolve(dirname(source.file), address);
  const rule =
    program.rules.find(({ startAddress }) => startAddress) ??
    program.rules.find(({ parent, extraction }) => mayAdd && extraction && parent.pattern.text === DOCUMENT);
  const [also] = directivesOf(program, 'also');
  const written = [rule?.startAddress ?? [], also?.addresses ?? []].flat().map((word) => word.text);
  const open = startPagesOf(draft).flatMap(({ page }) => startAddressOf(page, source.file) ?? []);
  const hasOwnStart = written.some(isTemplate) || directivesOf(program, 'request')[0]?.request.url !== undefined;
  if (!rule || hasOwnStart || open.length === 0 || String(open.map(placeOf)) === String(written.map(placeOf)))
    return text;

  const [first, ...further] = open.map((address) => writeString(address));
  const line = further.length > 0 ? `@also ${further.join(', ')}\n` : '';
  return spliced(text, [replacing(rule.parent.parent, first!), setting(program, also, line)]);
}

/** The text with the encoding that its pages were read in, so that a later run reads them alike. */
export function withEncoding({ program, text }: Draft, encoding: string): string {
  const line = `@encoding ${writeString(encoding)}\n`;
  return spliced(text, [setting(program, directivesOf(program, 'encoding')[0], line)]);
}

/** The nearest file of the folder that has this path, or its end. */
async function search(folder: Folder, path: string): Promise<string | undefined> {
  const parts = path.split('/').filter((part) => !/^\.*$/.test(part));
  const folders = await folder.nearFolders();
  const names = parts.flatMap((_, from) => folders.map((name) => posix.join(name, ...parts.slice(from))));
  return names.find((name) => existsSync(resolve(folder.path, name)));
}

/** A wrapper that was dropped or moved no longer lies beside its saved pages, so those are sought in the folder. */
export function startsOf(folder: Folder, file: string, { request, also = [] }: WrapperExtractor): Promise<string[]> {
  const locate = async (address: string): Promise<string> => {
    if (isWebAddress(address)) return address;
    const beside = resolve(dirname(file), address);
    return (existsSync(beside) ? undefined : await search(folder, address)) ?? folder.nameOf(beside);
  };
  const written = request?.url === undefined ? [] : [request.url, ...also];
  return Promise.all(written.filter((address) => !isTemplate(address)).map(locate));
}
