import { escapeXml, xmlName } from '../../page/markup.js';
import { xpathOf } from '../../page/node-path.js';
import type { Page } from '../../page/page.js';
import { textOf } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import { originOf } from '../../records/origin.js';
import type { Column, DataRecord } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import { placeAt, type Source } from '../../syntax/source.js';
import { looseModel, type XmlModel } from '../declarations/xml-model.js';
import { MOST_SAMPLES, type Extraction, type ExtractOptions, type RuleOutcome, type RuleReport } from '../extractor.js';
import { OnePageExtractor, type OnePageContent } from '../one-page.js';
import { compileTmnf, type Marking } from './evaluate.js';
import { toTmnf } from './rewrite.js';
import { parseMonadic, type Atom, type Program } from './syntax.js';
import type { Tmnf } from './tmnf.js';

interface Answer {
  readonly node: NodeId;
  readonly head: Atom;
}

/** The paper's output tree: the marked nodes, named by their predicates, each under the nearest marked ancestor. */
function outputTreeOf(tree: Tree, answers: readonly Answer[]): string {
  const open: Answer[] = [];
  let xml = '<document>';
  const closeBefore = (node: NodeId): void => {
    while (open.length > 0 && tree.end[open.at(-1)!.node]! <= node) xml += `</${xmlName(open.pop()!.head.name)}>`;
  };
  answers.forEach((answer, index) => {
    closeBefore(answer.node);
    open.push(answer);
    const isInnermost = (answers[index + 1]?.node ?? tree.size) >= tree.end[answer.node]!;
    xml += `<${xmlName(answer.head.name)}>${isInnermost ? escapeXml(textOf(tree, answer.node)) : ''}`;
  });
  closeBefore(tree.size);
  return `${xml}</document>`;
}

function firstHeadsOf({ rules }: Program): Atom[] {
  const heads = new Map(rules.toReversed().map(({ head }) => [head.name, head]));
  return [...heads.values()].sort((a, b) => a.start - b.start);
}

export class MonadicExtractor extends OnePageExtractor {
  readonly columns: readonly Column[] = ['predicate', 'node', 'text', 'xpath'].map((name) => ({
    name,
    type: 'text',
    many: false,
  }));
  readonly program: Program;
  readonly tmnf: Tmnf;
  /** The first head of each predicate that is part of the output. */
  readonly heads: readonly Atom[];
  readonly mark: (tree: Tree) => Marking;
  private readonly ruleNames = new Map<Atom, string>();

  constructor(source: Source) {
    super();
    this.program = parseMonadic(source);
    this.tmnf = toTmnf(this.program);
    this.mark = compileTmnf(this.tmnf);
    const hidden = new Set(this.program.hidden.map(({ name }) => name));
    this.heads = firstHeadsOf(this.program).filter(({ name }) => !hidden.has(name));
  }

  evaluate(page: Page, { xml, provenance }: ExtractOptions & { xml?: boolean }): Extraction<OnePageContent> {
    const marking = this.mark(page.tree);
    const byHead = this.heads.map((head) =>
      marking.nodesOf(this.tmnf.named(head.name)).map((node) => ({ node, head })),
    );
    const answers = byHead.flat().sort((a, b) => a.node - b.node);
    return {
      source: page.source,
      content: xml
        ? outputTreeOf(page.tree, answers)
        : answers.map((answer) => this.recordOf(page, answer, provenance)),
      links: [],
      problems: [],
      outcomes: byHead.map(({ length }) => ({ matches: length, stepsPassed: 0 })),
    };
  }

  /** A report for each predicate, since its rules mark nodes together. */
  explain(page: Page | undefined): RuleReport[] {
    const marking = page && this.mark(page.tree);
    return firstHeadsOf(this.program).map(({ name, start }) => {
      const nodes = marking?.nodesOf(this.tmnf.named(name));
      const samples = nodes?.slice(0, MOST_SAMPLES).map((node) => textOf(page!.tree, node)) ?? [];
      return {
        line: placeAt(this.program.source, start).line!,
        text: name,
        matches: nodes?.length,
        steps: [],
        samples,
      };
    });
  }

  xmlModel(): XmlModel {
    const children = this.heads.map(({ name }) => xmlName(name));
    return looseModel([
      { name: 'document', attributes: [], children, hasText: false },
      ...children.map((name) => ({ name, attributes: [], children, hasText: true })),
    ]);
  }

  silentRules(outcomes: readonly RuleOutcome[]): Problem[] {
    return this.heads
      .filter((_, index) => outcomes[index]?.matches === 0)
      .map(({ name, start }) => ({
        code: 'no-match',
        at: placeAt(this.program.source, start),
        cause: `"${name}" holds at no node`,
        remedy: 'See what each predicate marks with wrapsmith explain',
      }));
  }

  private recordOf(page: Page, { node, head }: Answer, provenance: boolean | undefined): DataRecord {
    const { tree, source: _source } = page;
    const text = textOf(tree, node);
    const record: DataRecord = {
      predicate: head.name,
      node: tree.name(node),
      text,
      xpath: xpathOf(tree, node),
      _source,
    };
    if (!provenance) return record;
    const { source } = this.program;
    if (!this.ruleNames.has(head)) this.ruleNames.set(head, `${source.file}:${placeAt(source, head.start).line}`);
    record._provenance = { text: { ...originOf(page, node, text), rule: this.ruleNames.get(head) } };
    return record;
  }
}
