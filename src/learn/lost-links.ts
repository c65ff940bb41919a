import { existsSync } from 'node:fs';
import { pathOf } from '../fetch/target.js';
import type { Page } from '../page/page.js';
import type { DataRecord } from '../records/record.js';
import { quote, type Problem } from '../syntax/problem.js';

/** On a saved page, a link from the site's root comes out as a file at the root of the disk. */
export function lostLinksOf({ source, baseUrl }: Page, recordsOn: () => readonly DataRecord[]): Problem[] {
  if (!baseUrl?.startsWith('file:')) return [];
  const folder = new URL('.', baseUrl).href;
  const isLost = (value: unknown): value is string =>
    typeof value === 'string' &&
    value.startsWith('file:') &&
    !value.startsWith(folder) &&
    !existsSync(pathOf(value) ?? '');
  const lost = recordsOn()
    .map((record) => Object.values(record).flat().find(isLost))
    .find(Boolean);
  if (lost === undefined) return [];
  const cause = `links such as ${quote(lost)} lead nowhere, because the page was saved without its site`;
  return [{ code: 'lost-links', at: { file: source }, cause, remedy: 'Say where it came from with --base-url' }];
}
