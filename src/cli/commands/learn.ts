import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { isWebAddress } from '../../fetch/request.js';
import { exampleInJson, readExamples, type ExampleFields, type PageExample } from '../../learn/examples-file.js';
import { learn } from '../../commands/learn.js';
import { quote, UsageError } from '../../syntax/problem.js';
import { addToGroup } from '../../values/groups.js';
import { caller } from '../caller.js';
import { collectGarbageSooner } from '../heap.js';
import { emitText, localeOption, preview } from '../output.js';
import { addPageOptions, pageOptionsOf, type PageFlags } from '../page-options.js';
import { terminal } from '../terminal.js';

interface LearnFlags extends PageFlags {
  readonly output?: string;
  readonly also?: string[];
  readonly list?: boolean;
  readonly locale?: string;
}

const EXAMPLES = `
Examples:
  wrapsmith learn examples/shop/page-1.html name='Brass desk lamp' price='$49.90' -o shop.elog
  wrapsmith learn examples.json --also 'saved/*.html' -o site.elog

Name a field again for a further record, or for a further value of a list.`;

export function define(command: Command): void {
  command
    .usage('[options] EXAMPLES | PAGE FIELD=VALUE... | PAGE EXAMPLES')
    .argument('<examples>', 'a JSON, CSV or xlsx file of examples, or a page')
    .argument('[values...]', 'values as that page shows them, or JSON or a file of them')
    .option('-o, --output <file>', 'save the wrapper here, and not print it')
    .option('--also <pages...>', 'more pages of the same kind, to test rules on')
    .option('--list', 'a page has many records (default: decided from the page)')
    .option('--no-list', 'a page has one record')
    .addOption(localeOption())
    .addHelpText('after', EXAMPLES);
  addPageOptions(command).action(async (first: string, words: string[], flags: LearnFlags) => {
    collectGarbageSooner();
    const { also, list, locale } = flags;
    const output = flags.output === '-' ? undefined : flags.output;
    const examples = await examplesOf(first, words, flags);
    const wrapper = await learn(examples, { ...pageOptionsOf(flags), output, also, list, locale });
    if (output === undefined) await emitText(wrapper.elog, {});
    await preview(wrapper);
    if (output !== undefined) terminal.inform(`Saved ${output}. Run it with: wrapsmith run ${output} [PAGE...]`);
  });
}

async function examplesOf(first: string, words: readonly string[], flags: LearnFlags): Promise<string | PageExample[]> {
  if (words.length === 1 && existsSync(words[0]!))
    return readExamples(words[0]!, { page: first, reporter: terminal, access: caller?.access });
  if (words.length === 1 && /^\s*(?:\[\s*)?\{/.test(words[0]!)) return [exampleInJson(first, words[0]!)];
  if (words.length > 0) return [exampleOf(first, words, flags)];
  if (!isWebAddress(first) && !/\.(?:x?html?|xml|pdf)$|^-$/i.test(first)) return first;
  const remedy = "Add values that the page shows, as in price='$49.90', or let wrapsmith auto find its list";
  throw new UsageError({
    code: 'no-examples',
    at: { file: first },
    cause: 'there is no example for this page',
    remedy,
  });
}

/** Fields that are all named equally often make that many records. Otherwise a repeated field is a list. */
function exampleOf(page: string, words: readonly string[], { list }: LearnFlags): PageExample {
  const fields = new Map<string, (string | null)[]>();
  for (const word of words) {
    const [, name, value = ''] = /^\s*([^=]*[^=\s])\s*=(.*)$/s.exec(word) ?? [];
    if (name === undefined) {
      const remedy = "Put quotes around a value with spaces, as in name='Brass desk lamp'";
      throw new UsageError({ code: 'bad-examples', cause: `${quote(word)} is not of the form FIELD=VALUE`, remedy });
    }
    addToGroup(fields, name, value.trim() || null);
  }
  const recordOf = (pick: (values: (string | null)[]) => ExampleFields[string]): ExampleFields =>
    Object.fromEntries([...fields].map(([name, values]) => [name, pick(values)]));
  const [count, ...otherCounts] = new Set([...fields.values()].map(({ length }) => length));
  if (count! > 1 && otherCounts.length === 0 && list !== false) {
    return { page, records: Array.from({ length: count! }, (_, index) => recordOf((values) => values[index]!)) };
  }
  return {
    page,
    values: recordOf((values) => (values.length > 1 ? values.filter((value) => value !== null) : values[0]!)),
  };
}
