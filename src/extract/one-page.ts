import type { RequestTemplate } from '../fetch/request.js';
import type { Page } from '../page/page.js';
import type { Column, DataRecord } from '../records/record.js';
import type { Problem } from '../syntax/problem.js';
import type { XmlModel } from './declarations/xml-model.js';
import type { Extraction, EvaluateOptions, Extractor, WrapperExtractor, RuleOutcome, RuleReport } from './extractor.js';

type Warn = (problem: Problem) => void;

/** An extractor that follows no links. `read` gives a page's records, and anything else that its command wants. */
export function onePageExtractor(
  about: Pick<Extractor, 'columns' | 'isLocal' | 'isTimed' | 'newPartOf'> & { readonly key?: readonly string[] },
  read: (page: Page, options: EvaluateOptions, warn: Warn) => { readonly records: DataRecord[] },
): Extractor {
  const ownRecords = ({ content }: Extraction): DataRecord[] => (content as ReturnType<typeof read>).records;
  return {
    ...about,
    key: about.key ?? [],
    follows: { roots: false, nested: false },
    evaluate(page, options) {
      const problems: Problem[] = [];
      const content = read(page, options, (problem) => problems.push(problem));
      return { source: page.source, content, links: [], problems, outcomes: [] };
    },
    ownRecords,
    async *records(root) {
      yield* ownRecords(root);
    },
  };
}

/** What a page gave a wrapper: its records, or its XML if that was asked for. */
export type OnePageContent = DataRecord[] | string;

/** What the languages that follow no links have in common. */
export abstract class OnePageExtractor implements WrapperExtractor {
  abstract readonly columns: readonly Column[];
  readonly key: readonly string[] = [];
  readonly follows = { roots: false, nested: false };
  parameters: ReadonlyMap<string, string | undefined> = new Map();
  request: RequestTemplate | undefined;

  abstract evaluate(page: Page, options: EvaluateOptions): Extraction<OnePageContent>;
  abstract explain(page: Page | undefined): RuleReport[];
  abstract xmlModel(): XmlModel;
  abstract silentRules(outcomes: readonly RuleOutcome[]): Problem[];

  ownRecords({ content }: Extraction): DataRecord[] {
    return content as DataRecord[];
  }

  async *records(root: Extraction): AsyncIterable<DataRecord> {
    yield* this.ownRecords(root);
  }

  async toXml({ content }: Extraction): Promise<string> {
    return content as string;
  }
}
