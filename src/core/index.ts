// `wrapsmith/core`: the calls for pages in hand. They need no file, no network and no module of Node.js.
export { UsageError, WrapsmithError, type Problem, type Reporter } from '../syntax/problem.js';
export { auto, type AutoOptions, type AutoResult, type ListSummary } from './auto.js';
export { learn, type LearnedWrapper, type LearnOptions } from './learn.js';
export { mainContent } from './main-content.js';
export { read } from './read.js';
export { tables, type TablesOptions } from './tables.js';
export { compile, type CompileOptions, type PageExtractOptions, type Wrapper, type WrapperText } from './wrapper.js';
export type { Nsl } from '../extract/hel/nsl.js';
export type { PageRecord } from '../extract/read/record.js';
export type { TablesSettings } from '../extract/tables/extractor.js';
export type { PageTable } from '../extract/tables/records.js';
export type { PageContent, PageInput } from '../fetch/held.js';
export type { Limits } from '../page/limits.js';
export type { Column, DataRecord, Origin, Records, Value, Verdict } from '../records/record.js';
export type { ContentFinder } from './stand-ins/content.js';
export type { PageOptions, Pages } from './pages.js';
