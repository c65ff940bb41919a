// Running servers and workers, and sites for them to read.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { bin } from './support.mjs';

const LOG_USAGE = `data:text/javascript,import{isMainThread}from"node:worker_threads";
  if(isMainThread)process.on("exit",()=>console.error(JSON.stringify({msg:"usage",...process.resourceUsage()})))`;

// Each running service has a listener that ends it with this process.
process.setMaxListeners(0);

/** Starts `serve` or `worker`, and resolves when it is up. `log` grows, and `stop` gives its resource usage. */
export async function startService(words) {
  const flags = ['--allow-private', '127.0.0.1'];
  const child = spawn(process.execPath, ['--import', LOG_USAGE, bin, ...words, ...flags]);
  const kill = () => child.kill();
  process.on('exit', kill);
  const log = [];
  const lines = createInterface(child.stderr).on('line', (line) => log.push(JSON.parse(line)));
  await once(lines, 'line');
  async function stop() {
    process.off('exit', kill);
    kill();
    await once(lines, 'close');
    return log.at(-1);
  }
  return { log, stop };
}

/** A site that answers after `latency` milliseconds with what `pageAt` gives for the path. */
export async function startSlowSite(latency, pageAt) {
  const server = createServer(async ({ url }, response) => {
    await sleep(url === '/robots.txt' ? 0 : latency);
    response.setHeader('content-type', 'text/html; charset=utf-8').end(url === '/robots.txt' ? '' : pageAt(url));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
