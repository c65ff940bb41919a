import { Option, type Command } from 'commander';
import type { RuleReport } from '../../extract/extractor.js';
import { explain, type Explanation } from '../../commands/explain.js';
import type { Column } from '../../records/record.js';
import { counted } from '../../syntax/counted.js';
import { quote } from '../../syntax/problem.js';
import { emitText } from '../output.js';
import { addPageOptions, pageOptionsOf, type PageFlags } from '../page-options.js';

interface Flags extends PageFlags {
  readonly pattern?: string;
  readonly tmnf?: boolean;
  readonly format?: string;
}

const EXAMPLES = `
Examples:
  wrapsmith explain examples/shop.elog examples/shop/page-1.html
  wrapsmith explain examples/shop.elog examples/shop/products/oak-bookshelf.html --pattern details`;

export function define(command: Command): void {
  command
    .argument('<wrapper>', 'an .elog, .w4f or .mdl file')
    .argument('[page]', 'the page to try each rule on')
    .option('--pattern <name>', "read the page as one that this pattern's link leads to")
    .option('--tmnf', 'print only the normal form, of monadic Datalog or of Elog in its monadic fragment')
    .addOption(new Option('--format <format>', 'by default text').choices(['text', 'json']));
  addPageOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (wrapper: string, page: string | undefined, flags: Flags) => {
      const { pattern, tmnf, format } = flags;
      const explanation = await explain(wrapper, page, { ...pageOptionsOf(flags), pattern, tmnf });
      if (format === 'json') await emitText(`${JSON.stringify(explanation, null, 2)}\n`, {});
      else await emitText(tmnf ? explanation.tmnf! : textOf(explanation), {});
    });
}

function fieldOf({ name, type, many, children }: Column): string {
  const kind = children ? ` {${children.map(fieldOf).join(', ')}}` : type && type !== 'text' ? `: ${type}` : '';
  return name + kind + (many ? '[]' : '');
}

function paragraphOf({ line, text, matches, steps, samples }: RuleReport): string {
  const lines = steps.map(({ text, count, failure }) =>
    `${String(count).padStart(8)}  ${text} ${failure ?? ''}`.trimEnd(),
  );
  if (matches !== undefined) {
    const shown = samples.map((sample) => quote(sample, 40)).join(', ') + (matches > samples.length ? ', …' : '');
    lines.push(matches === 0 ? '  no match' : `  ${counted(matches, 'match', 'matches')}: ${shown}`);
  }
  return [`line ${line}: ${text}`, ...lines].join('\n');
}

function textOf({ columns, rules, tmnf }: Explanation): string {
  const paragraphs = [`Fields: ${columns.map(fieldOf).join(', ')}`, ...rules.map(paragraphOf)];
  return `${paragraphs.join('\n\n')}\n${tmnf ? `\nIn tree-marking normal form:\n${tmnf}` : ''}`;
}
