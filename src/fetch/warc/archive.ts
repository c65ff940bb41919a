// A WARC file as a PAGE: each page in it is a start, and their links lead to other pages in it.
import { closeSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { WARCRecord } from 'warcio';
import { WrapsmithError } from '../../syntax/problem.js';
import type { InputContext } from '../lists.js';
import { isWebAddress, shownAddress, withoutFragment, type Target } from '../target.js';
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

const statusOf = ({ httpHeaders }: WARCRecord): number => Number(httpHeaders?.statusCode ?? 200);
const typeOf = ({ httpHeaders, warcHeaders }: WARCRecord): string =>
  (httpHeaders ?? warcHeaders).headers.get('content-type') ?? '';
const isSuccess = (status: number): boolean => status === 200 || status === 203;
const keyOf = (address: string, base?: string): string => withoutFragment(URL.parse(address, base)?.href ?? address);

export class Archive {
  private readonly bundles = new Map<number, Promise<Bundle>>();
  /** By address: its page, or where it redirects to. */
  private readonly addresses = new Map<string, Target | string>();
  private indexing?: Promise<void>;

  constructor(
    private readonly path: string,
    private readonly context: InputContext,
  ) {}

  /** `part` is a text that each address must hold, or names one record as `--failed` does. */
  async *pages(part: string): AsyncGenerator<Target> {
    const { path, context } = this;
    let isEmpty = true;
    const onDamage = (start: number, end: number): void => {
      isEmpty = false;
      const cause = `the bytes from ${start} to ${end} are damaged or cut off, so what they held is missing`;
      context.fail({ code: 'damaged-record', at: { file: path }, cause, remedy: 'Get the archive again' });
    };
    const isOneRecord = /^record=[\d.]+$/.test(part);
    for await (const { record, target } of this.entriesIn(path, '', isOneRecord ? () => {} : onDamage)) {
      if (isOneRecord ? !target.request.url.endsWith(`?${part}`) : !target.source.includes(part)) continue;
      const [status, type] = [statusOf(record), typeOf(record)];
      if (!PAGE_TYPE.test(type) && !(part && DATA_TYPE.test(type))) continue;
      if (record.warcType === 'revisit') context.skip?.('repeated');
      else if (isSuccess(status)) {
        isEmpty = false;
        yield target;
      } else if (status >= 400) {
        const { code, cause } = statusError(status).problem;
        context.skip?.('archived-error');
        if (code !== 'not-found')
          context.warn({ code, at: { file: target.source }, cause: `in the archive, ${cause}` });
      }
    }
    if (!isEmpty) return;
    const cause = `the archive holds no HTML or PDF page${part && ` with "${part}" in its address`}`;
    throw new WrapsmithError({ code: 'no-pages', cause, remedy: `For JSON or XML, name it as in ${path}#/api/` });
  }

  /** Must have ended before `pageAt` is asked. Only a crawl that meets a link pays for it. */
  index(): Promise<void> {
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

  /** The first copy of the page that an address led to. */
  pageAt(address: string): Target | undefined {
    let found: Target | string | undefined = keyOf(address);
    for (let steps = 0; typeof found === 'string' && steps <= MOST_REDIRECTS; steps++)
      found = this.addresses.get(found);
    return typeof found === 'object' ? found : undefined;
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
