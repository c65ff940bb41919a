// TypeScript declarations beside each wrapper, through which `loadWrapper`, `run` and `compile` know its records.
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { glob } from 'tinyglobby';
import { readWrapper } from '../engine/load.js';
import { writeFileAtomically } from '../formats/atomic-file.js';
import type { DataRecord } from '../records/record.js';
import { UsageError, WrapsmithError } from '../syntax/problem.js';
import { schemaOf, typeNameOf } from './schema.js';

declare global {
  /** The record of each wrapper, by its path in the project. Generated declarations add to this. */
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- it is filled by merging
  interface WrapsmithRecords {}
}

type Declared = keyof WrapsmithRecords;
type FileName<Path> = Path extends `${string}/${infer Rest}` ? FileName<Rest> : Path;
type Namesakes<File, Path = Declared> = Path extends Declared
  ? FileName<Path> extends FileName<File>
    ? Path
    : never
  : never;

/** By its whole path if that is declared, and else by the file's name. */
export type RecordOfFile<File> = string extends File
  ? DataRecord
  : File extends Declared
    ? WrapsmithRecords[File]
    : File extends `./${infer Path}`
      ? RecordOfFile<Path>
      : [Namesakes<File>] extends [never]
        ? DataRecord
        : WrapsmithRecords[Namesakes<File>];

/** The record of any declared wrapper. With none declared, what `schema --as ts` prints. */
export type DeclaredRecord = [Declared] extends [never] ? { _source: string } : WrapsmithRecords[Declared];

export interface TypesOptions {
  /** Writes nothing, and throws if declarations are missing, out of date or left over. */
  readonly check?: boolean;
}

const WRAPPERS = '**/*.{elog,w4f,mdl}';
const ENDING = '.d.ts';

/** In a folder, also a wrapper that is gone and has left its declarations behind. */
async function wrappersIn(path: string): Promise<string[]> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const found = await glob([WRAPPERS, WRAPPERS + ENDING], { cwd: path, ignore: ['**/node_modules'] });
  return found.map((file) => join(path, file.replace(/\.d\.ts$/, ''))).sort();
}

/** From the folder of the nearest package.json, so that it does not depend on where the command is run. */
function pathInProject(file: string): string {
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, 'package.json'))) return relative(folder, file).replaceAll(sep, '/');
  return basename(file);
}

async function declarationsOf(file: string): Promise<string> {
  const record = `${typeNameOf(file)}Record`;
  return `// Written by \`wrapsmith types\` from the wrapper beside it. Do not edit.
${schemaOf(await readWrapper(file), 'ts')}
/** The wrapper, where a bundler imports it as text. */
declare const text: string & { readonly '~record'?: ${record} };
export default text;

declare global {
  interface WrapsmithRecords {
    ${JSON.stringify(pathInProject(file))}: ${record};
  }
}
`;
}

/** A formatter or a checkout on Windows may change spaces, quotes and semicolons. */
const gistOf = (declarations: string): string => declarations.replace(/[\s'";]/g, '');

/** Writes `NAME.elog.d.ts` beside each of these wrappers, and beside those in these folders. Gives the files written. */
export async function types(paths: string | readonly string[] = '.', options: TypesOptions = {}): Promise<string[]> {
  const given = [paths].flat();
  const wrappers = new Set((await Promise.all(given.map(wrappersIn))).flat());
  if (wrappers.size === 0) {
    const cause = 'no wrapper was found here';
    throw new UsageError({ code: 'no-wrappers', at: { file: given.join(', ') }, cause, remedy: 'Name an .elog file' });
  }
  const stale = new Map<string, string>();
  for (const wrapper of wrappers) {
    const file = wrapper + ENDING;
    if (!existsSync(wrapper) && existsSync(file)) {
      const cause = 'the wrapper of these declarations is gone';
      throw new WrapsmithError({ code: 'stale-types', at: { file }, cause, remedy: 'Delete them' });
    }
    const text = await declarationsOf(wrapper);
    if (!existsSync(file) || gistOf(await readFile(file, 'utf8')) !== gistOf(text)) stale.set(file, text);
  }
  if (options.check && stale.size > 0) {
    const cause = `these declarations are missing or out of date: ${[...stale.keys()].join(', ')}`;
    throw new WrapsmithError({ code: 'stale-types', cause, remedy: 'Write them with wrapsmith types' });
  }
  for (const [file, text] of stale) await writeFileAtomically(file, text);
  return [...stale.keys()];
}
