import type { Place } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import type { NodeId, Tree } from '../tree.js';
import { Compiler } from './evaluator.js';
import type { BuiltIn } from './functions.js';
import { faultyXPath, parseXPath } from './parser.js';
import {
  asString,
  attributeItem,
  inDocumentOrder,
  isAttribute,
  nameOf,
  ownerOf,
  stringValue,
  XPathFault,
  type Item,
  type Value,
} from './values.js';

export interface XPathAttribute {
  readonly owner: NodeId;
  readonly name: string;
  readonly value: string;
}

export type XPathNode = NodeId | XPathAttribute;
/** Nodes are in document order. */
export type XPathValue = string | number | boolean | XPathNode[];
export type XPathVariables = Readonly<Record<string, XPathValue>>;
export type XPathFunction = (args: XPathValue[], tree: Tree, context: XPathNode) => XPathValue;
export type XPathQuery = (tree: Tree, context: XPathNode, variables?: XPathVariables) => XPathValue;

function toItem(tree: Tree, node: XPathNode): Item {
  return typeof node === 'number' ? node : attributeItem(tree, node.owner, node.name);
}

function toNode(tree: Tree, item: Item): XPathNode {
  return isAttribute(item) ? { owner: ownerOf(item), name: nameOf(tree, item), value: stringValue(tree, item) } : item;
}

function toInner(tree: Tree, value: XPathValue): Value {
  return Array.isArray(value) ? inDocumentOrder(value.map((node) => toItem(tree, node))) : value;
}

function toOuter(tree: Tree, value: Value): XPathValue {
  return Array.isArray(value) ? value.map((item) => toNode(tree, item)) : value;
}

function asBuiltIn(call: XPathFunction): BuiltIn {
  return {
    arity: [0, Infinity],
    isNumeric: true,
    call: (args, { tree, item }) =>
      toInner(
        tree,
        call(
          args.map((value) => toOuter(tree, value)),
          tree,
          toNode(tree, item),
        ),
      ),
  };
}

/** What XPath's `string()` gives for a value. */
export function xpathString(tree: Tree, value: XPathValue): string {
  return asString(tree, toInner(tree, value));
}

/** Compiles XPath 1.0. `functions` adds to its library. */
export function compileXPath(
  text: string,
  at?: () => Place,
  functions: Readonly<Record<string, XPathFunction>> = {},
): XPathQuery {
  function placingFaults<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw error instanceof XPathFault ? faultyXPath(text, at?.(), error.message, error.remedy) : error;
    }
  }
  const compiler = new Compiler(Object.entries(functions).map(([name, call]) => [name, asBuiltIn(call)]));
  const evaluate = placingFaults(() => compiler.compile(parseXPath(text, at)));

  return (tree, context, variables = {}) => {
    const variable = (name: string): Value => {
      if (Object.hasOwn(variables, name)) return toInner(tree, variables[name]!);
      throw new XPathFault(`there is no variable $${name}`, suggest(name, Object.keys(variables)));
    };
    const focus = { tree, item: toItem(tree, context), position: 1, size: 1 };
    return toOuter(
      tree,
      placingFaults(() => evaluate(focus, { tree, variable, memory: new Map() })),
    );
  };
}
