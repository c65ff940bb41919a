// Learns a wrapper for a site from examples whose values stand behind the links of its start page.
import { counted } from '../../syntax/counted.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import { groupBy, spread } from '../../values/groups.js';
import { isMany, type ExampleRecord, type NestedExample, type NestedRecord, type PickedValue } from '../example.js';
import { byItsLabel, withoutStruck } from './second-look.js';
import { learnNested } from '../nested/examples.js';
import { routeToAll } from '../nested/kinds.js';
import { findsOf } from '../plan/apply.js';
import type { DetailPlan, FieldPlan, Plan } from '../plan/plan.js';
import { asLinkRoute } from '../plan/print.js';
import { recordsOn } from '../records/learn-list.js';
import { learnFieldUnder } from '../relearn.js';
import { regionAt, regionHolds, viewOf, type PageRegion, type View } from '../view.js';
import { recordFinder, offMenus, surveyDepartments, surveyNextPages } from './departments.js';
import { planOfDepartments, type EntryValues } from './index-plan.js';
import { listBeside, listLevelOf, MOST_DETAILS_READ, sourceOf, viewAt, type Source } from './levels.js';
import { linksAt, linksOn, type GroupedLink } from './links.js';
import { viewsBehind, type Site } from './site.js';
import type { Found } from './trails.js';

/** The link to the next level is learned as one more field. A user's field has no such name. */
const LINK = ' link';
const MOST_LISTS_READ = 12;
const LEAST_LINKED = 0.7;

const pick = ({ node }: GroupedLink): ExampleRecord[string] => ({ node, address: true });

class SiteLearner {
  private readonly sources: ReadonlyMap<string, Source>;

  constructor(
    private readonly trails: readonly Found[],
    private readonly listLevel: number,
    private readonly site: Site,
    private readonly locale?: string,
  ) {
    const names = new Set(trails.flatMap(({ record }) => Object.keys(record)));
    this.sources = new Map([...names].map((name) => [name, sourceOf(name, trails, listLevel)]));
  }

  private namesAt(level: number, isShared = false): string[] {
    return [...this.sources].flatMap(([name, source]) =>
      source.level === level && Boolean(source.isShared) === isShared ? name : [],
    );
  }

  /** The examples as one level's pages show them, each with its link to the next. */
  private examplesAt(level: number, isList: boolean): NestedExample[] {
    const names = this.namesAt(level);
    const recordOf = ({ record, links }: Found): NestedRecord => ({
      ...Object.fromEntries(Object.entries(record).filter(([name]) => names.includes(name))),
      ...(level > 0 && { [LINK]: pick(links.at(-level)!) }),
    });
    const pages = groupBy(
      this.trails.filter((trail) => viewAt(trail, level)),
      (trail) => viewAt(trail, level)!,
    );
    return [...pages].map(([{ page }, trails]) => ({
      page,
      records: trails.slice(0, isList ? undefined : 1).map(recordOf),
      isList,
    }));
  }

  private learn(examples: readonly NestedExample[], others: readonly View[]): Plan {
    const also = others.map(({ page }) => page).filter((page) => !examples.some((example) => example.page === page));
    const request = { examples, also, locale: this.locale, nextPage: false as const };
    const pages = [...examples.map(({ page }) => page), ...also];
    return this.site.timed(pages, () => {
      const plan = learnNested(request);
      const holders = pages
        .map(viewOf)
        .flatMap((view) => (plan.records.length > 0 ? recordsOn(view, plan.records) : regionAt(view, 0)));
      const views = pages.map(viewOf);
      const labelled = (field: FieldPlan): FieldPlan =>
        plan.records.length > 0 ? field : byItsLabel(field, views.slice(0, examples.length), views);
      return { ...plan, fields: plan.fields.map((field) => withoutStruck(labelled(field), holders)) };
    });
  }

