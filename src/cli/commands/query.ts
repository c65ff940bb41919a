import { basename } from 'node:path';
import type { Command } from 'commander';
import { formatByEnding } from '../../formats/target.js';
import { DEFAULT_MAX_ROWS } from '../../integrate/limits.js';
import {
  explainQuery,
  isXmlQl,
  query,
  suggestQueries,
  type QueryInput,
  type QueryOptions,
} from '../../commands/query.js';
import { DEFAULT_RUNS_FOLDER } from '../../store/state-folder.js';
import { UsageError } from '../../syntax/problem.js';
import { wholeNumber } from '../flags.js';
import { addOutputOptions, addValueOptions, emit, emitText, prefersXml } from '../output.js';
import type { OutputFlags, ValueFlags } from '../output.js';
import { addPageOptions, pageOptionsOf, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface Flags
  extends OutputFlags, ValueFlags, PageFlags, Pick<QueryOptions, 'goal' | 'maxRows' | 'state' | 'resume'> {
  readonly why?: boolean;
  readonly suggest?: boolean;
}

const NAMED = /^([^=:/\\?]+)=(.+)$/s;
const WRAPPER = /\.(?:elog|w4f|mdl)$/i;
const EXAMPLES = `
An input is NAME=FILE, or NAME=WRAPPER followed by its pages. A file alone goes by its own name.
--max-seconds also limits the evaluation.

Examples:
  wrapsmith query cheap.dl item=items.csv stock=stock.xlsx -o cheap.csv
  wrapsmith query cheap.dl item=examples/shop.elog examples/shop/page-1.html --why
  wrapsmith query shares.xmlql`;

export function define(command: Command): void {
  command
    .argument('<program>', 'a .dl or .xmlql file')
    .argument('[input...]', 'tables (CSV, xlsx, JSON, JSON Lines, SQLite), documents, or runs of wrappers')
    .option('--goal <name>', `the relation to give, or some rows, as in 'cheap("Lamp", _)' (default: the last rule's)`)
    .option('--why', 'instead of the rows, show how each was derived')
    .option('--suggest', 'given inputs and no program, print the rules that were used on tables like them')
    .option('--state <folder>', `where rules are remembered (default: ${DEFAULT_RUNS_FOLDER})`)
    .option('--resume', "go on with a wrapper's run from where the same command was stopped")
    .option('--max-rows <number>', `the rows that may be derived (default: ${DEFAULT_MAX_ROWS})`, wholeNumber(1));
  addPageOptions(addValueOptions(addOutputOptions(command)))
    .addHelpText('after', EXAMPLES)
    .action(act);
}

async function act(program: string, words: string[], flags: Flags): Promise<void> {
  const { raw, provenance, locale, goal, maxRows, resume, state = DEFAULT_RUNS_FOLDER } = flags;
  const options = { ...pageOptionsOf(flags), raw, provenance, locale, goal, maxRows, resume, state };
  if (flags.why || flags.suggest) refuseRecordFormat(flags);
  if (flags.suggest) return suggest(inputsOf([program, ...words], tableName), options, flags);
  const inputs = Object.fromEntries(inputsOf(words, isXmlQl(program) ? basename : tableName));
  if (flags.why) return emitAll(await explainQuery(program, inputs, options), 'no row was derived', flags);

  const isXml = prefersXml(flags);
  const result = await query(program, inputs, options);
  const target = { ...flags, verdict: result.verdict };
  if (result.xml !== undefined && isXml) await emitAll(result.xml ? [result.xml] : [], 'no records were found', target);
  else await emit(result, target);
}

function refuseRecordFormat({ output = '', format = formatByEnding(output) ?? 'table' }: Flags): void {
  if (format === 'table' && !output.includes('://')) return;
  const remedy = 'Write it to a .txt file. For origins in records, use --provenance';
  throw new UsageError({ code: 'text-only', cause: '--why and --suggest give text, not records', remedy });
}

async function suggest(
  inputs: Map<string, QueryInput>,
  options: QueryOptions & { state: string },
  flags: Flags,
): Promise<void> {
  const offers: string[] = [];
  for (const [name, input] of inputs) {
    const programs = await suggestQueries(name, input, options);
    offers.push(...programs.map((rules, at) => `% Suggestion ${at + 1} for ${name}\n${rules}\n`));
  }
  await emitAll(offers, 'no rules were used on a table from the same site with as many columns', flags);
}

/** Writes the texts with an empty line between them. Having none is a failure, with this `cause`. */
async function emitAll(texts: Iterable<string>, cause: string, flags: Flags): Promise<void> {
  let count = 0;
  function* spaced(): Iterable<string> {
    for (const text of texts) yield count++ === 0 ? text : `\n${text}`;
  }
  await emitText(spaced(), flags);
  if (count === 0) terminal.fail({ code: 'nothing-found', cause });
}

/** `price list.csv` is `price_list`, and `book.xlsx#March` is `March`. */
function tableName(path: string): string {
  return basename(path)
    .replace(/^.*\.\w+#|\.\w+$/g, '')
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, '_');
}

function inputsOf(words: readonly string[], defaultName: (path: string) => string): Map<string, QueryInput> {
  const inputs = new Map<string, QueryInput>();
  let pages: string[] | undefined;
  for (const word of words) {
    const [named, name = defaultName(word), path = word] = NAMED.exec(word) ?? [];
    if (pages && !named && !WRAPPER.test(word)) {
      pages.push(word);
      continue;
    }
    if (inputs.has(name)) {
      const remedy = 'Give each its own NAME=. Rules with one head unite them';
      throw new UsageError({ code: 'repeated-input', cause: `two inputs are named "${name}"`, remedy });
    }
    pages = WRAPPER.test(path) ? [] : undefined;
    inputs.set(name, pages ? { wrapper: path, pages } : path);
  }
  return inputs;
}
