// npm run train -- FOLDER [NAME...] runs the files of training/models/, which write the weights in data/models/.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';

/** Models whose answers are features of others. They are trained first, in this order. */
const FIRST = ['content'];

const [folder, ...asked] = process.argv.slice(2);
const corpora = folder && resolve(process.env.INIT_CWD ?? '.', folder);
process.chdir(join(import.meta.dirname, '..'));
const known = readdirSync('training/models')
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'));
if (!corpora || !existsSync(corpora) || asked.some((name) => !known.includes(name))) {
  console.error(
    `Usage: npm run train -- FOLDER [NAME...]\nFOLDER holds the corpora. The names are: ${known.join(', ')}`,
  );
  process.exit(2);
}

/** A new model starts with no trees, so that the code that computes its features can be built. */
const startUntrained = {
  name: 'start-untrained',
  setup(bundler) {
    bundler.onResolve({ filter: /data\/models\/[\w-]+\.json$/ }, ({ path, resolveDir }) => {
      if (!existsSync(join(resolveDir, path))) writeFileSync(join(resolveDir, path), '{"features":[],"trees":""}\n');
    });
  },
};

for (const name of new Set([...FIRST, ...known])) {
  if (!(asked.length > 0 ? asked : known).includes(name)) continue;
  // Each is built in its turn, so that it holds the weights of those before it.
  const outfile = `.training/${name}.mjs`;
  await build({
    entryPoints: [`training/models/${name}.ts`],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    plugins: [startUntrained],
    logLevel: 'warning',
  });
  console.log(`\n# ${name}`);
  const { status } = spawnSync(process.execPath, [outfile], {
    stdio: 'inherit',
    env: { ...process.env, WRAPSMITH_CORPORA: corpora },
  });
  if (status !== 0) process.exit(status ?? 1);
}
