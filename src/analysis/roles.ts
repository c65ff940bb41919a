// What a page's markup says that each element is for: by its tag or ARIA role, and by the words of its class and id.
import { byClass } from '../page/classes.js';
import { tagsNamed, Tag } from '../page/tags.js';
import { perTree, type NodeId, type Tree } from '../page/tree.js';
import { lazy, remember } from '../values/lazy.js';
import { lexicon } from './lexicon.js';
import { bitsByWord, mix, WordReader } from './words.js';

/** Each role's tags and ARIA roles. */
const DECLARED = {
  navigation: ['nav menu search', 'navigation menu menubar toolbar search tablist listbox'],
  header: ['header', 'banner'],
  footer: ['footer', 'contentinfo'],
  aside: ['aside', 'complementary'],
  dialog: ['dialog', 'dialog alertdialog tooltip'],
  main: ['main', 'main'],
  article: ['article', 'article'],
  form: ['form fieldset', 'form'],
  control: ['button label', 'button tab'],
  figure: ['figure picture', 'figure'],
  quote: ['blockquote', ''],
  table: ['table', 'table grid'],
  list: ['ul ol dl', 'list'],
  details: ['details', 'tabpanel'],
} as const;

/** Each role's words in classes and ids. */
const NAMED = {
  navigation:
    'nav navbar navigation subnav topnav mainnav sidenav menu menus submenu megamenu dropdown flyout toolbar topbar',
  header: 'header masthead',
  footer: 'footer copyright colophon legal disclaimer disclosure',
  sidebar: 'sidebar aside rail sidebars',
  related: `related similar recommended recommendation recommendations recs suggested suggestions upsell upsells crosssell
    also recently nearby popular trending bestsellers recirc recirculation`,
  comments: 'comment comments commentlist replies reply respond discussion',
  advertisement: 'ad ads advert adverts advertisement advertising sponsor sponsored promo',
  sharing: 'share sharing social follow',
  signup: 'newsletter subscribe subscription signup login register paywall cta',
  overlay: 'cookie cookies consent gdpr modal popup popover drawer minicart',
  byline: 'byline author authors bio meta metadata date published tags',
  caption: 'caption credit credits gallery video player',
  unseen: 'hidden hide sr visually reader invisible skip mobile',
  body: 'content entry prose rich richtext article story description markdown wysiwyg rte body',
  post: 'post posts message thread topic answer question postbody',
  product: 'product products pdp sku',
  card: 'card cards teaser tile grid results listing',
  filter: 'filter filters facet facets sort refinement',
  review: 'review reviews testimonial testimonials rating',
  panel: 'accordion faq faqs tab tabs pane panel collapse collapsed collapsible expander toggle',
  carousel: 'carousel slider swiper slick slide',
  wayfinding: 'breadcrumb breadcrumbs pagination pager toc',
  button: 'btn button',
  notes: 'footnote footnotes endnotes references reflist citation',
  profile: 'signature user profile avatar stats reactions',
} as const;

const bitsOf = <Name extends string>(roles: Record<Name, unknown>): Readonly<Record<Name, number>> =>
  Object.fromEntries(Object.keys(roles).map((name, index) => [name, 1 << index])) as Record<Name, number>;
export const Declared = bitsOf(DECLARED);
export const Named = bitsOf(NAMED);

/** A class that starts with one of these files a post under a topic or styles it, and may go on with any word. */
const IDLE_PREFIXES = 'tag category has no with is overflow justify align items place self';
const LONGEST_ATTRIBUTE = 300;

const tables = lazy(() => {
  const [byTag, byRole] = [new Int32Array(Tag.FirstCustom), new Map<string, number>()];
  for (const [index, [tags, roles]] of Object.values(DECLARED).entries()) {
    for (const tag of tagsNamed(tags)) byTag[tag] = 1 << index;
    for (const role of roles.split(' ')) if (role) byRole.set(role, 1 << index);
  }
  return { byTag, byRole, byWord: bitsByWord(NAMED), idle: bitsByWord({ IDLE_PREFIXES }) };
});

/** What the words of a class or id say. */
export interface Naming {
  /** Bits of `Named`. */
  readonly roles: number;
  /** The same for elements whose first class is the same but for its numbers. */
  readonly hash: number;
  /** The lowest and the highest score of its words in the lexicon. */
  readonly worst: number;
  readonly best: number;
}

const reader = new WordReader(true);

/** Visits the words of a class or id that may say what its element is for. */
export function forEachNameWord(names: string, visit: (word: WordReader, isInFirstName: boolean) => void): void {
  const { idle } = tables();
  let nameEnd = -1;
  let count = 0;
  let isIdle = false;
  for (reader.read(names); reader.next() && reader.start < LONGEST_ATTRIBUTE;) {
    if (reader.start > nameEnd) {
      nameEnd = names.indexOf(' ', reader.start);
      if (nameEnd < 0) nameEnd = names.length;
      count++;
      // `md:hidden` holds only on some screens.
      isIdle = idle.get(reader.hash) !== 0 || names[reader.end] === ':';
    }
    if (!isIdle) visit(reader, count === 1);
  }
}

function namingOf(names: string): Naming {
  const { byWord } = tables();
  const scores = lexicon.scores.names;
  const naming = { roles: 0, hash: 0, worst: 0, best: 0 };
  forEachNameWord(names, ({ hash }, isInFirstName) => {
    const score = scores.get(hash);
    naming.roles |= byWord.get(hash);
    if (score < naming.worst) naming.worst = score;
    if (score > naming.best) naming.best = score;
    if (isInFirstName) naming.hash = mix(naming.hash, hash);
  });
  return naming;
}

/** An element's class and id. Those of `html` and `body` describe the whole page, and are left out. */
export function namesOf(tree: Tree, node: NodeId): string {
  if (tree.isTransparent(node)) return '';
  const classes = tree.attribute(node, 'class') ?? '';
  const id = tree.attribute(node, 'id');
  return id === undefined ? classes : `${classes} ${id}`;
}

/** Makes a function of `namesOf` that runs once for each spelling of a class, and for each element with an id. */
export function byNames<T>(tree: Tree, judge: (names: string) => NonNullable<T>): (node: NodeId) => T {
  const [judgeClass, judged] = [byClass(tree, judge), new Map<NodeId, T>()];
  const judgeAlone = (node: NodeId): T => remember(judged, node, () => judge(namesOf(tree, node)));
  return (node) => (tree.hasAttribute(node, 'id') || tree.isTransparent(node) ? judgeAlone(node) : judgeClass(node));
}

export const namingReader = perTree((tree): ((node: NodeId) => Naming) => byNames(tree, namingOf));

/** The bits of `Declared` that an element has. */
export function declaredRoles(tree: Tree, node: NodeId): number {
  const { byTag, byRole } = tables();
  const tag = tree.tag[node]!;
  const role = tree.attribute(node, 'role');
  return (
    (tag < Tag.FirstCustom && tree.hasHtmlNames ? byTag[tag]! : 0) | (role === undefined ? 0 : (byRole.get(role) ?? 0))
  );
}
