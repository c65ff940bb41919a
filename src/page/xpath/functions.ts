import { UsageError } from '../../syntax/problem.js';
import { compileRegex } from '../../syntax/regex.js';
import { localPart } from '../markup.js';
import { NONE, perTree, type NodeId, type Tree } from '../tree.js';
import {
  asBoolean,
  asNodes,
  asNumber,
  asString,
  inDocumentOrder,
  nameOf,
  ownerOf,
  stringValue,
  XPathFault,
  type Item,
  type Value,
} from './values.js';

/** The context of an expression: an item, and its place among those that a predicate is filtering. */
export interface Focus {
  readonly tree: Tree;
  readonly item: Item;
  readonly position: number;
  readonly size: number;
}

export interface BuiltIn {
  readonly arity: readonly [fewest: number, most: number];
  /** Set where the result is a number, since a predicate that gives one tests the position. */
  readonly isNumeric?: boolean;
  call(args: Value[], focus: Focus): Value;
}

const words = (text: string): string[] => text.match(/[^ \t\r\n]+/g) ?? [];

/** A function of strings. Called with none, it reads the context node. */
function ofStrings(fewest: number, most: number, call: (...texts: string[]) => Value): BuiltIn {
  return {
    arity: [fewest, most],
    call: (args, { tree, item }) => call(...(args.length > 0 ? args : [[item]]).map((value) => asString(tree, value))),
  };
}

function ofNumber(fewest: number, call: (number: number) => number): BuiltIn {
  return {
    arity: [fewest, 1],
    isNumeric: true,
    call: ([value], { tree, item }) => call(asNumber(tree, value ?? [item])),
  };
}

function ofFirstNode(call: (tree: Tree, item: Item) => string): BuiltIn {
  return {
    arity: [0, 1],
    call: ([nodes], { tree, item }) => {
      const first = nodes === undefined ? item : asNodes(nodes)[0];
      return first === undefined ? '' : call(tree, first);
    },
  };
}

function substring([text, start, length]: Value[], { tree }: Focus): string {
  const from = Math.round(asNumber(tree, start!));
  const to = length === undefined ? Infinity : from + Math.round(asNumber(tree, length));
  return [...asString(tree, text!)].filter((_, index) => index + 1 >= from && index + 1 < to).join('');
}

function translate(text: string, from: string, to: string): string {
  const [originals, replacements] = [[...from], [...to]];
  return Array.from(text, (character) => {
    const index = originals.indexOf(character);
    return index < 0 ? character : (replacements[index] ?? '');
  }).join('');
}

const elementsById = perTree((tree) => {
  const elements = new Map<string | undefined, NodeId>();
  for (let node = tree.size - 1; node > 0; node--)
    elements.set(tree.attribute(node, 'id') ?? tree.attribute(node, 'xml:id'), node);
  return elements;
});

function id([value]: Value[], { tree }: Focus): Item[] {
  const texts = Array.isArray(value) ? value.map((item) => stringValue(tree, item)) : [asString(tree, value!)];
  return inDocumentOrder(texts.flatMap(words).flatMap((word) => elementsById(tree).get(word) ?? []));
}

/** The value of the nearest of these attributes on an item's element or above it. */
function inherited(tree: Tree, item: Item, ...names: string[]): string | undefined {
  for (let node = ownerOf(item); node !== NONE; node = tree.parent[node]!) {
    const value = names.map((name) => tree.attribute(node, name)).find((found) => found !== undefined);
    if (value !== undefined) return value;
  }
  return undefined;
}

function lang([wanted]: Value[], { tree, item }: Focus): boolean {
  const language = inherited(tree, item, 'xml:lang', ...(tree.hasHtmlNames ? ['lang'] : []));
  return language !== undefined && `${language}-`.toLowerCase().startsWith(`${asString(tree, wanted!).toLowerCase()}-`);
}

function regexOf(written: string): RegExp {
  try {
    return compileRegex(written);
  } catch (error) {
    throw error instanceof UsageError ? new XPathFault(error.problem.cause, error.problem.remedy) : error;
  }
}

function hasClass(names: Value[], { tree, item }: Focus): boolean {
  const classes = words(tree.attribute(item, 'class') ?? '');
  return names.every((name) => classes.includes(asString(tree, name)));
}

export const BUILT_INS = new Map<string, BuiltIn>(
  Object.entries({
    last: { arity: [0, 0], isNumeric: true, call: (_, { size }) => size },
    position: { arity: [0, 0], isNumeric: true, call: (_, { position }) => position },
    count: { arity: [1, 1], isNumeric: true, call: ([nodes]) => asNodes(nodes!).length },
    id: { arity: [1, 1], call: id },
    name: ofFirstNode(nameOf),
    'local-name': ofFirstNode((tree, item) => localPart(nameOf(tree, item))),
    'namespace-uri': ofFirstNode((tree, item) => {
      const name = nameOf(tree, item);
      if (name.includes(':')) return tree.namespaceOf(ownerOf(item), name.slice(0, name.indexOf(':')));
      return tree.isElement(item) ? tree.namespaceOf(item, '') : '';
    }),

    string: ofStrings(0, 1, (text) => text),
    concat: ofStrings(2, Infinity, (...texts) => texts.join('')),
    'starts-with': ofStrings(2, 2, (text, part) => text.startsWith(part)),
    contains: ofStrings(2, 2, (text, part) => text.includes(part)),
    'substring-before': ofStrings(2, 2, (text, part) => text.slice(0, Math.max(0, text.indexOf(part)))),
    'substring-after': ofStrings(2, 2, (text, part) =>
      text.includes(part) ? text.slice(text.indexOf(part) + part.length) : '',
    ),
    substring: { arity: [2, 3], call: substring },
    'string-length': { ...ofStrings(0, 1, (text) => [...text].length), isNumeric: true },
    'normalize-space': ofStrings(0, 1, (text) => words(text).join(' ')),
    translate: ofStrings(3, 3, translate),

    boolean: { arity: [1, 1], call: ([value]) => asBoolean(value!) },
    not: { arity: [1, 1], call: ([value]) => !asBoolean(value!) },
    true: { arity: [0, 0], call: () => true },
    false: { arity: [0, 0], call: () => false },
    lang: { arity: [1, 1], call: lang },

    number: ofNumber(0, (number) => number),
    sum: {
      arity: [1, 1],
      isNumeric: true,
      call: ([nodes], { tree }) => asNodes(nodes!).reduce((sum, item) => sum + asNumber(tree, [item]), 0),
    },
    floor: ofNumber(1, Math.floor),
    ceiling: ofNumber(1, Math.ceil),
    round: ofNumber(1, Math.round),

    // Beyond XPath 1.0: what people who write scrapers reach for.
    'ends-with': ofStrings(2, 2, (text, part) => text.endsWith(part)),
    'lower-case': ofStrings(1, 1, (text) => text.toLowerCase()),
    'upper-case': ofStrings(1, 1, (text) => text.toUpperCase()),
    matches: ofStrings(2, 2, (text, regex) => regexOf(regex).test(text)),
    'has-class': { arity: [1, Infinity], call: hasClass },
  } satisfies Record<string, BuiltIn>),
);
