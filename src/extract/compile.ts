import type { Source } from '../syntax/source.js';
import { compileElog } from './elog/compile.js';
import type { OntologyWords } from './elog/program/concepts.js';
import type { WrapperExtractor } from './extractor.js';
import { W4fExtractor } from './hel/compile.js';
import { MonadicExtractor } from './monadic/compile.js';

export type Language = 'elog' | 'w4f' | 'mdl';

/** All that is needed to compile a wrapper, as plain data, so that a thread or another machine can do so too. */
export interface WrapperSource extends Source {
  readonly kind?: undefined;
  readonly ontologyWords?: OntologyWords;
}

export interface CompiledWrapper {
  readonly source: WrapperSource;
  readonly extractor: WrapperExtractor;
}

/** The file's ending picks the language. */
export function languageOf(file: string): Language {
  return (/\.(w4f|mdl)$/i.exec(file)?.[1]!.toLowerCase() as Language | undefined) ?? 'elog';
}

function extractorOf(source: WrapperSource): WrapperExtractor {
  const language = languageOf(source.file);
  if (language === 'elog') return compileElog(source, source.ontologyWords);
  return language === 'w4f' ? new W4fExtractor(source) : new MonadicExtractor(source);
}

export function compileWrapper(source: WrapperSource): CompiledWrapper {
  return { source, extractor: extractorOf(source) };
}
