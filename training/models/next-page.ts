// The model for a page's next page. The labelled corpus is small, so two kinds of page add to it: generated pagers, and
// the pages of `content` whose links leave no doubt.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Weights } from '../../src/analysis/model.js';
import {
  chooseNextPages,
  nextPageCandidates,
  nextPageModel,
  type NextPage,
} from '../../src/analysis/paging/next-page.js';
import { parsePage } from '../../src/page/page.js';
import { casesOf, folderOf, loadPage } from '../corpora.js';
import { crossValidate, fit, save } from '../fit.js';
import { generatedPager } from '../generated-pagers.js';
import { printScores } from '../report.js';

interface Case {
  readonly group: string;
  readonly site: string;
  readonly candidates: NextPage[];
  readonly next: readonly string[];
  /** What the page's links are relative to, where it is read without its address. */
  readonly base?: string;
  readonly weight: number;
}

const GENERATED_PAGES = 4000;
const SIGNS = /<link[^>]*>|\s(?:class|id|rel)=(?:"[^"]*"|'[^']*')/gi;
const MONOTONE = Object.fromEntries([
  ...[
    'relatedAsNext',
    'relatedInHead',
    'says next',
    'says older',
    'named next',
    'followsCurrent',
    'isOneAhead',
    'isLeastAhead',
    'in pager',
    'leadsOnByNumber',
    'isNumberedNext',
    'holdsShownNumber',
    'countingNumbers',
    'followsNumber',
    'isSameList',
    'singleArrow',
    'doubleArrow',
  ].map((name) => [name, 1]),
  ...['says previous', 'says last', 'says item', 'isBehind', 'isFurtherAhead', 'in otherControl', 'in neighbour'].map(
    (name) => [name, -1],
  ),
]) as Record<string, 1 | -1>;

const plain = (address: string, base?: string): string =>
  (URL.parse(address, base)?.href ?? address).replace(/#.*/, '');
const isNext = ({ next, base }: Case, { address }: NextPage): boolean =>
  next.some((each) => plain(each) === plain(address, base));

const labelled = casesOf<{ url: string; page: string; next: string[] }>('paging').flatMap(
  ({ url, page, next }): Case[] => {
    const html = readFileSync(join(folderOf('paging'), page));
    const bare = Buffer.from(html.toString('latin1').replace(SIGNS, ''), 'latin1');
    return [
      { group: 'paging', site: url, next, weight: 3, candidates: nextPageCandidates(parsePage(html, { url })) },
      {
        group: 'paging, no address',
        site: url,
        next,
        base: url,
        weight: 1,
        candidates: nextPageCandidates(parsePage(html)),
      },
      {
        group: 'paging, no classes or rel',
        site: url,
        next,
        weight: 1,
        candidates: nextPageCandidates(parsePage(bare, { url })),
      },
    ];
  },
);

/** The next page of a page of `content`, where its links leave no doubt: a numbered page, a manual's chapter, or none. */
function inferNext(kind: string, candidates: readonly NextPage[]): NextPage[] | undefined {
  const ahead = candidates.filter(
    ({ features }) => features.isOneAhead && features['by page'] && !features.addedParameters,
  );
  if (ahead.length > 0) return ahead.length === 1 ? ahead : undefined;
  if (kind === 'documentation') {
    const chapters = candidates.filter(
      ({ features }) =>
        features.relatedAsNext || features.relatedInHead || features['says next'] || features['named next'],
    );
    return chapters.length <= 1 ? chapters : undefined;
  }
  const isSingle = ['article', 'product', 'service'].includes(kind);
  const mayBePaged = ({ features }: NextPage): unknown =>
    features.isLeastAhead ||
    features.isFirstOrSecond ||
    (features.followsCurrent && features.holdsShownNumber) ||
    (!isSingle &&
      !features['says item'] &&
      ['says next', 'says older', 'says more', 'named next', 'relatedAsNext', 'relatedInHead', 'by page'].some(
        (name) => features[name],
      ));
  return candidates.some(mayBePaged) ? undefined : [];
}

const inferred = casesOf<{ id: string; url: string; page: string }>('content').flatMap(({ id, url, page }): Case[] => {
  const candidates = nextPageCandidates(loadPage('content', page, url));
  const next = inferNext(id.split('/')[0]!, candidates)?.map(({ address }) => address);
  return next ? [{ group: 'pages labelled by rule', site: url, next, weight: 1, candidates }] : [];
});

const generated = Array.from({ length: GENERATED_PAGES }, (_, seed): Case => {
  const { html, url, next } = generatedPager(seed);
  const candidates = nextPageCandidates(parsePage(html, seed % 4 === 0 ? {} : { url }));
  return { group: 'generated pagers', site: `generated ${seed}`, next, base: url, weight: 1, candidates };
});

/** The corpus takes "Newer posts" for the next page, but a reader who starts at the front needs the older ones. */
const isSound = (one: Case): boolean =>
  !one.candidates.some((each) => each.features['says newer'] && isNext(one, each)) &&
  !(one.next.length > 0 && one.candidates.some((each) => each.features['says older'] && !isNext(one, each)));

const weightsFor = (some: readonly Case[]): Weights =>
  fit(
    some
      .filter(isSound)
      .flatMap((one) =>
        one.candidates.map((each) => ({ features: each.features, label: isNext(one, each), weight: one.weight })),
      ),
    {
      monotone: MONOTONE,
      parameters: { num_iterations: 140, learning_rate: 0.1, num_leaves: 14, feature_fraction: 0.35, lambda_l2: 5 },
    },
  );

const cases = [...labelled, ...inferred, ...generated];
const scores = await crossValidate(
  cases,
  ({ site }) => site,
  (some) => nextPageModel.use(weightsFor(some)),
  (one) => {
    const best = chooseNextPages(one.candidates)[0];
    return { group: one.group, best, score: Number(best ? isNext(one, best) : one.next.length === 0) };
  },
);
for (const group of new Set(cases.map((one) => one.group)))
  printScores(
    group,
    scores.filter((one) => one.group === group).map(({ score }) => ({ score })),
  );
save(nextPageModel, weightsFor(cases));
