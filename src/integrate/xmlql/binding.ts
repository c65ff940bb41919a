import type { NodeId, Tree } from '../../page/tree.js';
import { textOf } from '../../page/text.js';
import type { Operand, Variable } from './ast.js';

/** An element, or only what is inside it. */
export class NodeValue {
  readonly tree: Tree;
  readonly node: NodeId;
  readonly isWhole: boolean;
  private known?: string;

  constructor(tree: Tree, node: NodeId, isWhole: boolean) {
    this.tree = tree;
    this.node = node;
    this.isWhole = isWhole;
  }

  get text(): string {
    return (this.known ??= textOf(this.tree, this.node));
  }
}

/** Tag names and attribute values are plain text. */
export type Bound = NodeValue | string;

/** A list from the newest variable back, so that bindings share what they have in common. */
export type Binding = { readonly name: string; readonly value: Bound; readonly rest: Binding } | null;

export function valueOf(binding: Binding, name: string): Bound | undefined {
  let entry = binding;
  while (entry && entry.name !== name) entry = entry.rest;
  return entry?.value;
}

export function textOfValue(value: Bound = ''): string {
  return typeof value === 'string' ? value : value.text;
}

export function textOfOperand(operand: Operand, binding: Binding): string {
  return operand.kind === 'text' ? operand.text : textOfValue(valueOf(binding, operand.name));
}

/** The binding in which `operand` has the text of `value`, as a list of one or none. */
export function unify(binding: Binding, operand: Operand | Pick<Variable, 'kind' | 'name'>, value: Bound): Binding[] {
  if (operand.kind === 'text') return operand.text === textOfValue(value) ? [binding] : [];
  const old = valueOf(binding, operand.name);
  if (old === undefined) return [{ name: operand.name, value, rest: binding }];
  return textOfValue(old) === textOfValue(value) ? [binding] : [];
}
