import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { licencesOf } from './licences.mjs';

const { dependencies } = JSON.parse(readFileSync(join(import.meta.dirname, '../package.json'), 'utf8'));

/**
 * Bundles entry points of src/ into a folder, and leaves the dependencies out. Any other package goes in with its licence:
 * those are the ones that ship many times what is used of them.
 *
 * Rolldown keeps a module's constants `const`. esbuild declares them with `var`, so that V8 looks them up anew at every
 * use, and pages are read 7% more slowly.
 */
export async function bundle(input, dir, options = {}) {
  const { output } = await build({
    input,
    platform: 'node',
    external: (id) => Object.hasOwn(dependencies, /^(?:@[^/]+\/)?[^/]*/.exec(id)[0]),
    output: { dir, format: 'esm', comments: false },
    ...options,
  });
  writeFileSync(join(dir, 'LICENSES.txt'), licencesOf(output.flatMap(({ moduleIds = [] }) => moduleIds)));
}
