import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { root } from './cli.js';

/** Starts the example register, whose login is reader and open-sesame, and gives its origin. */
export async function startRegister() {
  const site = spawn(process.execPath, [join(root, 'examples/register/site.mjs'), '0']);
  onTestFinished(() => site.kill());
  const [greeting] = await once(site.stdout, 'data');
  return /http:\/\/[^/]+/.exec(greeting)[0];
}
