// Writes the declarations of both libraries with only the types that they expose, so that a user's compiler does not load those of
// the database, the queue and the server.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';

const DECLARATIONS = 'dist/declarations';

process.chdir(join(import.meta.dirname, '..'));

const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
const flags = [
  '--noEmit',
  'false',
  '--declaration',
  '--emitDeclarationOnly',
  '--noCheck',
  '--stripInternal',
  '--outDir',
  DECLARATIONS,
];
execFileSync(process.execPath, [compiler, ...flags, '--tsBuildInfoFile', 'null', '--incremental', 'false'], {
  stdio: 'inherit',
});

const input = { index: `${DECLARATIONS}/index.d.ts`, 'core/index': `${DECLARATIONS}/core/index.d.ts` };
const bundle = await rollup({ input, plugins: [dts()], external: /^node:/ });
await bundle.write({
  dir: 'dist',
  chunkFileNames: 'shared.d.ts',
  banner: ({ name }) => (name === 'index' ? '/// <reference types="node" />' : ''),
});
rmSync(DECLARATIONS, { recursive: true });
