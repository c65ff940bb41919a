// Pages as Markdown files: the text of each, and its name in a folder.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { DataRecord } from '../records/record.js';

/** Characters that JSON leaves as they are, and that YAML does not allow or takes for a line break. */
const NOT_YAML = /[\u007f-\u009f\u2028\u2029\ufffe\uffff]/g;
const PAGE_ENDING = /\.(?:[sx]?html?|php|aspx?|jsp|md)$/i;
const UNSAFE = /[^\p{L}\p{M}\p{N}._=+-]+/gu;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|(?:com|lpt)\d)(?=\.|$)/i;
const MOST_BYTES_IN_NAME = 100;
const MOST_FOLDERS = 8;

/** JSON is YAML too, and its quotes keep a page's text from being read as anything but text. */
const yamlOf = (value: unknown): string =>
  JSON.stringify(value).replace(NOT_YAML, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A record's `markdown` under YAML front matter, which holds its other fields that have a value. */
export function markdownDocumentOf({ markdown, text: _text, _source, _provenance, ...fields }: DataRecord): string {
  const lines = Object.entries({ ...fields, source: _source, provenance: _provenance })
    .filter(([, value]) => value !== null && value !== undefined && !(Array.isArray(value) && value.length === 0))
    .map(([name, value]) => `${/^[a-z]\w*$/i.test(name) ? name : yamlOf(name)}: ${yamlOf(value)}\n`);
  return `---\n${lines.join('')}---\n\n${String(markdown).trim()}\n`;
}

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** A name that is one visible file or folder on every system, whatever the address held. */
function safeName(text: string): string {
  const name =
    text
      .normalize('NFC')
      .replace(UNSAFE, '-')
      .replace(/^[.-]+|[.-]+$/g, '')
      .replace(WINDOWS_DEVICE, '$&_') || '_';
  if (Buffer.byteLength(name) <= MOST_BYTES_IN_NAME) return name;
  return `${Buffer.from(name)
    .toString('utf8', 0, MOST_BYTES_IN_NAME - 20)
    .replace(/\uFFFD+$/, '')}-${digestOf(text)}`;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The host and the folders that lead to a page, then its name. A file has no host. */
function partsOf(source: string): string[] {
  const url = /^https?:/i.test(source) ? URL.parse(source) : null;
  if (!url) return resolve(source).split(sep);
  const parts = [url.host.replace(/^www\./, ''), ...url.pathname.split('/').slice(1).map(decoded)];
  if (url.search) parts.push(`${parts.pop()!.replace(PAGE_ENDING, '') || 'index'} ${decoded(url.search)}`);
  return parts;
}

/** The folder that a PAGE names or lies in. Of a pattern, only the part before the first wildcard counts. */
function folderOf(page: string, isCrawled: boolean): string[] {
  const fixed = page.replace(/[*{[].*/s, '_');
  const isFolder = /^https?:/i.test(page)
    ? isCrawled && /\/[^/.?]+$/.test(fixed)
    : statSync(page, { throwIfNoEntry: false })?.isDirectory();
  return partsOf(isFolder ? `${fixed}/_` : fixed).slice(0, -1);
}

/** Gives each page a file of its own inside a folder, by its path below the pages that the user named. */
export class PageFiles {
  private readonly base: readonly string[];
  private readonly taken = new Map<string, string>();

  constructor(
    private readonly folder: string,
    pages: readonly string[],
    isCrawled: boolean,
  ) {
    const [first = [], ...others] = pages.map((page) => folderOf(page, isCrawled));
    const differs = first.findIndex((part, place) => others.some((other) => other[place] !== part));
    this.base = differs < 0 ? first : first.slice(0, differs);
  }

  pathOf(source: string): string {
    const all = partsOf(source);
    const isBelow = this.base.every((part, place) => all[place] === part);
    const parts = isBelow ? all.slice(this.base.length) : all;
    const name = safeName(parts.pop()?.replace(PAGE_ENDING, '') || 'index');
    const folders = parts
      .filter(Boolean)
      .slice(-MOST_FOLDERS)
      .map((part) => safeName(part).replace(/\.md$/i, '-md'));
    const path = join(...folders, name);
    // Some file systems ignore case.
    const owner = this.taken.get(path.toLowerCase()) ?? source;
    this.taken.set(path.toLowerCase(), owner);
    return join(this.folder, `${owner === source ? path : `${path}-${digestOf(source)}`}.md`);
  }
}
