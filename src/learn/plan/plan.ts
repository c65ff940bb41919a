// What learning gives: plain data, which print.ts writes as Elog and apply.ts tries on pages.
import type { Continuation, RequestTemplate } from '../../fetch/request.js';
import type { Value } from '../../records/record.js';
import type { ColumnType } from '../../records/record.js';

/** An element that opens a section: a selector, and what its whole text matches. */
export interface Heading {
  readonly css: string;
  readonly text: string;
}

/** Finds nodes below the region at hand. Regular expressions are written as in Elog. */
export interface Selection {
  readonly kind: 'select';
  /** A CSS selector. Empty with `content`: the region itself. */
  readonly css: string;
  /** Takes the text nodes directly in the selected elements. */
  readonly content?: boolean;
  /** Matches the whole label before the node, in any letter case. */
  readonly label?: string;
  /** Matches the node's whole text. */
  readonly text?: string;
  /** Words that follow the node directly, such as a unit. */
  readonly followedBy?: string;
  /** Words that stand somewhere before the node in the region, and words that must not. */
  readonly since?: string;
  readonly until?: string;
  /** Leaves out the links that look like actions. */
  readonly isHarmless?: boolean;
  /** A selector that must match nothing in the region. */
  readonly unless?: string;
  /** The heading that stands before the node in the region, and that of the next section, which must not. */
  readonly section?: readonly [own: Heading, next: Heading];
  /** Keeps one of the matches: from 1, or -1 for the last. */
  readonly position?: number;
}

/** Finds runs of the children of `css`, or of the region itself if that is empty. */
export interface Run {
  readonly kind: 'run';
  readonly css: string;
  readonly first: string;
  /** Without it, each run ends before the next starts. */
  readonly last?: string;
  /** Whether `first` and `last` are XPath, which can select bare text. */
  readonly isXPath?: boolean;
}

/** One stage is one Elog rule. */
export type Stage =
  | Selection
  | Run
  | { readonly kind: 'json'; readonly css: string }
  | { readonly kind: 'attribute'; readonly name: string }
  | { readonly kind: 'cut'; readonly regex: string };

/** One way to a record or a value. Each stage searches what the stage before it found. */
export interface Route {
  readonly stages: readonly Stage[];
  /** What it relies on, such as `the label "Price"`. */
  readonly basis: string;
}

export interface FieldPlan {
  readonly name: string;
  /** With `many`, their finds are united. Otherwise the first route that finds something gives the value. */
  readonly routes: readonly Route[];
  readonly many: boolean;
  /** For one record a page: how likely the routes are to give the right value on another page of the site. */
  readonly probability?: number;
  readonly type?: ColumnType;
  readonly locale?: string;
  /** Matches separators at the edges of the text, which are no part of the value. */
  readonly trim?: string;
  /** What a script puts before and after the value, and what it multiplies a number by. */
  readonly around?: readonly [before: string, after: string];
  readonly scale?: number;
  /** Present where it is a list of smaller records, which the routes find. */
  readonly fields?: readonly FieldPlan[];
  readonly isThread?: boolean;
  /** Present where each label in what the routes find is a field: those that are known. */
  readonly labels?: readonly Pick<FieldPlan, 'name' | 'type' | 'locale'>[];
}

/** Fields on the page that a record links to. They join that record. */
export interface DetailPlan {
  /** The first that finds something gives the link. */
  readonly link: readonly Route[];
  readonly fields: readonly FieldPlan[];
  /** A page that this one links to in turn. */
  readonly detail?: DetailPlan;
}

/** The links to the pages that hold the list, such as a shop's departments. */
export interface IndexPlan {
  readonly links: readonly Route[];
  /** Present where values stand beside the links. They are copied into each record below, and `links` lie in these. */
  readonly entries?: { readonly routes: readonly Route[]; readonly fields: readonly FieldPlan[] };
}

/** A link to follow or, with `values`, a form to send, on the way from the start page to the records. */
export interface ApproachPlan {
  readonly route: Route;
  readonly values?: Readonly<Record<string, string>>;
}

export interface NextPagePlan {
  readonly route: Route;
  /** Unless it is followed, it is written as a comment. */
  readonly follow: boolean;
}

/** How a list in JSON goes on. */
export interface PagingPlan {
  readonly basis: string;
  /** The XPath of what leads on, such as a link or a cursor, and one that holds in every answer but the last. */
  readonly path?: string;
  readonly condition?: string;
  /** Without it, `path` finds a link. */
  readonly request?: Continuation;
}

export interface Plan {
  /** The comment at the top. */
  readonly title: string;
  /** The routes to each record. With none, the page is one record. */
  readonly records: readonly Route[];
  readonly fields: readonly FieldPlan[];
  /** Whether the records are posts that answer one another. */
  readonly isThread?: boolean;
  /** Fields that stand once on the page of a list, and are copied into each of its records. */
  readonly shared?: readonly FieldPlan[];
  readonly detail?: DetailPlan;
  /** Present where the start page only leads to the list. */
  readonly departments?: IndexPlan & { readonly nextPage?: NextPagePlan };
  /** On a department's page: the links to its parts. */
  readonly subdepartments?: IndexPlan;
  /** Where the start page is one department itself: the links to the others. */
  readonly otherDepartments?: readonly Route[];
  readonly approach?: readonly ApproachPlan[];
  /** Each parameter with its default. */
  readonly params?: Readonly<Record<string, string>>;
  /** The address to start from when no page is given. */
  readonly start?: string;
  /** Of the pages, if the user had to name it. */
  readonly encoding?: string;
  /** How to ask for `start`, where a plain GET does not do. */
  readonly request?: RequestTemplate;
  readonly paging?: PagingPlan;
  /** Whether pages are loaded in a browser, or the steps to take there. */
  readonly browser?: Value;
  readonly nextPage?: NextPagePlan;
}
