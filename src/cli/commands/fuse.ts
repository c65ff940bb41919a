import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { formatOf } from '../../formats/target.js';
import { describeChange, describeDoubtfulPair, disputesOf, MOST_LISTED } from '../../integrate/fuse/explain.js';
import { STRATEGY_NAMES, type Strategy } from '../../integrate/fuse/settle.js';
import { traceText, type FusionTrace } from '../../integrate/fuse/trace.js';
import { fuse, type FuseOptions } from '../../commands/fuse.js';
import { collect } from '../../records/record.js';
import { recordsToXml } from '../../records/schema/xml.js';
import { quote, UsageError } from '../../syntax/problem.js';
import { fraction, nameList, pairs, repeated } from '../flags.js';
import { addOutputOptions, addValueOptions, emit, emitText, type OutputFlags } from '../output.js';
import { collectGarbageSooner } from '../heap.js';
import { terminal } from '../terminal.js';
import { importFunctions } from '../../syntax/user-module.js';

interface Flags extends OutputFlags, Omit<FuseOptions, 'strategy'> {
  readonly strategy?: readonly string[];
  readonly trace?: string;
  readonly why?: boolean;
}

function trustLevels(text: string, earlier: Readonly<Record<string, number>> = {}): Record<string, number> {
  const [source, level] = Object.entries(pairs(text))[0]!;
  return { ...earlier, [source]: fraction(level) };
}

export function define(command: Command): void {
  command
    .argument('<file...>', 'the sources: CSV, xlsx, JSON, JSON Lines or SQLite')
    .option('--key <fields>', 'merge rows that agree in these fields, such as shop,sku', nameList)
    .option('--match <fields>', 'merge rows that are similar in these fields, the name first', nameList)
    .option('--threshold <number>', 'the confidence from which similar rows merge (default: 0.5)', fraction)
    .option('--schema <file>', 'an XSD or DTD that types the fields; its required ones are the key')
    .option('--ontology <file>', 'synonyms of columns and values, in Turtle or RDF/XML')
    .option('--map <column=field>', 'read a differently named column as this field', pairs)
    .option('--trust <source=number>', 'how far to trust a file or site, from 0 to 1 (default: 0.5)', trustLevels)
    .option('--strategy <[field=]name>', 'trust (default), majority, recency or a JavaScript module', repeated)
    .option('--updated <column>', 'the column that dates each row, for recency')
    .option('--why', 'instead of the records, list the disputed values and why each won')
    .option('--trace <file>', 'save every decision, rejection and doubtful pair as JSON')
    .option('--since <file>', 'say what has changed since this earlier trace')
    .option('--encoding <name>', 'the encoding of text files (default: UTF-8)');
  addOutputOptions(addValueOptions(command))
    .addHelpText(
      'after',
      '\nExample:\n  wrapsmith fuse city.csv guide.xlsx --match name,street --trust city.csv=0.9 -o all.csv',
    )
    .action(action);
}

async function action(files: string[], flags: Flags): Promise<void> {
  collectGarbageSooner();
  const format = formatOf(flags);
  // A job that is repeated reads and writes one trace, which its first run does not have yet.
  const isFirstRun = flags.since !== undefined && flags.since === flags.trace && !existsSync(flags.since);
  const since = isFirstRun ? undefined : flags.since;
  const { strategy, strategies } = await strategiesOf(flags);
  const fusion = await fuse(files, { ...flags, since, strategy, strategies, reporter: terminal });
  const { schema, records, trace } = fusion;
  if (flags.why) {
    const disputes = disputesOf(trace);
    const rows = await collect(disputes.records);
    if (rows.length > 0) await emit({ ...disputes, records: rows }, flags);
    else terminal.inform('The sources agree on every value.');
  } else if (schema && format === 'xml' && records.length > 0) await emitText(recordsToXml(schema, records), flags);
  else await emit(fusion, flags);
  if (flags.trace !== undefined) await writeFileAtomically(flags.trace, traceText(trace));
  summarise(trace, flags);
}

async function strategiesOf({ strategy = [] }: Flags): Promise<Pick<FuseOptions, 'strategy' | 'strategies'>> {
  const byField = new Map<string, Strategy>();
  let general: Strategy | undefined;
  for (const text of strategy) {
    const at = text.lastIndexOf('=');
    const chosen = await strategyNamed(text.slice(at + 1));
    if (at < 0) general = chosen;
    else byField.set(text.slice(0, at), chosen);
  }
  return { strategy: general, strategies: Object.fromEntries(byField) };
}

async function strategyNamed(name: string): Promise<Strategy> {
  const builtIn = STRATEGY_NAMES.find((known) => known === name.toLowerCase());
  if (builtIn) return builtIn;
  const remedy = `Use ${STRATEGY_NAMES.join(', ')} or a .mjs file whose default export is a function`;
  const own = /\.[cm]?js$/i.test(name) ? (await importFunctions<Strategy>(name, remedy)).default : undefined;
  if (own) return own;
  throw new UsageError({ code: 'bad-strategy', cause: `${quote(name)} is no strategy`, remedy });
}

function summarise({ records, rejected, doubtful, changes }: FusionTrace, flags: Flags): void {
  const list = (heading: string, lines: readonly string[]): void => {
    const rest = lines.length - MOST_LISTED;
    const more = rest > 0 ? [`… and ${rest} more, which ${flags.trace ?? '--trace FILE'} lists`] : [];
    if (lines.length > 0) terminal.inform([heading, ...lines.slice(0, MOST_LISTED), ...more].join('\n  '));
  };
  list('Doubtful pairs, which --threshold decides:', doubtful.map(describeDoubtfulPair));
  if (changes?.length === 0) terminal.inform('Nothing has changed.');
  list('Changes:', changes?.map(describeChange) ?? []);
  const rowCount = [...records, ...rejected].reduce((sum, { rows }) => sum + rows.length, 0);
  const disputed = records.flatMap(({ fields }) => Object.values(fields)).filter(({ conflict }) => conflict);
  terminal.inform(
    `Rows: ${rowCount}. Records: ${records.length}. Rejected: ${rejected.length}. Disputed values: ${disputed.length}.`,
  );
}
