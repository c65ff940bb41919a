// `--files`: saves what the fields of type `file` point to, and adds a field with the path beside each.
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import { bytesOf, type Loader, type ReadOptions } from '../fetch/loader.js';
import { savedFileOf } from '../fetch/local.js';
import { isWebAddress, shownAddress, withoutFragment } from '../fetch/request.js';
import { digestOf, pathOf } from '../fetch/target.js';
import type { Referrer, Target } from '../fetch/target.js';
import { writeFileAtomically } from '../formats/atomic-file.js';
import { isFields, type Column, type Fields, type Value } from '../records/record.js';
import { problemOf, UsageError, WrapsmithError } from '../syntax/problem.js';
import type { Stats } from './stats.js';

/** The page whose record names a file. */
export interface Holder {
  readonly start: Target;
  /** Absent for a saved page. */
  readonly referrer?: Referrer;
  /** Set if a file could not be got. */
  hasGaps?: boolean;
}

const ENDINGS: Readonly<Record<string, string>> = {
  'application/pdf': '.pdf',
  'application/zip': '.zip',
  'application/json': '.json',
  'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet': '.xlsx',
  'application/vnd.openxmlformats-officedocument.wordprocessingml.document': '.docx',
  'image/jpeg': '.jpg',
  'image/png': '.png',
  'image/gif': '.gif',
  'image/webp': '.webp',
  'image/avif': '.avif',
  'image/svg+xml': '.svg',
  'text/csv': '.csv',
  'text/html': '.html',
};
/** Anything else, such as a program, is saved as `.bin`, so that a double click does not run it. */
const HARMLESS_ENDING =
  /^\.(jpe?g|png|gif|webp|avif|svg|tiff?|pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|[ct]sv|xml|json|zip|gz|epub|mp[34]|wav|webm)$/;
const DIGEST_IN_NAME = /-([\da-f]{12})\.\w+$/;
const LONGEST_STEM = 60;

const pathFieldOf = ({ name }: Column): string => `${name}_path`;

export function hasFiles(columns: readonly Column[] = []): boolean {
  return columns.some(({ type, children }) => type === 'file' || hasFiles(children));
}

export function withPathColumns(columns: readonly Column[]): Column[] {
  return columns.flatMap((column) => {
    if (column.children) return { ...column, children: withPathColumns(column.children) };
    return column.type === 'file' ? [column, { name: pathFieldOf(column), many: column.many }] : column;
  });
}

export class Files {
  /** By the digest of the address. What an earlier run saved is not fetched again. */
  private readonly paths = new Map<string, Promise<string | null> | string>();

  constructor(
    private readonly folder: string,
    private readonly loader: Loader,
    private readonly stats: Stats,
    private readonly options: ReadOptions,
  ) {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const digest = DIGEST_IN_NAME.exec(name)?.[1];
      if (digest) this.paths.set(digest, join(folder, name));
    }
  }

  /** The same fields, with the paths added. A file that cannot be got is reported, and its path is null. */
  async saveAll(fields: Fields, columns: readonly Column[], holder: Holder): Promise<Fields> {
    const entries = Object.entries(fields).map(async ([name, value]): Promise<[string, Value][]> => {
      const column = columns.find((each) => each.name === name);
      const { children, type } = column ?? {};
      if (children)
        return [
          [name, await mapValues(value, (item) => (isFields(item) ? this.saveAll(item, children, holder) : item))],
        ];
      if (type !== 'file') return [[name, value]];
      const paths = await mapValues(value, async (url) => {
        if (!url || typeof url !== 'string') return null;
        const path = await this.save(url, holder);
        holder.hasGaps ||= path === null && this.stats.failed > 0;
        return path;
      });
      return [
        [name, value],
        [pathFieldOf(column!), paths],
      ];
    });
    return Object.fromEntries((await Promise.all(entries)).flat());
  }

  private save(url: string, holder: Holder): Promise<string | null> | string {
    const digest = digestOf(withoutFragment(url)).slice(0, 12);
    if (!this.paths.has(digest)) {
      const saving = this.download(url, digest, holder).catch((error: unknown) => {
        if (error instanceof UsageError) throw error;
        if (!this.stats.signal.aborted)
          this.stats.fail(problemOf(error, shownAddress(url).slice(0, 200)), holder.start.source);
        return null;
      });
      this.paths.set(digest, saving);
    }
    return this.paths.get(digest)!;
  }

  private async download(url: string, digest: string, holder: Holder): Promise<string | null> {
    const target = { request: { url }, source: url, params: holder.start.params, isAttachment: true };
    const download = await this.loader.load({ ...target, from: this.referrerFor(url, holder) });
    await this.loader.keep(download);
    const [content] = download.contents;
    if (!content) return null;
    const path = join(this.folder, safeName(url, digest, content.contentType, content.fileName));
    await writeFileAtomically(path, await bytesOf(content, this.options));
    return path;
  }

  private referrerFor(url: string, { referrer, start }: Holder): Referrer | undefined {
    if (referrer) return referrer;
    if (isWebAddress(url)) {
      // A saved page counts as public and gets nobody's headers, unless the user says where it came from.
      const home = URL.parse(this.options.baseUrl ?? start.held?.url ?? '');
      return {
        url: home?.href ?? 'file:///',
        start: home?.origin ?? 'file://',
        site: '',
        isPrivate: home?.origin === URL.parse(url)?.origin,
      };
    }
    const path = pathOf(url);
    if (path === undefined || savedFileOf(path, start) === path) return undefined;
    throw new WrapsmithError({
      code: 'missing-file',
      cause: 'this file was not saved with the page',
      remedy: 'Say where the page came from with --base-url',
    });
  }
}

function mapValues(value: Value, change: (item: Value) => Value | Promise<Value>): Value | Promise<Value> {
  return Array.isArray(value) ? Promise.all(value.map(async (item) => change(item))) : change(value);
}

/** Letters and digits of the file's own name, then a digest that keeps equal names apart. */
export function safeName(url: string, digest: string, contentType = '', offeredName?: string): string {
  const { name, ext } = posix.parse(unescape(offeredName ?? URL.parse(url)?.pathname ?? '').normalize());
  const words = [...name.replace(/[^\p{L}\p{N}]+/gu, '-')].slice(0, LONGEST_STEM).join('');
  const type = contentType.split(';')[0]!.trim().toLowerCase();
  const byType = Object.hasOwn(ENDINGS, type) ? ENDINGS[type] : undefined;
  const ending = byType ?? (HARMLESS_ENDING.test(ext.toLowerCase()) ? ext.toLowerCase() : '.bin');
  return `${words.replace(/^-|-$/g, '') || 'file'}-${digest}${ending}`;
}
