// Finds the user's own Chromium, Chrome or Edge, and starts it. Wrapsmith downloads no browser.
import { statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser, LaunchOptions } from 'playwright-core';
import { UsageError } from '../syntax/problem.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
const MAC_APPLICATIONS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];
const REMEDY =
  'Install Chromium, Chrome or Edge (on Debian or Ubuntu: sudo apt install chromium), or name one in WRAPSMITH_CHROMIUM';

/** WRAPSMITH_CHROMIUM, or else the first browser on the PATH or in its usual place. */
export function findChromium(environment: NodeJS.ProcessEnv = process.env): string {
  const { WRAPSMITH_CHROMIUM: chosen, PATH = '', PROGRAMFILES, LOCALAPPDATA } = environment;
  const onPath = (name: string): string[] =>
    PATH.split(delimiter).flatMap((folder) => (folder ? join(folder, name) : []));
  const installed = [
    ...COMMANDS.flatMap(onPath),
    ...MAC_APPLICATIONS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...[PROGRAMFILES, environment['PROGRAMFILES(X86)'], LOCALAPPDATA].flatMap((folder) =>
      folder ? WINDOWS_PROGRAMS.map((program) => join(folder, program)) : [],
    ),
  ];
  const found = (chosen ? [chosen, ...onPath(chosen)] : installed).find(isFile);
  if (found) return found;
  const cause = chosen ? `WRAPSMITH_CHROMIUM names ${chosen}, which is not there` : 'no browser was found';
  throw new UsageError({ code: 'no-browser', cause, remedy: REMEDY });
}

export async function launchChromium(options: LaunchOptions = {}): Promise<Browser> {
  const executablePath = findChromium();
  const { chromium } = await import('playwright-core');
  const launch = (chromiumSandbox: boolean): Promise<Browser> =>
    // Ctrl-C is the job's to handle, so that it can keep what was done.
    chromium.launch({
      executablePath,
      chromiumSandbox,
      handleSIGINT: false,
      handleSIGTERM: false,
      ...options,
    });
  // The sandbox is not to be had as root, nor in most containers.
  const launching = process.getuid?.() === 0 ? launch(false) : launch(true).catch(() => launch(false));
  return launching.catch((error: Error) => {
    const cause = `the browser did not start: ${error.message.split('\n')[0]}`;
    throw new UsageError({ code: 'no-browser', at: { file: executablePath }, cause, remedy: REMEDY });
  });
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
