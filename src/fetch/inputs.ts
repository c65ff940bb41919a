// Turns each form of PAGE into targets: files, folders, globs, addresses, ranges, lists and standard input.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { problemOf, UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import type { InputContext } from './lists.js';
import { assertAllowedFile, isAllowedFile } from './local.js';
import type { Access } from './options.js';
import { isWebAddress, type PageRequest } from './request.js';
import { fileTarget, pathOf, STANDARD_INPUT, webTarget, type Target } from './target.js';
import type { Archive } from './warc/archive.js';

/** The pages of one range. Whoever reads them sets `hasEnded` when nothing new comes. */
export interface Series {
  readonly isOpen: boolean;
  hasEnded: boolean;
}

export interface Start extends Target {
  readonly series?: Series;
  /** Set after the first page of a series. */
  readonly continues?: boolean;
  /** The archive that it is in, and that its links lead into. */
  readonly archive?: Archive;
}

class Archives {
  constructor(
    readonly paths: string[],
    readonly part: string,
  ) {}
}

const PAGE_FILE = /\.(html?|xhtml|shtml|xml|rss|atom|json|txt|pdf)$/i;
const ARCHIVE = /^(.*?\.warc(?:\.gz)?)(?:#(.*))?$/is;
const RANGE = /\{(\d+)\.\.(\d*)(?:\.\.([1-9]\d*))?\}/;
const BARE_ADDRESS =
  /^(www\.[\w.-]+(:\d+)?(\/|$)|[a-z\d-]+(\.[a-z\d-]+)*\.(com|org|net|edu|gov|io|[a-z]{2})(:\d+)?\/)/i;
const BARE_LOCAL_ADDRESS = /^(localhost|127\.0\.0\.1):\d+(\/|$)/i;

/** A shell has made many words of `crawl-*.warc.gz`. This joins such neighbours again, since they link to each other. */
export function withArchivesJoined<Input>(inputs: readonly Input[], access?: Access): (Input | Archives)[] {
  const joined: (Input | Archives)[] = [];
  for (const input of inputs) {
    const [, path, part = ''] = (typeof input === 'string' && ARCHIVE.exec(input)) || [];
    const last = joined.at(-1);
    if (!path || !existsSync(path) || !isAllowedFile(path, access) || !statSync(path).isFile()) joined.push(input);
    else if (last instanceof Archives && last.part === part) last.paths.push(path);
    else joined.push(new Archives([path], part));
  }
  return joined;
}

export async function* startsOf(input: string | PageRequest | Archives, context: InputContext): AsyncGenerator<Start> {
  if (input instanceof Archives) return yield* startsInOrder(input.paths, input.part, context);
  const request = typeof input === 'string' ? { url: input } : input;
  try {
    for await (const start of expand(request, context))
      yield context.loader.usesBrowser && !start.archive
        ? { ...start, request: { ...start.request, isRendered: true } }
        : start;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    context.fail(problemOf(error, webTarget(request).source));
  }
}

async function* expand(request: PageRequest, context: InputContext): AsyncGenerator<Start> {
  const text = request.url;
  if (text === STANDARD_INPUT.source) return yield STANDARD_INPUT;
  if (isWebAddress(text) && ARCHIVE.test(text))
    throw new WrapsmithError({
      code: 'not-a-page',
      cause: 'an archive is read only from a file',
      remedy: 'Download it',
    });
  if (isWebAddress(text)) return yield* rangeOf(text, (url) => webTarget({ ...request, url }), context);
  if (text.startsWith('@')) return yield* (await import('./lists.js')).listedIn(text.slice(1), context, startsOf);

  const [, archive, part] = ARCHIVE.exec(text) ?? [];
  const path = pathOf(text) ?? archive ?? text;
  assertAllowedFile(path, context.access);
  const status = statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory()) return yield* fileStarts(filesIn(path), 'the folder holds no pages', context, part);
  if (status && archive) return yield* startsInOrder([path], part, context);
  if (status) return yield { ...fileTarget(path), source: text };
  if (BARE_LOCAL_ADDRESS.test(text)) return yield* expand({ ...request, url: `http://${text}` }, context);
  if (RANGE.test(text) && !archive) return yield* rangeOf(text, fileTarget, context);
  if (/[*?[{]/.test(path) && !BARE_ADDRESS.test(text)) {
    const { glob } = await import('tinyglobby');
    const options = { expandDirectories: false, absolute: isAbsolute(text), followSymbolicLinks: !context.access };
    const found = (await glob(path, options)).filter((file) => isAllowedFile(file, context.access));
    return yield* fileStarts(found, 'no file matches this pattern', context, part);
  }
  // Browsers and wget name saved pages after their hosts, as in `www.example.org.html`.
  const isFileName = !text.includes('/') && (PAGE_FILE.test(text) || archive);
  if (BARE_ADDRESS.test(text) && !isFileName) return yield* expand({ ...request, url: `https://${text}` }, context);
  yield fileTarget(path);
}

/** Leaves out hidden files, and the folder of images and frames that a browser saves beside a page. */
function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name.startsWith('.')) return [];
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /_files$|^node_modules$/.test(entry.name) ? [] : filesIn(path);
    return PAGE_FILE.test(entry.name) || ARCHIVE.test(entry.name) ? [path] : [];
  });
}

