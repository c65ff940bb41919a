// Builds dist/. The source is bundled because loading hundreds of small modules would double the start-up time.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

process.chdir(join(import.meta.dirname, '..'));
rmSync('dist', { recursive: true, force: true });

const threads = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.thread.ts'));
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

// What runs in a browser carries its libraries and its font with it, so that it loads nothing from elsewhere.
const BROWSER_ENTRIES = {
  workbench: ['main.tsx', 'index.html', 'icon.svg'],
  extension: ['popup.tsx', 'popup.html', 'manifest.json', 'icon.png'],
};
for (const [folder, files] of Object.entries(BROWSER_ENTRIES)) {
  await build({
    entryPoints: files.map((file) => join(folder, file)),
    outdir: join('dist', folder),
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    jsx: 'automatic',
    loader: { '.html': 'copy', '.json': 'copy', '.png': 'copy', '.svg': 'copy', '.woff2': 'file' },
    logLevel: 'warning',
  });
}

if (process.argv.includes('--types')) {
  const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const flags = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', 'dist/types'];
  execFileSync(process.execPath, [compiler, ...flags, '--tsBuildInfoFile', 'null', '--incremental', 'false'], {
    stdio: 'inherit',
  });
}
