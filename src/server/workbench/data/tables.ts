import { randomUUID } from 'node:crypto';
import { isWebAddress } from '../../../fetch/request.js';
import { digestOf } from '../../../fetch/target.js';
import { flatColumns } from '../../../formats/flat-columns.js';
import { remember } from '../../../values/lazy.js';
import type { Folder } from '../folder.js';
import type { CellOrigin, TableSummary } from '../protocol.js';
import { Recent } from '../recent.js';
import { SCREENS, type Store } from '../store.js';
import type { Datasets, Result } from './datasets.js';
import { copyOf, idOfCopy, keyOf, type PageCopy } from './page-copies.js';
import { withOrigins, type Table } from './table.js';

/** The front end reads the list as it reads its own choices, so that all tabs show the same. */
const LIST = `${SCREENS}data/tables`;
const MOST_IN_MEMORY = 20;

/** The tables that the user keeps, with copies of the pages that they were read from. */
export class Tables {
  private readonly loaded = new Recent<Table>(MOST_IN_MEMORY);
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly datasets: Datasets,
    private readonly folder: Folder,
  ) {}

  async list(): Promise<TableSummary[]> {
    return (await this.store.get<TableSummary[]>(LIST)).value ?? [];
  }

  /** A kept table, or else a result that is still held. */
  async get(id: string): Promise<Result> {
    const table = this.loaded.get(id) ?? (await this.store.get<Table>(`table/${id}`)).value;
    if (!table) return this.datasets.get(id);
    this.loaded.set(id, table);
    return table;
  }

  async copy(id: string): Promise<PageCopy | undefined> {
    return (await this.store.get<PageCopy>(`copy/${id}`)).value;
  }

  /**
   * It takes the place of the table `replaced`, or of one that came with the same name and values. So a double click
   * or a second run over an unchanged site adds nothing.
   */
  keep(wish: string, result: Result, replaced?: string): Promise<string> {
    const { columns, records, time = new Date().toISOString() } = result;
    const digest = digestOf([wish, columns, records.map(({ _provenance, ...values }) => values)]);
    return this.change(async (list) => {
      const old = list.find(({ id }) => id === replaced) ?? list.find((table) => table.digest === digest);
      const { id = randomUUID(), name = freeName(wish, list) } = old ?? {};
      const { table, copies } = await this.withCopies({ ...result, time });
      await this.store.put(`table/${id}`, table);
      await this.store.put(`copies-of/${id}`, copies);
      this.loaded.set(id, table);
      const flat = flatColumns(columns).map(({ name, field, type }) => ({ name, field, type }));
      const summary = { id, name, digest, time, size: records.length, columns: flat, isAsWritten: !!table.written };
      await this.store.put(LIST, old ? list.with(list.indexOf(old), summary) : [...list, summary]);
      if (old) await this.removeUnusedCopies();
      return id;
    });
  }

  rename(id: string, wish: string): Promise<void> {
    return this.change(async (list) => {
      const others = list.filter((table) => table.id !== id);
      const named = (table: TableSummary): TableSummary => ({ ...table, name: freeName(wish, others) });
      await this.store.put(
        LIST,
        list.map((table) => (table.id === id ? named(table) : table)),
      );
    });
  }

  remove(id: string): Promise<void> {
    return this.change(async (list) => {
      await this.store.put(
        LIST,
        list.filter((table) => table.id !== id),
      );
      for (const kind of ['table', 'copies-of']) await this.store.put(`${kind}/${id}`, undefined);
      this.loaded.delete(id);
      await this.removeUnusedCopies();
    });
  }

  /** One change after another, each on the list that the last has left. */
  private change<Outcome>(work: (list: TableSummary[]) => Promise<Outcome>): Promise<Outcome> {
    const outcome = this.lastChange.then(async () => work(await this.list()));
    this.lastChange = outcome.catch(() => undefined);
    return outcome;
  }

  /** Makes the origins outlast the server: each names its page from the folder, and the copy of it that is now stored. */
  private async withCopies({ pages = new Map(), ...result }: Result): Promise<{ table: Table; copies: string[] }> {
    const fresh = new Map<string, PageCopy>();
    const places = new Map<string, { page: string; copy?: string }>();
    const copies = new Set<string>();
    const table = withOrigins(result, (origin) => {
      const read = pages.get(keyOf(origin));
      const place =
        read &&
        remember(places, keyOf(origin), () => {
          const page = isWebAddress(origin.page) ? origin.page : this.folder.nameOf(origin.page);
          const copy = read.open ? copyOf(read.open) : read.copy;
          if (!copy) return { page };
          const id = idOfCopy(copy);
          fresh.set(id, copy);
          return { page, copy: id };
        });
      const placed: CellOrigin = { ...origin, ...place };
      if (placed.copy) copies.add(placed.copy);
      return placed;
    });
    for (const [id, copy] of fresh) await this.store.put(`copy/${id}`, copy);
    return { table, copies: [...copies] };
  }

  private async removeUnusedCopies(): Promise<void> {
    const unused = new Set(await this.store.keys('copy/'));
    for (const { id } of await this.list())
      for (const copy of (await this.store.get<string[]>(`copies-of/${id}`)).value ?? []) unused.delete(copy);
    for (const copy of unused) await this.store.put(`copy/${copy}`, undefined);
  }
}

function freeName(wish: string, others: readonly TableSummary[]): string {
  let name = wish;
  for (let count = 2; others.some((other) => other.name === name); count++) name = `${wish}_${count}`;
  return name;
}
