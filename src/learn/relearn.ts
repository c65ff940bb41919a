// Learns one field inside records that something else has found, such as a pattern of an existing wrapper.
import type { Page } from '../page/page.js';
import type { NodeId } from '../page/tree.js';
import { answerOf } from './answers.js';
import type { ExampleRecord } from './example.js';
import { learnField, type FieldTask } from './fields/learn-field.js';
import type { FieldPlan } from './plan/plan.js';
import { viewOf, type PageRegion } from './view.js';

/** An instance of the parent pattern. */
export interface Parent {
  readonly page: Page;
  /** 0 for the whole page. */
  readonly first: NodeId;
  /** Present for a run of siblings. */
  readonly last?: NodeId;
  /** The field's value here. Without one, the parent serves as unlabelled evidence. */
  readonly value?: ExampleRecord[string];
  /** Nodes that the field must not be read from. */
  readonly excluded?: readonly NodeId[];
}

export interface FieldWish {
  readonly name: string;
  readonly many: boolean;
  readonly locale?: string;
}

export function regionOf({ page, first, last }: Parent): PageRegion {
  return { view: viewOf(page), first, last: last ?? first, isRun: last !== undefined };
}

/** Throws where a value is not on its page. */
export function taskUnder(parents: readonly Parent[], field: FieldWish): FieldTask {
  const lessons = parents.flatMap((parent) => {
    const { page, value, excluded } = parent;
    return value === undefined
      ? []
      : { ...answerOf(viewOf(page), field.name, value), region: regionOf(parent), excluded };
  });
  return { ...field, lessons, unlabelled: parents.filter(({ value }) => value === undefined).map(regionOf) };
}

/** Gives nothing where no rule finds any of the values. */
export function learnFieldUnder(parents: readonly Parent[], field: FieldWish): FieldPlan | undefined {
  return learnField(taskUnder(parents, field));
}
