import { uniqueNamer } from '../../../formats/unique-names.js';
import { counted } from '../../../syntax/counted.js';
import { errorAt, type Source } from '../../../syntax/source.js';
import { closestName, suggest } from '../../../syntax/suggest.js';
import { fold } from '../../../values/fold.js';
import { BUILT_INS } from '../engine/built-ins.js';
import { FUNCTIONS } from '../engine/functions.js';
import { isAggregate, type Argument, type Atom, type Call, type Comparison, type Program, type Term } from './ast.js';
import type { Definition, Literal } from './rule.js';
import { makeSafe } from './safety.js';

export type Definitions = ReadonlyMap<string, Definition>;

/** Checks a program against the columns of its tables, and files each rule under the relation that it defines. */
export function resolve({ source, clauses }: Program, tables: ReadonlyMap<string, readonly string[]>): Definitions {
  const definitions = new Map<string, Definition>();
  for (const [name, columns] of tables) definitions.set(name, { name, columns, rules: [] });
  for (const { head } of clauses) {
    const unique = uniqueNamer();
    const columns = head.args.map((arg, index) => unique(columnName(arg, index)));
    if (!definitions.has(head.name)) definitions.set(head.name, { name: head.name, columns, rules: [] });
  }
  for (const clause of clauses) {
    const definition = definitions.get(clause.head.name)!;
    const head = resolveHead(clause.head, definition, source);
    const body = clause.body.map((literal) => resolveLiteral(literal, definitions, source));
    definition.rules.push(makeSafe({ ...clause, head, body }, source));
  }
  return definitions;
}

function columnName(arg: Argument, index: number): string {
  return arg.label ?? (arg.kind === 'variable' || isAggregate(arg) ? arg.name : `column ${index + 1}`);
}

function resolveHead(head: Call, definition: Definition, source: Source): Call {
  checkWidth(head, definition, source);
  for (const arg of head.args) {
    if (isAggregate(arg)) checkArity(arg, [1, 1], source);
    for (const term of isAggregate(arg) ? arg.args : [arg]) checkFunctions(term, source);
  }
  // Later rules may name the columns in another order.
  const columns = head.args.map(({ label }, index) => (label ? findColumn(label, definition.columns) : index));
  if (columns.includes(-1) || new Set(columns).size < columns.length) return head;
  return { ...head, args: columns.map((_, column) => head.args[columns.indexOf(column)]!) };
}

function resolveLiteral(literal: Atom | Comparison, definitions: Definitions, source: Source): Literal {
  if (literal.kind === 'comparison') {
    for (const term of [literal.left, literal.right]) checkFunctions(term, source);
    return literal;
  }
  const { name, args, negated, start, end } = literal;
  const builtIn = definitions.has(name) ? undefined : BUILT_INS.get(name);
  if (!builtIn) return resolveAtom(literal, definitions, source);
  checkArity(literal, builtIn.arity, source);
  for (const arg of args) checkFunctions(arg, source);
  const output = args.length >= (builtIn.bindsFrom ?? Infinity) ? args.at(-1) : undefined;
  return { kind: 'built-in', name, inputs: output ? args.slice(0, -1) : args, output, negated, start, end };
}

/** Gives the atom an argument for each column, in order. */
export function resolveAtom(atom: Atom, definitions: Definitions, source: Source): Atom {
  const definition = definitions.get(atom.name);
  if (!definition) {
    const alike = closestName(atom.name, [...definitions.keys(), ...BUILT_INS.keys()]);
    const remedy = FUNCTIONS.has(atom.name)
      ? `Use the function in an equation, as in Y = ${atom.name}(X)`
      : alike
        ? `Did you mean "${alike}"?`
        : `Give it as ${atom.name}=FILE, or write a rule for it`;
    throw errorAt(source, atom.start, 'unknown-table', `there is no table or view "${atom.name}"`, remedy);
  }
  const computed = atom.args.find(({ kind }) => kind === 'call');
  if (computed) {
    const remedy = 'Put a variable here, and add an equation for it';
    throw errorAt(source, computed.start, 'syntax', 'a column cannot be matched with a computation', remedy);
  }
  if (atom.args.some(({ label }) => label !== undefined)) return { ...atom, args: byName(atom, definition, source) };
  // `_source` is a column only for the atoms that name it.
  if (definition.columns[atom.args.length] === '_source' && definition.columns.length === atom.args.length + 1)
    return { ...atom, args: [...atom.args, { kind: 'variable', name: '_', start: atom.start, end: atom.start }] };
  checkWidth(atom, definition, source);
  return atom;
}

function byName({ name, args, start }: Atom, { columns }: Definition, source: Source): Argument[] {
  const placed: (Argument | undefined)[] = columns.map(() => undefined);
  for (const arg of args) {
    if (arg.label === undefined) {
      throw errorAt(source, arg.start, 'syntax', 'this argument names no column', 'Name all columns or none');
    }
    const column = findColumn(arg.label, columns);
    if (column < 0) {
      const cause = `"${name}" has no column "${arg.label}"`;
      throw errorAt(source, arg.start, 'unknown-column', cause, suggest(arg.label, columns));
    }
    if (placed[column]) throw errorAt(source, arg.start, 'syntax', 'this column is named twice', 'Remove one');
    placed[column] = arg;
  }
  return placed.map((arg) => arg ?? { kind: 'variable', name: '_', start, end: start });
}

/** The exact name wins, then one that differs in case and punctuation only. Money stands for its amount. */
function findColumn(label: string, columns: readonly string[]): number {
  if (columns.includes(label)) return columns.indexOf(label);
  const folded = columns.map(fold);
  const column = folded.indexOf(fold(label));
  return column >= 0 ? column : folded.indexOf(`${fold(label)} amount`);
}

function checkWidth({ name, args, start }: Atom | Call, { columns }: Definition, source: Source): void {
  if (args.length === columns.length) return;
  const cause = `"${name}" has ${counted(columns.length, 'column')} (${columns.join(', ')}), not ${args.length}`;
  throw errorAt(source, start, 'wrong-arity', cause, 'Give an argument for each column, with _ for one to ignore');
}

function checkArity({ name, args, start }: Atom | Call, [least, most]: readonly number[], source: Source): void {
  if (args.length >= least! && args.length <= most!) return;
  const count = least === most ? least : most === Infinity ? `at least ${least}` : `${least} to ${most}`;
  const cause = `"${name}" takes ${count} ${most === 1 ? 'argument' : 'arguments'}, not ${args.length}`;
  throw errorAt(source, start, 'wrong-arity', cause, args.length < least! ? 'Add what is missing' : 'Remove the rest');
}

function checkFunctions(term: Term, source: Source): void {
  if (term.kind !== 'call') return;
  const { name, args, start } = term;
  const known = FUNCTIONS.get(name);
  if (!known) {
    const names = [...FUNCTIONS.keys()].filter((other) => /^\w/.test(other));
    const [cause, remedy] = isAggregate(term)
      ? [`"${name}" can only be a whole column of a head`, 'Aggregate in one rule, and use the result in another']
      : [`there is no function "${name}"`, suggest(name, names)];
    throw errorAt(source, start, 'unknown-function', cause, remedy);
  }
  checkArity(term, known.arity, source);
  for (const arg of args) checkFunctions(arg, source);
}
