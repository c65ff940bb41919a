// From a survey of departments to the rules that lead to them.
import type { ExampleRecord } from '../example.js';
import { routeToAll } from '../nested/kinds.js';
import { findsOf } from '../plan/apply.js';
import type { FieldPlan, IndexPlan, Plan, Route } from '../plan/plan.js';
import { recordsOn } from '../records/learn-list.js';
import { learnFieldUnder } from '../relearn.js';
import { regionAt, type View } from '../view.js';
import { routesToLinks, surveyNextPages, type Survey } from './departments.js';
import { addressOfPage, type GroupedLink } from './links.js';
import type { Site } from './site.js';

/** For each field that stands beside the links, its value beside some of them. */
export type EntryValues = ReadonlyMap<string, (link: GroupedLink) => ExampleRecord[string] | undefined>;

const ITSELF: Route = { stages: [{ kind: 'select', css: '' }], basis: 'the link itself' };

/** The links with their values, or without them where no rule finds each entry just once. */
export function indexOf(links: readonly GroupedLink[], values: EntryValues, locale?: string): IndexPlan {
  const plain = { links: routesToLinks(links) };
  if (values.size === 0) return plain;
  const items = links.map(({ view, item }) => regionAt(view, item));
  const learn = (
    name: string,
    valueBeside: (link: GroupedLink) => ExampleRecord[string] | undefined,
  ): FieldPlan | undefined => {
    const parents = links.map((link) => ({ page: link.view.page, first: link.item, value: valueBeside(link) }));
    return learnFieldUnder(parents, { name, many: parents.some(({ value }) => Array.isArray(value)), locale });
  };
  const fields = [...values].flatMap(([name, valueBeside]) => learn(name, valueBeside) ?? []);
  const areLinks = links.every(({ node, item }) => node === item);
  const link = areLinks ? { routes: [ITSELF], many: false } : learn('link', ({ node }) => ({ node, address: true }));
  const views = [...new Set(links.map(({ view }) => view))];
  const isExact = (routes: readonly Route[]): boolean => {
    const found = views.flatMap((view) => recordsOn(view, routes));
    return (
      found.length === items.length &&
      items.every((item) => found.some(({ view, first }) => view === item.view && first === item.first))
    );
  };
  // Where strays share the entries' look, only their links tell them apart.
  const byLinks = plain.links.map((route) => aroundLinks(route, links[0]!));
  const routes = [areLinks ? plain.links : [routeToAll(items)], byLinks].find(isExact);
  if (!link || !routes || fields.length < values.size || items.some((item) => findsOf(link, item).length === 0))
    return plain;
  // An entry that holds only its link today may hold more tomorrow.
  const narrowed = fields.map((field) =>
    JSON.stringify(field.routes[0]!.stages) === JSON.stringify(ITSELF.stages)
      ? { ...field, routes: link.routes }
      : field,
  );
  return { links: link.routes, entries: { routes, fields: narrowed } };
}

/** Turns a route to links into one to their parents. */
function aroundLinks(route: Route, { view, node }: GroupedLink): Route {
  const [stage] = route.stages;
  const [, outer, own] = (stage?.kind === 'select' && /^(.*?)(?: > | |^)([^ ]+)$/.exec(stage.css)) || [];
  const parent = view.tree.name(view.tree.parent[node]!);
  const scope = outer?.replace(new RegExp(`(?: > | |^)${parent}$`), '');
  return { ...route, stages: [{ kind: 'select', css: `${scope ?? ''} ${parent}:has(> ${own ?? 'a'})`.trim() }] };
}

/** The parts of a plan that lead from the start page to the records that `records` find. */
export async function planOfDepartments(
  { links, sublinks, lists }: Survey,
  records: readonly Route[],
  values: { readonly department: EntryValues; readonly subdepartment?: EntryValues; readonly locale?: string },
  site: Site,
): Promise<Pick<Plan, 'departments' | 'subdepartments' | 'otherDepartments'>> {
  const { view: start } = links[0]!;
  const isDepartment = links.some(({ address }) => address === addressOfPage(start)) && lists.includes(start);
  if (isDepartment) return { otherDepartments: routesToLinks(links) };
  const { nextPage } = await surveyNextPages(
    [start],
    (view) => (view === start ? links.map(({ node }) => regionAt(view, node)) : []),
    site,
  );
  // The pager of a front page may belong to something else on it.
  const isPaged = nextPage && recordsOn(start, records).length === 0;
  const departments = { ...indexOf(links, values.department, values.locale), nextPage: isPaged ? nextPage : undefined };
  if (sublinks.length === 0) return { departments };
  const parts = indexOf(sublinks, values.subdepartment ?? new Map(), values.locale);
  return { departments, subdepartments: onlyWithoutRecords(parts, records, lists) };
}

/** A page that lists records may link to its neighbours in the same way, and their records would then come twice. */
function onlyWithoutRecords(index: IndexPlan, records: readonly Route[], lists: readonly View[]): IndexPlan {
  const unless = records
    .flatMap(({ stages: [stage] }) => (stage?.kind === 'select' || stage?.kind === 'run' ? stage.css : []))
    .join(', ');
  const narrowed = (routes: readonly Route[]): readonly Route[] =>
    unless && lists.some((view) => recordsOn(view, routes).length > 0)
      ? routes.map((route) => ({
          ...route,
          stages: route.stages.map((stage, at) => (at === 0 ? { ...stage, unless } : stage)),
        }))
      : routes;
  const { links, entries } = index;
  return entries ? { links, entries: { ...entries, routes: narrowed(entries.routes) } } : { links: narrowed(links) };
}
