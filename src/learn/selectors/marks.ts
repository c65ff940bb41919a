// The marks on an element that a selector can rely on, and how well each is likely to last.
// Cost orders the search for rules, and is a feature of the model that chooses among them: about 1 for a clear label, 5 for a bare tag.
import { HEADINGS, Tag, TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { setLikeness } from '../../values/similarity.js';
import { lettersOf, perView, type View } from '../view.js';

export interface Mark {
  /** Part of a compound selector, such as `.price`. */
  readonly css: string;
  /** The text that carries its meaning, such as `price`. */
  readonly name: string;
  readonly kind: 'class' | 'id' | 'attribute';
  readonly cost: number;
}

export const COST = {
  annotation: 0.7,
  mainHeading: 0.8,
  testHook: 1.1,
  id: 1.3,
  className: 1.5,
  partialName: 1.9,
  role: 2.4,
  heading: 2.4,
  linkTarget: 2.8,
  styling: 3.2,
  presentation: 3.8,
  bareTag: 5,
} as const;

const ATTRIBUTE_COSTS: readonly (readonly [RegExp, number])[] = [
  [/^(itemprop|property|itemtype)$/, COST.annotation],
  [/^data-(test|qa|cy|automation|hook|label|th$|field|column|col$|stat$)/, COST.testHook],
  [/^(name|headers)$/, COST.className],
  [/^(rel|role|type)$/, COST.role],
  [/^(align|valign|width|size|color|bgcolor|colspan|target)$/, COST.presentation],
];

/** Classes that come and go with an item's state or its place in a list. */
const STATE =
  /^(is|has|no|not)[-_]|(^|[-_])(odd|even|alt|first|last|active|selected|current|hover|focus(ed)?|open|loaded|visible|in-view)($|[-_])|^(first|last|odd|even)|^ng-/i;
/** Classes that say how an element looks and not what it is. */
const STYLING =
  /^(col|cols?umns?|row|grid|width|v-align|sans|serif|muted|emphasis|truncate|shadow|span\d|clear(fix|ed)?|cf|group|left|right|center|pull|float|f[lr]|flex|block|inline|[dwh]|[mp][trblxy]?|bg|font|bold|small|medium|large|border|rounded|items|justify|align|gap|relative|hidden|wrap(per)?|inner|container|u)($|[-_\d])|^text-|[:[/]/i;
/** Names that a build tool made up. */
const GENERATED_PREFIX =
  /^(css|sc|jsx|jss|svelte|emotion|astro|ember|yui_|ext-gen)[-_]?(?=.*[\dA-Z])|^(css|sc)-|^:|\d{4}/;
/** A stable name and then a hash, as CSS modules write them: `Card_price__b7Lw9`. */
const HASHED_NAME = /^(.*[a-z]{3}.*?(?:_{1,3}|-{1,2}))([\w-]{5,10})$/i;
const MODULE_NAME = /^([A-Z][A-Za-z\d-]*_[A-Za-z\d-]+__)[\w-]{5}$/;
const IDENTIFIER = /^-?[a-z_][\w-]*$/i;
const LONGEST_VALUE = 60;
const LIKENESS_OF_AN_ANCHOR = 0.65;

/** Whether a word mixes letters, digits and capitals as no person would. */
function looksRandom(word: string): boolean {
  const switches = word.match(/[a-z](?=\d)|\d(?=[a-z])/gi)?.length ?? 0;
  const shortPieces = word.split(/(?=[A-Z])/).filter((piece) => piece.length <= 2).length;
  return word.length >= 5 && (switches >= 2 || /^\d+[a-z]{3}/i.test(word) || (shortPieces >= 3 && /[a-z]/.test(word)));
}

function isGenerated(name: string): boolean {
  return name.length > LONGEST_VALUE || GENERATED_PREFIX.test(name) || name.split(/[-_]+/).some(looksRandom);
}

export function attributeTest(name: string, operator: string, value: string): string {
  return `[${name}${operator}'${value.replace(/['\\]/g, '\\$&')}']`;
}

function classMark(name: string): Mark | undefined {
  const [, stem, hash] = HASHED_NAME.exec(name) ?? [];
  const stableStart = MODULE_NAME.exec(name)?.[1] ?? (hash && looksRandom(hash) ? stem : undefined);
  if (stableStart && !isGenerated(stableStart) && !GENERATED_PREFIX.test(name)) {
    return {
      css: attributeTest('class', '*=', stableStart),
      name: stableStart,
      kind: 'class',
      cost: COST.partialName,
    };
  }
  if (isGenerated(name) || STATE.test(name)) return undefined;
  const css = IDENTIFIER.test(name) ? `.${name}` : attributeTest('class', '~=', name);
  const isWeak = STYLING.test(name) || /\d$/.test(name) || name.length < 3;
  return { css, name, kind: 'class', cost: isWeak ? COST.styling : COST.className };
}

function idMarks(id: string): Mark[] {
  const mark = (css: string, name: string, cost: number): Mark => ({ css, name, kind: 'id', cost });
  const whole = IDENTIFIER.test(id) ? `#${id}` : attributeTest('id', '=', id);
  if (!/\d/.test(id)) return isGenerated(id) ? [] : [mark(whole, id, COST.id)];
  // A numbered id, as in `price_17` or `list_ctl03_price`, is stable in its words.
  const [start, end] = [/^[a-z_-]{4,}/i.exec(id)?.[0], /[-_][a-z_-]{4,}$/i.exec(id)?.[0]];
  return [
    ...(end && !isGenerated(end) ? [mark(attributeTest('id', '$=', end), end, COST.partialName)] : []),
    ...(start && !isGenerated(start) ? [mark(attributeTest('id', '^=', start), start, COST.partialName)] : []),
    ...(isGenerated(id) ? [] : [mark(whole, id, COST.styling)]),
  ];
}

/** Links of one kind share their scheme or first folder, as in `tel:` and `/genre/`. */
function linkMark(href: string): Mark | undefined {
  const name = /^(?:tel|mailto):/.exec(href)?.[0] ?? /^(?:(?:https?:)?\/\/[^/]+)?(\/[a-z_-]{1,20}\/)./i.exec(href)?.[1];
  return name ? { css: attributeTest('href', '*=', name), name, kind: 'attribute', cost: COST.linkTarget } : undefined;
}

function marksOfAttribute(name: string, value: string): (Mark | undefined)[] {
  if (name === 'class') return [...new Set(value.match(/\S+/g))].map(classMark);
  if (name === 'href') return [linkMark(value)];
  if (!value || /\p{Cc}/u.test(value)) return [];
  if (name === 'id') return idMarks(value);
  const cost = ATTRIBUTE_COSTS.find(([names]) => names.test(name))?.[1];
  if (cost === undefined || isGenerated(value) || /[=&]/.test(value) || !IDENTIFIER.test(name)) return [];
  return [{ css: attributeTest(name, '=', value), name: value, kind: 'attribute', cost }];
}

const marksOfAttributeOnce = perView((_view, attribute: string) => {
  const at = attribute.indexOf(' ');
  return marksOfAttribute(attribute.slice(0, at), attribute.slice(at + 1)).filter((mark) => mark !== undefined);
});

/** The words of the page's main heading, which say what this one page is about. */
export const subjectWordsOf = perView((view): Set<string> => {
  const heading = view.tree.hasHtmlNames ? view.tree.tag.indexOf(Tag.H1) : -1;
  return new Set(heading < 0 ? [] : wordsOfName(view.text(heading)));
});

/** Whether an id is made from the main heading, as anchors are. */
function namesSubject(view: View, { kind, name }: Mark): boolean {
  if (kind !== 'id') return false;
  return setLikeness(new Set(wordsOfName(name)), subjectWordsOf(view)) >= LIKENESS_OF_AN_ANCHOR;
}

/** An element's marks, the most lasting first. */
export const marksOf = perView((view, node: NodeId): Mark[] => {
  const letters = view.length(node) < LONGEST_VALUE ? view.letters.slice(view.start(node), view.end(node)) : '';
  // A mark that repeats the element's text, as in <p class="in-stock">In stock</p>, changes with it.
  const isData = ({ name }: Mark): boolean => letters.length >= 3 && lettersOf(name).includes(letters);
  return view.tree
    .attributes(node)
    .flatMap(([name, value]) => marksOfAttributeOnce(view, `${name} ${value}`))
    .map((mark) => (isData(mark) || namesSubject(view, mark) ? { ...mark, cost: COST.bareTag } : mark))
    .sort((a, b) => a.cost - b.cost);
});

/** The classes that are likely to last, as selectors. */
export const classesOf = perView((view, node: NodeId): string[] =>
  marksOfAttributeOnce(view, `class ${view.tree.attribute(node, 'class') ?? ''}`).map(({ css }) => css),
);

const TELLING_TAGS = new TagSet('title main article address caption cite time del img blockquote figcaption');

/** How little an element's tag says about its content. In JSON and XML the tag is the name of the data. */
export function tagCost({ tree }: View, node: NodeId): number {
  const tag = tree.tag[node]!;
  if (!tree.hasHtmlNames) return COST.className;
  if (HEADINGS.has(tag)) return tag === Tag.H1 ? COST.mainHeading : COST.heading;
  return TELLING_TAGS.has(tag) ? COST.styling : COST.bareTag;
}

export function tagSelector({ tree }: View, node: NodeId): string {
  return (
    tree.name(node).replace(/^\d|[^\w\u0080-\uffff-]/g, (character) => `\\${character.charCodeAt(0).toString(16)} `) ||
    '*'
  );
}

/** The words of a name, however it is written: `listPrice`, `list_price` and `List prices` all give list, price. */
export function wordsOfName(name: string): string[] {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/\p{L}{3,}/gu);
  return (words ?? []).map((word) => word.replace(/(?<=...)s$/, ''));
}

/** A mark or label that repeats the field's name is more likely to mean that field. */
const NAME_BONUS = 0.9;

export function costGiven(fieldWords: readonly string[], name: string, cost: number): number {
  const text = name.toLowerCase();
  return fieldWords.some((word) => text.includes(word)) ? Math.max(0.1, cost - NAME_BONUS) : cost;
}
