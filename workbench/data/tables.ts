import { create } from 'zustand';
import { ask, type Dataset } from '../shell/api.js';
import { goTo } from '../shell/route.js';
import { freeName, stemOf } from '../ui/wording.js';

export interface NamedTable extends Dataset {
  /** What rules call it. */
  readonly name: string;
}

interface DataState {
  readonly tables: readonly NamedTable[];
  readonly rules: string;
}

export const useData = create<DataState>(() => ({ tables: [], rules: '' }));

function nameFor(wish: string): string {
  return freeName(stemOf(wish), (name) => useData.getState().tables.some((table) => table.name === name));
}

/** Adds a table to the Data screen, and shows it there. */
export function addTable(wish: string, table: Dataset): void {
  const name = nameFor(wish);
  useData.setState(({ tables }) => ({ tables: [...tables, { ...table, name }] }));
  goTo('data', table.id);
}

export function renameTable(id: string, wish: string): void {
  const name = nameFor(wish);
  useData.setState(({ tables }) => ({ tables: tables.map((table) => (table.id === id ? { ...table, name } : table)) }));
}

export function closeTable(id: string): void {
  useData.setState(({ tables }) => ({ tables: tables.filter((table) => table.id !== id) }));
}

export async function openTableFile(file: string): Promise<void> {
  addTable(file, await ask<Dataset>('POST', 'workbench/tables/from-file', { file }));
}

/** Makes a table of a live result. */
export async function keepTable(name: string, { id }: { readonly id: string }): Promise<void> {
  addTable(name, await ask<Dataset>('POST', `workbench/tables/${id}/keep`));
}
