// Saved pages and standard input.
import { createReadStream, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pageTooLarge } from '../page/limits.js';
import { WrapsmithError } from '../syntax/problem.js';
import type { Access } from './options.js';
import { isSessionFile } from './session-file.js';
import { pathOf, type Target } from './target.js';

export async function readSavedPage(path: string, maxBytes: number): Promise<Uint8Array> {
  const status = statSync(path);
  if (!status.isFile()) return readStream(createReadStream(path), maxBytes);
  if (status.size > maxBytes) throw pageTooLarge(maxBytes);
  // Parsing will hold the thread far longer than this, and a round trip to the thread pool would leave it idle.
  return readFileSync(path);
}

export async function readStream(stream: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of stream) {
    length += chunk.length;
    if (length > maxBytes) throw pageTooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, length);
}

/**
 * The file that a saved page's link to `path` means, if there is one. The page came from the web once, so outside the
 * folder of the page that the user named, it may lead only to HTML, images and PDF. A page in hand that is no file
 * leads to none.
 */
export function savedFileOf(path: string, start: Target): string | undefined {
  const startFile = pathOf(start.request.url);
  if (start.held && startFile === undefined) return undefined;
  const file = [path, join(path, 'index.html')].find((name) => existsSync(name) && statSync(name).isFile());
  return file &&
    (/\.([sx]?html?|jpe?g|png|gif|webp|avif|svg|pdf)$/i.test(file) ||
      isAllowedFile(file, { folder: dirname(startFile ?? 'page') }))
    ? file
    : undefined;
}

/** Under `access`, a session file may be logged in with, but is never read as a page or as data, and never replaced. */
export function isAllowedFile(path: string, access: Access | undefined): boolean {
  return !access || (isInFolder(path, access) && !isSessionFile(path));
}

export function assertAllowedFile(path: string, access: Access | undefined): void {
  assertInFolder(path, access);
  if (!access || !isSessionFile(path)) return;
  const [cause, remedy] = ['this file holds a login, and is never shown', 'Name it as the "session" of a source'];
  throw new WrapsmithError({ code: 'forbidden-file', at: { file: path }, cause, remedy });
}

/** Whether `path`, with its links resolved, lies in the folder that `access` grants, and is not hidden there. */
function isInFolder(path: string, access: Access | undefined): boolean {
  if (access?.folder === undefined) return !access;
  // A missing file is judged by its folder, so that the answer does not tell what exists outside.
  let existing = resolve(path);
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  const way = relative(realpathSync(access.folder), realpathSync(existing));
  const written = relative(access.folder, path)
    .split(sep)
    .filter((part) => part !== '..');
  return !isAbsolute(way) && ![...way.split(sep), ...written].some((part) => part.startsWith('.'));
}

export function assertInFolder(path: string, access: Access | undefined): void {
  if (isInFolder(path, access)) return;
  const [cause, remedy] =
    access?.folder === undefined
      ? ['local files may not be read here', 'Give a web address']
      : ['this is hidden or outside the allowed folder', 'Move it into that folder'];
  throw new WrapsmithError({ code: 'forbidden-file', at: { file: path }, cause, remedy });
}
