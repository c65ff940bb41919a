// A wrapper for a site with no examples: its list to the last page, each record joined with the page that it links to.
import { isActionLink } from '../../analysis/action-links.js';
import { isBoilerplate } from '../../analysis/boilerplate.js';
import { formOf } from '../../analysis/lists/shape.js';
import { Named, namingReader } from '../../analysis/roles.js';
import type { NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { findLists, type FoundList } from '../auto/lists.js';
import { holdsMostly } from '../auto/slot.js';
import { nestedPlanOfList } from '../nested/auto.js';
import { commonPlaces, fieldsAt, type Place } from '../nested/common-fields.js';
import { innerListsIn, type InnerList } from '../nested/inner-lists.js';
import { factBoxesIn, labelledField } from '../nested/labelled.js';
import { threadOfList } from '../nested/threads.js';
import { findsOf, textIn } from '../plan/apply.js';
import type { FieldPlan, Plan } from '../plan/plan.js';
import { asLinkRoute } from '../plan/print.js';
import { recordsOn, routesToRecords } from '../records/learn-list.js';
import { learnFieldUnder } from '../relearn.js';
import { lettersOf, regionAt, regionHolds, type PageRegion, type View } from '../view.js';
import { recordFinder, offMenus, surveyDepartments, surveyNextPages } from './departments.js';
import { planOfDepartments } from './index-plan.js';
import { addressOfPage, folderOf, linksAt, linksOn, type GroupedLink } from './links.js';
import { ownLinksOf, type Listing } from './listing.js';
import { withoutStruck } from './second-look.js';
import { viewBehind, type Site } from './site.js';

/** A record of the list, and the page that it links to. */
interface Joined {
  readonly record: PageRegion;
  readonly page: PageRegion;
}

const MOST_DETAILS_READ = 12;
const MOST_LISTS_READ = 12;
const MOST_LINKS_TAUGHT = 8;
const LEAST_FILLED = 0.3;
const LEAST_PROBABILITY = 0.5;
const MOST_OTHER_FIELDS = 8;
const DEPARTMENT = 'department';

/** Whether a field of the list gives the text that the linked pages have, wherever they have one. */
function agrees(
  field: FieldPlan,
  joined: readonly Joined[],
  textOn: (page: PageRegion, index: number) => string | undefined,
): boolean {
  return joined.every(({ record, page }, index) => {
    const text = textOn(page, index);
    return text === undefined || findsOf(field, record).some((found) => lettersOf(textIn(found)) === lettersOf(text));
  });
}

const isNamedAsRelated = ({ tree }: View, node: NodeId): boolean =>
  tree.isElement(node) && (namingReader(tree)(node).roles & Named.related) !== 0;

/** Other things of the page's own kind, such as related products, are no part of it. */
export function areOtherPages(members: readonly PageRegion[]): boolean {
  const leadsAway = (member: PageRegion): boolean => {
    const own = addressOfPage(member.view);
    const isOther = ({ address }: GroupedLink): boolean =>
      address.split('?')[0] !== own.split('?')[0] || folderOf(address) === folderOf(own);
    return linksOn(member.view).some(
      (link) =>
        regionHolds(member, link.node) &&
        isOther(link) &&
        3 * member.view.length(link.node) >= member.view.length(member.first),
    );
  };
  return holdsMostly(members, leadsAway);
}

/** The posts of pages that are there for them, as the topics of a forum are. They are learned on the fullest page. */
function postsOn(pages: readonly PageRegion[], locale?: string): InnerList | undefined {
  const arePosts = ({ records, probability }: FoundList): boolean =>
    probability >= LEAST_PROBABILITY &&
    holdsMostly(records, (record) => formOf(textIn(record)) === 'sentence') &&
    ownLinksOf(records).length === 0;
  const lists = pages.flatMap(({ view }) => findLists(view.page).slice(0, 1).filter(arePosts));
  const countOf = (list: FoundList): number => threadOfList(list)?.length ?? 1 - 1 / list.count;
  const [fullest] = lists.sort((a, b) => countOf(b) - countOf(a));
  if (!fullest || 2 * lists.length < pages.length) return undefined;
  const { records: routes, fields, isThread } = nestedPlanOfList(fullest, { locale });
  const members = pages.flatMap(({ view }) => recordsOn(view, routes));
  return fields.some(({ name }) => name === 'author')
    ? { field: { name: 'posts', routes, many: true, fields, isThread }, members }
    : undefined;
}

/** The fields of the linked pages, and those of the list that stay beside them. */
function joinedFields(
  listFields: readonly FieldPlan[],
  joined: readonly Joined[],
  locale?: string,
): { own: FieldPlan[]; linked: FieldPlan[] } {
  const pages = joined.map(({ page }) => page);
  const boxes = factBoxesIn(pages);
  const labelled = labelledField(boxes, 'facts', locale);
  const others: PageRegion[] = [];
  const isOwn = (members: readonly PageRegion[]): boolean => !areOtherPages(members) || !others.push(...members);
  const posts = postsOn(pages, locale);
  const isApart = (member: PageRegion): boolean =>
    !posts?.members.some(
      (post) => post.view === member.view && (regionHolds(post, member.first) || regionHolds(member, post.first)),
    );
  const lists = [
    ...innerListsIn(pages, (members) => members.every(isApart) && isOwn(members), locale),
    ...(posts ? [posts] : []),
  ];
  const labels = labelled?.labels?.map(({ name }) => name) ?? [];
  const factOn = (name: string) => (page: PageRegion) =>
    boxes
      .flat()
      .flatMap((box) => (box.view === page.view ? box.facts : []))
      .find((fact) => fact.name === name)?.text;
  // A label keeps its name. A column of the list with that name goes if it says the same, and is renamed if not.
  const own = listFields.flatMap((field) => {
    const isRead = lists.some((list) => list.field.name === field.name);
    if (!labels.includes(field.name) && !isRead) return field;
    const isCovered = !isRead && pages.every(factOn(field.name)) && agrees(field, joined, factOn(field.name));
    return isCovered ? [] : { ...field, name: `listed_${field.name}` };
  });

  const taken = [...boxes.flat(), ...lists.flatMap(({ members }) => members), ...others];
  const isLeftOut = ({ view }: PageRegion, node: NodeId): boolean =>
    isBoilerplate(view.tree, node) ||
    isNamedAsRelated(view, node) ||
    taken.some((region) => region.view === view && regionHolds(region, node));
  const isNew = ({ spots, texts, name }: Place): boolean => {
    const textOn = (_: PageRegion, index: number): string | undefined =>
      texts[spots.findIndex(({ record }) => record === index)];
    return name !== undefined && !listFields.some((field) => agrees(field, joined, textOn));
  };
  const places = commonPlaces(pages, LEAST_FILLED, isLeftOut).filter(isNew);
  const distinct = places.filter(({ name }, at) => places.findIndex((other) => other.name === name) === at);
  const named = distinct.map((place) =>
    own.some(({ name }) => name === place.name) ? { ...place, name: `full_${place.name}` } : place,
  );
  const inner = lists.map(({ field }, at) =>
    labels.includes(field.name) || lists.findIndex((other) => other.field.name === field.name) < at
      ? { ...field, name: `${field.name}_${at + 1}` }
      : field,
  );
  const plain = fieldsAt(pages, named.slice(0, MOST_OTHER_FIELDS), locale, [
    ...labels,
    ...[...own, ...inner].map(({ name }) => name),
  ]);
  return { own, linked: [...plain, ...(labelled ? [labelled] : []), ...inner] };
}

const isAction = (field: FieldPlan, record: PageRegion): boolean =>
  findsOf(field, record).some(({ view, first }) => isActionLink(view.tree, first));

async function withLinkedPages(
  fields: readonly FieldPlan[],
  records: readonly PageRegion[],
  model: readonly PageRegion[],
  site: Site,
  locale?: string,
): Promise<Pick<Plan, 'fields' | 'detail'>> {
  const taught = spread(ownLinksOf(model), MOST_LINKS_TAUGHT);
  const parents = [...new Set([...model, ...spread(records, MOST_DETAILS_READ)])].map((record) => {
    const { view, first, last, isRun } = record;
    const node = taught.find((link) => link.view === view && regionHolds(record, link.node))?.node;
    return {
      page: view.page,
      first,
      last: isRun ? last : undefined,
      value: node === undefined ? undefined : { node, address: true },
    };
  });
  const found = taught.length > 0 ? learnFieldUnder(parents, { name: 'link', many: false }) : undefined;
  if (!found) return { fields };
  const link = found.routes.map((route) => asLinkRoute(route, true));
  const linked = records.flatMap((record) =>
    linksAt(findsOf({ routes: link, many: false }, record)).flatMap((one) =>
      site.reaches(one.view.page, one.address) ? { record, link: one } : [],
    ),
  );
  const opened = await Promise.all(
    spread(linked, MOST_DETAILS_READ).map(async (one) => ({ ...one, view: await viewBehind(site, one.link) })),
  );
  const joined = opened.flatMap(({ record, view }) =>
    view?.tree.kind === 'html' ? { record, page: regionAt(view, 0) } : [],
  );
  const at = { file: model[0]!.view.page.source };
  const { own, linked: more } =
    joined.length > 0
      ? site.timed(
          joined.map(({ page }) => page.view.page),
          () => joinedFields(fields, joined, locale),
        )
      : { own: [], linked: [] };
  // A record's address is that of its page, and not that of the basket link beside it.
  const withAddress = own.map((field) =>
    field.name === 'url' && records.some((one) => isAction(field, one)) ? { ...field, routes: link } : field,
  );
  if (more.length > 0) return { fields: withAddress, detail: { link, fields: more } };
  const cause =
    joined.length > 0
      ? 'the linked pages add nothing that they have in common'
      : 'none of the linked pages can be read';
  const remedy =
    joined.length > 0
      ? 'Give wrapsmith learn a value from one of them'
      : 'Save them too, or name their host with --hosts';
  site.warn({ code: 'nothing-linked', at, cause: `${cause}, so the records have only the list's fields`, remedy });
  return { fields };
}

export async function planOfSite({ list, seed }: Listing, site: Site, locale?: string): Promise<Plan> {
  const { view } = list.model;
  const first = site.timed([view.page], () => nestedPlanOfList(list, { locale }));
  const recordsIn = recordFinder(list.model, first);
  const survey = seed && (await surveyDepartments([seed], recordsIn, site));
  const { nextPage, pages } = await surveyNextPages([...new Set([view, ...(survey?.lists ?? [])])], recordsIn, site);
  const across = first.isThread ? first.records : routesAcross(list, first, spread(pages, MOST_LISTS_READ));
  const records = survey ? offMenus({ ...first, records: across }, list.model, survey, site) : across;
  const all = pages.flatMap((one) => recordsOn(one, records));
  const joined = await withLinkedPages(
    first.fields.map((field) => withoutStruck(field, all)),
    all,
    recordsOn(view, records),
    site,
    locale,
  );
  const names = [...joined.fields, ...(joined.detail?.fields ?? [])]
    .flatMap((field) => field.labels ?? field)
    .map(({ name }) => name);
  const isNamed =
    survey &&
    survey.links.length > 1 &&
    !names.includes(DEPARTMENT) &&
    survey.links.every((link) => link.view.length(link.node) > 0);
  const department = new Map(isNamed ? [[DEPARTMENT, nameOfLink]] : []);
  return {
    ...first,
    title: 'A record for each item of a list, joined with its linked page, found with no examples.',
    records,
    ...joined,
    nextPage,
    ...(survey && (await planOfDepartments(survey, records, { department, locale }, site))),
  };
}

/** A department's name is the first text of its link, without the count that may follow. */
export function nameOfLink({ view, node }: GroupedLink): { node: NodeId } {
  const { from } = view.index.spanOf(node);
  return { node: view.isUnseen(node) ? node : view.index.nodeOf({ from, to: from + 1 }) };
}

/** The routes that were chosen for one page may rely on something that the others lack. */
function routesAcross(list: Listing['list'], { records, fields }: Plan, pages: readonly View[]): Plan['records'] {
  const { view } = list.model;
  const homes = recordsOn(view, records);
  const sheet = { view, records: [] };
  const isRecord = (record: PageRegion): boolean => fields.some((field) => findsOf(field, record).length > 0);
  const others = pages.filter((other) => other !== view);
  const across = routesToRecords([{ sheet, lists: [{ ...list, homes }] }], others, isRecord);
  const countOf = (routes: Plan['records']): number =>
    others.flatMap((other) => recordsOn(other, routes)).filter(isRecord).length;
  return recordsOn(view, across).length === homes.length && countOf(across) > countOf(records) ? across : records;
}
