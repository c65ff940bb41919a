// A shop may show the parts of a department as tiles that are built like its products.
import type { Route } from '../plan/plan.js';
import { recordsOn } from '../records/learn-list.js';
import { attributeTest } from '../selectors/marks.js';
import { regionHolds, type PageRegion, type View } from '../view.js';
import { addressOfPage, linksOn, type GroupedLink } from './links.js';
import { hasPrices, ownLinksOf } from './listing.js';
import type { Site } from './site.js';

/** A folder in the address of a product's page that is not its department's, such as `/products/`. */
function productFolderOf(routes: readonly Route[], model: PageRegion): string | undefined {
  const priced = [model, ...recordsOn(model.view, routes)].find((record) => hasPrices([record]));
  const [link] = priced ? ownLinksOf([priced]) : [];
  const folders = link ? new URL(link.address).pathname.replace(/\/$/, '').split('/').slice(1, -1) : [];
  const own = addressOfPage(model.view).split(/[/?.]/);
  return folders.filter((name) => /^[a-z_-]+$/i.test(name) && !own.includes(name)).map((name) => `/${name}/`)[0];
}

const linksIn = (record: PageRegion): GroupedLink[] =>
  linksOn(record.view).filter(({ node }) => regionHolds(record, node));

/** A tile has no price and leads to no product. One that is sold out may lack its price, but keeps its link. */
export function tileTest(routes: readonly Route[], model: PageRegion): (record: PageRegion) => boolean {
  const folder = productFolderOf(routes, model);
  return (record) => {
    const links = folder && !hasPrices([record]) ? linksIn(record) : [];
    return links.length > 0 && !links.some(({ address }) => address.includes(folder!));
  };
}

/** Narrows a route to what has `css` inside. */
export function holding(route: Route, css: string): Route {
  const [stage] = route.stages;
  if (stage?.kind !== 'select' && stage?.kind !== 'run') return route;
  return { ...route, stages: route.stages.with(0, { ...stage, css: `${stage.css}:has(${css})` }) };
}

/** Narrows the routes to the products, if they find tiles on these pages and lose no product by it. */
export function offTiles(
  routes: readonly Route[],
  model: PageRegion,
  views: readonly View[],
  warn?: Site['warn'],
): readonly Route[] {
  const folder = productFolderOf(routes, model);
  if (!folder) return routes;
  const isTile = tileTest(routes, model);
  const found = [...new Set([model.view, ...views])].map((view) => {
    const records = recordsOn(view, routes);
    const tiles = records.filter(isTile);
    return { view, tiles, products: records.length - tiles.length };
  });
  if (found.every(({ tiles }) => tiles.length === 0)) return routes;
  const narrowed = routes.map((route) => holding(route, `a${attributeTest('href', '*=', folder)}`));
  if (found.some(({ view, products }) => recordsOn(view, narrowed).length !== products)) return routes;
  for (const { view, tiles } of found.filter(({ tiles, products }) => tiles.length > 0 && products > 0)) {
    const cause = `beside its own list, this department leads to parts such as ${linksIn(tiles[0]!)[0]!.address}, which are not read`;
    const remedy = 'If they hold further records, make a wrapper for them too';
    warn?.({ code: 'department-unread', at: { file: view.page.source }, cause, remedy });
  }
  return narrowed;
}
