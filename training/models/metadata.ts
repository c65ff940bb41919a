// The models for a page's title, authors and date. Each page also counts as a copy without its embedded data,
// and generated articles add to them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rank, type Candidate } from '../../src/analysis/choice.js';
import { authorCandidates, authorsModel, chooseAuthors } from '../../src/analysis/metadata/authors.js';
import { choosePublished, publishedCandidates, publishedModel } from '../../src/analysis/metadata/published.js';
import { isList } from '../../src/analysis/metadata/context.js';
import { titleCandidates, titleModel } from '../../src/analysis/metadata/title.js';
import type { Model, Weights } from '../../src/analysis/model.js';
import { parsePage, type Page } from '../../src/page/page.js';
import { casesOf, folderOf } from '../corpora.js';
import { crossValidate, fit, save, type Example } from '../fit.js';
import { generatedArticle } from '../generated-articles.js';
import { printScores } from '../report.js';

interface Labels {
  readonly id: string;
  readonly url?: string;
  readonly page: string;
  readonly title: string;
  readonly authors: string[];
  readonly published: string[];
}
type Case = Labels & {
  readonly corpus: string;
  readonly site: string;
  readonly isBare: boolean;
  readonly html?: string;
};

const TASKS = { content: 'bylines', news: 'news-bylines', generated: 'generated articles' };
const WEIGHTS: Readonly<Record<string, number>> = { content: 1, news: 3, generated: 0.4 };
const GENERATED_PAGES = 1200;
const EMBEDDED =
  /<script[^>]*ld\+json[^]*?<\/script>|<meta\s[^>]*\b(?:name|property|itemprop)=[^>]*>|\s(?:itemprop|itemtype|itemscope|typeof|property)(?:="[^"]*")?(?=[\s>])/gi;
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}_])+/gu;
const PARAMETERS = {
  num_iterations: 200,
  learning_rate: 0.07,
  num_leaves: 12,
  min_data_in_leaf: 30,
  feature_fraction: 0.4,
  lambda_l2: 5,
};

const MONOTONE = Object.fromEntries([
  ...[
    'sources',
    'of work',
    'author tag',
    'citation tag',
    'credited with writing',
    'profileLinks',
    'isPersonName',
    'near author',
    'published',
    'saysPublished',
    'published work',
    'published tag',
    'inAddress',
    'inTitle',
    'inHeadline',
    'inSocial',
  ].map((name) => [name, 1]),
  ...['credited with other', 'within related', 'near credit', 'saysOtherEvent', 'isJobTitle', 'endsWithSiteName'].map(
    (name) => [name, -1],
  ),
]) as Record<string, 1 | -1>;

const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

function sharedWords(wanted: string, found: string): number {
  const left = wordsIn(wanted);
  return wordsIn(found).filter((word) => left.includes(word) && left.splice(left.indexOf(word), 1)).length;
}

const wordScore = (wanted: string, found: string): number =>
  (2 * sharedWords(wanted, found)) / (wordsIn(wanted).length + wordsIn(found).length || 1);

/** The page has no address here, as a saved file has none. */
function pageOf({ corpus, page, isBare, html }: Case): Page {
  if (html) return parsePage(html);
  const bytes = readFileSync(join(folderOf(corpus), page));
  return parsePage(isBare ? Buffer.from(bytes.toString('latin1').replace(EMBEDDED, ''), 'latin1') : bytes);
}

const cases = ['content', 'news'].flatMap((corpus) =>
  casesOf<Labels>(corpus).flatMap((labels) =>
    [false, true].map((isBare): Case => ({ ...labels, corpus, isBare, site: labels.url ?? labels.id.split('_')[0]! })),
  ),
);

for (let seed = 0; seed < GENERATED_PAGES; seed++) {
  const id = `generated/${seed}`;
  cases.push({
    ...generatedArticle(seed),
    id,
    page: id,
    site: id.replace('/', ' '),
    corpus: 'generated',
    isBare: false,
  });
}

