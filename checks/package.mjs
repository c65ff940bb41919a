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
import { createContext, runInContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { build } from 'esbuild';
import { root, scratchFolder } from '../bench/support.mjs';

const INSTALLED = 'node_modules/wrapsmith';
const TOKEN = 'a-token-of-some-length';
const COMMAND = 'node_modules/.bin/wrapsmith';
const EXAMPLES = `${INSTALLED}/examples`;
/** Our types need the first. The second holds fastify's copy at the last version that runs on Node.js 20. */
const NEVER_LOADED = ['@types/node', 'light-my-request'];

const MOST_MEGABYTES = 110;
const MOST_KILOBYTES_OF_COMPILE = 150;

const scratch = scratchFolder();
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const { version, dependencies, files } = readJson(root, 'package.json');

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
  assert.deepEqual(entries.sort(), [...files, 'LICENSE', 'README.md', 'package.json'].sort());

  const entryPoints = ['dist/*.js', 'dist/commands/*.js'].map((path) => join(folder, INSTALLED, path));
  const options = { bundle: true, splitting: true, format: 'esm', platform: 'node', packages: 'external' };
  const { metafile, outputFiles } = await build({ ...options, entryPoints, outdir: '.', write: false, metafile: true });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  const undeclared = imports
    .filter(({ external, path }) => external && !isBuiltin(path) && !/^[<.]/.test(path))
    .map(({ path }) => /^(?:@[^/]+\/)?[^/]+/.exec(path)[0])
    .filter((name) => !(name in dependencies));
  assert.deepEqual(undeclared, [], 'These packages are imported, but are no dependencies');
  const isNamed = (name) => outputFiles.some(({ text }) => text.includes(`"${name}"`) || text.includes(`"${name}/`));
  assert.deepEqual(
    Object.keys(dependencies).filter((name) => !isNamed(name)),
    NEVER_LOADED,
    'A dependency is never loaded',
  );

  const megabytes = (parseInt(await execute(folder, 'du', '-sk', 'node_modules')) * 1024) / 1e6;
  assert(megabytes < MOST_MEGABYTES, `The install takes ${megabytes} MB`);
  return `${megabytes.toFixed(1)} MB on disk`;
}

/** Each command needs files that bundling could lose: a thread, native code, WebAssembly or data. */
async function checkCommandLine(folder) {
  const wrapsmith = (...words) => execute(folder, COMMAND, ...words);
  assert.equal(await wrapsmith('--version'), `${version}\n`);
  await wrapsmith('run', `${EXAMPLES}/shop.elog`, `${EXAMPLES}/shop/page-1.html`, '--jobs', '2', '-o', 'shop.sqlite');
  assert(existsSync(join(folder, 'shop.sqlite')));
  assert.notEqual(JSON.parse(await wrapsmith('tables', `${EXAMPLES}/tables/price-list.pdf`)).length, 0);
  assert.match(await wrapsmith('harvest', '--domain', 'product', `${EXAMPLES}/shop/products`), /Walnut writing desk/);
  return 'the command line';
}

/** The user's project has no type packages of its own, and checks ours instead of skipping them. */
async function checkLibrary(folder) {
  cpSync(join(import.meta.dirname, 'package/service.ts'), join(folder, 'service.ts'));
  cpSync(join(folder, EXAMPLES, 'shop.elog'), join(folder, 'shop.elog'));
  await execute(folder, COMMAND, 'types');
  await execute(folder, COMMAND, 'types', '--check');
  const flags = ['--strict', '--noUncheckedIndexedAccess', '--module', 'nodenext', '--target', 'es2023'];
  await execute(folder, join(root, 'node_modules/.bin/tsc'), ...flags, 'service.ts', 'shop.elog.d.ts');
  const result = JSON.parse(await execute(folder, process.execPath, 'service.js'));
  assert.deepEqual(result, { prices: [12.5], saved: 12, dearest: 1249, rows: [['Oak', 5]], faultyLine: 1 });
  return 'the library with its types';
}

/** Bundled for a browser, and run with the web's globals alone. */
async function checkCore(folder) {
  const bundleOf = async (names) => {
    const stdin = { contents: `export { ${names} } from 'wrapsmith/core';`, resolveDir: folder };
    return (await build({ stdin, bundle: true, minify: true, write: false, globalName: 'core' })).outputFiles[0].text;
  };
  const [small, whole] = [await bundleOf('compile'), await bundleOf('auto, compile, learn, read, tables')];
  const html = readFileSync(join(folder, EXAMPLES, 'shop/page-1.html'), 'utf8');
  const runIn = (bundle, code, globals) =>
    runInContext(
      `${bundle}; ${code}`,
      createContext({ URL, TextDecoder, TextEncoder, atob, console, html, ...globals }),
    );
  const { elog, records } = await runIn(whole, 'core.auto(html)');
  assert.equal(records.length, 4);
  assert.equal(JSON.stringify(runIn(small, 'core.compile(elog).extract(html)', { elog })), JSON.stringify(records));
  const [kilobytes, all] = [small, whole].map((bundle) => Math.round(gzipSync(bundle).length / 1000));
  assert(kilobytes < MOST_KILOBYTES_OF_COMPILE, `compile takes ${kilobytes} kB`);
  return `the core (${kilobytes} kB for compile, ${all} kB for all)`;
}

async function checkMcp(folder) {
  cpSync(join(folder, EXAMPLES, 'shop'), join(folder, 'agent'), { recursive: true });
  const client = new Client({ name: 'check', version });
  await client.connect(new StdioClientTransport({ command: COMMAND, args: ['mcp', 'agent'], cwd: folder }));
  try {
    const values = [{ name: 'Brass desk lamp' }, { name: 'Oak bookshelf' }];
    await client.callTool({ name: 'learn', arguments: { page: 'page-1.html', values, output: 'names.elog' } });
    const { structuredContent } = await client.callTool({
      name: 'run',
      arguments: { wrapper: 'names.elog', page: 'page-1.html' },
    });
    assert.equal(structuredContent.records.length, 12);
  } finally {
    await client.close();
  }
  return 'the MCP server';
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
  return 'the workbench';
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
  for (const part of [checkContents, checkCommandLine, checkLibrary, checkCore, checkMcp, checkWorkbench]) {
    try {
      console.log(`ok, from ${name}: ${await part(folder)}`);
    } catch (error) {
      console.error(`FAILED, from ${name}:`, error);
      process.exitCode = 1;
    }
  }
}

const project = await snapshot();
await Promise.all([check('tarball', pack(project)), check('git', `git+${pathToFileURL(project)}`)]);
