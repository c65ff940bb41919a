import { compileWrapper, type CompiledWrapper } from '../extract/compile.js';
import { readTextFile } from '../formats/text-file.js';

export async function readWrapper(path: string): Promise<CompiledWrapper> {
  return compileWrapper({ file: path, text: await readTextFile(path) });
}
