import type { Command } from 'commander';
import { agent, agentPlan } from '../../commands/agent.js';
import { addOutputOptions, addValueOptions, emit, emitText, prefersXml } from '../output.js';
import type { OutputFlags, ValueFlags } from '../output.js';
import { addPageOptions, pageOptionsOf, PAGES_HELP, type PageFlags } from '../page-options.js';
import { importPrimitives } from '../user-module.js';

interface Flags extends OutputFlags, ValueFlags, PageFlags {
  readonly plan?: boolean;
  readonly primitives?: string;
}

export function define(command: Command): void {
  command
    .argument('<kb>', 'a knowledge base')
    .argument('[page...]', PAGES_HELP)
    .option('--plan', 'print the conditional plan instead of running it')
    .option('--primitives <file>', 'a JavaScript module with procedures of your own');
  addPageOptions(addValueOptions(addOutputOptions(command)))
    .addHelpText('after', '\nThe output is XML unless you ask for another format.')
    .addHelpText('after', "\nExample:\n  wrapsmith agent examples/stocks/stocks.kb 'examples/stocks/*.html'")
    .action(async (file: string, pages: string[], flags: Flags) => {
      if (flags.plan) return emitText(await agentPlan(file), flags);
      if (pages.length === 0) command.error('error: name the pages to read, or add --plan');
      await extract(file, pages, flags);
    });
}

async function extract(file: string, pages: string[], flags: Flags): Promise<void> {
  const { raw, provenance, locale } = flags;
  const isXml = prefersXml(flags);
  const primitives = await importPrimitives(flags.primitives);
  const result = await agent(file, pages, { ...pageOptionsOf(flags), raw, provenance, locale, primitives });
  if (isXml && result.records.length > 0) await emitText(result.toXml(), flags);
  // An empty list may break the DTD, so nothing is printed, and the usual message is given.
  else await emit(result, isXml ? { ...flags, format: 'jsonl' } : flags);
}
