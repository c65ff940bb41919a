// Every kind of extractor, built from plain JSON, so that a thread, a journal or another machine can build it too.
import type { AgentSource } from './agent/agent.js';
import type { WrapperSource } from './compile.js';
import type { Extractor } from './extractor.js';
import type { HarvestSource } from './harvest/extractor.js';
import { onePageExtractor } from './one-page.js';
import type { ReadSource } from './read/extractor.js';
import type { SelectSource } from './select.js';
import type { TablesSource } from './tables/extractor.js';

/** Gives the parsed page itself as its result, for those who learn from pages. */
interface SampleSource {
  readonly kind: 'sample';
  readonly file: string;
}

/** `file` names the extractor in messages and in the names of its state. */
export type ExtractorSource =
  WrapperSource | ReadSource | SelectSource | TablesSource | HarvestSource | AgentSource | SampleSource;

export interface Compiled {
  readonly source: ExtractorSource;
  readonly extractor: Extractor;
}

export async function compileExtractor(source: ExtractorSource): Promise<Compiled> {
  return { source, extractor: await extractorOf(source) };
}

async function extractorOf(source: ExtractorSource): Promise<Extractor> {
  switch (source.kind) {
    case undefined:
      return (await import('./compile.js')).compileWrapper(source).extractor;
    case 'read':
      return (await import('./read/extractor.js')).readExtractor(source);
    case 'select':
      return (await import('./select.js')).selectExtractor(source);
    case 'tables':
      return (await import('./tables/extractor.js')).tablesExtractor(source);
    case 'harvest':
      return (await import('./harvest/extractor.js')).harvestExtractor(source);
    case 'agent':
      return (await import('./agent/agent.js')).agentExtractor(source);
    case 'sample':
      return onePageExtractor({ columns: [], isLocal: true, isTimed: true }, (page) => ({ page, records: [{}] }));
  }
}
