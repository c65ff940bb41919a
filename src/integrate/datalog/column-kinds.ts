// One id stands for both 1 and "1", and for both null and "". Which is printed follows from where a column's
// values come from.
import type { Column, ColumnType, Value } from '../../records/record.js';
import { FUNCTIONS } from './engine/functions.js';
import type { Datum } from './engine/symbols.js';
import type { Term } from './program/ast.js';
import { readsRow, type Definition, type Rule } from './program/rule.js';
import type { FlatTable, FlatTableColumn } from './table.js';

export type Kind = ColumnType | 'null' | 'list';
export type Kinds = ReadonlyMap<string, readonly Set<Kind>[]>;

/** For each column of each relation, the kinds of value that it may hold. */
export function kindsOf(strata: readonly (readonly Definition[])[], tables: ReadonlyMap<string, FlatTable>): Kinds {
  const kinds = new Map<string, Set<Kind>[]>();
  for (const stratum of strata) {
    for (const { name, columns } of stratum) {
      kinds.set(name, tables.get(name)?.columns.map(kindsIn) ?? columns.map(() => new Set()));
    }
    for (let isGrowing = true; isGrowing;) {
      isGrowing = false;
      for (const rule of stratum.flatMap(({ rules }) => rules)) {
        const kindsOfTerm = termKinds(rule, kinds);
        kinds.get(rule.head.name)!.forEach((known, column) => {
          const { size } = known;
          for (const kind of kindsOfTerm(rule.head.args[column]!)) known.add(kind);
          isGrowing ||= known.size > size;
        });
      }
    }
  }
  return kinds;
}

function kindOf(value: Value, textType: ColumnType = 'text'): Kind {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'list';
  return typeof value === 'number' ? 'number' : typeof value === 'boolean' ? 'boolean' : textType;
}

function kindsIn({ values, type }: FlatTableColumn): Set<Kind> {
  const kinds = new Set<Kind>(type ? [type] : []);
  let last: Kind | undefined;
  for (const value of values) {
    const kind = kindOf(value, type === 'number' ? 'text' : type);
    if (kind !== last) kinds.add((last = kind));
    if (kind === 'list') for (const item of value as Value[]) kinds.add(kindOf(item, type));
  }
  return kinds;
}

function termKinds({ body }: Rule, kinds: Kinds): (term: Term) => Kind[] {
  const entered = new Set<string>();
  const variableKinds = (name: string): Kind[] => {
    const isIt = (term?: Term): boolean => term?.kind === 'variable' && term.name === name;
    return body.flatMap((literal): Kind[] => {
      if (readsRow(literal)) {
        return literal.args.flatMap((arg, column) => (isIt(arg) ? [...kinds.get(literal.name)![column]!] : []));
      }
      if (literal.kind === 'assignment') return isIt(literal.variable) ? ofTerm(literal.value) : [];
      if (literal.kind !== 'built-in' || literal.negated || !isIt(literal.output)) return [];
      return literal.name === 'each' ? ofTerm(literal.inputs[0]!).filter((kind) => kind !== 'list') : ['text'];
    });
  };
  const ofTerm = (term: Term): Kind[] => {
    if (term.kind === 'constant') return [kindOf(term.value)];
    if (term.kind === 'variable') {
      if (entered.has(term.name)) return [];
      entered.add(term.name);
      return variableKinds(term.name);
    }
    if (term.name === 'min' || term.name === 'max') return ofTerm(term.args[0]!);
    const type = FUNCTIONS.get(term.name)?.type ?? 'number';
    return type === 'text' ? [type] : [type, 'null'];
  };
  return (term) => {
    entered.clear();
    return ofTerm(term);
  };
}

export function columnWith(name: string, kinds: ReadonlySet<Kind>): Column {
  const types = [...kinds].filter((kind) => kind !== 'null' && kind !== 'list');
  return { name, ...(types.length === 1 && { type: types[0] }) };
}

export function printerOf(kinds: ReadonlySet<Kind>): (datum: Datum) => Value {
  const [hasNumbers, hasNulls, hasTruths] = [kinds.has('number'), kinds.has('null'), kinds.has('boolean')];
  return (datum) => {
    if (typeof datum === 'number') return hasNumbers ? datum : String(datum);
    if (hasTruths && (datum === 'true' || datum === 'false')) return datum === 'true';
    return hasNulls && datum === '' ? null : datum;
  };
}
