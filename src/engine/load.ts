// Reads the files that describe an extractor: wrappers, schemas, ontologies and browser steps.
import { fileURLToPath } from 'node:url';
import { wrapperHeldBy } from '../core/wrapper.js';
import { compileWrapper, languageOf, type CompiledWrapper } from '../extract/compile.js';
import { ElogExtractor } from '../extract/elog/compile.js';
import type { OntologyWords } from '../extract/elog/program/concepts.js';
import { directivesOf } from '../extract/elog/syntax/ast.js';
import { parseElog } from '../extract/elog/syntax/parser.js';
import { parseBrowserSteps } from '../fetch/browser/steps.js';
import { assertAllowedFile } from '../fetch/local.js';
import type { FetchOptions } from '../fetch/options.js';
import { isWebAddress, shownAddress } from '../fetch/request.js';
import { pathBeside, readTextFile } from '../formats/text-file.js';
import type { Column, Value } from '../records/record.js';
import { problemOf, UsageError } from '../syntax/problem.js';
import { errorAt, type Source } from '../syntax/source.js';
import type { Ontology } from '../records/ontology/ontology.js';
import type { Schema } from '../records/schema/schema.js';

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

/** A wrapper's file, as a path or a `file:` URL, or what `compile` or `loadWrapper` gave. */
export type WrapperInput = string | URL | { readonly columns: readonly Column[] };

export async function readWrapper(given: WrapperInput, options: Confined = {}): Promise<CompiledWrapper> {
  const path = given instanceof URL && given.protocol === 'file:' ? fileURLToPath(given) : given;
  if (typeof path !== 'string') {
    const held = wrapperHeldBy(path);
    if (held) return held;
    const remedy = 'Give the path of a wrapper file, or the result of compile or of await loadWrapper';
    throw new UsageError({ code: 'not-a-wrapper', cause: 'this is no wrapper', remedy });
  }
  if (path.includes('\n') || path.includes('<-')) {
    const cause = "a wrapper's path was expected, and this is its text";
    throw new UsageError({ code: 'not-a-wrapper', cause, remedy: 'Give compile(text)' });
  }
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

export interface ElogWrapper extends CompiledWrapper {
  readonly extractor: ElogExtractor;
}

export async function readElogWrapper(given: WrapperInput, options: Confined): Promise<ElogWrapper> {
  const { source, extractor } = await readWrapper(given, options);
  if (extractor instanceof ElogExtractor) return { source, extractor };
  throw new UsageError({
    code: 'not-elog',
    at: { file: source.file },
    cause: 'only Elog wrappers can be checked and repaired',
    remedy: 'Compare its output with saved records, with wrapsmith test',
  });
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

/** Reads an XSD or a DTD. */
export async function readSchema(file: string): Promise<Schema> {
  const { parseSchema } = await import('../records/schema/parse.js');
  return parseSchema(await readSource(file));
}

/** Reads Turtle or RDF/XML. */
export async function readOntology(file: string): Promise<Ontology> {
  const { parseOntology } = await import('../records/ontology/ontology.js');
  return parseOntology(await readSource(file));
}

/** Browser steps, or the JSON file that holds them. */
export async function readSteps(steps: readonly Value[] | string, options: Confined): Promise<Value> {
  if (typeof steps !== 'string') return [...steps];
  const { text, file } = await readSource(steps, options);
  let written: Value;
  try {
    written = JSON.parse(text) as Value;
  } catch {
    // The parser's message would quote the file, which may hold a password.
    const remedy = 'Write a list such as [{"fill": {"#user": "${NAME}"}}, {"submit": "form"}]';
    throw new UsageError({ code: 'bad-browser-step', at: { file }, cause: 'this is not valid JSON', remedy });
  }
  parseBrowserSteps(written, { file });
  return written;
}
