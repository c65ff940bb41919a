// An article's body, title, authors and date, as the page's analysis gives them to `read` too.
import { blockScoresOf } from '../../../analysis/block-scores.js';
import { contentRootOf, contentText } from '../../../analysis/content.js';
import { authorsOf } from '../../../analysis/metadata/authors.js';
import { publishedOf } from '../../../analysis/metadata/published.js';
import { titlesOf } from '../../../analysis/metadata/title.js';
import { runningTextOf } from '../../../analysis/selection.js';
import type { Tree } from '../../../page/tree.js';
import { mean, sum } from '../../../values/statistics.js';
import { listOf, propose, type Candidate, type Mention, type PageContext, type Proposal } from '../candidate.js';
import type { Target } from '../request/targets.js';

const MUCH_LONGER = 1.5;
const ARTICLE_TYPE = /article$|blogposting/;

/** The share of the running text's words that are expected to be content. */
function contentProbability(tree: Tree): number {
  const [{ blocks, kept }, scores] = [runningTextOf(tree), blockScoresOf(tree)];
  const words = blocks.list.map((block, place) => block.words * kept[place]!);
  return sum(words.map((count, place) => count * scores[place]!)) / (sum(words) || 1);
}

function analysed(
  { page, tree, request }: PageContext,
  target: Target,
): (Mention & { rule: string; probability: number }) | undefined {
  if (target.kind === 'article') {
    return {
      text: contentText(page),
      node: contentRootOf(tree) ?? 0,
      rule: 'main-content',
      probability: contentProbability(tree),
    };
  }
  if (target.groups.length > 0 || !request.types.some((type) => ARTICLE_TYPE.test(type))) return undefined;
  if (target.kind === 'name') {
    const [title] = titlesOf(page);
    return title && { ...title, rule: 'heading' };
  }
  if (target.properties.includes('author')) {
    const authors = authorsOf(page);
    if (authors.length === 0) return undefined;
    const probability = mean(authors.map((author) => author.probability));
    return { ...listOf(authors.map(({ name, node }) => ({ text: name, node }))), rule: 'byline', probability };
  }
  const published = target.properties.includes('datepublished') ? publishedOf(page) : undefined;
  return published && { ...published, text: published.date, isMachine: true, rule: 'byline' };
}

/** Embedded data often holds only a teaser. It gives the body only where the page shows much less. */
export function proposeAnalysed(context: PageContext, declared: readonly Candidate[]): Proposal[] {
  return context.request.targets.flatMap((target) => {
    const found = analysed(context, target);
    if (!found) return [];
    const { rule, probability, text } = found;
    const stated = declared.find((each) => each.target === target && each.source === 'entity');
    const isFuller =
      target.kind === 'article' && stated !== undefined && stated.text.length > text.length * MUCH_LONGER;
    return isFuller ? [] : propose(found, { target, rule, source: 'analysis', probability });
  });
}