  /** The links of a list show what its records are: each has one. Where the learner has cut it otherwise, they decide. */
  private learnList(examples: readonly NestedExample[], others: readonly View[]): Plan {
    const plan = this.learn(examples, others);
    const links = examples.flatMap(({ page, records }) =>
      records.map((record) =>
        linksOn(viewOf(page)).find(({ node }) => node === (record[LINK] as PickedValue | undefined)?.node),
      ),
    );
    if (plan.isThread || !links.every((link) => link !== undefined)) return plan;
    const isCutRight = ({ view, group }: GroupedLink): boolean => {
      const records = recordsOn(view, plan.records);
      const linked = linksAt(records).map(({ address }) => address);
      return (
        group.every(({ node }) => records.some((record) => regionHolds(record, node))) &&
        new Set(linked).size >= LEAST_LINKED * records.length
      );
    };
    if (links.every(isCutRight)) return plan;
    const given = examples.flatMap(({ records }) => records);
    const items = [...new Set(links.flatMap(({ group }) => group))];
    const fields = plan.fields.map((field) => {
      const parents = items.map(({ view, item }) => {
        const value = given[links.findIndex((link) => link.view === view && link.item === item)]?.[field.name];
        return { page: view.page, first: item, value: value as ExampleRecord[string] | undefined };
      });
      return field.fields
        ? field
        : learnFieldUnder(parents, { name: field.name, many: field.many, locale: this.locale });
    });
    const records = [routeToAll(items.map(({ view, item }) => regionAt(view, item)))];
    return fields.every((field) => field !== undefined) ? { ...plan, records, fields } : plan;
  }

  /** Splits a level's plan into its own fields and those of the pages below it. `holders` are its records or pages. */
  private async withDetail(
    fields: readonly FieldPlan[],
    level: number,
    holders: readonly PageRegion[],
  ): Promise<Pick<DetailPlan, 'fields' | 'detail'>> {
    const found = fields.find(({ name }) => name === LINK);
    if (!found) return { fields };
    const link = found.routes.map((route) => asLinkRoute(route, true));
    const links = holders.flatMap((holder) => linksAt(findsOf({ routes: link, many: false }, holder)));
    const pages = await viewsBehind(this.site, spread(links, MOST_DETAILS_READ));
    const plan = this.learn(this.examplesAt(level - 1, false), pages);
    const below = await this.withDetail(
      plan.fields,
      level - 1,
      pages.map((view) => regionAt(view, 0)),
    );
    return { fields: fields.filter((field) => field !== found), detail: { link, ...below } };
  }

  /** One record alone on its page cannot show where a record ends, so a neighbouring page helps. */
  private async listExamples(): Promise<NestedExample[]> {
    const { trails, listLevel: level, site } = this;
    const examples = this.examplesAt(level, true);
    if (level === 0) return examples;
    const isAlone = ({ page }: NestedExample): boolean =>
      trails.some(({ links }) => links.at(-level)?.view.page === page && links.at(-level)!.group.length < 2);
    if (!examples.every(isAlone)) return examples.filter((example) => !isAlone(example));
    const links = await listBeside(
      trails.find((trail) => viewAt(trail, level))!,
      level,
      site,
    );
    return links[0]
      ? [{ page: links[0].view.page, records: spread(links, 2).map((link) => ({ [LINK]: pick(link) })), isList: true }]
      : examples;
  }

  private sharedFields(lists: readonly View[]): FieldPlan[] {
    const { trails, listLevel, locale } = this;
    return this.namesAt(listLevel, true).flatMap((name) => {
      const valueOn = (view: View): ExampleRecord[string] | undefined =>
        trails.find((trail) => viewAt(trail, listLevel) === view)?.record[name] as ExampleRecord[string] | undefined;
      const parents = lists.map((view) => ({ page: view.page, first: 0, value: valueOn(view) }));
      return learnFieldUnder(parents, { name, many: parents.some(({ value }) => isMany(value)), locale }) ?? [];
    });
  }

