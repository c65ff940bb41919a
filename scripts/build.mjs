// Builds dist/. The source is bundled because loading hundreds of small modules would double the start-up time.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { bundle } from './bundle.mjs';
import { licencesOf } from './licences.mjs';

process.chdir(join(import.meta.dirname, '..'));
rmSync('dist', { recursive: true, force: true });

/** The files below a folder that have an ending, as entry points whose names start with `prefix`. */
function entriesIn(folder, ending, prefix = '') {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(ending));
  return Object.fromEntries(files.map((file) => [prefix + basename(file, '.ts'), join(folder, file)]));
}

// Commands and threads are loaded by name.
const loadedByName = { ...entriesIn('src/cli/commands', '.ts', 'commands/'), ...entriesIn('src', '.thread.ts') };
await bundle({ index: 'src/index.ts', cli: 'src/cli/main.ts', ...loadedByName }, 'dist');

// What runs in a browser carries its libraries and its font with it, so that it loads nothing from elsewhere.
const BROWSER_ENTRIES = {
  workbench: ['main.tsx', 'index.html', 'icon.svg'],
  extension: ['popup.tsx', 'popup.html', 'manifest.json', 'icon.png'],
};
for (const [folder, files] of Object.entries(BROWSER_ENTRIES)) {
  const { metafile } = await build({
    entryPoints: files.map((file) => join(folder, file)),
    outdir: join('dist', folder),
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    jsx: 'automatic',
    loader: { '.html': 'copy', '.json': 'copy', '.png': 'copy', '.svg': 'copy', '.woff2': 'file' },
    metafile: true,
    logLevel: 'warning',
  });
  writeFileSync(join('dist', folder, 'LICENSES.txt'), licencesOf(Object.keys(metafile.inputs)));
}

await import('./build-vendor.mjs');
await import('./build-core.mjs');
if (process.argv.includes('--types')) await import('./build-types.mjs');
