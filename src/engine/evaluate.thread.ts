import { parentPort, workerData } from 'node:worker_threads';
import { compileExtractor } from '../extract/registry.js';
import { problemOf, UsageError } from '../syntax/problem.js';
import { evaluateTask, type Task } from './evaluate.js';
import type { ThreadData, ThreadMessage } from './threads.js';

const { source, settings } = workerData as ThreadData;
const { extractor } = await compileExtractor(source);
const port = parentPort!;
const send = (message: ThreadMessage): void => port.postMessage(message);

port.on('message', async ({ id, task }: { id: number; task: Task }) => {
  try {
    send({ id, json: JSON.stringify(await evaluateTask(extractor, settings, task)) });
  } catch (error) {
    send({ id, problem: problemOf(error, task.source), isUsage: error instanceof UsageError });
  }
});
send('ready');