  /** The values that stand beside the links at this place of the trails, counted from the start. */
  private valuesBeside(place: number): EntryValues {
    const depth = Math.max(...this.trails.map(({ links }) => links.length));
    const names = depth - place > this.listLevel ? this.namesAt(depth - place) : [];
    const beside = (name: string) => (link: GroupedLink) =>
      this.trails.find(({ links }) => links[place]?.address === link.address)?.record[name] as
        ExampleRecord[string] | undefined;
    return new Map(names.map((name) => [name, beside(name)]));
  }

  async onePage(): Promise<Omit<Plan, 'title'>> {
    const { fields } = this.learn(this.examplesAt(this.listLevel, false), []);
    const pages = this.trails.flatMap((trail) => viewAt(trail, this.listLevel) ?? []).map((view) => regionAt(view, 0));
    return {
      records: [],
      ...(await this.withDetail(fields, this.listLevel, pages)),
      shared: this.sharedFields(pages.map(({ view }) => view)),
    };
  }

  async list(start: View): Promise<Omit<Plan, 'title'>> {
    const { trails, listLevel, site, locale } = this;
    const examples = await this.listExamples();
    const own = [...new Set(trails.flatMap((trail) => viewAt(trail, listLevel) ?? []))];
    const first = this.learnList(examples, []);
    const [model] = [...own, ...examples.map(({ page }) => viewOf(page))].flatMap((view) =>
      recordsOn(view, first.records),
    );
    const recordsIn = recordFinder(model!, first);
    const seeds = trails
      .flatMap(({ links }) => (links.length > listLevel ? links[0]! : []))
      .filter((link, _, all) => link.view === all[0]!.view);
    const survey = seeds.length > 0 ? await surveyDepartments(seeds, recordsIn, site) : undefined;
    const firsts = [
      ...new Set([...(survey?.lists ?? (trails.some(({ links }) => links.length > listLevel) ? [] : [start])), ...own]),
    ];
    const { nextPage, pages } = await surveyNextPages(firsts, recordsIn, site);
    const plan = this.learnList(examples, spread(pages, MOST_LISTS_READ));
    const { isThread, fields } = plan;
    const records = survey ? offMenus(plan, model!, survey, site) : plan.records;
    const values = { department: this.valuesBeside(0), subdepartment: this.valuesBeside(1), locale };
    return {
      records,
      isThread,
      ...(await this.withDetail(
        fields,
        listLevel,
        pages.flatMap((view) => recordsOn(view, records)),
      )),
      shared: this.sharedFields(pages),
      nextPage,
      ...(survey && (await planOfDepartments(survey, records, values, site))),
    };
  }
}

function fieldNamesOf({ fields, shared = [], detail, departments, subdepartments }: Omit<Plan, 'title'>): string[] {
  const beside = [departments, subdepartments].flatMap((index) => index?.entries?.fields ?? []);
  return [...fields, ...shared, ...beside, ...(detail?.fields ?? []), ...(detail?.detail?.fields ?? [])].map(
    ({ name }) => name,
  );
}

export async function learnSite(start: View, trails: readonly Found[], site: Site, locale?: string): Promise<Plan> {
  const { level, isList } = await listLevelOf(trails, site);
  const learner = new SiteLearner(trails, level, site, locale);
  const plan = isList ? await learner.list(start) : await learner.onePage();
  const lost = trails.flatMap(({ record }) => Object.keys(record)).find((name) => !fieldNamesOf(plan).includes(name));
  if (lost !== undefined) {
    const cause = `no rule finds the examples of ${quote(lost)} on the way to the other values`;
    throw new WrapsmithError({
      code: 'no-rule',
      cause,
      remedy: "Give a value that the record's own page shows, or leave the field out",
    });
  }
  const shape = isList ? 'A record for each item of a list' : 'One record a page';
  return { title: `${shape}, learned through links from ${counted(trails.length, 'example')}.`, ...plan };
}
