// What can be said of one part of a wrapper on one page.
import type { Print } from '../fingerprint/fingerprint.js';
import type { Finding, Part } from '../fingerprint/parts.js';
import type { NextLink } from '../next-page.js';
import type { Located } from '../relocate/locate.js';
import type { LocatedList } from '../relocate/records.js';
import type { PageRegion, View } from '../view.js';

export type Status = 'healthy' | 'degraded' | 'broken';

/** A page, with what each part finds on it and found when the fingerprint was taken. */
export interface PageState {
  readonly view: View;
  /** Whether the page is built in another way than the fingerprint's pages. */
  readonly isRedesigned: boolean;
  readonly findings: ReadonlyMap<Part, readonly Finding[]>;
  readonly prints: ReadonlyMap<string, Print>;
}

/** A sign that a rule no longer fits the layout, with the place where the part seems to be now. */
export interface Fault {
  readonly status: Exclude<Status, 'healthy'>;
  readonly evidence: string;
  /** It finds nothing on a redesigned page. That says little if it is found on other pages. */
  readonly isAbsence?: boolean;
  /** It may still be right. That is not enough once other parts have moved. */
  readonly isUncertain?: boolean;
  readonly field?: Located;
  readonly list?: LocatedList;
  /** What the rule takes for records and should not. */
  readonly strays?: readonly PageRegion[];
  readonly link?: NextLink;
}

/** The parts that are sought directly in what this one finds, and that the fingerprint has seen. */
export function partsIn({ findings, prints }: PageState, holder: Part['holder']): [Part, Print][] {
  return [...findings.keys()].flatMap((part): [Part, Print][] => {
    const print = prints.get(part.pattern.name);
    return part.holder === holder && print?.place ? [[part, print]] : [];
  });
}
