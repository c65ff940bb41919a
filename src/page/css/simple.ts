import { AttributeAction, type AttributeSelector, type TagSelector } from 'css-what';
import type { Binder } from './matcher.js';

export const qualifiedName = ({ namespace, name }: TagSelector | AttributeSelector): string =>
  namespace && namespace !== '*' ? `${namespace}:${name}` : name;

export function compileTag(selector: TagSelector): Binder {
  const name = qualifiedName(selector);
  return ({ tree }) => {
    const { tag } = tree;
    // SVG elements keep their capitals in an HTML tree.
    const [exact, folded] = [tree.tagId(name), tree.tagId(tree.hasHtmlNames ? name.toLowerCase() : name)];
    return (node) => tag[node] === folded || tag[node] === exact;
  };
}

function hasWord(list: string, word: string): boolean {
  const isEdge = (index: number): boolean => index < 0 || index >= list.length || list.charCodeAt(index) <= 0x20;
  for (let index = list.indexOf(word); index >= 0; index = list.indexOf(word, index + 1)) {
    if (isEdge(index - 1) && isEdge(index + word.length)) return true;
  }
  return false;
}

const VALUE_TESTS: Record<
  Exclude<AttributeAction, AttributeAction.Exists>,
  (value: string, wanted: string) => boolean
> = {
  [AttributeAction.Equals]: (value, wanted) => value === wanted,
  [AttributeAction.Not]: (value, wanted) => value !== wanted,
  [AttributeAction.Element]: (value, wanted) => wanted !== '' && hasWord(value, wanted),
  [AttributeAction.Start]: (value, wanted) => wanted !== '' && value.startsWith(wanted),
  [AttributeAction.End]: (value, wanted) => wanted !== '' && value.endsWith(wanted),
  [AttributeAction.Any]: (value, wanted) => wanted !== '' && value.includes(wanted),
  [AttributeAction.Hyphen]: (value, wanted) => value === wanted || value.startsWith(`${wanted}-`),
};

/** The attributes whose values the HTML standard compares without regard to case. */
const CASELESS_VALUES = new Set(
  `accept accept-charset align alink axis bgcolor charset checked clear codetype color compact declare defer dir
  direction disabled enctype face frame hreflang http-equiv lang language link media method multiple nohref noresize
  noshade nowrap readonly rel rev rules scope scrolling selected shape target text type valign valuetype vlink`.split(
    /\s+/,
  ),
);

export function compileAttribute(selector: AttributeSelector): Binder {
  const name = qualifiedName(selector);
  if (selector.action === AttributeAction.Exists) return (search) => (node) => search.tree.hasAttribute(node, name);
  const test = VALUE_TESTS[selector.action];
  const matchesMissing = selector.action === AttributeAction.Not;
  return ({ tree }) => {
    const isCaseless = tree.hasHtmlNames && CASELESS_VALUES.has(name.toLowerCase());
    const ignoresCase = typeof selector.ignoreCase === 'boolean' ? selector.ignoreCase : isCaseless;
    const wanted = ignoresCase ? selector.value.toLowerCase() : selector.value;
    const isScreened = !ignoresCase && !matchesMissing && /^[ -~]+$/.test(wanted);
    return (node) => {
      if (isScreened && !tree.attributeMayHold(node, name, wanted)) return false;
      const value = tree.attribute(node, name);
      return value === undefined ? matchesMissing : test(ignoresCase ? value.toLowerCase() : value, wanted);
    };
  };
}
