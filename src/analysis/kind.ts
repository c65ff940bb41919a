import weights from '../../data/models/kind.json' with { type: 'json' };
import type { Page } from '../page/page.js';
import { Tag } from '../page/tags.js';
import { perTree } from '../page/tree.js';
import { share } from '../values/statistics.js';
import { estimateOf, type Estimate } from './estimate.js';
import { ROLE_NAMES } from './blocks.js';
import { embeddedDataOf } from './embedded-data.js';
import { declaredOf } from './metadata/declared.js';
import { Model, type Features } from './model.js';

export const PAGE_KINDS = ['article', 'forum', 'product', 'collection', 'listing', 'documentation', 'service'] as const;
export type PageKind = (typeof PAGE_KINDS)[number];

export interface KindGuess {
  /** The likeliest kind. */
  readonly kind: PageKind;
  readonly probabilities: Readonly<Record<PageKind, number>>;
}

export const kindModel = new Model('kind', weights);

type Patterns = readonly (readonly [name: string, pattern: RegExp])[];
const patterns = (prefix: string, byName: Record<string, RegExp>): Patterns =>
  Object.entries(byName).map(([name, pattern]) => [`${prefix} ${name}`, pattern]);

const TYPES = patterns('type', {
  article: /Article$|^(?:BlogPosting|Recipe|HowTo|Report)$/,
  product: /^(?:Product|ProductGroup|Vehicle|Car|Book)$/,
  offer: /Offer$/,
  list: /^(?:ItemList|CollectionPage|OfferCatalog|SearchResultsPage|Blog)$/,
  discussion: /^(?:DiscussionForumPosting|QAPage|SocialMediaPosting)$/,
  comment: /^Comment$/,
  service: /Service$|Business$|^(?:SoftwareApplication|Course)$/,
  person: /^Person$/,
});
const META_TAGS = patterns('meta', {
  article: /^og:type article/,
  product: /^og:type (?:og:)?product(?:\.item)?$/,
  group: /^og:type product\.group/,
  website: /^og:type website/,
  published: /^article:published_time/,
  price: /^\w+:price:amount/,
  author: /^(?:article:)?author /,
  manual:
    /^docsearch|^generator .*(?:sphinx|docutils|docusaurus|mkdocs|vitepress|rustdoc|gitbook|doxygen|starlight|mediawiki)/,
});
const ADDRESSES = patterns('address', {
  article: /\/(?:blogs?|news|articles?|posts?|stor(?:y|ies)|insights|guides?|resources|20\d\d)\/./,
  forum: /forum|community|discuss|\/(?:t|threads?|topic|questions|comments)\/|viewtopic/,
  product: /\/(?:products?|p|dp|item|itm|ip|pdp)\/./,
  collection: /\/(?:collections?|categor(?:y|ies)|product-category|c|shop|browse|tags?|search)(?:\/|$)/,
  index: /\/(?:blog|news|articles|reviews|courses|events|topics?|latest)\/?$/,
  documentation: /\bdocs?\b|documentation|reference|manual|tutorial|wiki|\bapi\b|developer/,
  service: /services?\b|solutions?\b|consulting|pricing|features|platform/,
});
/** What the short blocks of each kind of page say. */
const PHRASES = patterns('says', {
  buy: /^(?:add to (?:cart|bag|basket)|buy (?:it )?now|in den warenkorb|ajouter au panier|añadir a|aggiungi al|in winkelwagen)/,
  stock:
    /^(?:in stock|out of stock|sold out|quantity|qty|sku|size|colou?r|description|specifications?|(?:product )?details)\b/,
  sort: /^(?:sort|filter|price,? (?:low|high)|showing \d|\d+ (?:products|results|items)|clear all|load more|quick (?:view|add|shop))/,
  more: /^(?:read more|continue reading|next(?: page)?\W*$|older)/,
  reply: /^(?:reply|quote|joined|posts|messages|member|#\d+$|\d+ (?:replies|answers|comments|points))/,
  byline: /^(?:by |written by|published|updated|last updated|share\b|\d+ min)/,
  manual: /^(?:on this page|edit (?:this|on)|parameters|returns|examples?|see also|previous|note|syntax|was this)/,
  sales:
    /^(?:contact (?:us|sales)|get (?:started|a |in touch)|(?:book|request|schedule) a|learn more|talk to|why choose|our )/,
});
const ANY_PHRASE = new RegExp(`^(?:${PHRASES.map(([, { source }]) => source.slice(1)).join('|')})`);
const LONGEST_PHRASE = 6;
/** How many blocks from the headline a price or a date still belongs to it. */
const NEAR = 12;

export function kindFeatures({ layout, scores, profile, mass }: Estimate): Features {
  const { blocks, headline } = layout;
  const { tree, list, words } = blocks;
  const features: Record<string, number> = { ...profile };
  const count = (among: Patterns, text: string): void => {
    for (const [name, pattern] of among) if (pattern.test(text)) features[name] = (features[name] ?? 0) + 1;
  };

  const { entities, metaTags } = embeddedDataOf(tree);
  for (const { types } of entities) for (const type of types) count(TYPES, type);
  for (const { name, content } of metaTags) count(META_TAGS, `${name} ${content.slice(0, 40)}`.toLowerCase());
  const { address } = declaredOf(tree);
  if (address) {
    const steps = address.pathname.split('/').filter((step) => step !== '');
    count(ADDRESSES, address.host + address.pathname.toLowerCase());
    features['address steps'] = steps.length + 1;
    features['address words'] = steps.at(-1)?.split(/[-_]/).length ?? 0;
  }

  const inRoles = ROLE_NAMES.map(() => 0);
  let [code, wordScores, teasers, longest] = [0, 0, 0, 0];
  for (let place = 0; place < list.length; place++) {
    const block = list[place]!;
    if (scores[place] === 0) continue;
    const { roles } = block.setting;
    for (let role = 0; role < roles.length; role++) if (roles[role]! > 0) inRoles[role]! += block.words;
    const phrase = block.words <= LONGEST_PHRASE ? blocks.textOf(block).toLowerCase() : '';
    if (ANY_PHRASE.test(phrase)) count(PHRASES, phrase);
    if (tree.tag[block.element] === Tag.Pre) code++;
    if (layout.isCutShort(place)) teasers++;
    wordScores += block.wordScores * scores[place]!;
    longest = Math.max(longest, block.group.prose);
  }
  for (const [role, name] of ROLE_NAMES.entries()) features[name] = share(inRoles[role]!, words.total);

  const priced = blocks.containers.filter((container) => container.group.count > 2 && layout.prices.in(container) > 0);
  const cards = priced.find(({ from }) => from > headline);
  const start = Math.max(headline, 0);
  return Object.assign(features, {
    code,
    teasers,
    'word score': share(wordScores, mass.total),
    'prose in one group': longest,
    'headline words': list[headline]?.words ?? 0,
    'all prices': layout.prices.total,
    'all dates': layout.dates.total,
    'prices near headline': layout.prices.between(start - 2, start + NEAR),
    'dates near headline': layout.dates.between(start - NEAR / 2, start + NEAR / 2),
    'prose near headline': blocks.prose.between(start, start + NEAR),
    'links near headline': share(
      blocks.linkWords.between(start, start + 3 * NEAR),
      words.between(start, start + 3 * NEAR),
    ),
    'priced items': priced.reduce((most, { group }) => Math.max(most, group.count), 0),
    'prices before items': layout.prices.between(start, cards?.from ?? list.length),
    'prose before items': blocks.prose.between(start, cards?.from ?? list.length),
  });
}

const guessOf = perTree((tree): KindGuess => {
  // The model knows web pages. A PDF or a text is a document to be read through.
  const probabilities = (
    tree.kind === 'html'
      ? kindModel.classify(kindFeatures(estimateOf(tree)))
      : Object.fromEntries(
          PAGE_KINDS.map((kind) => [kind, Number(kind === (tree.hasHtmlNames ? 'article' : 'listing'))]),
        )
  ) as Record<PageKind, number>;
  return {
    kind: PAGE_KINDS.reduce((best, kind) => (probabilities[kind] > probabilities[best] ? kind : best)),
    probabilities,
  };
});

/** What kind of page this is. A collection is a shop's list of products, and a listing is any other list. */
export function kindOf({ tree }: Pick<Page, 'tree'>): KindGuess {
  return guessOf(tree);
}
