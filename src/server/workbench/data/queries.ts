// Datalog over the open tables, and the rules that were kept for tables like them.
import { join } from 'node:path';
import { runDatalog } from '../../../integrate/datalog/datalog.js';
import { signatureOf, suggestRules, type TableSignature } from '../../../integrate/datalog/suggestions.js';
import { addToRuleMemory, readRuleMemory } from '../../../integrate/datalog/remembered-rules.js';
import { STATE_FOLDER } from '../../../store/state-folder.js';
import { problemOf, WrapsmithError, type Problem } from '../../../syntax/problem.js';
import { LIVE_SECONDS, type WorkbenchContext } from '../context.js';
import type { QueryResult } from '../protocol.js';
import { traced, type Table } from './table.js';

type Tables = ReadonlyMap<string, Table>;

export function queryResultOf({ datasets }: WorkbenchContext, text: string, tables: Tables): QueryResult {
  const problems: Problem[] = [];
  const options = { provenance: true, maxSeconds: LIVE_SECONDS, warn: (problem: Problem) => problems.push(problem) };
  try {
    const used = [...tables].map(([name, table]) => [name, text.includes(name) ? traced(table) : table] as const);
    const { goal, columns, records } = runDatalog({ file: 'rules', text }, new Map(used), options);
    return { goal, table: datasets.addPassing({ columns, records: [...records], pages: new Map() }, problems) };
  } catch (error) {
    if (error instanceof WrapsmithError) return { error: problemOf(error) };
    throw error;
  }
}

const stateOf = ({ folder }: WorkbenchContext): string => join(folder.path, STATE_FOLDER);
const signaturesOf = (tables: Tables): TableSignature[] =>
  [...tables].flatMap(([name, table]) => signatureOf(name, table) ?? []);

export async function suggestionsFor(context: WorkbenchContext, tables: Tables): Promise<string[]> {
  const memory = await readRuleMemory(stateOf(context));
  return [...new Set(signaturesOf(tables).flatMap((signature) => suggestRules(memory, signature)))];
}

export function keepRules(context: WorkbenchContext, text: string, tables: Tables): Promise<void> {
  return addToRuleMemory(stateOf(context), { file: 'rules', text }, signaturesOf(tables));
}
