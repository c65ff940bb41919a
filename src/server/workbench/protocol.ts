// What the workbench's routes answer with. The front end imports these types, and those of requests.ts.
import type { FieldOptions } from '../../extract/elog/syntax/ast.js';
import type { TableLayout } from '../../formats/read-table.js';
import type { DoubtfulPair, Ground } from '../../integrate/fuse/trace.js';
import type { NodeId, TreeKind } from '../../page/tree.js';
import type { ColumnType, Origin } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import type { Reading } from './requests.js';

export type { NodeId, Problem };

export interface PageInfo {
  readonly id: string;
  /** A web address, or a path from the folder. */
  readonly address: string;
  readonly title: string;
  readonly kind: TreeKind;
  /** Present where it came from the user's own browser, so that fetching its address may give another page. */
  readonly takenBy?: 'extension' | 'recording';
  /** Present where it was loaded in a browser: the steps that were taken there, as JSON. */
  readonly browser?: string;
  readonly problems: readonly Problem[];
}

/** A text or an element that is safe to show. Parents come before their children. */
export type ShownNode =
  | readonly [id: NodeId, parent: NodeId, text: string]
  | readonly [id: NodeId, parent: NodeId, name: string, attributes: readonly (readonly [string, string])[]];

/** From a place in one text node to a place in another. */
export type TextRange = [startNode: NodeId, startOffset: number, endNode: NodeId, endOffset: number];

/** An instance of a pattern: a node or a run of siblings, and the part of their text if it is not all. */
export type Mark = readonly [first: NodeId, last: NodeId, range?: TextRange];

/** What else could be read from a node. */
export interface NodeFacts {
  readonly text: string;
  readonly link?: string;
  readonly image?: string;
  readonly attributes: readonly string[];
  readonly hel: { readonly hierarchy: string; readonly flow: string };
}

/** What was found on a page. `nested` is a list of smaller records, and `site` all that the page leads to. */
export interface Offer {
  readonly kind: 'list' | 'table' | 'facts' | 'nested' | 'article' | 'site';
  /** Tells it from the others of its kind. */
  readonly index: number;
  readonly caption?: string;
  readonly count: number;
  readonly columns: readonly string[];
  readonly marks: readonly Mark[];
}

export interface Atom {
  readonly text: string;
  /** A comparison is named by its operator. */
  readonly name: string;
  readonly negated: boolean;
  readonly arguments: readonly string[];
}

/** A rule, which Lixto calls a filter. */
export interface Filter {
  /** Its place among all the rules of the wrapper. */
  readonly rule: number;
  readonly start: number;
  readonly end: number;
  readonly parent: string;
  /** The variables for the parent and for what is found. */
  readonly variables: readonly [string, string];
  readonly extraction?: Atom;
  readonly conditions: readonly Atom[];
  readonly range?: readonly [number, number];
}

export interface PatternOutline {
  readonly name: string;
  readonly label: string;
  readonly parent: string;
  readonly role: 'record' | 'field' | 'auxiliary' | 'page' | 'next';
  /** Whether the records lie in its instances, or behind their links. */
  readonly leadsToRecords: boolean;
  readonly isKey: boolean;
  readonly options: Omit<FieldOptions, 'replacements'>;
  readonly filters: readonly Filter[];
}

export interface ConceptOutline {
  readonly name: string;
  /** As written after the name. Absent for one that is built in. */
  readonly definition?: string;
}

export interface Outline {
  readonly patterns: readonly PatternOutline[];
  readonly concepts: readonly ConceptOutline[];
  /** The steps of `@browser`, as JSON. */
  readonly browser?: string;
}

export type Cell = string | number | null;

/** Records that the server holds, as the text of their cells. */
export interface Dataset {
  readonly id: string;
  readonly columns: readonly { readonly name: string; readonly field: string; readonly type?: ColumnType }[];
  readonly size: number;
  /** A preview sends only the first ones. */
  readonly rows: readonly (readonly Cell[])[];
  readonly problems: readonly Problem[];
}

/** A table that the server keeps. */
export interface TableSummary extends Pick<Dataset, 'id' | 'columns' | 'size'> {
  /** What rules call it. */
  readonly name: string;
  /** Changes with its values. */
  readonly digest: string;
  readonly time: string;
  /** Whether its cells can be read again from their text. */
  readonly isAsWritten: boolean;
}

/** What a file or a table would give. With `error`, `table` is absent. */
export interface TablePreview {
  readonly sheets: readonly string[];
  readonly layout?: TableLayout;
  /** As they are before the user's settings. */
  readonly columns?: readonly { readonly name: string; readonly type?: ColumnType; readonly isPlain: boolean }[];
  readonly table?: Dataset;
  readonly error?: Problem;
}

