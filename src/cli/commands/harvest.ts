import type { Command } from 'commander';
import type { PageTrace } from '../../extract/harvest/trace.js';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { openHarvest, type RequestOptions } from '../../commands/harvest.js';
import { formatOf } from '../../formats/target.js';
import { missingFields } from '../../records/clean/accept.js';
import type { DataRecord } from '../../records/record.js';
import type { Schema } from '../../records/schema/schema.js';
import { recordValidator } from '../../records/schema/validate.js';
import { recordsToXml } from '../../records/schema/xml.js';
import { harvestOptions } from '../harvest-options.js';
import { addCrawlOptions, crawlOptionsOf, emitRun, type CrawlFlags } from '../crawl.js';
import { addValueOptions, emit, emitText, type OutputFlags } from '../output.js';
import { PAGES_HELP } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags extends CrawlFlags, RequestOptions {
  readonly confidence?: number;
  readonly relevance?: number;
  readonly save?: string;
  readonly trace?: string;
}

export function define(command: Command): void {
  for (const option of harvestOptions()) command.addOption(option);
  command
    .argument('<page...>', PAGES_HELP)
    .option('--trace <file>', "save each value's rule and rivals, and each rejection, as JSON")
    .option('--save <file>', 'save what was found on the site as an Elog wrapper');
  addCrawlOptions(addValueOptions(command))
    .addHelpText(
      'after',
      '\nExample:\n  wrapsmith harvest --domain product https://example.org/lamp https://example.com/p/17',
    )
    .action(action);
}

async function action(pages: string[], flags: Flags): Promise<void> {
  const { domain, fields, schema, ontology, rules, confidence, relevance, save } = flags;
  const traces: PageTrace[] = [];
  const opened = await openHarvest(pages, {
    ...crawlOptionsOf(flags),
    ...{ domain, fields, schema, ontology, rules, confidence, relevance, save },
    onTrace: flags.trace === undefined ? undefined : (trace) => traces.push(trace),
  });
  const isOwnXml = formatOf(flags) === 'xml' && opened.schema.grammar && !flags.raw;
  await emitRun(
    opened.run,
    flags,
    isOwnXml ? (records, target) => emitValidXml(opened.schema, records, target) : undefined,
  );
  await opened.saveWrapper();
  if (flags.trace !== undefined)
    await writeFileAtomically(flags.trace, `${JSON.stringify({ version: 1, pages: traces }, null, 2)}\n`);
}

/** Writes the request's own elements, and only those that are valid against it. */
async function emitValidXml(schema: Schema, records: AsyncIterable<DataRecord>, flags: OutputFlags): Promise<void> {
  const validate = await recordValidator(schema);
  const valid: DataRecord[] = [];
  for await (const record of records) {
    const missing = missingFields(schema.fields, record);
    const fault = missing.length > 0 ? `it lacks the required ${missing.join(' and ')}` : validate(record);
    if (fault === undefined) valid.push(record);
    else
      terminal.warn({
        code: 'rejected-record',
        at: { file: String(record._source) },
        cause: `a record was left out, because ${fault}`,
        remedy: 'Write JSON to see it',
      });
  }
  if (valid.length > 0) await emitText(recordsToXml(schema, valid), flags);
  else await emit({ columns: [], records: [] }, flags);
}
