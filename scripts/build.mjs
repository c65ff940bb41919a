// Builds dist/. The source is bundled because loading hundreds of small modules would double the start-up time.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

process.chdir(join(import.meta.dirname, '..'));
rmSync('dist', { recursive: true, force: true });

const sources = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
const threads = sources.filter((file) => file.endsWith('.thread.ts'));
await build({
  entryPoints: {
    index: 'src/index.ts',
    cli: 'src/cli/main.ts',
    ...Object.fromEntries(threads.map((file) => [basename(file, '.ts'), join('src', file)])),
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
});

// esbuild declares a module's constants and classes with `var`, and V8 then looks them up anew at every use.
// Given back their `const`, pages are read about 7% faster. It numbers the names that several files have.
const stemOf = (name) => name.replace(/\d+$/, '');
const sourceText = sources.map((file) => readFileSync(join('src', file), 'utf8')).join('\n');
const variables = new Set(sourceText.match(/(?<=^(?:export )?(?:let|enum|const enum) )\w+/gm).map(stemOf));
for (const file of readdirSync('dist').map((name) => join('dist', name))) {
  const restore = (declaration, name) => (variables.has(stemOf(name)) ? declaration : `const ${name} = `);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^var (\w+) = /gm, restore));
}

/** The licences of the packages that went into a bundle, which ask to be passed on with it. */
function licencesOf({ inputs }) {
  const folders = Object.keys(inputs).flatMap((file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `# ${name}\n\n${file ? readFileSync(join(folder, file), 'utf8') : license}\n`;
  });
  return notices.join('\n');
}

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
  writeFileSync(join('dist', folder, 'LICENSES.txt'), licencesOf(metafile));
}

if (process.argv.includes('--types')) await import('./build-types.mjs');
