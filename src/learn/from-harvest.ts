// `harvest --save`: what was found on a site becomes the examples of the one learner.
import { markupNamesOf } from '../analysis/markup-names.js';
import type { HarvestedPage } from '../extract/harvest/harvester.js';
import type { Reading } from '../extract/harvest/records.js';
import type { HarvestRequest } from '../extract/harvest/request/request.js';
import type { Target } from '../extract/harvest/request/targets.js';
import type { Page } from '../page/page.js';
import { VALUE_TYPES } from '../values/match.js';
import { setLikeness } from '../values/similarity.js';
import type { Example, ExampleRecord } from './example.js';
import { learnPlan } from './learn.js';
import type { FieldPlan, Plan } from './plan/plan.js';
import { printPlan } from './plan/print.js';
import { misfitsOf } from './verify.js';
import { WrapsmithError, type Reporter } from '../syntax/problem.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';
import { canFollow, checkWrapperPath, saveWrapper, startAddressOf } from './save.js';

const LEAST_LIKENESS = 0.5;
const MOST_PAGES = 6;
const MOST_RECORDS_A_PAGE = 5;
const WRAPPER_TYPES: readonly string[] = [...VALUE_TYPES, 'url'];

/** What a reader sees is the steadiest ground for a rule, so a visible spelling of the value comes first. */
function exampleOf({ target, choice }: Reading): ExampleRecord[string] {
  const { candidates } = choice;
  const { text, parts } =
    candidates.find(({ span, isMachine }) => span && !isMachine) ??
    candidates.find(({ node }) => node > 0) ??
    candidates[0]!;
  return target.field.many ? (parts?.map((part) => part.text) ?? [text]) : text;
}

function examplesOf(pages: readonly HarvestedPage[], targets: readonly Target[]): Example[] {
  const recordOf = (readings: readonly Reading[]): ExampleRecord =>
    Object.fromEntries(
      targets.flatMap((target) =>
        readings.filter((each) => each.target === target).map((each) => [target.name, exampleOf(each)]),
      ),
    );
  return pages
    .map(({ page, isList, readings }) => {
      const records = readings.slice(0, MOST_RECORDS_A_PAGE).map(recordOf);
      return { page, isList, records: records.filter((record) => Object.keys(record).length > 0) };
    })
    .filter(({ records }) => records.length > 0);
}

/** The host of a web page, or the folder of a file. */
const originOrFolderOf = ({ url = '' }: Page): string =>
  /^https?:\/\/[^/]+/.exec(url)?.[0] ?? url.replace(/[^/]*$/, '');

function shapeOf({ tree }: Page): Set<string> {
  const classes = markupNamesOf(tree).distinct.map((names) => names[0] ?? '');
  return new Set([...classes, ...[...new Set(tree.tag)].map((tag) => `<${tag}`)]);
}

/** One folder may hold the pages of several sites, so their markup tells them apart too. */
function isBuiltAlike(page: Page, other: Page): boolean {
  return (
    originOrFolderOf(page) === originOrFolderOf(other) && setLikeness(shapeOf(page), shapeOf(other)) >= LEAST_LIKENESS
  );
}

export class Saver {
  private readonly pages: HarvestedPage[] = [];
  private readonly reporter: Reporter;
  private pagesOfOtherKinds = 0;

  constructor(
    private readonly file: string,
    private readonly options: ReportOptions & { readonly locale?: string },
  ) {
    checkWrapperPath(file);
    this.reporter = reporterOf(options);
  }

  add(page: HarvestedPage): void {
    const [first = page] = this.pages;
    if (page.records.length === 0) return;
    if (!isBuiltAlike(page.page, first.page) || page.isList !== first.isList) this.pagesOfOtherKinds++;
    else if (this.pages.length < MOST_PAGES) this.pages.push(page);
  }

  async save({ targets }: HarvestRequest): Promise<void> {
    const { pages, file, reporter } = this;
    const found = targets.filter((target) => examplesOf(pages, [target]).length > 0);
    const { plan, learned } = this.learnMost(found);
    if (!plan)
      return reporter.fail({
        code: 'nothing-to-save',
        at: { file },
        cause: 'no value was found that a rule could read, so this was not written',
      });
    const typed = plan.fields.map((field): FieldPlan => {
      const { type } = learned.find(({ name }) => name === field.name)!.field;
      return { ...field, type: WRAPPER_TYPES.includes(type) ? type : undefined };
    });
    const start = pages.length === 1 ? startAddressOf(pages[0]!.page, file) : undefined;
    const wrapper = await saveWrapper(
      printPlan({ ...plan, fields: typed, start }),
      pages.map(({ page }) => page),
      file,
      reporter,
    );
    for (const problem of misfitsOf(wrapper, examplesOf(pages, learned))) reporter.warn(problem);
    const lost = found.filter((target) => !learned.includes(target)).map(({ name }) => name);
    if (lost.length > 0)
      reporter.warn({
        code: 'field-not-saved',
        at: { file },
        cause: `no rule could be learned for ${lost.join(', ')}`,
        remedy: 'Add one to the wrapper by hand',
      });
    if (this.pagesOfOtherKinds > 0) {
      const cause = `the wrapper is for pages like ${pages[0]!.page.source}, and ${this.pagesOfOtherKinds} of those given ${this.pagesOfOtherKinds === 1 ? 'is' : 'are'} built otherwise`;
      reporter.warn({ code: 'mixed-pages', at: { file }, cause, remedy: 'Save one wrapper for each kind of page' });
    }
    reporter.inform(`Saved the wrapper in ${file}.`);
  }

  /** Some values stand nowhere on the page, such as a code in its address. The other fields are still worth a wrapper. */
  private learnMost(targets: readonly Target[]): { plan?: Plan; learned: readonly Target[] } {
    const whole = this.attempt(targets);
    if (whole) return { plan: whole, learned: targets };
    let best: { plan?: Plan; learned: readonly Target[] } = { learned: [] };
    for (const target of targets) {
      const learned = [...best.learned, target];
      const plan = this.attempt(learned);
      if (plan) best = { plan, learned };
    }
    return best;
  }

  private attempt(targets: readonly Target[]): Plan | undefined {
    if (targets.length === 0) return undefined;
    try {
      return learnPlan({ examples: examplesOf(this.pages, targets), locale: this.options.locale, canFollow });
    } catch (error) {
      if (error instanceof WrapsmithError) return undefined;
      throw error;
    }
  }
}
