import { lineFinder } from '../../page/lines.js';
import type { Value } from '../../records/record.js';
import { writeString } from '../../syntax/scanner.js';
import type { Binding, Derivation } from './engine/context.js';
import type { Fact, Model } from './model.js';
import { isWildcard, variablesOf, type Term } from './program/ast.js';
import { readsRow, type Literal } from './program/rule.js';
import { premisesOf } from './provenance.js';

const MOST_MEMBERS_SHOWN = 20;
/** A long recursion is indented no further, so that the text grows in line with it. */
const DEEPEST_INDENT = 30;

/** A fact to explain, or a line that is ready. */
type Item = Fact | string;

/** For each of a relation's `rows`, the tree of rules and table rows that first gave it. */
export function* explain(name: string, rows: Iterable<number>, model: Model): Iterable<string> {
  const lineAt = lineFinder(model.context.source.text);
  for (const row of rows) yield treeOf({ name, row }, model, lineAt);
}

function treeOf(goal: Fact, model: Model, lineAt: (offset: number) => number): string {
  const shown = new Set<Derivation>();
  const waiting: { item: Item; depth: number }[] = [{ item: goal, depth: 0 }];
  let text = '';
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { item, depth } = next;
    text += '  '.repeat(Math.min(depth, DEEPEST_INDENT));
    if (typeof item === 'string') {
      text += `${item}\n`;
      continue;
    }
    const derivation = model.derivationOf(item);
    text += `${writeFact(item, model)}  % `;
    if (!derivation) text += `${tablePlace(item, model)}\n`;
    else if (shown.has(derivation)) text += 'as above\n';
    else {
      shown.add(derivation);
      text += `${model.context.source.file}:${lineAt(derivation.rule.start)}\n`;
      for (const reason of reasonsOf(derivation, model).reverse()) waiting.push({ item: reason, depth: depth + 1 });
    }
  }
  // Values come from pages, whose control characters must not reach a terminal.
  return text.replace(/(?!\n)\p{Cc}/gu, '\uFFFD');
}

function reasonsOf({ rule, variables, bindings }: Derivation, model: Model): Item[] {
  const reasons = bindings.slice(0, MOST_MEMBERS_SHOWN).flatMap((binding) => {
    const premises = premisesOf(rule, binding);
    return rule.body.map((literal) =>
      readsRow(literal) ? premises.shift()! : writeCondition(literal, variables, binding, model),
    );
  });
  const more = bindings.length - MOST_MEMBERS_SHOWN;
  return more > 0 ? [...reasons, `% and ${more} more`] : reasons;
}

function tablePlace(fact: Fact, model: Model): string {
  const { table, row } = model.placeOf(fact);
  const source = table.trace('_source', row);
  const place = table.lines ? `${table.file}:${table.lines[row]}` : `${table.file}#${row + 1}`;
  return source === null ? place : `${place}, from ${[source].flat().join(', ')}`;
}

function writeValue(value: Value): string {
  const isText = typeof value === 'string' || value === null;
  return isText ? writeString(value ?? '').replaceAll('\n', '\\n') : JSON.stringify(value);
}

function writeFact({ name, row }: Fact, model: Model): string {
  const read = model.readerOf(name);
  const values = model.columnsOf(name).map((_, column) => writeValue(read(row, column)));
  return `${name}(${values.join(', ')})`;
}

/** The literal as it is written, with each variable replaced by its value. */
function writeCondition(literal: Literal, variables: readonly string[], { values }: Binding, model: Model): string {
  const { source, symbols } = model.context;
  const replaced = variablesOf(termsOf(literal)).filter((variable) => !isWildcard(variable));
  let text = '';
  let from = literal.start;
  for (const { name, start, end } of replaced.sort((a, b) => a.start - b.start)) {
    // The span of a term takes in its label and its brackets.
    const at = start + source.text.slice(start, end).lastIndexOf(name);
    text += source.text.slice(from, at).replace(/\s*\n\s*/g, ' ');
    text += writeValue(symbols.datum(values[variables.indexOf(name)]!));
    from = at + name.length;
  }
  const sign = 'negated' in literal && literal.negated ? '~' : '';
  return sign + text + source.text.slice(from, literal.end).replace(/\s*\n\s*/g, ' ');
}

function termsOf(literal: Literal): readonly Term[] {
  switch (literal.kind) {
    case 'atom':
      return literal.args;
    case 'comparison':
      return [literal.left, literal.right];
    case 'assignment':
      return [literal.variable, literal.value];
    case 'built-in':
      return literal.output ? [...literal.inputs, literal.output] : literal.inputs;
  }
}
