// Whatever the user names or drops opens on the screen that suits it.
import { openPageInBuilder, openWrapper, type Opening } from '../builder/session.js';
import { openTableFile } from '../data/tables.js';
import { ask } from './api.js';
import { goTo } from './route.js';

const WRAPPER_FILE = /\.(?:elog|w4f|mdl)$/i;
const TABLE_FILE = /\.(?:csv|tsv|jsonl|xls[xm]|sqlite|db)$/i;
const FILE_ENDING = /^[^/]*\.(?:[sx]?html?|xml|json|pdf|txt|elog|w4f|mdl|csv|tsv|jsonl|xlsx|sqlite|db)$/i;

/** People leave out `https://`. */
export function addressOf(typed: string): string {
  const text = typed.trim();
  if (/^(?:localhost|[\d.]+)(?::\d+)?(?:\/|$)/i.test(text) && !text.startsWith('.')) return `http://${text}`;
  const isHost = /^[\p{L}\d-]+(?:\.[\p{L}\d-]+)+(?::\d+)?(?:[/?]|$)/u.test(text) && !FILE_ENDING.test(text);
  return isHost ? `https://${text}` : text;
}

export async function openAddress(address: string, options: Opening = {}): Promise<void> {
  const isFile = !/^https?:\/\//i.test(address);
  if (isFile && TABLE_FILE.test(address)) return openTableFile(address);
  await (isFile && WRAPPER_FILE.test(address) ? openWrapper(address) : openPageInBuilder(address, options));
  goTo('builder');
}

/** Saves a file in the served folder, and gives its name there. */
export async function upload(file: File): Promise<string> {
  const path = `workbench/dropped?${new URLSearchParams({ name: file.name, changed: new Date(file.lastModified).toISOString() })}`;
  return (await ask<{ file: string }>('POST', path, file)).file;
}

export async function openShop(): Promise<void> {
  await openAddress((await ask<{ file: string }>('POST', 'workbench/shop')).file);
}
