// Everything on a page that may be a value of the request.
import type { Page } from '../../page/page.js';
import type { Money } from '../../values/column.js';
import { findValues } from '../../values/find.js';
import { fold } from '../../values/fold.js';
import { lazyByKey } from '../../values/lazy.js';
import { embeddedDataOf, type Entity } from '../../analysis/embedded-data.js';
import { valueAfter } from '../../analysis/labels.js';
import { markupNamesOf } from '../../analysis/markup-names.js';
import { surveyOf } from './evidence/survey.js';
import { attributeFinds } from './finders/attributes.js';
import { entityFinds, metaFinds, stateFinds, subjectEntities } from './finders/embedded.js';
import type { Find, Search } from './finders/find.js';
import { fieldLabelsOf, labelledFind, type FieldLabel } from './finders/labelled.js';
import { linkedFinds } from './finders/linked.js';
import { markupFinds, markupNamingsOf, type MarkupNamings } from './finders/markup.js';
import { prepositionFinds, titlePartFinds } from './finders/prepositions.js';
import { ownAddresses, prominentFinds } from './finders/prominent.js';
import { instanceFinds, shapeFinds } from './finders/recognised.js';
import { retrievedFinds } from './finders/retrieved.js';
import { candidateOf, type Candidate } from './fit.js';
import type { HarvestRequest } from './request/request.js';

export interface Gathering {
  readonly search: Search;
  readonly candidates: readonly Candidate[];
  readonly labels: readonly FieldLabel[];
  /** The entities in embedded data that may be records. */
  readonly entities: readonly Entity[];
}

/** Country endings that sites anywhere use. */
const GENERIC_ENDINGS = ['ai', 'cc', 'co', 'eu', 'fm', 'gg', 'io', 'ly', 'me', 'nu', 'sh', 'so', 'to', 'tv', 'ws'];
const LOOKALIKE = 0.45;
const NAMING_ANCESTORS = 4;
const IN_ADDRESS_WEIGHT = 0.5;
const SHORTEST_CODE = 4;
const SHAPED_LIST = { members: 4, share: 0.6, weight: 0.2 };

function siteNamesOf({ tree, url }: Page): string[] {
  const declared = embeddedDataOf(tree).metaTags.find(({ name }) => name === 'og:site_name')?.content;
  const host = /^https?:\/\/(?:www\.)?([^./]+)/.exec(url ?? '')?.[1];
  return [declared, host].flatMap((name) =>
    name ? fold(name.replace(/\.[a-z.]{2,6}$/i, '')).replaceAll(' ', '') : [],
  );
}

