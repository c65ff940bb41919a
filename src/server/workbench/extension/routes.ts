// The browser extension's routes. It proves itself by a key that the user copies from the workbench.
import { randomBytes } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { writeFileAtomically } from '../../../formats/atomic-file.js';
import { packageFile } from '../../../formats/package-file.js';
import { DEFAULT_LIMITS } from '../../../page/limits.js';
import { makeStateFolder, PRIVATE_FILE, STATE_FOLDER } from '../../../store/state-folder.js';
import type { Api } from '../../api.js';
import { HttpError } from '../../errors.js';
import { isSameSecret, tokenOf } from '../../token.js';
import { exportOf } from '../data/export.js';
import type { WorkbenchContext } from '../context.js';
import { capture, piece, recordsOfPieces, selectedPiece, tablesOfPieces } from './pieces.js';

const KEY_FILE = `${STATE_FOLDER}/extension.key`;
const clipboard = z.object({ pieces: z.array(piece).min(1) });

export function addExtensionRoutes(api: Api, { folder, pages, tables }: WorkbenchContext): void {
  const keyFile = join(folder.path, KEY_FILE);
  const readKey = (): Promise<string> => readFile(keyFile, 'utf8').catch(() => '');
  const guard = async (request: FastifyRequest): Promise<void> => {
    const key = await readKey();
    if (key && isSameSecret(tokenOf(request), key)) return;
    const remedy = 'Copy the code from the Extension screen of the workbench';
    throw new HttpError(401, { code: 'not-paired', cause: 'the extension is not paired with this server', remedy });
  };
  const paired = { method: 'POST', guard, bodyLimit: DEFAULT_LIMITS.maxPageBytes } as const;

  api.add({
    method: 'GET',
    path: '/api/workbench/pairing',
    async handle() {
      if (!(await readKey())) {
        makeStateFolder(dirname(keyFile));
        await writeFileAtomically(keyFile, randomBytes(18).toString('base64url'), PRIVATE_FILE);
      }
      return { folder: packageFile('dist/extension'), key: await readKey() };
    },
  });
  api.add({ method: 'DELETE', path: '/api/workbench/pairing', handle: () => rm(keyFile, { force: true }) });
  api.add({ ...paired, path: '/api/extension/hello', handle: () => ({}) });
  api.add({
    ...paired,
    path: '/api/extension/selection',
    body: capture,
    handle: ({ body }) => selectedPiece(body),
  });
  api.add({
    ...paired,
    path: '/api/extension/page',
    body: capture,
    handle: ({ body: { url, html } }) => pages.show(pages.capture(url, html)),
  });
  api.add({
    ...paired,
    path: '/api/extension/text',
    body: clipboard.extend({ format: z.enum(['csv', 'tsv']) }),
    handle: async ({ body }) => ({ text: String(await exportOf(recordsOfPieces(body.pieces), body.format)) }),
  });
  api.add({
    ...paired,
    path: '/api/extension/tables',
    body: clipboard.extend({ name: z.string().min(1) }),
    handle: ({ body }) => Promise.all(tablesOfPieces(body.pieces).map((table) => tables.keep(body.name, table))),
  });
}
