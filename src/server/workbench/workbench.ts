// The workbench's part of the server. Its routes serve its own front end only, so the OpenAPI description omits them.
import type { FastifyInstance } from 'fastify';
import { sharedFetchOptions } from '../../pipes/context.js';
import type { Service } from '../../pipes/service/service.js';
import type { Api } from '../api.js';
import { Datasets } from './data/datasets.js';
import { addDataRoutes } from './data/routes.js';
import { Tables } from './data/tables.js';
import type { WorkbenchContext } from './context.js';
import { addExtensionRoutes } from './extension/routes.js';
import { Folder } from './folder.js';
import { addFrontEnd } from './front-end.js';
import { OpenPages } from './pages/open-pages.js';
import { addPageRoutes } from './pages/routes.js';
import { addStoreRoutes, Store } from './store.js';
import { addRecordingRoutes } from './wrappers/recording.js';
import { addDraftRoutes } from './wrappers/routes.js';

export function addWorkbench(api: Api, service: Service, app: FastifyInstance): void {
  const folder = new Folder(service.catalog.folder, sharedFetchOptions(service.runtime));
  const store = new Store(folder.path);
  app.addHook('onClose', () => store.close());
  const pages = new OpenPages(folder, store);
  const datasets = new Datasets(pages);
  const context: WorkbenchContext = { folder, store, pages, datasets, tables: new Tables(store, datasets, folder) };
  app.addContentTypeParser('application/octet-stream', { parseAs: 'buffer' }, (_request, body, done) =>
    done(null, body),
  );
  for (const addRoutes of [
    addFrontEnd,
    addStoreRoutes,
    addPageRoutes,
    addDraftRoutes,
    addRecordingRoutes,
    addDataRoutes,
    addExtensionRoutes,
  ])
    addRoutes(api, context);
}
