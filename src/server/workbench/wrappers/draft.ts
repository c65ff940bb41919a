import type { WrapperSource } from '../../../extract/compile.js';
import { compileElog, type ElogExtractor } from '../../../extract/elog/compile.js';
import type { Fact, Instance, InstanceBase } from '../../../extract/elog/instance-base.js';
import { compareRegions } from '../../../extract/elog/matching/order.js';
import { applyChoices } from '../../../extract/elog/output/items.js';
import { fetches, Patterns, type Pattern } from '../../../extract/elog/program/patterns.js';
import { directivesOf, DOCUMENT, type Program } from '../../../extract/elog/syntax/ast.js';
import { ELOG_VERSION } from '../../../extract/elog/syntax/directives.js';
import { parseElog } from '../../../extract/elog/syntax/parser.js';
import { PatternNames } from '../../../learn/plan/print.js';
import { startAddressOf } from '../../../learn/save.js';
import { withTimeLimit } from '../../../page/limits.js';
import type { NodeId } from '../../../page/tree.js';
import type { Value } from '../../../records/record.js';
import { remember } from '../../../values/lazy.js';
import { notFound } from '../../errors.js';
import { LIVE_SECONDS } from '../context.js';
import type { OpenPage } from '../pages/open-page.js';
import type { Loading } from '../pages/open-pages.js';
import { checkNode } from '../pages/picks.js';
import type { Pick, Reading } from '../requests.js';

export interface DraftPage extends OpenPage {
  /** What the page is read as: `document`, or the pattern of a linked page. */
  readonly pattern: string;
}

/** An Elog wrapper in the making, with what it finds on the open pages. It may have no rule yet. */
export class Draft {
  readonly program: Program;
  readonly patterns: Patterns;
  readonly extractor?: ElogExtractor;
  readonly pages: readonly DraftPage[];
  private readonly bases = new Map<DraftPage, InstanceBase | undefined>();

  constructor(
    readonly source: WrapperSource,
    pages: readonly DraftPage[],
    private readonly reading?: Reading,
    /** All pages that the workbench has read, open or not. */
    readonly seen: readonly OpenPage[] = [],
  ) {
    const program = parseElog(source);
    this.extractor = program.rules.length > 0 ? compileElog(source, source.ontologyWords) : undefined;
    this.program = this.extractor?.program ?? program;
    this.patterns = this.extractor?.patterns ?? new Patterns(program);
    this.pages = pages.filter(({ pattern }) => this.patterns.find(pattern));
  }

  get text(): string {
    return this.source.text;
  }

  /** The text to add rules to. */
  get begunText(): string {
    return this.text.trim() ? this.text : `@version ${ELOG_VERSION}\n`;
  }

  get browser(): Value | undefined {
    return directivesOf(this.program, 'browser')[0]?.value;
  }

  get loading(): Loading {
    const { source, extractor, browser, reading } = this;
    // A parameter with no default must not keep a page from opening.
    const parameters = new Map([...(extractor?.parameters ?? [])].filter(([, value]) => value !== undefined));
    const encoding = directivesOf(this.program, 'encoding')[0]?.name.text;
    return { reading, wrapper: { source, extractor: { request: extractor?.request, parameters, browser, encoding } } };
  }

  /** The patterns whose instances are the records. None, where each page is one record. */
  get records(): Pattern[] {
    return [...(this.extractor?.shape.record ?? [])].filter(({ name }) => name !== DOCUMENT);
  }

  with(text: string): Draft {
    return new Draft({ ...this.source, text }, this.pages, this.reading, this.seen);
  }

  /** Does work that the user waits for, within its time. */
  live<Result>(work: () => Result): Result {
    return withTimeLimit(LIVE_SECONDS, this.source.file, work);
  }

  /** Only the first rule names the page to start from. */
  startAt({ page }: DraftPage): string | undefined {
    return this.program.rules.length === 0 ? startAddressOf(page, this.source.file) : undefined;
  }

  pattern(name: string): Pattern {
    const pattern = this.patterns.find(name);
    if (pattern) return pattern;
    throw notFound('pattern', name);
  }

  /** Where a pattern finds the link to the next page, the pattern of those pages. */
  pageTurnedBy({ name, rules, hidden, options }: Pattern): string | undefined {
    const loading = this.program.rules.find((rule) => fetches(rule) && rule.parent.pattern.text === name);
    const page = loading?.head.pattern.text;
    const leadsOn = page === DOCUMENT || rules.some(({ parent }) => parent.pattern.text === page);
    return hidden && options.count !== 'many' && leadsOn ? page : undefined;
  }

  freeNames(less: readonly string[] = []): PatternNames {
    return new PatternNames(this.patterns.all.map(({ name }) => name).filter((name) => !less.includes(name)));
  }

  pageOf({ page: id, node }: Pick): DraftPage {
    const open = this.pages.find((page) => page.id === id);
    if (!open) throw notFound('open page', id);
    checkNode(open.page.tree, node);
    return open;
  }

  baseOf(open: DraftPage): InstanceBase | undefined {
    return remember(this.bases, open, () => this.extractor?.instancesOn(open.page, { pattern: open.pattern }).base);
  }

  /** The instances that reach the output, in document order: of a field that takes one value, the first. */
  instancesOf(name: string, open: DraftPage): Instance[] {
    const pattern = this.pattern(name);
    const facts = this.baseOf(open)?.relations[pattern.id]!.facts ?? [];
    const byHolder = new Map<Instance, Fact[]>();
    for (const fact of facts.toSorted((a, b) => compareRegions(a.instance.region, b.instance.region))) {
      remember(byHolder, visibleAbove(fact), () => []).push(fact);
    }
    const chosen = [...byHolder.values()].flatMap((group) => applyChoices(group, ({ rule }) => ({ pattern, rule })));
    return [...new Set(chosen.map(({ instance }) => instance))];
  }
}

/** The instance whose fields an instance is among. */
export function visibleAbove({ parent }: Fact): Instance {
  let holder = parent;
  while (holder.pattern.hidden && holder.fact && holder.fact.parent !== holder) holder = holder.fact.parent;
  return holder;
}

/** Whether a node of the page is, or lies in, an instance. */
export function holds({ region }: Instance, node: NodeId): boolean {
  return region.scope.id === 0 && region.first <= node && node < region.end;
}
