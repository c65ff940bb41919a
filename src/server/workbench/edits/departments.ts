// Following a link that stands among others, in a menu or a list: all of them are followed, and each gives a name.
import type { FoundList } from '../../../learn/auto/lists.js';
import { planOfList } from '../../../learn/auto/auto.js';
import type { IndexPlan, Plan } from '../../../learn/plan/plan.js';
import { printIndex, printNextPage } from '../../../learn/plan/print.js';
import { canFollow } from '../../../learn/save.js';
import {
  fellowsOf,
  offMenus,
  recordFinder,
  surveyDepartments,
  surveyNextPages,
} from '../../../learn/site/departments.js';
import { nameOfLink } from '../../../learn/site/follow.js';
import { leadsHome } from '../../../learn/site/front-page.js';
import { indexOf, planOfDepartments } from '../../../learn/site/index-plan.js';
import type { GroupedLink } from '../../../learn/site/links.js';
import { listBehindLink } from '../../../learn/site/listing.js';
import type { Site } from '../../../learn/site/site.js';
import { viewOf } from '../../../learn/view.js';
import type { Page } from '../../../page/page.js';
import type { Problem } from '../../../syntax/problem.js';
import type { OpenPage } from '../pages/open-page.js';
import type { OpenPages } from '../pages/open-pages.js';
import type { EditResult } from '../protocol.js';
import type { Draft, DraftPage } from '../wrappers/draft.js';
import { withRecord } from './levels.js';
import { noRule } from './teaching.js';

interface Menu extends Pick<Plan, 'subdepartments' | 'nextPage'> {
  readonly links: readonly GroupedLink[];
  readonly warnings?: readonly Problem[];
}

/** The site as the workbench reads it, so that what is opened here also fills the live table. */
function siteOf(draft: Draft, start: OpenPage, pages: OpenPages, warn: Site['warn']): Site {
  const opened = new Map<Page, OpenPage>([[start.page, start]]);
  const byAddress = new Map<string, Page>();
  return {
    reaches: (from, address) => canFollow(address, from),
    async open(from, url) {
      const linked = await pages.follow(opened.get(from)!, { url }, draft.loading).catch(() => undefined);
      if (linked) opened.set(linked.page, linked);
      if (linked) byAddress.set(url, linked.page);
      return linked?.page;
    },
    held: (_from, address) => byAddress.get(address),
    timed: (_pages, work) => draft.live(work),
    warn,
  };
}

/** The links that lead to lists like this one, directly or through their parts. "About us" is not among them. */
async function surveyed(
  draft: Draft,
  open: DraftPage,
  link: GroupedLink,
  list: FoundList,
  pages: OpenPages,
): Promise<Menu> {
  const warnings: Problem[] = [];
  const site = siteOf(draft, open, pages, (problem) => warnings.push(problem));
  const plan = draft.live(() => planOfList(list, {}));
  const recordsIn = recordFinder(list.model, plan);
  const survey = await surveyDepartments([link], recordsIn, site);
  const { nextPage } = await surveyNextPages(survey.lists, recordsIn, site);
  const records = offMenus(plan, list.model, survey, site);
  const { subdepartments } =
    survey.sublinks.length > 0 ? await planOfDepartments(survey, records, { department: new Map() }, site) : {};
  return { links: survey.links, subdepartments, nextPage, warnings };
}

/** Where no rule tells the entries around the links, each link is its own entry. */
function namedIndexOf(links: readonly GroupedLink[], name: string): IndexPlan {
  const values = new Map([[name, nameOfLink]]);
  const bare = links.map((link) => ({ ...link, item: link.node }));
  const withItems = indexOf(links, values);
  const index = withItems.entries ? withItems : indexOf(bare, values);
  if (index.entries) return index;
  throw noRule('no rule finds these links');
}

/** Each link is a record, until a list behind the links takes over and gets the link's name as a column. */
function withMenu(draft: Draft, open: DraftPage, menu: Menu, wish: string): EditResult {
  const { links, subdepartments, nextPage, warnings } = menu;
  const names = draft.freeNames();
  const name = draft.freeNames().claim(wish);
  const pattern = names.claim(`${name}_page`);
  const rules = [
    ...printIndex(namedIndexOf(links, name), [name, open.pattern, pattern], names, draft.startAt(open)),
    ...(subdepartments ? ['', ...printIndex(subdepartments, ['part', pattern, pattern], names)] : []),
    ...(nextPage ? ['', ...printNextPage(nextPage, pattern, names)] : []),
  ];
  const entry = draft.freeNames().claim(`${name}_entry`);
  return { text: withRecord(draft, draft.begunText, entry, rules), pattern, warnings };
}

/** Gives nothing for a link that stands alone. `linked` is the page behind it. */
export async function followFellows(
  draft: Draft,
  open: DraftPage,
  link: GroupedLink,
  linked: Page,
  pages: OpenPages,
): Promise<EditResult | undefined> {
  const fellows = fellowsOf(link).filter(({ address }) => address === link.address || !leadsHome(link.view, address));
  if (fellows.length < 2) return undefined;
  const list = draft.live(() => listBehindLink(viewOf(linked), link));
  // Each page would start a browser of its own.
  const found = list && draft.browser === undefined ? await surveyed(draft, open, link, list, pages) : undefined;
  const menu = found?.links.some(({ address }) => address === link.address) ? found : { links: fellows };
  const wish = draft.patterns.find('department') ? 'subdepartment' : 'department';
  return draft.live(() => withMenu(draft, open, menu, list ? wish : 'title'));
}
