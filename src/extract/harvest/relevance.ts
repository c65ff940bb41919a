// The paper's classifier: whether a page shows what is sought at all.
import { embeddedDataOf } from '../../analysis/embedded-data.js';
import { kindOf, type PageKind } from '../../analysis/kind.js';
import { fold } from '../../values/fold.js';
import { LIKELY, type Candidate, type PageContext } from './candidate.js';
import { runOf, type Choice } from './choose.js';
import { isTitled } from './finders/embedded.js';
import { holdsWords } from './request/phrases.js';
import type { Kind, Target } from './request/targets.js';
import type { Survey } from './survey.js';

export interface Verdict {
  readonly isRelevant: boolean;
  readonly reason: string;
}

/** Nearly every page has these, whatever it is about. */
const UNIVERSAL_KINDS: readonly Kind[] = ['name', 'prose', 'image', 'link'];
const READING_MATTER: Partial<Record<PageKind, string>> = {
  article: 'an article',
  forum: 'a discussion',
  documentation: 'documentation',
};
const PLAINLY = 0.9;
const LINES_UNDER_NAME = 4;
/** Narrower than the phrases that end paging, since "No more tangles" may well stand under a product's name. */
const EMPTY_LIST =
  /^(?:sorry )?(?:there are |we found |showing )?(?:no|0) (?:matching )?(?:products|results|items)(?:$| (?:were )?(?:found|match)| in this (?:category|collection))|^(?:keine (?:produkte|artikel|ergebnisse) gefunden|aucun (?:produit|resultat)|no se (?:encontraron|han encontrado) productos)/;

/** A number in the address, or a name after "by", is a code or a brand only once the page is known to show a product. */
const isCircumstantial = ({ source, features }: Candidate): boolean =>
  source === 'address' || Boolean(features?.namedByHint && features.labelLeads);

function declaresSubject({ tree, request }: PageContext, { areOfType }: Survey): boolean {
  const claim = fold(embeddedDataOf(tree).metaTags.find(({ name }) => name === 'og:type')?.content ?? '');
  return areOfType || request.subjects.some((subject) => holdsWords(claim, subject));
}

function declaresArticle({ tree }: PageContext): boolean {
  const { metaTags, entities } = embeddedDataOf(tree);
  return (
    metaTags.some(({ name, content }) => name === 'og:type' && content === 'article') ||
    entities.some(({ owner, types }) => !owner && types.some((type) => /(?:Article|Posting)$/.test(type)))
  );
}

/** Whether a line right under the page's name says that its list is empty. */
function saysEmpty({ index, request }: PageContext, accepted: readonly Choice[]): boolean {
  const subject = runOf(accepted.find(({ candidates }) => candidates[0]!.target === request.subject));
  if (subject === undefined) return false;
  const { line } = index.runs[subject]!;
  return index.lines.slice(line, line + LINES_UNDER_NAME).some((span) => EMPTY_LIST.test(fold(index.textOf(span))));
}

/** Why a page that shows some fields of a product is none: it is there to be read, or to list products. */
function whyNoProduct(
  context: PageContext,
  survey: Survey,
  accepted: readonly Choice[],
  isList: boolean,
): string | undefined {
  if (!context.request.types.includes('product')) return undefined;
  if (survey.areOfType && survey.entities.some((entity) => isTitled(context, entity))) return undefined;
  if (!isList && saysEmpty(context, accepted)) return 'it says that it has no products to list';
  // Articles speak of prices too, but a shop sets its price apart.
  const prices = accepted.filter(
    ({ candidates: [best] }) => best!.target.kind === 'money' && best!.source !== 'sentence',
  );
  const isSpokenOf = prices.length === 0 && accepted.some(({ candidates }) => candidates[0]!.target.kind === 'money');
  if (isSpokenOf && declaresArticle(context) && !declaresSubject(context, survey)) return 'it is an article';
  const { kind, probabilities } = kindOf(context.page);
  const probability = probabilities[kind];
  // Newspapers declare their subscriptions as products, so a declaration does not outweigh a plain article.
  if (probability < (declaresSubject(context, survey) ? PLAINLY : LIKELY)) return undefined;
  if (prices.some(({ confidence }) => confidence >= Math.min(probability, PLAINLY))) return undefined;
  if (kind === 'collection') return isList ? undefined : 'it lists products, and their values were not found';
  return READING_MATTER[kind] && `it is ${READING_MATTER[kind]}`;
}

/** A page is relevant when enough of the fields show on it. `accepted` are the values that were found. */
export function classify(
  context: PageContext,
  survey: Survey,
  accepted: readonly Choice[],
  isList: boolean,
  threshold: number,
): Verdict {
  const targets = context.request.targets.filter(({ listOf }) => !listOf);
  const firm = accepted.filter(
    ({ candidates }) => declaresSubject(context, survey) || !candidates.every(isCircumstantial),
  );
  const filled = new Set(firm.map(({ candidates }) => candidates[0]!.target.name));
  const isLabelled = (target: Target): boolean =>
    survey.labels.some(
      (each) =>
        each.target === target && each.place === 'whole' && each.origin !== 'hint' && each.label.form === 'colon',
    );
  const isTelling = (target: Target): boolean =>
    !UNIVERSAL_KINDS.includes(target.kind) || target.field.many === true || isLabelled(target);
  const shown = targets.filter((target) => filled.has(target.name) || isLabelled(target));
  const names = shown.map(({ name }) => name).join(', ');
  if (threshold > 0 && shown.length > 0 && !shown.some(isTelling) && targets.some(isTelling))
    return { isRelevant: false, reason: `it shows only ${names}, as any page might` };
  const count = `it shows ${shown.length || 'none'} of the ${targets.length} fields${names && ` (${names})`}`;
  const needed = Math.ceil(threshold * targets.length - 1e-9);
  if (shown.length < needed)
    return { isRelevant: false, reason: `${count}, and ${needed} ${needed === 1 ? 'is' : 'are'} needed` };
  const reason = threshold > 0 ? whyNoProduct(context, survey, accepted, isList) : undefined;
  return { isRelevant: reason === undefined, reason: reason ?? count };
}
