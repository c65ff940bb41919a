// What stands in for extract/elog/extent.ts. Only a crawl asks how much of its list a page holds.
import type * as Extent from '../../extract/elog/extent.js';

export const extentOf: typeof Extent.extentOf = () => undefined;
