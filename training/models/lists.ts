// Trains the list finder. Pages with labelled records say which candidate is right, and other pages that none is.
import { listCandidatesOf, type ListCandidate } from '../../src/analysis/lists/candidates.js';
import { listFeatures } from '../../src/analysis/lists/features.js';
import { LIST_THRESHOLD, listModel } from '../../src/analysis/lists/lists.js';
import type { Features, Weights } from '../../src/analysis/model.js';
import { textIndexOf } from '../../src/analysis/text-index.js';
import type { Page } from '../../src/page/page.js';
import { readPage } from '../../src/page/read-page.js';
import { spread } from '../../src/values/groups.js';
import { casesOf, loadPage } from '../corpora.js';
import { crossValidate, fit, save } from '../fit.js';
import { generatedPage } from '../generated-lists.js';
import { printCalibration, printScores } from '../report.js';

type Values = readonly (readonly string[])[];

interface Case {
  readonly site: string;
  readonly group: string;
  readonly hasList: boolean;
  readonly candidates: readonly { readonly features: Features; readonly f1: number }[];
}

/** A list is right if its records have this F1. */
const RIGHT = 0.9;
const WEIGHTS: Record<string, number> = { catalogs: 1, lists: 0.5, generated: 0.15 };
const NO_LIST_WEIGHT = 0.2;

const lettersOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** A found record is a labelled one if it shows all its values. */
function f1Of({ records }: ListCandidate, labelled: Values, letters: readonly string[]): number {
  const texts = records.map(({ span }) => letters.slice(span.from, span.to).join(''));
  const right = labelled.filter((values) => {
    const at = texts.findIndex((text) => values.every((value) => text.includes(value)));
    return at >= 0 && texts.splice(at, 1);
  });
  return (2 * right.length) / (records.length + labelled.length);
}

function caseOf(group: string, site: string, page: Page, records: Values = []): Case {
  const candidates = listCandidatesOf(page.tree);
  const labelled = records.map((values) => values.map((value) => lettersOf(value).slice(0, 60)));
  const letters = records.length > 0 ? textIndexOf(page.tree).runs.map(({ text }) => lettersOf(text)) : [];
  return {
    site,
    group,
    hasList: records.length > 0,
    candidates: listFeatures(page.tree, candidates).map((features, index) => ({
      features,
      f1: f1Of(candidates[index]!, labelled, letters),
    })),
  };
}

function labelledLists(corpus: string): Case[] {
  type Site = { id: string; url?: string; pages: { page: string; records: Record<string, string | null>[] }[] };
  return casesOf<Site>(corpus).flatMap(({ id, url, pages }) =>
    pages.slice(0, 2).map(({ page, records }) =>
      caseOf(
        corpus,
        url ?? id,
        loadPage(corpus, page),
        records.map((record) => Object.values(record).map((value) => value ?? '')),
      ),
    ),
  );
}

function pagesOfKind(kind: string, count: number): Case[] {
  const all = casesOf<{ id: string; url: string; page: string }>('content').filter(({ id }) => id.startsWith(kind));
  return spread(all, count).map(({ url, page }) => caseOf(kind, url, loadPage('content', page)));
}

const cases = [
  ...labelledLists('catalogs'),
  ...labelledLists('lists'),
  ...['article', 'product', 'service', 'documentation'].flatMap((kind) =>
    pagesOfKind(kind, kind === 'article' ? 120 : 50),
  ),
];
for (let seed = 0; seed < 400; seed++) {
  const { name, text, records } = generatedPage(seed);
  cases.push(caseOf('generated', `generated-${seed}`, await readPage(Buffer.from(text), { source: name }), records));
}

const weightsFor = (some: readonly Case[]): Weights =>
  fit(
    some.flatMap(({ group, candidates }) =>
      candidates.map(({ features, f1 }) => ({ features, label: f1 ** 6, weight: WEIGHTS[group] ?? NO_LIST_WEIGHT })),
    ),
    { parameters: { num_iterations: 250, learning_rate: 0.05, feature_fraction: 0.3 } },
  );

const results = await crossValidate(
  cases,
  ({ site }) => site,
  (some) => listModel.use(weightsFor(some)),
  ({ group, hasList, candidates }) => {
    const [best = { probability: 0, f1: 0 }] = candidates
      .map(({ features, f1 }) => ({ f1, probability: listModel.probability(features) }))
      .sort((a, b) => b.probability - a.probability);
    const isTaken = best.probability >= LIST_THRESHOLD;
    return { group, ...best, isRight: best.f1 >= RIGHT, score: hasList ? Number(isTaken) * best.f1 : Number(!isTaken) };
  },
);
printScores('lists', results);
printCalibration(
  'lists',
  results.filter(({ group }) => group !== 'generated'),
);
save(listModel, weightsFor(cases));
