import { counted } from '../syntax/counted.js';
import type { Problem } from '../syntax/problem.js';
import { ROOT, type Extraction } from './extractor.js';

/** For a page that has no record left, after `required` dropped this many. */
export function whyAllDropped(extractions: readonly Extraction[], dropped: number, file: string): Problem | undefined {
  // Where each page is one record and leads on, `required` is how a wrapper passes over pages of other kinds.
  const leadsOn = extractions.some(({ links }) => links.some(({ pattern }) => pattern === ROOT));
  if (dropped <= Number(leadsOn)) return undefined;
  return {
    code: 'all-dropped',
    at: { file },
    cause: `no record is left of this page's ${counted(dropped, 'record')}, for lack of a required field`,
    remedy:
      'Look whether the page has changed. To pick records by a field, use a condition or "keep" in place of "required"',
  };
}
