// What the commands that make a wrapper share: where it starts, what it follows, and saving it.
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { dirname, extname, relative, sep } from 'node:path';
import { isWebAddress } from '../fetch/request.js';
import { pathOf } from '../fetch/target.js';
import { writeFileAtomically } from '../formats/atomic-file.js';
import { finishWrapper, isOnTheWeb, webStartOf, type FinishedWrapper } from './finish.js';
import type { Page } from '../page/page.js';
import { escapeRegex } from '../syntax/regex.js';
import { UsageError, type Reporter } from '../syntax/problem.js';

/** Call it before any long work. */
export function checkWrapperPath(file: string | undefined): void {
  if (file === undefined || extname(file).toLowerCase() === '.elog') return;
  const remedy = 'End its name in .elog';
  throw new UsageError({ code: 'not-elog', at: { file }, cause: 'a wrapper cannot be saved under this name', remedy });
}

/** The page as a start address: a web address, or a path from the wrapper's folder. */
export function startAddressOf(page: Page, file = 'wrapper.elog'): string | undefined {
  const { source } = page;
  if (isWebAddress(source) || page.url === undefined || !existsSync(source) || /[{}]/.test(source))
    return webStartOf(page);
  return relative(dirname(file), source).replaceAll(sep, '/');
}

/** A saved page's next page is followed only if it was saved too. */
export function canFollow(address: string, from: Page): boolean {
  if (isWebAddress(from.source)) return isOnTheWeb(address, from);
  const path = pathOf(address);
  return path !== undefined && path !== pathOf(from.url ?? '') && existsSync(path);
}

/** Finishes the Elog that was made from `pages`, and writes it to `file` if there is one. */
export async function saveWrapper(
  elog: string,
  pages: readonly Page[],
  file: string | undefined,
  reporter: Reporter,
): Promise<FinishedWrapper> {
  checkWrapperPath(file);
  const wrapper = finishWrapper(elog, pages, file);
  if (file !== undefined) await writeWrapper(file, wrapper.text, reporter);
  return wrapper;
}

/** A wrapper may have been edited by hand, so a text that is replaced is kept beside it, as NAME.elog.1.bak. */
export async function writeWrapper(file: string, elog: string, reporter: Reporter): Promise<void> {
  const text = withoutKeys(elog, reporter);
  const status = await stat(file).catch(() => undefined);
  const old = status?.isFile() ? await readFile(file) : undefined;
  for (let number = 1; old?.length && old.toString() !== text; number++) {
    const backup = `${file}.${number}.bak`;
    if (!existsSync(backup)) await writeFileAtomically(backup, old, status!.mode);
    else if (!old.equals(await readFile(backup))) continue;
    reporter.inform(`The earlier text of ${file} is kept in ${backup}.`);
    break;
  }
  await writeFileAtomically(file, text);
}

const KEY_IN_ADDRESS =
  /[?&]((?:api|app|access|auth|client|private)[-_]?(?:key|token|secret)|token|secret|password)=([\w.~%+-]{8,})(?=[&#"])/gi;

/** A key that the user typed into the start address becomes an environment variable, since wrappers are shared. */
export function withoutKeys(elog: string, reporter: Reporter): string {
  let text = elog;
  for (const [, name, key] of (/document\("https?:[^"]*"/.exec(elog)?.[0] ?? '').matchAll(KEY_IN_ADDRESS)) {
    const variable = name!.toUpperCase().replaceAll('-', '_');
    text = text.replace(new RegExp(escapeRegex(key!), 'gi'), () => `\${${variable}}`);
    reporter.inform(`The ${name} of the address is not saved. Set it as the environment variable ${variable}.`);
  }
  return text;
}
