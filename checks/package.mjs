// Installs the project as users do, from `npm pack` and from a git URL, and tries all that they get. It needs the registry.
//   node checks/package.mjs
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { root, scratchFolder } from '../bench/support.mjs';

const INSTALLED = 'node_modules/wrapsmith';
const TOKEN = 'a-token-of-some-length';
const COMMAND = 'node_modules/.bin/wrapsmith';
const EXAMPLES = `${INSTALLED}/examples`;
const SHIPPED = ['LICENSE', 'README.md', 'bin', 'data', 'dist', 'docs', 'examples', 'package.json'];
/** Our types need the first. The second holds fastify's copy at the last version that runs on Node.js 20. */
const NEVER_LOADED = ['@types/node', 'light-my-request'];

const scratch = scratchFolder();
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const { version, dependencies } = readJson(root, 'package.json');

async function execute(cwd, program, ...words) {
  try {
    return (await promisify(execFile)(program, words, { cwd })).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout}`, { cause: error });
  }
}

/** The project as it stands, committed or not, in a repository of its own, so that packing leaves dist/ alone. */
async function snapshot() {
  const folder = join(scratch, 'project');
  const filter = (path) => !['.git', 'dist', 'node_modules'].includes(relative(root, path));
  cpSync(root, folder, { recursive: true, filter });
  const git = (...words) => execute(folder, 'git', '-c', 'user.name=check', '-c', 'user.email=', ...words);
  await git('init');
  await git('add', '.');
  await git('commit', '--no-verify', '--no-gpg-sign', '--message', 'Snapshot');
  return folder;
}

async function pack(project) {
  symlinkSync(join(root, 'node_modules'), join(project, 'node_modules'));
  await execute(project, 'npm', 'pack');
  return join(project, `wrapsmith-${version}.tgz`);
}

async function install(name, source) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await execute(folder, 'npm', 'install', '--engine-strict', '--prefer-offline', '--no-audit', source);
  return folder;
}

async function checkContents(folder) {
  const entries = readdirSync(join(folder, INSTALLED)).filter((name) => name !== 'node_modules');
  assert.deepEqual(entries.sort(), SHIPPED);

  const entryPoints = [join(folder, INSTALLED, 'dist/*.js')];
  const options = { bundle: true, splitting: true, format: 'esm', platform: 'node', packages: 'external' };
  const { metafile, outputFiles } = await build({ ...options, entryPoints, outdir: '.', write: false, metafile: true });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  const undeclared = imports
    .filter(({ external, path }) => external && !isBuiltin(path))
    .map(({ path }) => /^(?:@[^/]+\/)?[^/]+/.exec(path)[0])
    .filter((name) => !(name in dependencies));
  assert.deepEqual(undeclared, [], 'These packages are imported, but are no dependencies');
  const isNamed = (name) => outputFiles.some(({ text }) => text.includes(`"${name}"`) || text.includes(`"${name}/`));
  assert.deepEqual(
    Object.keys(dependencies).filter((name) => !isNamed(name)),
    NEVER_LOADED,
    'A dependency is never loaded',
  );
}

/** Each command needs files that bundling could lose: a thread, native code, WebAssembly or data. */
async function checkCommandLine(folder) {
  const wrapsmith = (...words) => execute(folder, COMMAND, ...words);
  assert.equal(await wrapsmith('--version'), `${version}\n`);
  await wrapsmith('run', `${EXAMPLES}/shop.elog`, `${EXAMPLES}/shop/page-1.html`, '--jobs', '2', '-o', 'shop.sqlite');
  assert(existsSync(join(folder, 'shop.sqlite')));
  assert.notEqual(JSON.parse(await wrapsmith('tables', `${EXAMPLES}/tables/price-list.pdf`)).length, 0);
  assert.match(await wrapsmith('harvest', '--domain', 'product', `${EXAMPLES}/shop/products`), /Walnut writing desk/);
}

/** The user's project has no type packages of its own, and checks ours instead of skipping them. */
async function checkLibrary(folder) {
  cpSync(join(import.meta.dirname, 'package/service.ts'), join(folder, 'service.ts'));
  const flags = ['--strict', '--noUncheckedIndexedAccess', '--module', 'nodenext', '--target', 'es2023'];
  await execute(folder, join(root, 'node_modules/.bin/tsc'), ...flags, 'service.ts');
  const result = JSON.parse(await execute(folder, process.execPath, 'service.js'));
  assert.deepEqual(result, { prices: [12.5], saved: 12, faultyLine: 1 });
}

async function download(url) {
  const response = await fetch(url, { headers: { authorization: `Bearer ${TOKEN}` } });
  assert.equal(response.status, 200, String(url));
  return response.text();
}

async function addressOf(server) {
  for await (const line of createInterface({ input: server.stderr })) {
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (url) return url;
    console.error(line);
  }
  assert.fail('The server did not start');
}

async function checkWorkbench(folder) {
  const server = spawn(COMMAND, ['serve', '--port', '0'], {
    cwd: folder,
    env: { ...process.env, WRAPSMITH_TOKEN: TOKEN },
  });
  const closed = once(server, 'exit');
  try {
    const url = await addressOf(server);
    const assets = linksIn(await download(url));
    assert(assets.some((path) => path.endsWith('.js')));
    for (const path of assets) await download(new URL(path, url));
    checkExtension(JSON.parse(await download(`${url}/api/workbench/pairing`)).folder);
  } finally {
    server.kill();
    await closed;
  }
}

function checkExtension(folder) {
  const { action, icons } = readJson(folder, 'manifest.json');
  const popup = readFileSync(join(folder, action.default_popup), 'utf8');
  for (const file of [...Object.values(icons), ...linksIn(popup)]) assert(existsSync(join(folder, file)), file);
}

function linksIn(html) {
  return [...html.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path);
}

async function check(name, source) {
  const folder = await install(name, await source);
  for (const checkPart of [checkContents, checkCommandLine, checkLibrary, checkWorkbench]) await checkPart(folder);
  console.log(`Installed from ${name}: the command line, the library, its types and the workbench work`);
}

const project = await snapshot();
const sources = { tarball: pack(project), git: `git+${pathToFileURL(project)}` };
await Promise.all(
  Object.entries(sources).map(([name, source]) =>
    check(name, source).catch((error) => {
      console.error(`Installed from ${name}:`, error);
      process.exitCode = 1;
    }),
  ),
);
