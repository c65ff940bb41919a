// What the commands that make a wrapper share: where it starts, what it follows, and saving it.
import { existsSync } from 'node:fs';
import { dirname, extname, relative, sep } from 'node:path';
import { isWebAddress, pathOf, shownAddress } from '../fetch/target.js';
import { writeFileAtomically } from '../formats/atomic-file.js';
import { finishWrapper, type FinishedWrapper } from '../learn/finish.js';
import { DEFAULT_LIMITS, withTimeLimit } from '../page/limits.js';
import type { Page } from '../page/page.js';
import { UsageError, WrapsmithError } from '../syntax/problem.js';
import type { PageOptions } from './pages.js';

/** Call it before any long work. */
export function checkWrapperPath(file: string | undefined): void {
  if (file === undefined || extname(file).toLowerCase() === '.elog') return;
  const remedy = 'End its name in .elog';
  throw new UsageError({ code: 'not-elog', at: { file }, cause: 'a wrapper cannot be saved under this name', remedy });
}

/** The page as a start address: a web address, or a path from the wrapper's folder. */
export function startAddressOf({ source }: Page, file = 'wrapper.elog'): string | undefined {
  if (isWebAddress(source)) return shownAddress(source).replace(/[{}]/g, encodeURIComponent);
  if (!existsSync(source) || /[{}]/.test(source)) return undefined;
  return relative(dirname(file), source).replaceAll(sep, '/');
}

/** Learning from pages has the time that extracting from them would. */
export function withinLearningTime<T>(pages: readonly Page[], { limits }: PageOptions, work: () => T): T {
  const seconds = (limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds) * pages.length;
  try {
    return withTimeLimit(seconds, pages[0]!.source, work);
  } catch (error) {
    if (!(error instanceof WrapsmithError) || error.problem.code !== 'too-slow') throw error;
    const cause = `learning took longer than the limit of ${seconds} s`;
    throw new WrapsmithError({ ...error.problem, cause, remedy: 'Use a smaller page, or raise --max-seconds' });
  }
}

/** A saved page's next page is followed only if it was saved too. */
export function canFollow(address: string, from: Page): boolean {
  if (isWebAddress(from.source)) return isWebAddress(address);
  const path = pathOf(address);
  return path !== undefined && path !== pathOf(from.url ?? '') && existsSync(path);
}

/** Finishes the Elog that was made from `pages`, and writes it to `file` if there is one. */
export async function saveWrapper(
  elog: string,
  pages: readonly Page[],
  file: string | undefined,
): Promise<FinishedWrapper> {
  checkWrapperPath(file);
  const wrapper = finishWrapper(elog, pages, file);
  if (file !== undefined) await writeFileAtomically(file, wrapper.text);
  return wrapper;
}
