import { spawn } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { dirname, relative, sep } from 'node:path';
import { isAllowedFile } from '../fetch/local.js';
import { isWebAddress } from '../fetch/request.js';
import { problemOf, WrapsmithError } from '../syntax/problem.js';
import { serve, type ServeOptions, type Server } from './serve.js';

export interface OpenOptions extends Omit<ServeOptions, 'host' | 'allowHost'> {
  /** The folder to serve. By default the current one, or that of a page which lies outside it. */
  readonly dir?: string;
  /** Whether to start the user's browser. By default it is started. */
  readonly launch?: boolean;
}

const LAUNCHERS: Readonly<Record<string, readonly string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Serves a folder on this machine alone, and shows the workbench in a browser. */
export async function open(page?: string, options: OpenOptions = {}): Promise<Server> {
  const file = page === undefined || isWebAddress(page) ? undefined : page;
  if (file !== undefined) await stat(file).catch((error) => Promise.reject(new WrapsmithError(problemOf(error, file))));
  const folder = options.dir ?? (file === undefined || isAllowedFile(file, { folder: '.' }) ? '.' : dirname(file));
  const server = await serveLocally(folder, options);
  const start = file === undefined ? page : relative(folder, file).replaceAll(sep, '/');
  const url = `${server.link}${start ? `#/open/${encodeURIComponent(start)}` : ''}`;
  if (options.launch ?? true) launch(url);
  return { ...server, url, link: url };
}

/** Only the user reaches this server, so it may fetch what their own commands may. */
async function serveLocally(folder: string, options: OpenOptions): Promise<Server> {
  const { allowPrivate = true, allowBrowser = true, logLevel = 'error' } = options;
  const local = { ...options, allowPrivate, allowBrowser, logLevel };
  try {
    return await serve(folder, local);
  } catch (error) {
    if (options.port !== undefined || problemOf(error).code !== 'bad-port') throw error;
    return serve(folder, { ...local, port: 0 });
  }
}

/** Where no browser can be started, as over SSH, the address that was printed serves. */
function launch(url: string): void {
  const [command, ...words] = LAUNCHERS[process.platform] ?? ['xdg-open'];
  spawn(command!, [...words, url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}
