// The public library. What is exported here is promised for good.
export { compile, loadWrapper, type Wrapper } from './commands/library.js';
export { loadPage } from './commands/pages.js';
export { UsageError, WrapsmithError, type Problem, type Reporter } from './syntax/problem.js';
export type { Nsl } from './extract/hel/nsl.js';
export type { Page } from './page/page.js';
export type { Column, DataRecord, Origin, RecordStream, Value } from './records/record.js';

type Job = (...args: never[]) => Promise<unknown>;

/** A job is loaded on its first call, so that a program pays only for what it uses. */
function lazily<Loaded extends Job>(load: () => Promise<Loaded>): Loaded {
  return (async (...args: never[]) => (await load())(...args)) as Loaded;
}

export const agent = lazily(async () => (await import('./commands/agent.js')).agent);
export const auto = lazily(async () => (await import('./commands/auto.js')).auto);
export const check = lazily(async () => (await import('./commands/check.js')).check);
export const explain = lazily(async () => (await import('./commands/explain.js')).explain);
export const fuse = lazily(async () => (await import('./commands/fuse.js')).fuse);
export const harvest = lazily(async () => (await import('./commands/harvest.js')).harvest);
export const learn = lazily(async () => (await import('./commands/learn.js')).learn);
export const login = lazily(async () => (await import('./commands/login.js')).login);
export const query = lazily(async () => (await import('./commands/query.js')).query);
export const repair = lazily(async () => (await import('./commands/repair.js')).repair);
export const run = lazily(async () => (await import('./commands/run.js')).run);
export const save = lazily(async () => (await import('./commands/save.js')).save);
export const schema = lazily(async () => (await import('./commands/schema.js')).schema);
export const select = lazily(async () => (await import('./commands/select.js')).select);
export const tables = lazily(async () => (await import('./commands/tables.js')).tables);
export const test = lazily(async () => (await import('./commands/test.js')).test);
export const pipe = lazily(async () => (await import('./pipes/once.js')).pipe);
export const watch = lazily(async () => (await import('./pipes/watch/watch.js')).watch);
export const worker = lazily(async () => (await import('./pipes/worker.js')).worker);
export const open = lazily(async () => (await import('./server/open.js')).open);
export const serve = lazily(async () => (await import('./server/serve.js')).serve);
