// Opening and saving wrappers, which are ordinary files of the folder.
import { existsSync } from 'node:fs';
import { openWrapper, readSource } from '../../../engine/load.js';
import { languageOf, type WrapperSource } from '../../../extract/compile.js';
import { ElogExtractor } from '../../../extract/elog/compile.js';
import { writeFileAtomically } from '../../../formats/atomic-file.js';
import { readTextFile } from '../../../formats/text-file.js';
import { withinLearningTime } from '../../../learn/finish.js';
import { withoutKeys, writeWrapper } from '../../../learn/save.js';
import { UsageError } from '../../../syntax/problem.js';
import { reporterOf } from '../../../syntax/reporter.js';
import { HttpError } from '../../errors.js';
import type { Folder } from '../folder.js';
import type { SavedWrapper, WrapperFile } from '../protocol.js';
import type { Saving } from '../requests.js';
import { Draft, type DraftPage } from './draft.js';
import { fingerprinted } from './fingerprint.js';
import { startsOf, withEncoding, withStarts } from './starts.js';

const QUIET = reporterOf({ reporter: { inform() {} } });

function wrapperPath(folder: Folder, file: string): string {
  if (/\.(?:elog|w4f|mdl)$/i.test(file)) return folder.pathOf(file);
  const remedy = 'End its name in .elog, .w4f or .mdl';
  throw new UsageError({ code: 'bad-name', at: { file }, cause: 'this is not the name of a wrapper', remedy });
}

/** The editor counts a line break as one character, so the text is given with plain ones. */
const withPlainBreaks = (text: string): string => text.replace(/\r\n?/g, '\n');

export async function readWrapperFile(folder: Folder, file: string): Promise<WrapperFile> {
  const source = await readSource(wrapperPath(folder, file), folder.fetching);
  const wrapper = await openWrapper(source, folder.fetching).catch(() => undefined);
  const starts = wrapper ? await startsOf(folder, source.file, wrapper.extractor) : [];
  return { text: withPlainBreaks(source.text), starts };
}

/** Elog is saved with the pages that it starts from, and with their fingerprint. */
function finished(draft: Draft, earlier: ElogExtractor | undefined, { renews, missing }: Saving): SavedWrapper {
  // A page that cannot be loaded today is not forgotten.
  const mayAdd = !earlier || earlier.request !== undefined;
  const { extractor, pages } = missing?.length ? draft : draft.with(withStarts(draft, mayAdd));
  const work = (): SavedWrapper => fingerprinted(extractor!, pages, { earlier, renews });
  const { text, misfits } = withinLearningTime(
    pages.map(({ page }) => page),
    {},
    work,
  );
  // A repair that waits is for the text as it stands.
  const isLeftAlone = misfits.length > 0 && draft.text === earlier?.program.source.text;
  return { text: isLeftAlone ? draft.text : withoutKeys(text, QUIET), misfits };
}

async function elogIn(folder: Folder, source: WrapperSource): Promise<ElogExtractor | undefined> {
  const wrapper = await openWrapper(source, folder.fetching).catch(() => undefined);
  return wrapper?.extractor instanceof ElogExtractor ? wrapper.extractor : undefined;
}

export async function saveWrapperFile(
  folder: Folder,
  saving: Saving,
  pages: readonly DraftPage[],
): Promise<SavedWrapper> {
  const { file, text, seen, overwrite, renews, reading } = saving;
  const path = wrapperPath(folder, file);
  const old = existsSync(path) ? withPlainBreaks(await readTextFile(path)) : undefined;
  const isUnseen = old !== undefined && old !== seen;
  if (isUnseen && !overwrite) {
    const cause = seen === undefined ? 'this file exists already' : 'this file has changed since it was opened';
    const remedy = 'Replace it, which keeps a backup, or choose another name';
    throw new HttpError(409, { code: 'file-exists', at: { file }, cause, remedy });
  }
  const { source } = await openWrapper({ file: path, text }, folder.fetching);
  const sent = languageOf(file) === 'elog' ? new Draft(source, pages) : undefined;
  const draft = reading?.encoding ? sent?.with(withEncoding(sent, reading.encoding)) : sent;
  const earlier = seen === undefined ? undefined : await elogIn(folder, { file: path, text: seen });
  const saved = draft?.pages.length ? finished(draft, earlier, saving) : { text: draft?.text ?? text, misfits: [] };
  if (isUnseen || renews) await writeWrapper(path, saved.text, QUIET);
  else if (saved.text !== old) await writeFileAtomically(path, saved.text);
  return saved;
}
