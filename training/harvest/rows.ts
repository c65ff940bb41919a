// From labelled pages to the rows that the models are fitted to.
import { listCandidatesOf } from '../../src/analysis/lists/candidates.js';
import type { Features } from '../../src/analysis/model.js';
import type { Span } from '../../src/analysis/text-index.js';
import { PageContext, type Candidate, type Source } from '../../src/extract/harvest/candidate.js';
import { joined } from '../../src/analysis/model.js';
import { choose, featuresOf, runOf, shortlisted } from '../../src/extract/harvest/choose.js';
import type { Focus } from '../../src/extract/harvest/features/place.js';
import { shareOut, withItemNames } from '../../src/extract/harvest/items.js';
import type { Target } from '../../src/extract/harvest/request/targets.js';
import { surveyOf, undeclaredCandidates } from '../../src/extract/harvest/survey.js';
import { findValues } from '../../src/values/find.js';
import { groupBy } from '../../src/values/groups.js';
import type { Case, Labels } from './cases.js';

export interface Row {
  readonly key: string;
  readonly source: Source;
  readonly features: Features;
  /** How right its value is, from 0 to 1. */
  readonly label: number;
}

/** The candidates of one field on one page. */
export interface Question {
  readonly from: Case;
  readonly target: Target;
  readonly rows: readonly Row[];
}

const MOST_ITEMS = 5;
const NEARLY_RIGHT = 0.4;

export const lettersOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The F1 of two sets of texts. */
export function overlapOf(wanted: readonly string[], found: readonly string[]): number {
  const [a, b] = [wanted, found].map((texts) => new Set(texts.map(lettersOf).filter(Boolean))) as [
    Set<string>,
    Set<string>,
  ];
  return (2 * [...a].filter((text) => b.has(text)).length) / (a.size + b.size || 1);
}

/** A label may be a whole text node, of which the value is a part, or one of the nodes that make up the value. */
export function isWithin(found: string, wanted: readonly string[]): boolean {
  const [got, all] = [lettersOf(found), wanted.map(lettersOf).filter(Boolean)];
  return all.some(
    (one) =>
      (one.includes(got) && got.length >= Math.max(3, one.length / 8)) ||
      (got.includes(one) && got.length <= 2 * all.join('').length + 6),
  );
}

function rightness({ text, key, parts, target }: Candidate, wanted: readonly string[], { group }: Case): number {
  if (target.field.many)
    return overlapOf(
      wanted,
      parts!.map((part) => part.text),
    );
  if (target.kind === 'image') return Number(wanted.some((address) => address.toLowerCase().includes(key)));
  if (target.kind === 'money') {
    const amounts = wanted.flatMap((one) =>
      Number(one) ? [Number(one)] : findValues('number', one, { language: 'en' }).map(({ value }) => value),
    );
    return Number(amounts.includes(Number(key)));
  }
  const spellings = [text, key].map(lettersOf);
  if (wanted.some((one) => spellings.includes(lettersOf(one)))) return 1;
  if (group !== 'details' || !isWithin(text, wanted)) return 0;
  if (target.kind !== 'name') return 1;
  const [got, length] = [spellings[0]!, (one: string) => lettersOf(one).length];
  return wanted.some((one) => lettersOf(one).startsWith(got) && length(one) < 2 * got.length) ? 1 : NEARLY_RIGHT;
}

/** The spans of the labelled records of a page that lists many, by the list that holds most of them. */
function labelledItems({ tree, index }: PageContext, records: readonly Labels[]): [Span, Labels][] {
  const letters = index.runs.map(({ text }) => lettersOf(text));
  const wanted = records.map((record) => Object.values(record).map(([value = '']) => lettersOf(value).slice(0, 40)));
  const paired = listCandidatesOf(tree).map((list) => {
    const texts = list.records.map(({ span }) => letters.slice(span.from, span.to).join(''));
    const pairs = new Map<Span, Labels>();
    for (const [at, values] of wanted.entries()) {
      const record = list.records[texts.findIndex((text) => values.every((value) => text.includes(value)))];
      if (record && !pairs.has(record.span)) pairs.set(record.span, records[at]!);
    }
    return { pairs: [...pairs], share: pairs.size / (records.length + texts.length) };
  });
  return (paired.sort((a, b) => b.share - a.share)[0]?.pairs ?? []).slice(0, MOST_ITEMS);
}

/** The questions about a page's names, or about its other fields. Those need a trained model of names. */
export function questionsOf(from: Case, about: 'names' | 'others'): Question[] {
  const { request, labels, items } = from;
  const isAsked = (target: Target, wanted: Labels): boolean =>
    target.name in wanted && (target.kind === 'name') === (about === 'names');
  if (!request.targets.some((target) => isAsked(target, items?.[0] ?? labels))) return [];
  const context = new PageContext(from.load(), request);
  const survey = surveyOf(context);
  const ask = (candidates: readonly Candidate[], wanted: Labels, focus: Focus): Question[] =>
    [...groupBy(candidates, ({ target }) => target)].flatMap(([target, all]) => {
      if (!isAsked(target, wanted)) return [];
      const own = shortlisted(all, focus);
      const byKey = groupBy(own, ({ key }) => key);
      const labelOf = ({ key }: Candidate): number =>
        Math.max(...byKey.get(key)!.map((each) => rightness(each, wanted[target.name]!, from)));
      const rows = featuresOf(context, survey, own, focus).map((parts, at) => ({
        key: own[at]!.key,
        source: own[at]!.source,
        features: joined(parts),
        label: labelOf(own[at]!),
      }));
      return { from, target, rows };
    });
  const subjectAmong = (candidates: readonly Candidate[], item?: Span): number | undefined => {
    const names = candidates.filter(({ target }) => target === request.subject);
    return about === 'others' && names.length > 0 ? runOf(choose(context, survey, names, { item })) : undefined;
  };

  const subject = subjectAmong(survey.declared);
  const candidates = [
    ...survey.declared,
    ...(about === 'others' ? undeclaredCandidates(context, survey, subject) : []),
  ];
  if (!items) return ask(candidates, labels, { subject });
  return labelledItems(context, items).flatMap(([span, wanted]) => {
    const own = withItemNames(context, request.subject, shareOut(context, [span], candidates)[0]!);
    return ask(own, wanted, { item: span, subject: subjectAmong(own, span) });
  });
}
