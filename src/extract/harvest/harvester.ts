// From one page to its records. They depend on no other page, so pages can be read in any order and in any thread.
import type { Page } from '../../page/page.js';
import { PageContext } from './candidate.js';
import { choose, runOf, type Choice } from './choose.js';
import type { Finding } from './finding.js';
import { findingOf } from './groups.js';
import { listedItems } from './listings.js';
import { withoutOthers } from './others.js';
import { recordsOf, type HarvestedRecords, type RecordOptions } from './records.js';
import { classify, type Verdict } from './relevance.js';
import type { HarvestRequest } from './request/request.js';
import { surveyOf, undeclaredCandidates } from './survey.js';

export const DEFAULT_CONFIDENCE = 0.3;
export const DEFAULT_RELEVANCE = 0.25;

export interface HarvesterOptions {
  readonly locale?: string;
  /** A value that is less likely to be right is left out. By default 0.3. */
  readonly confidence?: number;
  /** The share of the fields that a page must show. By default 0.25. */
  readonly relevance?: number;
}

export interface HarvestedPage extends Verdict, HarvestedRecords {
  readonly page: Page;
  readonly isList: boolean;
}

const choicesIn = ({ choices, members }: Finding): Choice[] => [
  ...choices.values(),
  ...[...members.values()].flat().flatMap(choicesIn),
];

export function harvestPage(
  page: Page,
  request: HarvestRequest,
  options: HarvesterOptions & RecordOptions = {},
): HarvestedPage {
  const { locale, confidence: least = DEFAULT_CONFIDENCE, relevance = DEFAULT_RELEVANCE } = options;
  const context = new PageContext(page, request, locale);
  const survey = surveyOf(context);
  const names = survey.declared.filter(({ target }) => target === request.subject);
  const name = names.length > 0 ? choose(context, survey, names, {}) : undefined;
  const candidates = [...survey.declared, ...undeclaredCandidates(context, survey, runOf(name))];
  const whole = { candidates, entities: survey.entities };
  const own = findingOf(context, survey, whole, undefined, name);
  const items = listedItems(context, survey, whole, own, name);
  const rest = items ? undefined : withoutOthers(context, whole, own, runOf(name));
  const keptName = name && rest?.candidates.includes(name.candidates[0]!) ? name : undefined;
  const findings = items?.map((item) => findingOf(context, survey, item)) ?? [
    rest ? findingOf(context, survey, rest, undefined, keptName) : own,
  ];
  const accepted = findings.flatMap(choicesIn).filter(({ confidence }) => confidence >= least);
  const isList = items !== undefined;
  const verdict = classify(context, survey, accepted, isList, relevance);
  return { page, isList, ...verdict, ...recordsOf(context, verdict.isRelevant ? findings : [], least, options) };
}
