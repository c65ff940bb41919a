// The tables that the server keeps. It writes their list itself, so a tab only reads it.
import { ask, type TableSummary } from '../shell/api.js';
import type { TableRequest } from '../../src/server/workbench/data/sources.js';
import { kept, useKept } from '../shell/kept.js';
import { goTo } from '../shell/route.js';
import { identifierOf } from '../ui/wording.js';

const LIST = 'data/tables';

/** Nothing until they are known. */
export function useTables(): readonly TableSummary[] | undefined {
  const [tables = [], , isLoaded] = useKept<TableSummary[]>(LIST);
  return isLoaded ? tables : undefined;
}

export const refreshTables = (): Promise<void> => kept(LIST).refresh();

/** Keeps a table, and shows it on the Data screen. */
export async function keepTable(wish: string, request: Partial<TableRequest>): Promise<void> {
  const { id } = await ask<{ id: string }>('POST', 'workbench/tables', { ...request, name: identifierOf(wish) });
  await refreshTables();
  goTo('data', id);
}

/** Keeps the result of a run, of rules or of a fusion. */
export const addTable = (wish: string, { id }: { readonly id: string }): Promise<void> =>
  keepTable(wish, { from: { table: id } });

export async function renameTable(id: string, wish: string): Promise<void> {
  await ask('PUT', `workbench/tables/${id}`, { name: identifierOf(wish) });
  await refreshTables();
}

export async function removeTable(id: string): Promise<void> {
  await ask('DELETE', `workbench/tables/${id}`);
  await refreshTables();
}

/** Shows what a file of the folder would give. */
export async function openTableFile(file: string): Promise<void> {
  goTo('data', 'file', file);
}
