// What the extension keeps, and its way to the server.
import { create } from 'zustand';
import type { Piece } from '../src/server/workbench/extension/pieces.js';
import { answerTo, Refusal } from '../workbench/shell/api.js';
import { hashOf } from '../workbench/shell/route.js';

export interface Clipping extends Piece {
  readonly title: string;
}

interface Stored {
  readonly version: 1;
  /** The server's origin, `#` and its key. */
  readonly code?: string;
  readonly clipboard: readonly Clipping[];
}

const LOCAL_CODE = /^(http:\/\/(?:127\.0\.0\.1|localhost)(?::\d+)?)\/?#([\w-]+)$/;

const found = await chrome.storage.local.get<Partial<Stored>>(null);
export const useStored = create<Stored>(() => ({ version: 1, clipboard: [], ...found }));
useStored.subscribe((stored) => void chrome.storage.local.set(stored));

function serverOf(code = ''): { origin: string; key: string } {
  const [, origin, key] = LOCAL_CODE.exec(code) ?? [];
  if (origin && key) return { origin, key };
  throw new Refusal({ code: 'bad-code', cause: 'this is not the pairing code of a server on this computer' });
}

export async function call<Answer>(route: string, body: object, code = useStored.getState().code): Promise<Answer> {
  const { origin, key } = serverOf(code);
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const request = fetch(`${origin}/api/extension/${route}`, { method: 'POST', headers, body: JSON.stringify(body) });
  return (await answerTo(request)).json() as Promise<Answer>;
}

export async function openWorkbench(hash: string): Promise<void> {
  await chrome.tabs.create({ url: `${serverOf(useStored.getState().code).origin}/${hash}` });
}

/** Shows it among the other tables: in a tab that is on the Data screen, or else in a new one. */
export async function showTable(id: string): Promise<void> {
  const { origin } = serverOf(useStored.getState().code);
  const tabs = await chrome.tabs.query({ url: `${origin}/*`, currentWindow: true });
  const tab = tabs.find(({ url }) => url?.startsWith(`${origin}/${hashOf('data')}`));
  if (tab) await chrome.tabs.update(tab.id, { url: `${origin}/${hashOf('data', id)}`, active: true });
  else await openWorkbench(hashOf('data', id));
}
