// Taking an offer: a list, the labelled facts, a list of smaller records, or the whole site.
import { Exploration } from '../../../commands/explore.js';
import { withParagraph } from '../../../extract/elog/edit/splices.js';
import { directivesOf, DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { findLists } from '../../../learn/auto/lists.js';
import { factBoxesIn, labelledField } from '../../../learn/nested/labelled.js';
import type { FieldPlan } from '../../../learn/plan/plan.js';
import { printField, printNextPage, printPlan, printRoutes, type PatternNames } from '../../../learn/plan/print.js';
import { planOfSite } from '../../../learn/site/follow.js';
import { findListing } from '../../../learn/site/listing.js';
import { finishSiteWrapper } from '../../../learn/site/trial.js';
import { viewOf } from '../../../learn/view.js';
import type { Page } from '../../../page/page.js';
import { WrapsmithError, type Problem } from '../../../syntax/problem.js';
import { notFound } from '../../errors.js';
import type { WorkbenchContext } from '../context.js';
import type { EditResult } from '../protocol.js';
import type { EditOf } from '../requests.js';
import type { Draft, DraftPage } from '../wrappers/draft.js';
import { listPlansOf, nestedListsOn, wholeOf, withPeers } from '../wrappers/offers.js';
import { acrossDepartments, withRecord } from './levels.js';

/** Fields with one label would merge, so a name that is taken is not kept as the label. */
function printNew(field: FieldPlan, parent: string, names: PatternNames, start?: string): string[] {
  const name = names.claim(field.name);
  return printField({ ...field, name }, name, parent, names, start);
}

function takeList(draft: Draft, open: DraftPage, index: number): string {
  const plan = listPlansOf(draft, open)[index]?.plan;
  if (!plan) throw notFound('list', String(index + 1));
  const names = draft.freeNames();
  const record = names.claim('item');
  const rules = [
    ...(plan.isThread ? [`@thread ${record}`] : []),
    ...printRoutes(record, open.pattern, acrossDepartments(draft, open, plan.records), names, {
      start: draft.startAt(open),
    }),
  ];
  const paragraphs = [
    ...plan.fields.map((field) => printNew(field, record, names)),
    printNextPage(plan.nextPage, open.pattern, names),
  ];
  return paragraphs.reduce(withParagraph, withRecord(draft, draft.begunText, record, rules));
}

/** All of them, in however many places they stand. Where the pages share none, those of the first. */
function factsField(pages: readonly Page[]): FieldPlan | undefined {
  const fieldOf = (some: readonly Page[]): FieldPlan | undefined =>
    labelledField(factBoxesIn(some.map(wholeOf)), 'facts', undefined, Infinity);
  return fieldOf(pages) ?? fieldOf(pages.slice(0, 1));
}

function withField(draft: Draft, open: DraftPage, field: FieldPlan): string {
  // A lone field with fields of its own would be taken for the records.
  const isStated = draft.records.length > 0 || directivesOf(draft.program, 'record').length > 0;
  const lines = printNew(field, open.pattern, draft.freeNames(), draft.startAt(open));
  return withParagraph(draft.begunText, field.fields && !isStated ? [`@record ${DOCUMENT}`, ...lines] : lines);
}

/** What `auto --follow` writes. */
async function takeSite(draft: Draft, open: DraftPage, { folder }: WorkbenchContext): Promise<EditResult> {
  const { browser, loading, source } = draft;
  const warnings: Problem[] = [];
  const reporter = { warn: (problem: Problem) => void warnings.push(problem), inform() {} };
  const steps = Array.isArray(browser) ? browser : undefined;
  const encoding = loading.reading?.encoding ?? loading.wrapper?.extractor.encoding;
  const options = { ...folder.fetching, ...loading.reading, encoding, steps, reporter };
  const site = await Exploration.open(open.target, 1, options);
  try {
    const { page } = site.starts[0]!;
    const [own] = site.timed([page], () => findLists(page));
    const listing = await findListing(viewOf(page), own, site);
    const plan = listing && (await planOfSite(listing, site));
    if (!plan || (plan.fields.length === 0 && !plan.detail)) {
      const cause = 'no list of records was found on this page or behind its links';
      throw new WrapsmithError({ code: 'no-list', cause, remedy: 'Click a link that leads to one, and follow it' });
    }
    const elog = printPlan({ ...plan, start: draft.startAt(open), encoding, browser });
    return { text: (await finishSiteWrapper(elog, [page], site, source.file)).text, warnings };
  } finally {
    await site.close();
  }
}

export async function takeOffer(draft: Draft, edit: EditOf<'take'>, context: WorkbenchContext): Promise<EditResult> {
  const { page, offer, index } = edit;
  const open = draft.pageOf({ page, node: 0 });
  if (offer === 'site') return takeSite(draft, open, context);
  if (offer === 'list') return { text: draft.live(() => takeList(draft, open, index)) };
  const field = draft.live(() => {
    const pages = withPeers(draft, open, context.pages);
    return offer === 'facts'
      ? factsField(pages)
      : nestedListsOn(pages).find(({ members }) => members[0]!.first === index)?.field;
  });
  if (!field) throw notFound('offer', offer);
  return { text: withField(draft, open, field) };
}
