// The public library.
export { compile, loadWrapper, type Wrapper } from './commands/compile.js';
export { workersAt } from './pipes/shared/workers.js';
export { UsageError, WrapsmithError, type Problem, type Reporter } from './syntax/problem.js';
export type { AgentOptions, AgentResult } from './commands/agent.js';
export type { AutoOptions } from './commands/auto.js';
export type { CheckOptions } from './commands/check.js';
export type { ExplainOptions, Explanation } from './commands/explain.js';
export type { FuseInput, FuseOptions, FuseResult } from './commands/fuse.js';
export type { HarvestOptions } from './commands/harvest.js';
export type { LearnOptions } from './commands/learn.js';
export type { LoginOptions } from './commands/login.js';
export type { QueryInput, QueryOptions, QueryResult } from './commands/query.js';
export type { ReadOptions } from './commands/read.js';
export type { RecordedWrapper, RecordOptions } from './commands/record.js';
export type { Repair, RepairOptions } from './commands/repair.js';
export type { SaveOptions } from './commands/save.js';
export type { SchemaOptions } from './commands/schema.js';
export type { SelectOptions } from './commands/select.js';
export type { TablesOptions } from './commands/tables.js';
export type { TestOptions } from './commands/test.js';
export type { TypesOptions } from './commands/types.js';
export type { AutoResult, ListSummary } from './core/auto.js';
export type { LearnedWrapper } from './core/learn.js';
export type { PageExtractOptions, Raw, Traced, WrapperText } from './core/wrapper.js';
export type { WrapperInput } from './engine/load.js';
export type { CrawlOptions, PageOptions, RunOptions } from './engine/options.js';
export type { RunStream } from './engine/run.js';
export type { Progress } from './engine/stats.js';
export type { Workers } from './engine/visitor.js';
export type { Primitive } from './extract/agent/procedures.js';
export type { ExtractOptions, RuleReport, SiteFilter } from './extract/extractor.js';
export type { PageTrace } from './extract/harvest/trace.js';
export type { Nsl } from './extract/hel/nsl.js';
export type { PageRecord } from './extract/read/record.js';
export type { TablesSettings } from './extract/tables/extractor.js';
export type { PageTable } from './extract/tables/records.js';
export type { PageContent, PageInput, Pages, PageSource } from './fetch/held.js';
export type { Hooks } from './fetch/hooks.js';
export type { PageExample } from './learn/examples-file.js';
export type { Health } from './learn/health/health-check.js';
export type { Limits } from './page/limits.js';
export type { Page, ParseOptions } from './page/page.js';
export type { RunResult as PipeResult } from './pipes/flow/run-sources.js';
export type { PipeOptions } from './pipes/once.js';
export type { Watch, WatchOptions } from './pipes/watch/watch.js';
export type { WorkerOptions } from './pipes/worker.js';
export type { AccuracyReport } from './records/accuracy/report.js';
export type {
  Column,
  ColumnType,
  DataRecord,
  Fields,
  Origin,
  Provenance,
  Records,
  RecordStream,
  RecordTable,
  Value,
  Verdict,
} from './records/record.js';
export type { OpenOptions } from './server/open.js';
export type { ServeOptions, Server } from './server/serve.js';
export type { ReportOptions } from './syntax/reporter.js';

type Command = (...args: never[]) => Promise<unknown>;

/** A command is loaded on its first call, so that a program pays only for what it uses. */
function lazily<Loaded extends Command>(load: () => Promise<Loaded>): Loaded {
  return (async (...args: never[]) => (await load())(...args)) as Loaded;
}

export const agent = lazily(async () => (await import('./commands/agent.js')).agent);
export const auto = lazily(async () => (await import('./commands/auto.js')).auto);
export const check = lazily(async () => (await import('./commands/check.js')).check);
export const explain = lazily(async () => (await import('./commands/explain.js')).explain);
export const fuse = lazily(async () => (await import('./commands/fuse.js')).fuse);
export const harvest = lazily(async () => (await import('./commands/harvest.js')).harvest);
export const learn = lazily(async () => (await import('./commands/learn.js')).learn);
export const loadPage = lazily(async () => (await import('./engine/samples.js')).loadPage);
export const login = lazily(async () => (await import('./commands/login.js')).login);
export const query = lazily(async () => (await import('./commands/query.js')).query);
export const read = lazily(async () => (await import('./commands/read.js')).read);
export const record = lazily(async () => (await import('./commands/record.js')).record);
export const repair = lazily(async () => (await import('./commands/repair.js')).repair);
export const run = lazily(async () => (await import('./commands/run.js')).run);
export const save = lazily(async () => (await import('./commands/save.js')).save);
export const schema = lazily(async () => (await import('./commands/schema.js')).schema);
export const select = lazily(async () => (await import('./commands/select.js')).select);
export const tables = lazily(async () => (await import('./commands/tables.js')).tables);
export const test = lazily(async () => (await import('./commands/test.js')).test);
export const types = lazily(async () => (await import('./commands/types.js')).types);
export const pipe = lazily(async () => (await import('./pipes/once.js')).pipe);
export const watch = lazily(async () => (await import('./pipes/watch/watch.js')).watch);
export const worker = lazily(async () => (await import('./pipes/worker.js')).worker);
export const open = lazily(async () => (await import('./server/open.js')).open);
export const serve = lazily(async () => (await import('./server/serve.js')).serve);
