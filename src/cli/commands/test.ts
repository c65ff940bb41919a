import type { Command } from 'commander';
import { test, type TestOptions } from '../../commands/test.js';
import { formatOf } from '../../formats/target.js';
import { reportRows, reportText, reportXml } from '../../records/accuracy/print.js';
import type { AccuracyReport } from '../../records/accuracy/report.js';
import { fraction } from '../flags.js';
import { harvestOptions } from '../harvest-options.js';
import { addOutputOptions, addValueOptions, emit, emitText, type OutputFlags, type ValueFlags } from '../output.js';
import { addPageOptions, pageOptionsOf, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags
  extends
    OutputFlags,
    ValueFlags,
    PageFlags,
    Pick<TestOptions, 'domain' | 'fields' | 'schema' | 'ontology' | 'rules' | 'confidence' | 'relevance'> {
  readonly atLeast?: number;
  readonly primitives?: string;
}

const EXAMPLES = `
It exits with 1 unless every value is correct, or the accuracy reaches --at-least.

Examples:
  wrapsmith run examples/shop.elog examples/shop/page-1.html -o expected.json
  wrapsmith test examples/shop.elog expected.json
  wrapsmith test harvest expected.csv --domain product --at-least 0.9`;

export function define(command: Command): void {
  command
    .argument('<wrapper>', 'an .elog, .w4f, .mdl or .kb file, or the word harvest')
    .argument('<expected>', 'the right records: examples, or the saved output of a run')
    .argument('[page...]', 'the pages of a whole run (default: each page that the records name)')
    .option('--at-least <accuracy>', 'pass from this accuracy, such as 0.9', fraction)
    .option('--primitives <file>', 'for a knowledge base: a JavaScript module with procedures');
  addValueOptions(addOutputOptions(command));
  for (const option of harvestOptions()) command.addOption(option.helpGroup('Testing a harvest:'));
  addPageOptions(command).addHelpText('after', EXAMPLES).action(act);
}

async function act(wrapper: string, expected: string, pages: string[], flags: Flags): Promise<void> {
  const { raw, locale, domain, fields, schema, ontology, rules, confidence, relevance } = flags;
  const format = formatOf(flags);
  const report = await test(wrapper, expected, {
    ...pageOptionsOf(flags),
    ...{ raw, locale, domain, fields, schema, ontology, rules, confidence, relevance, pages },
    primitives: flags.primitives,
    // The pages that a test leaves out on purpose need no summary.
    monitor: undefined,
  });
  if (format === 'table') await emitText(reportText(report), flags);
  else if (format === 'json') await emitText(`${JSON.stringify(report, null, 2)}\n`, flags);
  else if (format === 'xml') await emitText(reportXml(report), flags);
  else await emit(reportRows(report), flags);
  const cause = failureOf(report, flags.atLeast);
  if (cause !== undefined) terminal.fail({ code: 'test-failed', at: { file: expected }, cause });
}

function failureOf({ accuracy, perfect, fields, unexpected }: AccuracyReport, atLeast?: number): string | undefined {
  if (atLeast !== undefined) return accuracy < atLeast ? `the accuracy is ${accuracy}, below ${atLeast}` : undefined;
  if (perfect) return undefined;
  const wrong = fields
    .filter(({ correct, of }) => correct < of)
    .map(({ field, correct, of }) => `${of - correct} of ${of} in "${field}"`);
  const faults = [
    wrong.length > 0 && `some values differ: ${wrong.join(', ')}`,
    unexpected.length > 0 &&
      `${unexpected.length} of the records found ${unexpected.length === 1 ? 'is' : 'are'} not expected`,
  ];
  return faults.filter(Boolean).join('; ');
}
