// Opening and saving wrappers, which are ordinary files of the folder.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { languageOf } from '../../../extract/compile.js';
import { isWebAddress } from '../../../fetch/target.js';
import { writeFileAtomically } from '../../../formats/atomic-file.js';
import { readTextFile } from '../../../formats/text-file.js';
import { openWrapper, readSource } from '../../../engine/load.js';
import { finishWrapper } from '../../../learn/finish.js';
import type { Page } from '../../../page/page.js';
import { UsageError } from '../../../syntax/problem.js';
import { HttpError } from '../../errors.js';
import type { Folder } from '../folder.js';

function wrapperPath(folder: Folder, file: string): string {
  if (/\.(?:elog|w4f|mdl)$/i.test(file)) return folder.pathOf(file);
  const remedy = 'End its name in .elog, .w4f or .mdl';
  throw new UsageError({ code: 'bad-name', at: { file }, cause: 'this is not the name of a wrapper', remedy });
}

/** The editor counts a line break as one character, so the text is given with plain ones. */
const withPlainBreaks = (text: string): string => text.replace(/\r\n?/g, '\n');

/** A wrapper's text, and the page that it starts from, if it is sound and names one. */
export async function readWrapperFile(folder: Folder, file: string): Promise<{ text: string; start?: string }> {
  const source = await readSource(wrapperPath(folder, file), folder.fetching);
  const text = withPlainBreaks(source.text);
  const start = (await openWrapper(source, folder.fetching).catch(() => undefined))?.extractor.request?.url;
  if (start === undefined || start.includes('{')) return { text };
  return { text, start: isWebAddress(start) ? start : folder.nameOf(join(dirname(source.file), start)) };
}

export interface Saving {
  readonly file: string;
  readonly text: string;
  /** The file's text as it was last seen. A file that holds anything else is replaced only with `overwrite`. */
  readonly seen?: string;
  readonly overwrite?: boolean;
}

/** Gives the text as it was saved. */
export async function saveWrapperFile(folder: Folder, saving: Saving, pages: readonly Page[]): Promise<string> {
  const { file, text, seen, overwrite } = saving;
  const path = wrapperPath(folder, file);
  if (!overwrite && existsSync(path) && withPlainBreaks(await readTextFile(path)) !== seen) {
    const cause = seen === undefined ? 'this file exists already' : 'this file has changed since it was opened';
    throw new HttpError(409, {
      code: 'file-exists',
      at: { file },
      cause,
      remedy: 'Replace it, or choose another name',
    });
  }
  const { source } = await openWrapper({ file: path, text }, folder.fetching);
  const isFinishable =
    languageOf(file) === 'elog' && pages.length > 0 && Object.keys(source.ontologyWords ?? {}).length === 0;
  const finished = isFinishable ? finishWrapper(text, pages, path).text : text;
  await writeFileAtomically(path, finished);
  return finished;
}