/** Gives files in the order that people count: page-2 before page-10. */
async function* fileStarts(
  paths: readonly string[],
  causeIfNone: string,
  context: InputContext,
  part?: string,
): AsyncGenerator<Start> {
  if (paths.length === 0) {
    const remedy = 'Check the spelling. A folder gives its .html, .xml, .json, .txt, .pdf and .warc files';
    throw new WrapsmithError({ code: 'no-pages', cause: causeIfNone, remedy });
  }
  context.expect?.(paths.length);
  const keyed = paths.map((path) => [path.replace(/\d+/g, (digits) => digits.padStart(20, '0')), path] as const);
  const sorted = keyed.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0)).map(([, path]) => path);
  yield* startsInOrder(sorted, part, context);
}

async function* startsInOrder(
  paths: readonly string[],
  part: string | undefined,
  context: InputContext,
): AsyncGenerator<Start> {
  const archives = paths.filter((path) => ARCHIVE.test(path));
  const set = archives[0] && new (await import('./warc/archive.js')).ArchiveSet(archives, part ?? '', context);
  for (const path of paths)
    if (set && ARCHIVE.test(path)) yield* set.startsIn(path);
    else yield fileTarget(path);
  if (set) set.end();
}

/** `{1..50}`, `{01..12}`, `{0..200..20}` and, with no end, `{1..}` and `{0....20}`. */
function* rangeOf(text: string, targetOf: (text: string) => Target, context: InputContext): Generator<Start> {
  const range = RANGE.exec(text);
  if (!range) return yield targetOf(text);
  const [written, first = '', last = '', stride = '1'] = range;
  const [before, after] = [text.slice(0, range.index), text.slice(range.index + written.length)];
  const end = last ? Number(last) : Infinity;
  const step = Number(stride) * (end < Number(first) ? -1 : 1);
  const count = Math.floor((end - Number(first)) / step) + 1;
  const series: Series = { isOpen: !last, hasEnded: false };
  if (RANGE.test(after) && series.isOpen) {
    const cause = 'only the last range of an address may have no end';
    throw new UsageError({ code: 'bad-range', at: { file: text }, cause, remedy: 'Give it one, as in {1..50}' });
  }
  if (last && !RANGE.test(after)) context.expect?.(count);
  for (let index = 0; index < count && !series.hasEnded; index++) {
    const filled =
      before + String(Number(first) + index * step).padStart(first.startsWith('0') ? first.length : 0, '0') + after;
    if (RANGE.test(after)) yield* rangeOf(filled, targetOf, context);
    else yield { ...targetOf(filled), series, continues: index > 0 };
  }
}

/** Whether a failure only says that a range with no end has run out of pages. */
export function endsRange({ series, continues }: Start, { code }: Problem): boolean {
  return Boolean(series?.isOpen && continues) && (code === 'not-found' || code === 'missing-file');
}
