import { compileWrapper, languageOf, type CompiledWrapper } from '../extract/compile.js';
import type { OntologyWords } from '../extract/elog/program/concepts.js';
import { directivesOf } from '../extract/elog/syntax/ast.js';
import { parseElog } from '../extract/elog/syntax/parser.js';
import { assertAllowedFile } from '../fetch/local.js';
import type { FetchOptions } from '../fetch/options.js';
import { isWebAddress, shownAddress } from '../fetch/target.js';
import { pathBeside, readTextFile } from '../formats/text-file.js';
import { problemOf, UsageError } from '../syntax/problem.js';
import { errorAt, type Source } from '../syntax/source.js';

type Confined = Pick<FetchOptions, 'access'>;

const PAGE_ENDING = /\.(?:html?|pdf)$/i;

/** Reads a program, a schema or the like. Unlike a page that cannot be read, this stops the whole job. */
export async function readSource(path: string, { access }: Confined = {}): Promise<Source> {
  assertAllowedFile(path, access);
  try {
    return { file: path, text: await readTextFile(path) };
  } catch (error) {
    throw new UsageError(problemOf(error, path));
  }
}

/** Compiles a wrapper's text, and reads the files that it names, which lie relative to `source.file`. */
export async function openWrapper(source: Source, options: Confined = {}): Promise<CompiledWrapper> {
  const mayNameFiles = languageOf(source.file) === 'elog' && source.text.includes('@concept');
  return compileWrapper(mayNameFiles ? { ...source, ontologyWords: await ontologyWordsOf(source, options) } : source);
}

export async function readWrapper(path: string, options: Confined = {}): Promise<CompiledWrapper> {
  if (isWebAddress(path) || PAGE_ENDING.test(path)) {
    throw new UsageError({
      code: 'page-for-wrapper',
      at: { file: shownAddress(path) },
      cause: 'a wrapper file was expected here, and this is a page',
      remedy: 'Name the wrapper first. If you have none yet, start with wrapsmith auto or wrapsmith learn',
    });
  }
  return openWrapper(await readSource(path, options), options);
}

async function ontologyWordsOf(source: Source, options: Confined): Promise<OntologyWords> {
  const words: [concept: string, words: string[]][] = [];
  for (const { name, definition } of directivesOf(parseElog(source), 'concept')) {
    if (definition.kind !== 'ontology') continue;
    const { file, term } = definition;
    const { parseOntology } = await import('../records/ontology/ontology.js');
    const path = pathBeside(source.file, file.text);
    const instances = (await parseOntology(await readSource(path, options))).term(term.text)?.instances;
    if (!instances?.length) {
      const cause = `${file.text} has no class "${term.text}" with instances`;
      throw errorAt(source, term.start, 'unknown-class', cause, 'Check the name, or add instances to the class');
    }
    words.push([name.text, instances.flatMap(({ label, variants }) => [label, ...variants])]);
  }
  return Object.fromEntries(words);
}
