import type { RequestTemplate } from '../../fetch/request.js';
import { placeholdersOf } from '../../fetch/template.js';
import { keepAlive } from '../../page/memory.js';
import type { Page } from '../../page/page.js';
import type { NodeId } from '../../page/tree.js';
import { collect, type Column, type DataRecord, type Value } from '../../records/record.js';
import { UsageError, type Problem } from '../../syntax/problem.js';
import { placeAt, type Source } from '../../syntax/source.js';
import { suggest } from '../../syntax/suggest.js';
import type { XmlModel } from '../declarations/xml-model.js';
import type { EvaluateOptions, Extraction, Follow, RuleOutcome, RuleReport, WrapperExtractor } from '../extractor.js';
import { outcomeOf, reportOf, silentRules } from './diagnostics.js';
import { evaluate, type RuleRun, type Stratum } from './evaluate.js';
import { extentOf } from './extent.js';
import { hostOf, InstanceBase } from './instance-base.js';
import { compareRegions } from './matching/order.js';
import { following, Need } from './output/holes.js';
import { readLabels, readThread } from './output/implied.js';
import { Unfolding, type Content } from './output/items.js';
import { walkRecords } from './output/records.js';
import { originIn, readValues } from './output/values.js';
import { walkXml, xmlModelOf } from './output/xml.js';
import { checkProgram } from './program/checks.js';
import { conceptsOf, type OntologyWords } from './program/concepts.js';
import { onlyWalks } from './program/cost.js';
import { fetches, Patterns, type Pattern } from './program/patterns.js';
import { shapeOf, type Shape } from './program/shape.js';
import { strataOf } from './program/strata.js';
import { keepTestsOf, type KeepTest } from './rules/comparisons.js';
import { RuleContext, type ProgramContext } from './rules/goal.js';
import { referencesOf } from './rules/predicates.js';
import { checkParameters } from './rules/requests.js';
import { compileRule, type CompiledRule } from './rules/rule.js';
import { directivesOf, DOCUMENT, type Program } from './syntax/ast.js';
import { parseElog } from './syntax/parser.js';

function compileStrata(program: Program, context: ProgramContext): Stratum[] {
  const { patterns } = context;
  const groups = strataOf(program, patterns, (rule) => referencesOf(context, rule));
  return [...groups, [patterns.document]].map((group) => {
    const isInGroup = (name: string): boolean => name !== DOCUMENT && group.some((pattern) => pattern.name === name);
    const rules = group.flatMap((pattern) => pattern.rules);
    return {
      rules: rules.map((rule) => compileRule(new RuleContext(context, rule, isInGroup), program.rules.indexOf(rule))),
      isRecursive: rules.some((rule) =>
        [rule.parent.pattern, ...referencesOf(context, rule).map(({ name }) => name)].some(({ text }) =>
          isInGroup(text),
        ),
      ),
    };
  });
}

function startRequestOf(program: Program, context: ProgramContext): RequestTemplate | undefined {
  const [directive] = directivesOf(program, 'request');
  const address = program.rules.find((rule) => rule.startAddress)?.startAddress;
  if (directive) checkParameters(context, placeholdersOf(directive.request), directive);
  if (address) checkParameters(context, placeholdersOf({ url: address.text }), address);
  return address ? { url: address.text, ...directive?.request } : directive?.request;
}

function furtherStartsOf(program: Program, context: ProgramContext): string[] {
  const addresses = directivesOf(program, 'also')[0]?.addresses ?? [];
  for (const address of addresses) checkParameters(context, placeholdersOf({ url: address.text }), address);
  return addresses.map(({ text }) => text);
}

export class ElogExtractor implements WrapperExtractor {
  readonly program: Program;
  readonly patterns: Patterns;
  readonly shape: Shape;
  /** In program order. */
  readonly rules: readonly CompiledRule[];
  readonly columns: readonly Column[];
  readonly key: readonly string[];
  readonly parameters: ReadonlyMap<string, string | undefined>;
  readonly request: RequestTemplate | undefined;
  readonly also: readonly string[];
  readonly encoding: string | undefined;
  readonly browser: Value | undefined;
  readonly fingerprint: Value | undefined;
  readonly follows: WrapperExtractor['follows'];
  readonly listPatterns: ReadonlySet<string>;
  readonly onlyWalks: boolean;
  readonly filtersRecords: boolean;
  /** For the fields with the option `keep`. */
  readonly keepTests: ReadonlyMap<Pattern, KeepTest>;
  private readonly strata: readonly Stratum[];
  /** The patterns whose instances give values. */
  private readonly toRead: ReadonlySet<Pattern>;
  private readonly ruleNames: readonly string[];

