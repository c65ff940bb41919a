// Installs the locked packages unless they are there already, so that `npm start` and `npm test` work in a new clone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const { packages } = readJson('package-lock.json');
const { dependencies, devDependencies } = packages[''];

function isInstalled(name) {
  const folder = `node_modules/${name}`;
  return (
    existsSync(`${folder}/package.json`) && readJson(`${folder}/package.json`).version === packages[folder].version
  );
}

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  console.error('Installing packages...');
  const command = 'npm install --include=dev --ignore-scripts --no-save --no-audit --no-fund --loglevel error';
  process.exitCode = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1;
}
