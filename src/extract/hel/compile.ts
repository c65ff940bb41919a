import { placeholdersOf } from '../../fetch/template.js';
import type { Page } from '../../page/page.js';
import { originOf } from '../../records/origin.js';
import {
  setField,
  type Column,
  type DataRecord,
  type Origin,
  type Provenance,
  type Value,
} from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import { Scanner } from '../../syntax/scanner.js';
import { placeAt, type Source } from '../../syntax/source.js';
import { readColumn } from '../../values/column.js';
import type { ValueShape } from '../declarations/record-types.js';
import type { XmlModel } from '../declarations/xml-model.js';
import type { Extraction, ExtractOptions, RuleOutcome, RuleReport } from '../extractor.js';
import { OnePageExtractor, type OnePageContent } from '../one-page.js';
import { compileRule, type CompiledRule, type Walk } from './evaluate.js';
import { parseW4f, type W4fFile } from './file.js';
import { Fitter } from './fit.js';
import { leavesOf, nslOf, type Found, type Leaf, type Nsl } from './nsl.js';
import { columnsOf, rowsOf, rowTemplateOf, shapeOf, valueOf, type ReadLeaf } from './objects.js';
import { branchesOf, outcomeOf, reportOf, silentBranches, type Branch } from './outcomes.js';
import { parseRule } from './syntax.js';
import { impliedTemplate, type Template } from './template.js';
import { impliedModelOf, modelOf, xmlOf } from './xml.js';

function walkOver({ tree }: Page): Walk {
  return { tree, bindings: new Map(), reached: new Set() };
}

export class W4fExtractor extends OnePageExtractor {
  readonly source: Source;
  readonly columns: readonly Column[];
  private readonly branches: readonly Branch[];
  private readonly file: W4fFile;
  private readonly rules: readonly CompiledRule[];
  /** Several rules act as one fork, and so does one with a name, unless a template takes its result. */
  private readonly isFork: boolean;
  private readonly forObjects: Template;
  private readonly forRow: ReturnType<typeof rowTemplateOf>;
  private readonly model: XmlModel;

  constructor(source: Source) {
    super();
    const file = parseW4f(source);
    const written = file.schema ?? file.mapping;
    this.source = source;
    this.file = file;
    this.rules = file.rules.map((rule) => compileRule(source, rule));
    this.branches = file.rules.flatMap(branchesOf);
    this.isFork = file.rules.length > 1 || (!written && file.rules[0]!.name !== undefined);
    this.forObjects = written ?? impliedTemplate(this.rules, this.isFork);
    this.forRow = rowTemplateOf(this.forObjects);
    this.columns = columnsOf(this.forRow);
    this.model = file.mapping ? modelOf(source, file.mapping) : impliedModelOf(this.forObjects);
    this.request = file.request;
    this.parameters = new Map(placeholdersOf(file.request ?? {}).map((name) => [name, undefined]));
  }

  /** The type of a record, less its `_source`. It is closer than `columns`, which know no lists of lists. */
  get rowShape(): ValueShape {
    return shapeOf(this.forRow);
  }

  /** The type of `value`, if the wrapper has a SCHEMA. */
  get valueShape(): ValueShape | undefined {
    return this.file.schema && shapeOf(this.file.schema);
  }

  nsl(page: Page): Nsl {
    return nslOf(this.find(walkOver(page)));
  }

  /** What SCHEMA describes, or else an object of nested string lists if all rules are named, or else the list. */
  value(page: Page, options: ExtractOptions, problems: Problem[]): Value {
    const { schema, rules } = this.file;
    const walk = walkOver(page);
    if (schema) {
      const found = this.find(walk);
      return valueOf(new Fitter(this.source, page.source), schema, found, this.reader(page, found, options, problems));
    }
    if (!rules.every(({ name }) => name)) return nslOf(this.find(walk));
    return Object.fromEntries(this.rules.map((each) => [each.rule.name!, nslOf(each.evaluate(walk))]));
  }

  evaluate(page: Page, options: ExtractOptions & { xml?: boolean }): Extraction<OnePageContent> {
    const walk = walkOver(page);
    const found = this.find(walk);
    const fitter = new Fitter(this.source, page.source);
    const problems: Problem[] = [];
    const content = options.xml
      ? xmlOf(fitter, this.file.mapping ?? this.forObjects, found)
      : this.recordsOf(page, fitter, found, this.reader(page, found, options, problems), options);
    const outcomes = this.branches.map((branch) => outcomeOf(branch, walk.reached));
    return { source: page.source, content, links: [], problems, outcomes };
  }

  explain(page: Page | undefined): RuleReport[] {
    return this.rules.map((rule) => reportOf(this.source, rule, page && walkOver(page)));
  }

  xmlModel(): XmlModel {
    return this.model;
  }

  silentRules(outcomes: readonly RuleOutcome[]): Problem[] {
    return silentBranches(this.source, this.branches, outcomes);
  }

  private find(walk: Walk): Found {
    const results = this.rules.map((rule) => rule.evaluate(walk));
    return this.isFork ? results : results[0]!;
  }

  private recordsOf(page: Page, fitter: Fitter, found: Found, read: ReadLeaf, options: ExtractOptions): DataRecord[] {
    const isEmptyPage = this.forObjects.kind !== 'list' && leavesOf(found).length === 0;
    const ruleNames = new Map<number, string>();
    return (isEmptyPage ? [] : rowsOf(fitter, this.forObjects, found)).map((row) => {
      const provenance: Provenance = {};
      const trace: ReadLeaf = (leaf, template, path) => {
        const { start, node, text } = leaf;
        if (!ruleNames.has(start)) ruleNames.set(start, `${this.source.file}:${placeAt(this.source, start).line}`);
        setField<Origin>(provenance, path.slice(0, -1), { ...originOf(page, node, text), rule: ruleNames.get(start) });
        return read(leaf, template, path);
      };
      const record = valueOf(fitter, this.forRow, row, options.provenance ? trace : read) as DataRecord;
      record._source = page.source;
      if (options.provenance) record._provenance = provenance;
      return record;
    });
  }

  /** Numbers are read a column at a time, so that they settle one spelling between them. */
  private reader(page: Page, found: Found, { raw, locale }: ExtractOptions, problems: Problem[]): ReadLeaf {
    if (raw || !this.file.schema) return ({ text }) => text;
    const columns = new Map<number, Leaf[]>();
    valueOf(new Fitter(this.source, page.source), this.file.schema, found, (leaf, { kind, start }) => {
      if (kind !== 'number') return null;
      if (!columns.has(start)) columns.set(start, []);
      return columns.get(start)!.push(leaf);
    });
    const numbers = new Map<Leaf, Value>();
    for (const leaves of columns.values()) {
      readColumn('number', leaves, { locale, language: page.language }).forEach(({ value, problem }, row) => {
        numbers.set(leaves[row]!, value as Value);
        if (problem) problems.push({ ...problem, at: { file: page.source, line: page.tree.line(leaves[row]!.node) } });
      });
    }
    return (leaf) => (numbers.has(leaf) ? numbers.get(leaf)! : leaf.text);
  }
}

/** Compiles one HEL rule, as `select` takes it. */
export function compileHel(source: Source): (page: Page) => Found {
  const scanner = new Scanner(source, '//');
  const rule = compileRule(source, parseRule(scanner));
  scanner.accept(';');
  if (!scanner.atEnd) throw scanner.unexpected('the end of the rule', 'Give one rule');
  return (page) => rule.evaluate(walkOver(page));
}