  constructor(program: Program, ontologyWords: OntologyWords) {
    const { source } = program;
    const patterns = new Patterns(program);
    checkProgram(program, patterns);
    const parameters = new Map(
      directivesOf(program, 'param').map((parameter) => [parameter.name.text, parameter.default]),
    );
    const context = { source, patterns, parameters, concepts: conceptsOf(program, ontologyWords) };
    this.program = program;
    this.patterns = patterns;
    this.parameters = parameters;
    this.strata = compileStrata(program, context);
    this.rules = this.strata.flatMap(({ rules }) => rules).sort((a, b) => a.index - b.index);
    this.ruleNames = program.rules.map(({ start }) => `${source.file}:${placeAt(source, start).line}`);
    this.shape = shapeOf(program, patterns);
    this.toRead = new Set([...this.shape.valued, ...patterns.all.filter(({ isThread }) => isThread)]);
    this.keepTests = keepTestsOf(program, patterns.all, this.shape.valued);
    const recordRules = [...this.shape.record].flatMap(({ name, rules }) => (name === DOCUMENT ? [] : rules));
    this.filtersRecords = this.keepTests.size > 0 || recordRules.some(({ conditions }) => conditions.length > 0);
    this.columns = this.shape.columns;
    this.listPatterns = this.shape.recordPages;
    this.key = this.shape.key;
    this.request = startRequestOf(program, context);
    this.also = furtherStartsOf(program, context);
    this.encoding = directivesOf(program, 'encoding')[0]?.name.text;
    this.browser = directivesOf(program, 'browser')[0]?.value;
    this.fingerprint = directivesOf(program, 'fingerprint')[0]?.value;
    this.onlyWalks = onlyWalks(program) && !this.strata.some(({ isRecursive }) => isRecursive);
    this.follows = {
      roots: patterns.document.rules.length > 0,
      nested: program.rules.some((rule) => fetches(rule) && rule.head.pattern.text !== DOCUMENT),
    };
  }

  /** The instance base of a page, and how each rule fared on it. */
  instancesOn(
    page: Page,
    { pattern = DOCUMENT, params = {}, locale }: EvaluateOptions = {},
  ): { base: InstanceBase; runs: RuleRun[] } {
    const valueOf = (name: string): string | undefined =>
      Object.hasOwn(params, name) ? params[name] : this.parameters.get(name);
    const base = new InstanceBase(page, this.patterns.all, this.patternNamed(pattern), valueOf, locale);
    const runs = evaluate(this.strata, base);
    keepAlive('elog', runs, page.length);
    return { base, runs };
  }

  /** The node of each instance of a pattern, in document order: for a run its first, for text the one that holds it. */
  matches(page: Page, pattern: string, options?: EvaluateOptions): NodeId[] {
    const { instances } = this.instancesOn(page, options).base.relations[this.patternNamed(pattern).id]!;
    return instances
      .map(({ region }) => region)
      .sort(compareRegions)
      .map((region) => hostOf(region).first);
  }

  evaluate(page: Page, options: EvaluateOptions): Extraction<Content> {
    const { raw = false, provenance = false } = options;
    const { base, runs } = this.instancesOn(page, options);
    const hasChoices = this.patterns.all.some(({ options: { fallback, count } }) => fallback || count === 'one');
    const unfolding = new Unfolding(base, this.patterns.all, this.toRead, hasChoices);
    keepAlive('unfolding', unfolding, page.length);
    const { entries, links, unread } = unfolding;
    for (const pattern of this.toRead) {
      const column = unread[pattern.id]!;
      if (pattern.isThread) readThread(column);
      if (!this.shape.valued.has(pattern)) continue;
      const labelled = pattern.options.labels ? readLabels(pattern, column, page, options) : undefined;
      if (!labelled) readValues(pattern, column, page, options);
      const verdicts = this.keepTests.get(pattern)?.(column.regions, page, options.locale);
      verdicts?.forEach((passes, index) => (column.items[index]!.passes = passes));
      for (const { items, regions } of provenance ? (labelled ?? [column]) : []) {
        for (const [index, item] of items.entries())
          item.origin = originIn(regions[index]!, this.ruleNames[item.rule] ?? this.program.source.file);
      }
    }
    return {
      source: page.source,
      content: { entries, raw, provenance },
      links,
      problems: base.problems,
      outcomes: runs.map(outcomeOf),
      extent: extentOf(base, this.shape, this.patterns.all),
    };
  }

  records(root: Extraction, follow: Follow, warn: (problem: Problem) => void): AsyncIterable<DataRecord> {
    return following(walkRecords(root, this.patterns, this.shape, warn), follow);
  }

  ownRecords(root: Extraction, warn: (problem: Problem) => void): DataRecord[] {
    return [...walkRecords(root, this.patterns, this.shape, warn)].filter(
      (step): step is DataRecord => !(step instanceof Need),
    );
  }

  async toXml(root: Extraction, follow: Follow): Promise<string> {
    return (await collect(following(walkXml(root, this.patterns), follow))).join('');
  }

  explain(page: Page | undefined, options: EvaluateOptions): RuleReport[] {
    const runs = page && this.instancesOn(page, options).runs;
    return this.rules.map((compiled) => {
      const parent = this.patterns.named(compiled.rule.parent.pattern);
      const isLinked = parent !== this.patterns.document && parent.rules.every(fetches);
      return reportOf(this.program.source, compiled, isLinked, runs?.[compiled.index]);
    });
  }

  xmlModel(): XmlModel {
    return xmlModelOf(this.patterns, this.shape);
  }

  silentRules(outcomes: readonly RuleOutcome[]): Problem[] {
    return silentRules(this.program.source, this.rules, outcomes);
  }

  private patternNamed(name: string): Pattern {
    const pattern = this.patterns.find(name);
    if (pattern) return pattern;
    const at = { file: this.program.source.file };
    throw new UsageError({
      code: 'unknown-pattern',
      at,
      cause: `there is no pattern "${name}"`,
      remedy: suggest(
        name,
        this.patterns.all.map((each) => each.name),
      ),
    });
  }
}

export function compileElog(source: Source, ontologyWords: OntologyWords = {}): ElogExtractor {
  return new ElogExtractor(parseElog(source), ontologyWords);
}
