import type { Page } from '../../../page/page.js';
import type { NodeId } from '../../../page/tree.js';
import type { FoundValue } from '../../../values/find.js';
import type { LocaleHints } from '../../../values/locale.js';
import type { Entity } from '../../../analysis/embedded-data.js';
import type { Span } from '../../../analysis/text-index.js';
import type { Survey } from '../evidence/survey.js';
import type { HarvestRequest } from '../request/request.js';
import type { Target } from '../request/targets.js';

/** Finds of one family repeat each other, while those of different families confirm each other. */
export type Family =
  | 'label'
  | 'entity'
  | 'meta'
  | 'state'
  | 'markup'
  | 'heading'
  | 'title'
  | 'instance'
  | 'shape'
  | 'address'
  | 'template';

/** A text and where it stands. */
export interface Sighting {
  readonly text: string;
  readonly node: NodeId;
  /** Absent where a reader does not see it. */
  readonly span?: Span;
  /** Whether it is written for programs, and so in no locale. */
  readonly isMachine?: boolean;
}

/** A text that may be a field's value. */
export interface Find extends Sighting {
  readonly target: Target;
  readonly rule: string;
  readonly family: Family;
  /** From 0 to 1, before its place on the page is weighed. */
  readonly weight: number;
  readonly synonym?: string;
  /** The members of a list. */
  readonly parts?: readonly Sighting[];
  /** In embedded data, the thing that it is said of. */
  readonly entity?: Entity;
}

/** Gives all finds one layout in memory, which makes them several times cheaper than spreading would. */
export function findOf(
  { text, node, span, isMachine, parts }: Sighting & Pick<Find, 'parts'>,
  { target, rule, family, weight, synonym, entity }: Omit<Find, keyof Sighting | 'parts'>,
): Find {
  return { text, node, span, isMachine, parts, target, rule, family, weight, synonym, entity };
}

/** A page, and what is sought in it. */
export interface Search extends Survey {
  readonly page: Page;
  readonly request: HarvestRequest;
  readonly hints: LocaleHints;
  readonly siteNames: readonly string[];
  /** The amounts of money in a text. Several finders meet the same price, so it is scanned once. */
  readonly amountsIn: (text: string) => readonly FoundValue[];
}

export function sightingAt({ outline }: Survey, span: Span, text = outline.textOf(span)): Sighting {
  return { text, span, node: outline.nodeOf(span) };
}

/** One sighting that stands for several. */
export function joined(parts: readonly Sighting[]): Sighting & Pick<Find, 'parts'> {
  return { ...parts[0]!, text: parts.map(({ text }) => text).join(', '), parts };
}
