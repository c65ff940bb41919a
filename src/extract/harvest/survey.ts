// Runs the finders over a page, and gives everything on it that may be a value of the request.
import type { Entity } from '../../analysis/embedded-data.js';
import { valueAfter } from '../../analysis/labels.js';
import type { Span } from '../../analysis/text-index.js';
import { LIKELY, type Candidate, type PageContext, type Proposal } from './candidate.js';
import { proposeAnalysed } from './finders/article.js';
import { proposeEmbedded, proposeMeta, subjectEntities } from './finders/embedded.js';
import { fieldLabelsOf, proposeLabelled, type FieldLabel } from './finders/labelled.js';
import { markupNamingsOf, proposeMarked, type MarkupNamings } from './finders/markup.js';
import { proposeLists } from './finders/members.js';
import { proposeNames } from './finders/names.js';
import { proposeNearSubject } from './finders/near-subject.js';
import { proposeFromAddress, proposeInstances, proposePictures, proposeShaped } from './finders/recognised.js';
import { proposeRetrieved } from './finders/retrieved.js';
import { proposeFromSentences } from './finders/sentences.js';
import { proposeFromState } from './finders/state.js';
import { candidatesFrom } from './fit.js';
import type { Target } from './request/targets.js';

export interface Survey {
  readonly labels: readonly FieldLabel[];
  readonly namings: MarkupNamings;
  /** The entities in embedded data that may be records, and whether they have the request's own type. */
  readonly entities: readonly Entity[];
  readonly areOfType: boolean;
  /** The candidates that a label, the markup or embedded data declares, and those for the subject's name. */
  readonly declared: readonly Candidate[];
  /** The fields whose value the page's analysis has given. */
  readonly settled: ReadonlySet<Target>;
  /** The runs at which a field's own label introduces a value, in order. */
  readonly facts: readonly { readonly target: Target; readonly run: number }[];
  /** The field and run of each value under the label of a lookalike, such as "List price". */
  readonly lookalikes: ReadonlySet<string>;
}

const NEIGHBOURING_FACTS = 20;

/** The facts in an item and a few on either side, or else all. A long list would cost quadratic time without this. */
export function factsAround({ facts }: Survey, item: Span | undefined): Survey['facts'] {
  if (!item) return facts;
  const firstFrom = (run: number): number => {
    let [low, high] = [0, facts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (facts[middle]!.run < run) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return facts.slice(Math.max(0, firstFrom(item.from) - NEIGHBOURING_FACTS), firstFrom(item.to) + NEIGHBOURING_FACTS);
}

/** Fits proposals to their fields. Of those that say the same in the same place, the first is kept. */
export function fitted(context: PageContext, proposals: readonly Proposal[]): Candidate[] {
  const distinct = new Map<string, Candidate>();
  for (const candidate of proposals.flatMap((proposal) => candidatesFrom(proposal, context))) {
    const { target, source, key, span, node, entity, probability, features } = candidate;
    const owner = entity && entity.syntax === 'json-ld' ? context.numberOf(entity) : '';
    const id = `${target.name} ${target.field.many} ${source} ${span?.from ?? -node} ${owner} ${probability} ${features?.isLookalike} ${key}`;
    const first = distinct.get(id);
    // An element's wrappers come before it, and its own name says most.
    if (!first || (source === 'markup' && features?.namedWholly)) distinct.set(id, candidate);
  }
  return [...distinct.values()];
}

export function surveyOf(context: PageContext): Survey {
  const { index, request } = context;
  const [labels, namings, subjects] = [fieldLabelsOf(context), markupNamingsOf(context), subjectEntities(context)];
  const own = labels.filter(({ isLookalike }) => !isLookalike);
  const found = fitted(context, [
    ...proposeRetrieved(context, own),
    ...own.flatMap((label) => proposeLabelled(context, label) ?? []),
    ...proposeEmbedded(context, subjects),
    ...proposeMeta(context),
    ...proposeMarked(context, namings),
    ...proposeNames(context, request.subject),
  ]);
  const analysed = fitted(context, proposeAnalysed(context, found));
  const settled = new Set(analysed.filter(({ probability }) => probability! >= LIKELY).map(({ target }) => target));
  const declared = [...analysed, ...found.filter(({ target, probability }) => !settled.has(target) || probability)];
  const facts = declared
    .filter(
      ({ source, span, features, target }) =>
        source === 'label' &&
        span &&
        target !== request.subject &&
        features?.namedWholly &&
        features.isPaired &&
        !features.labelIsLink,
    )
    .map(({ target, span }) => ({ target, run: span!.from }))
    .sort((a, b) => a.run - b.run);
  const lookalikes = labels
    .filter(({ isLookalike }) => isLookalike)
    .map(({ label, target }) => `${target.name} ${valueAfter(index, label)?.span.from}`);
  return { labels: own, namings, ...subjects, declared, settled, facts, lookalikes: new Set(lookalikes) };
}

/** The candidates that nothing declares. `subject` is the run at which the page names its subject. */
export function undeclaredCandidates(context: PageContext, survey: Survey, subject: number | undefined): Candidate[] {
  const forField = (target: Target): Proposal[] => {
    if (target.kind === 'image') return proposePictures(context, target);
    if (target.field.many) return proposeLists(context, target, survey.labels, survey.namings);
    return target.kind === 'code' ? proposeFromAddress(context, target) : [];
  };
  const proposals = [
    ...context.request.targets.flatMap(forField),
    ...proposeFromState(context, subject),
    ...proposeNearSubject(context, subject),
    ...proposeInstances(context),
    ...proposeShaped(context),
    ...proposeFromSentences(context),
  ];
  return fitted(
    context,
    proposals.filter(({ target }) => !survey.settled.has(target)),
  );
}
