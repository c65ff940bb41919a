import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished, vi } from 'vitest';
import { findChromium } from '../../src/fetch/chromium.js';
import { folderWith } from './cli.js';

/** Stands for the browser that a user has open. `cdp` is its address, and `context` is the user's own hand on it. */
export async function runningBrowser() {
  const profile = folderWith();
  const args = ['--remote-debugging-port=0', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const context = await chromium.launchPersistentContext(profile, { executablePath: findChromium(), args });
  onTestFinished(() => context.close());
  const portFile = join(profile, 'DevToolsActivePort');
  await vi.waitUntil(() => existsSync(portFile), { timeout: 30_000 });
  return { context, cdp: `http://127.0.0.1:${readFileSync(portFile, 'utf8').split('\n')[0]}` };
}
