import type { Command } from 'commander';
import type { PageTrace } from '../../extract/harvest/trace.js';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import type { RequestOptions } from '../../commands/harvest-request.js';
import { streamHarvest, type HarvestStream } from '../../commands/harvest.js';
import { missingFields } from '../../records/clean/accept.js';
import type { DataRecord } from '../../records/record.js';
import { recordValidator } from '../../records/schema/validate.js';
import { recordsToXml } from '../../records/schema/xml.js';
import { harvestOptions } from '../harvest-options.js';
import {
  addOutputOptions,
  addValueOptions,
  emit,
  emitText,
  formatOf,
  type OutputFlags,
  type ValueFlags,
} from '../output.js';
import { addPageOptions, pageOptionsOf, PAGES_HELP, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags extends OutputFlags, ValueFlags, PageFlags, RequestOptions {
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
  addPageOptions(addValueOptions(addOutputOptions(command)))
    .addHelpText(
      'after',
      '\nExample:\n  wrapsmith harvest --domain product https://example.org/lamp https://example.com/p/17',
    )
    .action(action);
}

async function action(pages: string[], flags: Flags): Promise<void> {
  const { domain, fields, schema, ontology, rules, confidence, relevance, save, raw, provenance, locale } = flags;
  const format = formatOf(flags);
  const traces: PageTrace[] = [];
  const stream = await streamHarvest(pages, {
    ...pageOptionsOf(flags),
    ...{ domain, fields, schema, ontology, rules, confidence, relevance, save, raw, provenance, locale },
    onTrace: flags.trace === undefined ? undefined : (trace) => traces.push(trace),
  });
  if (format === 'xml' && stream.schema.grammar && !raw) await emitValidXml(stream, flags);
  else await emit(stream, flags);
  if (flags.trace !== undefined)
    await writeFileAtomically(flags.trace, `${JSON.stringify({ version: 1, pages: traces }, null, 2)}\n`);
}

/** Writes the request's own elements, and only those that are valid against it. */
async function emitValidXml({ schema, columns, records }: HarvestStream, flags: Flags): Promise<void> {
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
  else await emit({ columns, records: [] }, flags);
}
