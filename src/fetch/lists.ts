// The PAGE forms that start with `@`: a list of lines, a column of a table, or a sitemap.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readTextFile } from '../formats/text-file.js';
import { problemOf, WrapsmithError, type Problem } from '../syntax/problem.js';
import { suggest } from '../syntax/suggest.js';
import { bytesOf, type Loader } from './loader.js';
import { assertAllowedFile, readStream } from './local.js';
import type { Access } from './options.js';
import { isWebAddress } from './request.js';
import { LARGEST_SITEMAP, parseSitemap } from './sitemap.js';
import { fileTarget, webTarget, type Target } from './target.js';

export interface InputContext {
  readonly loader: Loader;
  readonly access?: Access;
  warn(problem: Problem): void;
  /** Hears of an input that gives no pages. The others go on. */
  fail(problem: Problem): void;
  /** Hears how many pages an input is about to give, where that is known. */
  expect?(count: number): void;
  /** Hears of a record of an archive that is left out. */
  skip?(reason: 'repeated' | 'archived-error'): void;
}

type Expand = (input: string, context: InputContext) => AsyncIterable<Target>;

const TABLE_FILE = /\.(csv|tsv|xlsx|jsonl?|ndjson|sqlite3?|db)$/i;
const SITEMAP_FILE = /\.(xml|rss|atom|rdf)(\.gz)?$/i;

/** What follows a `#` names the column of a table, and otherwise a text that each address must hold. */
export async function* listedIn(list: string, context: InputContext, expand: Expand): AsyncGenerator<Target> {
  const [, place = list, part = ''] = (!existsSync(list) && /^(.*?)#(.*)$/s.exec(list)) || [];
  if (!isWebAddress(place)) assertAllowedFile(place, context.access);
  let count = 0;
  if (isWebAddress(place) || SITEMAP_FILE.test(place)) {
    const sitemap = isWebAddress(place) ? webTarget({ url: place }) : fileTarget(place);
    for await (const target of sitemapTargets(sitemap, context, new Set())) {
      if (!target.source.includes(part)) continue;
      count++;
      yield target;
    }
  } else {
    const entries = TABLE_FILE.test(place) ? await columnOf(place, part, context) : await linesOf(place, part, context);
    count = entries.length;
    context.expect?.(count);
    for (const entry of entries) {
      const beside = join(dirname(place), entry);
      const isBeside = !isWebAddress(entry) && !existsSync(entry) && existsSync(beside);
      // A list names pages, never further lists, so it cannot name itself.
      yield* expand(isBeside ? beside : entry.replace(/^@/, './@'), context);
    }
  }
  if (count === 0) throw new WrapsmithError({ code: 'no-pages', cause: 'the list names no pages' });
}

async function linesOf(path: string, part: string, { access }: InputContext): Promise<string[]> {
  const isPiped = path === '-' && !access;
  const text = isPiped ? (await readStream(process.stdin, LARGEST_SITEMAP)).toString() : await readTextFile(path);
  return entriesIn(text).filter((entry) => entry.includes(part));
}

function entriesIn(text: string): string[] {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  return lines.filter((line) => line && !line.startsWith('#')).map((line) => line.replace(/^"(.*)"$/, '$1'));
}

async function columnOf(path: string, wanted: string, reporter: InputContext): Promise<string[]> {
  const { readTable } = await import('../formats/read-table.js');
  const { columns, records } = await readTable(path, { raw: true, reporter });
  const names = columns.map(({ name }) => name);
  const valuesOf = (name: string): string[] => records.map((row) => String(row[name] ?? '').trim()).filter(Boolean);
  const candidates = wanted
    ? names.filter((name) => name.toLowerCase() === wanted.toLowerCase())
    : names.filter((name) => names.length === 1 || (name !== '_source' && valuesOf(name).some(isWebAddress)));
  if (candidates.length !== 1) {
    throw new WrapsmithError({
      code: 'unknown-column',
      cause: wanted ? `there is no column "${wanted}"` : 'it is not clear which column holds the pages',
      remedy: wanted ? suggest(wanted, names) : `Name it, as in @${path}#${candidates[0] ?? names[0] ?? 'url'}`,
    });
  }
  // A bare list of addresses has no header, and its first one must not be lost as such.
  return [...candidates.filter(isWebAddress), ...valuesOf(candidates[0]!)];
}

/** Reads a sitemap, a feed, an index of sitemaps, a robots.txt that names some, or a plain list of addresses. */
export async function* sitemapTargets(
  sitemap: Target,
  context: InputContext,
  seen: Set<string>,
): AsyncGenerator<Target> {
  seen.add(sitemap.source);
  const download = await context.loader.load({ ...sitemap, isAttachment: true });
  const { contents, referrer } = download;
  if (!contents[0]) return;
  const { pages, sitemaps, problem } = parseSitemap(
    await bytesOf(contents[0], {}),
    contents[0].contentType,
    contents[0].url,
  );
  if (problem) context.fail({ ...problem, at: { file: sitemap.source } });
  else if (pages.length + sitemaps.length > 0) await context.loader.keep(download);
  const targetOf = (url: string): Target => ({ ...webTarget({ url }), from: referrer });
  context.expect?.(pages.length);
  yield* pages.map(targetOf);
  for (const next of sitemaps.map(targetOf)) {
    try {
      if (!seen.has(next.source)) yield* sitemapTargets(next, context, seen);
    } catch (error) {
      context.fail(problemOf(error, next.source));
    }
  }
}
