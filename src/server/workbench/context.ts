import type { Datasets } from './data/datasets.js';
import type { Tables } from './data/tables.js';
import type { Folder } from './folder.js';
import type { OpenPages } from './pages/open-pages.js';
import type { Store } from './store.js';

/** What the workbench's routes share. */
export interface WorkbenchContext {
  readonly folder: Folder;
  readonly store: Store;
  readonly pages: OpenPages;
  readonly datasets: Datasets;
  readonly tables: Tables;
}

/** Work that follows a click or a keystroke is broken off after this long, since it holds up the whole server. */
export const LIVE_SECONDS = 10;