/** Cross-validates a model and saves it. `test` runs on each case while the model does not know its site. */
async function train<T extends Candidate, Result>(
  model: Model,
  candidates: readonly T[][],
  labelOf: (one: Case, candidate: T, all: readonly T[]) => Omit<Example, 'features'>,
  test: (one: Case, candidates: T[], place: number) => Result,
): Promise<Result[]> {
  const items = cases.map((one, place) => ({
    one,
    place,
    found: candidates[place]!,
    examples: candidates[place]!.map((candidate, _, all): Example => {
      const { label, weight = 1 } = labelOf(one, candidate, all);
      return {
        features: candidate.features,
        label,
        weight: weight * (one.isBare ? 0.5 : 1) * WEIGHTS[one.corpus]!,
      };
    }),
  }));
  const weightsFor = (some: typeof items): Weights =>
    fit(
      some.flatMap(({ examples }) => examples),
      { parameters: PARAMETERS, monotone: MONOTONE },
    );
  const results = await crossValidate(
    items,
    ({ one }) => one.site,
    (some) => model.use(weightsFor(some)),
    ({ one, found, place }) => test(one, found, place),
  );
  save(model, weightsFor(items));
  return results;
}

/** An article with no label often has an author or a date all the same, so it is weak evidence of none. */
const weightOf = ({ id }: Case, labels: readonly string[]): number =>
  labels.length === 0 && id.startsWith('article') ? 0.3 : 1;

const titled = await train(
  titleModel,
  cases.map((one) => titleCandidates(pageOf(one))),
  (one, { text }) => ({ label: wordScore(one.title, text) >= 0.9 }),
  (one, found) => {
    const page = pageOf(one);
    return {
      title: rank(titleModel, found)[0]?.text ?? '',
      authors: authorCandidates(page),
      dates: publishedCandidates(page),
      // The kind's model has seen this page. It only sets how sure a guess must be, and is no feature.
      isList: isList(page),
    };
  },
);
const authors = await train(
  authorsModel,
  titled.map((one) => one.authors),
  (one, { name }, all) => {
    const wanted = one.authors.join(' ');
    const isWithin = (text: string): boolean => sharedWords(wanted, text) >= 0.66 * wordsIn(text).length;
    const isFragment = all.some(
      (other) =>
        isWithin(other.name) && other.name.includes(name) && wordScore(wanted, other.name) > wordScore(wanted, name),
    );
    return { label: isWithin(name) && !isFragment, weight: weightOf(one, one.authors) };
  },
  (_, found, place) =>
    chooseAuthors(found, titled[place]!.isList)
      .map(({ name }) => name)
      .join(' '),
);
const days = await train(
  publishedModel,
  titled.map((one) => one.dates),
  (one, { date }) => ({ label: one.published.includes(date.slice(0, 10)), weight: weightOf(one, one.published) }),
  (_, found, place) => choosePublished(found, titled[place]!.isList)?.date.slice(0, 10) ?? '',
);

const verdicts = cases.flatMap((one, place) =>
  [
    {
      group: 'title',
      isLabelled: true,
      found: titled[place]!.title,
      isRight: wordScore(one.title, titled[place]!.title) >= 0.9,
    },
    {
      group: 'authors',
      isLabelled: one.authors.length > 0,
      found: authors[place],
      isRight: wordScore(one.authors.join(' ').replaceAll(' and ', ' '), authors[place]!) >= 0.8,
    },
    {
      group: 'published',
      isLabelled: one.published.length > 0,
      found: days[place],
      isRight: one.published.includes(days[place]!),
    },
  ].map((verdict) => ({ ...verdict, one, score: Number(verdict.isRight) })),
);
for (const isBare of [false, true]) {
  for (const [corpus, task] of Object.entries(TASKS)) {
    const scored = verdicts.filter(
      ({ one, isLabelled }) => isLabelled && one.corpus === corpus && one.isBare === isBare,
    );
    if (scored.length > 0) printScores(isBare ? `${task}, no embedded data` : task, scored);
  }
}
for (const field of ['authors', 'published']) {
  const unlabelled = verdicts.filter(
    ({ one, group, isLabelled }) => group === field && !isLabelled && !one.isBare && !one.html,
  );
  printScores(
    `no ${field} where none is labelled`,
    unlabelled.map(({ one, found }) => ({
      group: one.corpus === 'news' ? 'news' : one.id.split('/')[0],
      score: Number(!found),
    })),
  );
}