export interface Preview {
  /** What keeps the wrapper from running. With it, all else is absent. */
  readonly error?: Problem;
  readonly outline?: Outline;
  /** By page, then by pattern. */
  readonly marks?: Readonly<Record<string, Readonly<Record<string, readonly Mark[]>>>>;
  readonly table?: Dataset;
  /** Whether links lead to pages that the table does not cover. */
  readonly leadsFurther?: boolean;
  /** Whether a second preview with `fetch` would fill more of the table. */
  readonly canFetch?: boolean;
  /** The environment variables that the wrapper names and that have no value. */
  readonly unset?: readonly string[];
}

/** The other rows that an exclusion or an addition would change. */
export interface Proposal {
  readonly count: number;
  /** The first of them: records that come or go, and values that change. */
  readonly rows: readonly {
    readonly row: string;
    readonly isAdded?: boolean;
    readonly before?: string;
    readonly after?: string;
  }[];
  readonly reason?: string;
  /** Whether some rule changes the picked one alone. */
  readonly canBeAlone: boolean;
}

export interface EditResult {
  readonly text: string;
  /** The pattern that was made or changed. */
  readonly pattern?: string;
  /** What the user should know of the edit's reach. */
  readonly note?: string;
  /** With it, nothing has been changed yet. */
  readonly proposal?: Proposal;
  /** The new highlights, which are not to wait for the table. */
  readonly marked?: Pick<Preview, 'outline' | 'marks'>;
  /** For a new field: the node that the click meant, where it hangs, where else it could, and whether a list was made. */
  readonly placement?: {
    readonly node: NodeId;
    readonly parent: string;
    readonly parents: readonly string[];
    readonly madeList: boolean;
  };
  /** The page that a followed link leads to. It is read as `pattern`. */
  readonly page?: PageInfo;
  readonly warnings?: readonly Problem[];
}

/** How many matches a pattern has before and after an edit, and the text of the first few after it. */
export interface Effect {
  readonly before: number;
  readonly after: number;
  readonly samples: readonly string[];
  /** Whether the matches are the very same. */
  readonly isSame: boolean;
}

/** `copy` names the page as it was read. `sheet` and `header` place a cell in a file. */
export type CellOrigin = Origin & { copy?: string; sheet?: string; header?: string };

export interface CellPlace {
  readonly origin?: CellOrigin;
  /** Why the page is not shown as it was read. */
  readonly problem?: Problem;
  readonly page?: PageInfo;
  readonly node?: NodeId;
}

export interface RunState {
  readonly id: string;
  readonly pages: number;
  readonly records: number;
  /** Present once it has ended. */
  readonly dataset?: Dataset;
}

/** A page of a draft, and the pattern that it is read as. One that could not be loaded has no id. */
export interface PagePlace extends Pick<PageInfo, 'address' | 'takenBy'> {
  readonly id?: string;
  readonly pattern: string;
}

export interface TextChange {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

/** The work on a wrapper. It is stored under `draft/FILE`. */
export interface KeptDraft {
  readonly text: string;
  /** The file's text when it was last opened or saved. */
  readonly saved?: string;
  /** What each step of undoing, and of redoing, does to the text before it. */
  readonly past: readonly TextChange[];
  readonly future: readonly TextChange[];
  readonly pages: readonly PagePlace[];
  readonly reading: Reading;
  readonly changedAt: number;
}

export interface DraftSummary {
  readonly file: string;
  readonly hasChanges: boolean;
  /** The address of its page, if nothing was done but to open that. */
  readonly onlyShows?: string;
}

export interface WrapperFile {
  readonly text: string;
  /** The pages that it starts from, if it is sound and names some. */
  readonly starts: readonly string[];
}

export interface SavedWrapper {
  readonly text: string;
  /** The fields that no longer find what they did, for whose sake the fingerprint was kept. */
  readonly misfits: readonly string[];
}

export interface Article {
  /** Under its front matter. */
  readonly markdown: string;
  readonly table: Dataset;
}

export interface RecordingState {
  /** Present while it goes on. */
  readonly activity?: string;
  readonly problem?: Problem;
  /** With a problem, the attempt that failed its trial. */
  readonly result?: { readonly file: string; readonly pages: readonly (PageInfo & { readonly pattern: string })[] };
}

export interface FolderListing {
  readonly folder: string;
  readonly wrappers: readonly string[];
  readonly tables: readonly string[];
}

export interface QueryResult {
  readonly error?: Problem;
  readonly goal?: string;
  readonly table?: Dataset;
}

/** The field that a column feeds in a fusion. */
export interface ColumnPair {
  readonly column: string;
  readonly field: string;
  /** Why it joins a field of an earlier table. Absent where the field is its own. */
  readonly ground?: 'name' | 'likeness' | 'choice';
}

/** A field of a fused record on which its sources disagree. */
export interface Conflict {
  readonly record: string;
  readonly field: string;
  readonly ground: Ground | 'choice';
  /** The row whose value was taken. */
  readonly chosen?: string;
  readonly candidates: readonly {
    readonly id: string;
    readonly row: string;
    readonly text: string;
    readonly time?: string;
  }[];
}

export interface FusionResult {
  readonly table: Dataset;
  readonly conflicts: readonly Conflict[];
  readonly doubtful: readonly DoubtfulPair[];
}
