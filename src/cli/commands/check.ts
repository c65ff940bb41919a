import type { Command } from 'commander';
import { check } from '../../commands/check.js';
import { formatOf } from '../../formats/target.js';
import type { Health } from '../../learn/health/health-check.js';
import type { Column } from '../../records/record.js';
import { addOutputOptions, emit, emitText, type OutputFlags } from '../output.js';
import { addPageOptions, pageOptionsOf, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags extends OutputFlags, PageFlags {
  readonly record?: boolean;
}

const COLUMNS: Column[] = [
  { name: 'name', many: false },
  { name: 'status', many: false },
  { name: 'cause', many: false },
  { name: 'evidence', many: true },
];
const EXAMPLES = `
It exits with 1 unless every field is healthy.

Examples:
  wrapsmith check shop.elog https://example.org/products
  wrapsmith check shop.elog saved/ --record`;

export function define(command: Command): void {
  command
    .argument('<wrapper>', 'an .elog file')
    .argument('[page...]', "the pages to check it on (default: the wrapper's own address)")
    .option('--record', 'take what it finds as right, and write the fingerprint into the wrapper');
  addPageOptions(addOutputOptions(command)).addHelpText('after', EXAMPLES).action(act);
}

async function act(wrapper: string, pages: string[], flags: Flags): Promise<void> {
  const { record } = flags;
  const health = await check(wrapper, pages, { ...pageOptionsOf(flags), record });
  if (formatOf(flags) === 'table') await emitText(reportText(health), flags);
  else {
    const records = health.fields.map(({ name, status, cause, evidence }) => ({
      name,
      status,
      cause: cause ?? null,
      evidence: [...evidence],
    }));
    await emit({ columns: COLUMNS, records }, flags);
  }
  if (health.problem) terminal.fail(health.problem);
  else terminal.inform(record ? `Recorded the fingerprint in ${wrapper}.` : `${wrapper} is healthy.`);
}

/** Evidence is too long for the cells of a table. */
function reportText({ fields }: Health): string {
  const width = Math.max(...fields.map(({ name }) => name.length));
  const lines = fields.flatMap(({ name, status, evidence }) => {
    const start = `${name.padEnd(width)}  ${status.padEnd('degraded'.length)}  `;
    return evidence.map((line, index) => `${index === 0 ? start : ' '.repeat(start.length)}${line}\n`);
  });
  return lines.join('').replace(/(?!\n)\p{Cc}/gu, '\uFFFD');
}
