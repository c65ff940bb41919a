import type { RequestTemplate } from '../fetch/request.js';
import type { Page } from '../page/page.js';
import type { Column, DataRecord } from '../records/record.js';
import type { Problem } from '../syntax/problem.js';
import type { XmlModel } from './declarations/xml-model.js';
import type { Extraction, ExtractOptions, Extractor, RuleOutcome, RuleReport } from './extractor.js';

/** What a page gave: its records, or its XML if that was asked for. */
export type OnePageContent = DataRecord[] | string;

/** What the languages that follow no links have in common. */
export abstract class OnePageExtractor implements Extractor {
  abstract readonly columns: readonly Column[];
  readonly key: readonly string[] = [];
  readonly follows = { roots: false, nested: false };
  parameters: ReadonlyMap<string, string | undefined> = new Map();
  request: RequestTemplate | undefined;

  abstract evaluate(page: Page, options: ExtractOptions & { xml?: boolean }): Extraction<OnePageContent>;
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
