import { cellText } from '../../formats/flat-columns.js';
import { getField, isFields, setField, type DataRecord, type Origin, type Provenance } from '../../records/record.js';
import type { Binding, Derivation } from './engine/context.js';
import type { Fact, Model } from './model.js';
import { isAggregate, variablesOf, type Term } from './program/ast.js';
import { bindsOf, needsOf, readsRow, type Rule } from './program/rule.js';

interface Cell extends Fact {
  readonly column: number;
}

/** The rows that a binding read. */
export function premisesOf({ body }: Rule, { rows }: Binding): Fact[] {
  return body.flatMap((literal, position) => (readsRow(literal) ? { name: literal.name, row: rows[position]! } : []));
}

/** `_source`, which lists the table rows behind a fact as FILE#ROW, and the origin of each value read from one. */
export function traceOf(fact: Fact, model: Model): Required<Pick<DataRecord, '_source' | '_provenance'>> {
  const origins: Provenance = {};
  for (const [column, { name }] of model.columnsOf(fact.name).entries()) {
    const origin = originOf({ ...fact, column }, model);
    if (origin) setField(origins, name, origin);
  }
  return { _source: sourcesOf(fact, model), _provenance: origins };
}

function sourcesOf(goal: Fact, model: Model): string[] {
  const sources: string[] = [];
  const seen = new Set<string>();
  const waiting = [goal];
  for (let fact = waiting.pop(); fact; fact = waiting.pop()) {
    const key = `${fact.name} ${fact.row}`;
    if (seen.has(key)) continue;
    seen.add(key);
    const derivation = model.derivationOf(fact);
    if (derivation) {
      const premises = derivation.bindings.flatMap((binding) => premisesOf(derivation.rule, binding));
      for (const premise of premises.reverse()) waiting.push(premise);
    } else {
      const { table, row } = model.placeOf(fact);
      sources.push(`${table.file}#${row + 1}`);
    }
  }
  return sources;
}

/** Follows a value back through the rules. It ends, since a row is derived from earlier rows only. */
function originOf(start: Cell, model: Model): Origin | undefined {
  for (let cell: Cell | undefined = start; cell;) {
    const derivation = model.derivationOf(cell);
    if (!derivation) return originInTable(cell, model);
    cell = sourceCell(cell, derivation, model);
  }
  return undefined;
}

/** A computed value comes from its first input, and a minimum or maximum from the row that holds it. */
function sourceCell(cell: Cell, { rule, variables, bindings }: Derivation, model: Model): Cell | undefined {
  const term: Term = rule.head.args[cell.column]!;
  let [variable] = variablesOf([term]);
  let [binding] = bindings;
  if (isAggregate(term)) {
    if (term.name !== 'min' && term.name !== 'max') return undefined;
    const id = model.context.relations.get(cell.name)!.rowAt(cell.row)[cell.column];
    binding = bindings.find(({ values }) => values[variables.indexOf(variable?.name ?? '')] === id);
  }
  // Each step goes to another literal, unless they bind one another.
  for (let steps = 0; binding && variable && steps < rule.body.length; steps++) {
    const { name } = variable;
    const binders = rule.body.filter((literal) => bindsOf(literal).some((other) => other.name === name));
    const atom = binders.find(readsRow);
    if (atom) {
      const column = atom.args.findIndex((arg) => arg.kind === 'variable' && arg.name === name);
      return { name: atom.name, row: binding.rows[rule.body.indexOf(atom)]!, column };
    }
    [variable] = needsOf(binders[0]!);
  }
  return undefined;
}

function originInTable(cell: Cell, model: Model): Origin {
  const { table, row } = model.placeOf(cell);
  const { name, field, values, written = values } = table.columns[cell.column]!;
  const inherited = table.trace('_provenance', row);
  const paths = [name, field, `${name}.0`];
  const known = isFields(inherited) && paths.map((path) => getField(inherited, path)).find(isFields);
  if (known) return known as Origin;
  return { page: table.file, text: cellText(written[row]!), line: table.lines?.[row] ?? row + 1 };
}