/** The page's language, as the country of its address writes it: Mexico groups digits otherwise than Spain. */
function languageOfSite({ language, url = '' }: Page): string | undefined {
  const ending = /^https?:\/\/[^/?#]+\.([a-z]{2})(?:[:/?#]|$)/.exec(url)?.[1];
  if (!ending || GENERIC_ENDINGS.includes(ending) || /[-_]/.test(language ?? '')) return language;
  const country = new Intl.Locale(`und-${ending}`).maximize();
  return `${language || country.language}-${country.region}`;
}

/** Whether a find stands under the label or in the element of a lookalike, such as "List price" or `old-price`. */
function lookalikeTest(
  { outline }: Search,
  labels: readonly FieldLabel[],
  namings: MarkupNamings,
): (find: Find) => boolean {
  const names = markupNamesOf(outline.tree);
  const labelled = new Set(
    labels
      .filter(({ strength }) => strength === 0)
      .map(({ label, target }) => `${target.name} ${valueAfter(outline, label)?.span.from}`),
  );
  return ({ span, node, target, family, synonym }) => {
    // Only the bare word "price" leaves open which price is meant.
    if (!span || (family === 'label' && (target.kind !== 'money' || synonym !== target.synonyms[0]))) return false;
    if (labelled.has(`${target.name} ${span.from}`)) return true;
    for (
      let holder = node, steps = 0;
      holder > 0 && steps < NAMING_ANCESTORS;
      holder = outline.tree.parent[holder]!, steps++
    ) {
      if (outline.spanOf(holder).to - span.to > 2) break;
      if (namings(holder).some((naming) => naming.target === target && naming.strength === 0)) return true;
      if (target.kind === 'money' && names.of(holder).some((name) => name !== 'list' && target.unlike.includes(name)))
        return true;
    }
    return false;
  };
}

/** An item's page usually has the item's code in its address. */
function confirmedByAddress(search: Search, candidates: readonly Candidate[]): Candidate[] {
  const codes = candidates.filter(({ target, family }) => target.kind === 'code' && family !== 'address');
  const addresses = codes.length > 0 ? fold(ownAddresses(search).join(' ')).replaceAll(' ', '') : '';
  return codes
    .filter(({ key }) => key.length >= SHORTEST_CODE && addresses.includes(key.replaceAll(' ', '')))
    .map((code) => ({
      ...code,
      rule: 'address',
      family: 'address',
      weight: Math.min(IN_ADDRESS_WEIGHT, code.weight * 2),
      span: undefined,
      node: 0,
      entity: undefined,
    }));
}

/** A list is confirmed where most of its members have words and the field's usual shape. */
function confirmedByShape(candidates: readonly Candidate[]): Candidate[] {
  return candidates.flatMap((list) => {
    const { parts = [], target, span } = list;
    if (!span || parts.length < SHAPED_LIST.members) return [];
    const shaped = parts.filter(
      ({ text }) => /\p{L}{3}/u.test(text) && target.patterns.some(({ regex }) => regex.test(text)),
    );
    return shaped.length >= parts.length * SHAPED_LIST.share
      ? { ...list, rule: 'shape', family: 'shape' as const, weight: Math.min(SHAPED_LIST.weight, list.weight) }
      : [];
  });
}

/** A price's sign tells its currency. */
function currenciesOfPrices({ request, amountsIn }: Search, candidates: readonly Candidate[]): Candidate[] {
  const target = request.targets.find(({ kind }) => kind === 'currency');
  if (!target) return [];
  return candidates.flatMap((price) => {
    const money = price.target.kind === 'money' ? (amountsIn(price.text)[0]?.value as Money | undefined) : undefined;
    return money?.currency
      ? { ...price, target, text: money.currency, key: money.currency.toLowerCase(), rule: 'currency-sign' }
      : [];
  });
}

export function gather(page: Page, request: HarvestRequest, locale?: string): Gathering {
  const siteNames = siteNamesOf(page);
  const hints = { locale, language: languageOfSite(page), now: page.fetchedAt ? new Date(page.fetchedAt) : undefined };
  const amountsIn = lazyByKey((text) => findValues('money', text, hints));
  const search: Search = {
    ...surveyOf(page.tree, request.subjects, siteNames),
    page,
    request,
    hints,
    siteNames,
    amountsIn,
  };
  const [labels, namings, subjects] = [fieldLabelsOf(search), markupNamingsOf(search), subjectEntities(search)];
  const ownLabels = labels.filter(({ strength }) => strength > 0);
  const finds = [
    ...retrievedFinds(search, ownLabels),
    ...ownLabels.flatMap((label) => labelledFind(search, label) ?? []),
    ...entityFinds(search, subjects),
    ...metaFinds(search),
    ...stateFinds(search),
    ...attributeFinds(search),
    ...markupFinds(search, namings),
    ...linkedFinds(search),
    ...prominentFinds(search),
    ...prepositionFinds(search),
    ...titlePartFinds(search),
    ...instanceFinds(search),
    ...shapeFinds(search),
  ];
  const isLookalike = lookalikeTest(search, labels, namings);
  const candidates = finds.flatMap(
    (find) => candidateOf(isLookalike(find) ? { ...find, weight: find.weight * LOOKALIKE } : find, search) ?? [],
  );
  return {
    search,
    candidates: [
      ...candidates,
      ...confirmedByAddress(search, candidates),
      ...confirmedByShape(candidates),
      ...currenciesOfPrices(search, candidates),
    ],
    labels: ownLabels,
    entities: subjects.entities,
  };
}
