// Rule suggestion, after Agarwal and Genesereth, "Extraction and Integration of Web Data by End-Users".
import type { Source } from '../../syntax/source.js';
import type { Clause } from './program/ast.js';
import { parseDatalog } from './program/parser.js';
import { atomsOf } from './program/rule.js';
import { flatten, type InputTable } from './table.js';

const MOST_REMEMBERED = 500;

/** What tells whether rules may suit a table. */
export interface TableSignature {
  readonly name: string;
  /** Empty for a table from saved pages. */
  readonly host: string;
  readonly arity: number;
}

/** The rules that read one table, and those that build on them. Plain JSON. */
export interface SavedRules extends TableSignature {
  readonly rules: string;
}

/** The host is that of the first row's `_source`. A table that was not extracted has none, and no signature. */
export function signatureOf(name: string, table: InputTable): TableSignature | undefined {
  const { columns, size, trace } = flatten(name, table);
  const source = size > 0 ? trace('_source', 0) : null;
  return typeof source === 'string' ? { name, host: URL.parse(source)?.host ?? '', arity: columns.length } : undefined;
}

/** The memory with the program's rules for each of the tables put first. */
export function rememberRules(
  memory: readonly SavedRules[],
  program: Source,
  tables: readonly TableSignature[],
): SavedRules[] {
  const { clauses } = parseDatalog(program);
  const fresh = tables.flatMap((table): SavedRules[] => {
    const texts = dependentsOf(table.name, clauses).map(({ start, end }) => program.text.slice(start, end));
    return texts.length > 0 ? [{ ...table, rules: texts.join('\n') }] : [];
  });
  const identity = ({ name, host, arity, rules }: SavedRules): string => JSON.stringify([name, host, arity, rules]);
  const renewed = new Set(fresh.map(identity));
  return [...fresh, ...memory.filter((saved) => !renewed.has(identity(saved)))].slice(0, MOST_REMEMBERED);
}

/** Programs that were used on tables of the same host and arity, rewritten to read this one, the latest first. */
export function suggestRules(memory: readonly SavedRules[], { name, host, arity }: TableSignature): string[] {
  const fitting = memory.filter((saved) => saved.host === host && saved.arity === arity);
  return [...new Set(fitting.map((saved) => renamed(saved, name)))];
}

function dependentsOf(table: string, clauses: readonly Clause[]): Clause[] {
  const reached = new Set([table]);
  const reads = (clause: Clause): boolean => atomsOf(clause).some(({ name }) => reached.has(name));
  for (let known = 0; known < reached.size;) {
    known = reached.size;
    for (const { head } of clauses.filter(reads)) reached.add(head.name);
  }
  return clauses.filter(reads);
}

function renamed({ name: old, rules }: SavedRules, name: string): string {
  const { clauses } = parseDatalog({ file: 'remembered rules', text: rules });
  return clauses
    .flatMap((clause) => [clause.head, ...atomsOf(clause)])
    .filter((atom) => atom.name === old)
    .reduceRight((text, { start }) => text.slice(0, start) + name + text.slice(start + old.length), rules);
}
