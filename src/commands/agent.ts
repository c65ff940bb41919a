import { readSource, readWrapper } from '../engine/load.js';
import type { CrawlOptions } from '../engine/options.js';
import { Run } from '../engine/run.js';
import { parseKnowledgeBase } from '../extract/agent/knowledge-base.js';
import { planFor, planText } from '../extract/agent/planner.js';
import type { Primitive } from '../extract/agent/procedures.js';
import type { WrapperSource } from '../extract/compile.js';
import { compileExtractor, type Compiled } from '../extract/registry.js';
import type { Pages } from '../fetch/held.js';
import { pathBeside } from '../formats/text-file.js';
import type { DataRecord, RecordTable, Verdict } from '../records/record.js';
import { parseSchema } from '../records/schema/parse.js';
import type { Schema } from '../records/schema/schema.js';
import { recordsToXml } from '../records/schema/xml.js';
import { UsageError } from '../syntax/problem.js';

export interface AgentOptions extends CrawlOptions {
  /** Procedures of your own, by the names that `action` statements use, or the module that exports them. */
  readonly primitives?: Readonly<Record<string, Primitive>> | string;
}

export interface AgentResult extends RecordTable<DataRecord[]> {
  readonly verdict: Verdict;
  /** The records as a document of the knowledge base's DTD. */
  toXml(): string;
}

/** Plans from a knowledge base, and runs the plan on each page. A page on which it fails goes to the reporter. */
export async function agent(file: string, pages: Pages, options: AgentOptions = {}): Promise<AgentResult> {
  const { schema, ...compiled } = await compileAgent(file, options);
  const run = await Run.open(compiled, pages, options);
  const records = await run.collect();
  const toXml = (): string => [...recordsToXml(schema, records)].join('');
  return { columns: run.columns, records, verdict: records.verdict, toXml };
}

/** The conditional plan of a knowledge base, as a program. */
export async function agentPlan(file: string): Promise<string> {
  return planText(planFor(parseKnowledgeBase(await readSource(file))));
}

export async function compileAgent(
  file: string,
  { primitives, limits }: AgentOptions,
): Promise<Compiled & { readonly schema: Schema }> {
  const source = await readSource(file);
  const { output, bindings } = parseKnowledgeBase(source);
  if (!output) {
    const remedy = 'Name a DTD, as in: output "shares.dtd"';
    throw new UsageError({ code: 'no-output', at: { file }, cause: 'the knowledge base names no output', remedy });
  }
  const dtd = await readSource(pathBeside(file, output.value));
  const wrappers: Record<string, WrapperSource> = {};
  for (const { procedure, parameters } of bindings.values()) {
    if (procedure.value !== 'wrapper' || parameters.length !== 1) continue;
    const name = String(parameters[0]!.value);
    wrappers[name] = (await readWrapper(pathBeside(file, name))).source;
  }
  const compiled = await compileExtractor({ ...source, kind: 'agent', dtd, wrappers, primitives, limits });
  return { ...compiled, schema: await parseSchema(dtd) };
}
