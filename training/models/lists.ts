// Trains the list finder. Pages with labelled records say which candidate is right, and other pages that none is.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readableTextOf } from '../../src/analysis/deferred.js';
import { listCandidatesOf, type ListCandidate } from '../../src/analysis/lists/candidates.js';
import { joined } from '../../src/analysis/model.js';
import { listFeatures } from '../../src/analysis/lists/features.js';
import { LIST_THRESHOLD, listModel } from '../../src/analysis/lists/lists.js';
import type { Features, Weights } from '../../src/analysis/model.js';
import { parsePage, type Page } from '../../src/page/page.js';
import { readPage } from '../../src/page/read-page.js';
import { spread } from '../../src/values/groups.js';
import { withHashedNames } from '../content/variants.js';
import { casesOf, folderOf, loadPage } from '../corpora.js';
import { crossValidate, fit, save } from '../fit.js';
import { generatedPage } from '../generated-lists.js';
import { printCalibration, printScores } from '../report.js';

/** The values of each record. */
type Labels = readonly (readonly string[])[];

interface Case {
  readonly site: string;
  readonly group: string;
  readonly hasList: boolean;
  readonly candidates: readonly (ListCandidate & { readonly features: Features; readonly f1: number })[];
}

/** A list is right if its records have this F1. */
const RIGHT = 0.9;
/** Raises an F1 to a label, so that a list which lacks a tenth of its records is only half right. */
const STRICTNESS = 6;
/** Pages of one site, and pages that were made, count for less. */
const WEIGHTS: Record<string, number> = {
  catalogs: 1,
  lists: 0.5,
  tables: 0.3,
  shortened: 0.25,
  hashed: 0.3,
  generated: 0.25,
};
const NO_LIST_WEIGHT = 0.8;
const MADE = ['shortened', 'hashed', 'generated'];
const PAGES_WITHOUT_LIST = { article: 120, product: 50, service: 50, documentation: 50 };
const GENERATED_PAGES = 600;
const LETTERS_COMPARED = 60;

const lettersOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** A found record is a labelled one if it shows all its values. */
function f1Of({ records }: ListCandidate, labels: Labels, letters: readonly string[]): number {
  const texts = records.map(({ span }) => letters.slice(span.from, span.to).join(''));
  const right = labels.filter((values) => {
    const at = texts.findIndex((text) => values.every((value) => text.includes(value)));
    return at >= 0 && texts.splice(at, 1);
  });
  return (2 * right.length) / (records.length + labels.length);
}

function caseOf(group: string, site: string, { tree }: Page, records: Labels = []): Case {
  const candidates = listCandidatesOf(tree);
  const labels = records.map((values) => values.map((value) => lettersOf(value).slice(0, LETTERS_COMPARED)));
  const letters = records.length > 0 ? readableTextOf(tree).index.runs.map(({ text }) => lettersOf(text)) : [];
  const features = listFeatures(tree, candidates);
  return {
    site,
    group,
    hasList: records.length > 0,
    candidates: candidates.map((one, index) => ({
      ...one,
      features: joined(features[index]!),
      f1: f1Of(one, labels, letters),
    })),
  };
}

/** The labelled pages all have long lists and telling classes. These variants of one have not. */
function variantsOf({ site, candidates }: Case, html: string, records: Labels, kept: number): Case[] {
  const hashed = caseOf('hashed', site, parsePage(withHashedNames(html)), records);
  const right = candidates.find(({ f1 }) => f1 === 1);
  if (!right || records.length <= kept) return [hashed];
  const { tree } = parsePage(html);
  let [short, from] = ['', 0];
  for (const { first, last } of right.records.slice(kept)) {
    const [start, end] = [tree.sourceSpan(first)?.[0] ?? from, tree.sourceSpan(last)?.[1] ?? from];
    short += html.slice(from, Math.max(from, start));
    from = Math.max(from, end);
  }
  const shortened = caseOf('shortened', site, parsePage(short + html.slice(from)), records.slice(0, kept));
  return shortened.candidates.some(({ f1 }) => f1 === 1) ? [hashed, shortened] : [hashed];
}

function labelledLists(corpus: string): Case[] {
  type Site = { id: string; url?: string; pages: { page: string; records: Record<string, string | null>[] }[] };
  return casesOf<Site>(corpus).flatMap(({ id, url, pages: [first] }, index) => {
    const records = first!.records.map((record) => Object.values(record).map((value) => value ?? ''));
    const html = readFileSync(join(folderOf(corpus), first!.page), 'utf8');
    const whole = caseOf(corpus, url ?? id, parsePage(html), records);
    return [whole, ...variantsOf(whole, html, records, 2 + (index % 5))];
  });
}

/** The articles of an encyclopaedia that are mostly their one table. */
function tables(): Case[] {
  return casesOf<{ page: string; rows: string[][] }>('tables').flatMap(({ page: file, rows }) => {
    const page = loadPage('tables', file);
    const length = readableTextOf(page.tree).index.runs.reduce((sum, { text }) => sum + text.length, 0);
    return rows.flat().join('').length > 0.3 * length ? caseOf('tables', 'wikipedia.org', page, rows) : [];
  });
}

function pagesOfKind([kind, count]: [string, number]): Case[] {
  const all = casesOf<{ id: string; url: string; page: string }>('content').filter(({ id }) => id.startsWith(kind));
  return spread(all, count).map(({ url, page }) => caseOf(kind, url, loadPage('content', page)));
}

const cases = [
  ...['catalogs', 'lists'].flatMap(labelledLists),
  ...tables(),
  ...Object.entries(PAGES_WITHOUT_LIST).flatMap(pagesOfKind),
];
for (let seed = 0; seed < GENERATED_PAGES; seed++) {
  const { name, text, records } = generatedPage(seed);
  cases.push(caseOf('generated', `generated-${seed}`, await readPage(Buffer.from(text), { source: name }), records));
}

const weightsFor = (some: readonly Case[]): Weights =>
  fit(
    some.flatMap(({ group, candidates }) =>
      candidates.map(({ features, f1 }) => ({
        features,
        label: f1 ** STRICTNESS,
        weight: WEIGHTS[group] ?? NO_LIST_WEIGHT,
      })),
    ),
    {
      parameters: {
        num_iterations: 350,
        num_leaves: 24,
        learning_rate: 0.05,
        feature_fraction: 0.3,
        lambda_l2: 2,
        extra_trees: true,
      },
    },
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
    return {
      group,
      hasList,
      ...best,
      isRight: best.f1 >= RIGHT,
      score: hasList ? Number(isTaken) * best.f1 : Number(!isTaken),
    };
  },
);
printScores(
  'F1 of the main list',
  results.filter(({ hasList }) => hasList),
);
printScores(
  'found to have no list',
  results.filter(({ hasList }) => !hasList),
);
printCalibration(
  'the likeliest list of real pages',
  results.filter(({ group }) => !MADE.includes(group)),
);
save(listModel, weightsFor(cases));
