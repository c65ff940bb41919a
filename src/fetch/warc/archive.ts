// WARC files as a PAGE: each page in them is a start, and their links lead to other pages in them.
import { closeSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { WARCRecord } from 'warcio';
import { counted } from '../../syntax/counted.js';
import { problemOf, WrapsmithError, type Problem } from '../../syntax/problem.js';
import type { InputContext } from '../lists.js';
import { isWebAddress, shownAddress, withoutFragment } from '../request.js';
import type { Target } from '../target.js';
import { statusError } from '../web/failures.js';
import { openFile, stretchesOf, unpackMember, type Bundle } from './records.js';

interface Entry {
  readonly record: WARCRecord;
  readonly target: Target;
}

const PAGE_TYPE = /^\s*(?:$|;|text\/html|application\/(?:xhtml|pdf))/i;
/** An archive has manifests, feeds and robots.txt files too. These are pages only for one who asks for them. */
const DATA_TYPE = /^\s*text\/plain|[/+](?:json|xml)\s*(?:;|$)/i;
const MOST_REDIRECTS = 20;
/** The addresses of all archives that links may lead into are held in memory. */
const MOST_BYTES_LINKED = 10e9;

const statusOf = ({ httpHeaders }: WARCRecord): number => Number(httpHeaders?.statusCode ?? 200);
const typeOf = ({ httpHeaders, warcHeaders }: WARCRecord): string =>
  (httpHeaders ?? warcHeaders).headers.get('content-type') ?? '';
const isSuccess = (status: number): boolean => status === 200 || status === 203;
const keyOf = (address: string, base?: string): string => withoutFragment(URL.parse(address, base)?.href ?? address);

/** Archives that are named together. A crawler parts its archive at any record, so one part may well hold no page. */
export class ArchiveSet {
  private readonly archives = new Map<string, Archive>();
  private isEmpty = true;

  /** `part` is a text that each address must hold, or names one record as `--failed` does. */
  constructor(
    private readonly paths: readonly string[],
    private readonly part: string,
    private readonly context: InputContext,
  ) {
    const bytes = paths.reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
    if (bytes <= MOST_BYTES_LINKED)
      for (const path of paths) this.archives.set(path, new Archive(path, context, this.archives));
  }

  async *startsIn(path: string): AsyncGenerator<Target & { archive: Archive }> {
    const archive = this.archives.get(path) ?? new Archive(path, this.context);
    const fail = (problem: Problem): void => {
      this.isEmpty = false;
      this.context.fail(problem);
    };
    try {
      for await (const target of archive.pages(this.part, fail)) {
        this.isEmpty = false;
        yield { ...target, archive };
      }
    } catch (error) {
      fail(problemOf(error, path));
    }
  }

  /** Says so if none of them gave a page. */
  end(): void {
    const { paths, part } = this;
    if (!this.isEmpty) return;
    const [file] = paths as [string];
    const subject =
      paths.length > 1 ? `this archive and ${counted(paths.length - 1, 'other')} hold` : 'the archive holds';
    const [cause, remedy] = part
      ? [`${subject} no page with "${part}" in its address`, 'Check the text after the #']
      : [`${subject} no HTML or PDF page`, `For JSON or XML, name it as in ${file}#/api/`];
    this.context.fail({ code: 'no-pages', at: { file }, cause, remedy });
  }
}

export class Archive {
  private readonly bundles = new Map<number, Promise<Bundle>>();
  /** By address: its page, or where it redirects to. */
  private readonly addresses = new Map<string, Target | string>();
  private indexing?: Promise<void>;

  constructor(
    private readonly path: string,
    private readonly context: InputContext,
    /** Where a link leads that this one has no record for. */
    private readonly linked: ReadonlyMap<string, Archive> = new Map(),
  ) {}

  async *pages(part: string, fail: InputContext['fail']): AsyncGenerator<Target> {
    const { path, context } = this;
    const [at, remedy] = [{ file: path }, 'Get the archive again'];
    if (statSync(path).size === 0) throw new WrapsmithError({ code: 'no-pages', cause: 'the file is empty', remedy });
    const onDamage = (start: number, end: number): void => {
      const cause = `the bytes from ${start} to ${end} are damaged or cut off, so what they held is missing`;
      fail({ code: 'damaged-record', at, cause, remedy });
    };
    const isOneRecord = /^record=[\d.]+$/.test(part);
    let revisits = 0;
    for await (const { record, target } of this.entriesIn(path, '', isOneRecord ? () => {} : onDamage)) {
      if (isOneRecord ? !target.request.url.endsWith(`?${part}`) : !target.source.includes(part)) continue;
      const [status, type] = [statusOf(record), typeOf(record)];
      if (!PAGE_TYPE.test(type) && !(part && DATA_TYPE.test(type))) continue;
      if (record.warcType === 'revisit') revisits += Number(isSuccess(status) || status === 304);
      else if (isSuccess(status)) yield target;
      else if (status >= 400) {
        const { code, cause } = statusError(status).problem;
        context.skip?.('archived-error');
        if (code !== 'not-found')
          context.warn({ code, at: { file: target.source }, cause: `in the archive, ${cause}` });
      }
    }
    if (revisits === 0) return;
    const cause = `left out ${counted(revisits, 'page')}, for which the archive only refers to an earlier copy`;
    context.warn({ code: 'revisit', at, cause, remedy: 'If an earlier crawl holds the copies, name its archive too' });
  }

  /** Must have ended before `pageAt` is asked. Only a crawl that meets a link pays for it. */
  async index(): Promise<void> {
    await this.indexOwn();
    // One that cannot be read says so when its own turn comes.
    for (const other of this.linked.values()) await other.indexOwn().catch(() => undefined);
  }

  /** The first copy of the page that an address led to. */
  pageAt(address: string): Target | undefined {
    let found: Target | string | undefined = keyOf(address);
    for (let steps = 0; typeof found === 'string' && steps <= MOST_REDIRECTS; steps++) found = this.lookUp(found);
    return typeof found === 'object' ? found : undefined;
  }

  private lookUp(key: string): Target | string | undefined {
    const holder = [this, ...this.linked.values()].find(({ addresses }) => addresses.has(key));
    return holder?.addresses.get(key);
  }

  private indexOwn(): Promise<void> {
    return (this.indexing ??= (async () => {
      for await (const { record, target } of this.entriesIn(this.path, '', () => {})) {
        const key = keyOf(target.source);
        const location = record.httpHeaders?.headers.get('location');
        if (typeof this.addresses.get(key) === 'object' || record.warcType === 'revisit') continue;
        if (isSuccess(statusOf(record))) this.addresses.set(key, target);
        else if (location) this.addresses.set(key, keyOf(location, key));
      }
    })());
  }

  private async *entriesIn(
    path: string,
    prefix: string,
    onDamage: (start: number, end: number) => void,
  ): AsyncGenerator<Entry> {
    const file = openFile(path);
    const unpack = (start: number): Promise<Bundle> => {
      if (!this.bundles.has(start)) {
        const unpacked = this.context.loader.temporaryFile();
        const unpacking = unpackMember(file, start, unpacked);
        unpacking.catch(() => rmSync(unpacked, { force: true }));
        this.bundles.set(start, unpacking);
      }
      return this.bundles.get(start)!;
    };
    try {
      for await (const stretch of stretchesOf(file, prefix ? undefined : unpack)) {
        const { start, end } = stretch;
        if (stretch.kind === 'damage') onDamage(start, end);
        else if (stretch.kind === 'bundle')
          yield* this.entriesIn(stretch.unpacked, `${start}.`, stretch.isCut ? () => {} : onDamage);
        else {
          const { warcType, warcTargetURI: url } = stretch.record;
          if (!['response', 'resource', 'revisit'].includes(warcType) || !url || !isWebAddress(url)) continue;
          const request = { url: `${pathToFileURL(this.path).href}?record=${prefix}${start}` };
          const archived = { name: `${this.path}#record=${prefix}${start}`, path: resolve(path), start, end, url };
          yield { record: stretch.record, target: { request, source: shownAddress(url), archived } };
        }
      }
    } finally {
      closeSync(file.descriptor);
    }
  }
}
