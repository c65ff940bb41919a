// The public library. What is exported here is promised for good.
export { compile, loadWrapper, type PageExtractOptions, type Wrapper } from './jobs/library.js';
export { loadPage, type PageOptions } from './jobs/pages.js';
export type { Page } from './page/page.js';
export type { Column, DataRecord, Origin, RecordStream, Value } from './records/record.js';
export { UsageError, WrapsmithError, type Problem, type Reporter } from './syntax/problem.js';
