import type { CompiledWrapper } from '../../extract/compile.js';
import { run } from '../../commands/run.js';
import { readWrapper } from '../../commands/wrapper.js';
import { collect, type DataRecord } from '../../records/record.js';
import { problemOf, type Problem } from '../../syntax/problem.js';
import { showValue } from '../changes/dataset.js';
import type { SourceDefinition } from '../definition/format.js';
import { pathsOf, renderTemplate } from '../definition/template.js';
import { doubtOf, type Doubt } from './doubt.js';
import { firstOf, type Errand, type Found } from './sources.js';
import { untraced, type Table } from './step.js';
import { localPath } from './surroundings.js';

type Params = Readonly<Record<string, string>>;

/** What the wrapper gave for one set of parameters. Its columns start with one for each of them. */
type Part = { readonly doubt?: Doubt } & ((Table & { readonly isCut: boolean }) | { readonly problem: Problem });

export async function readWrapperSource(definition: SourceDefinition<'wrapper'>, errand: Errand): Promise<Found> {
  const { stored, surroundings, candidate } = errand;
  const wrapper = candidate ?? (await readWrapper(localPath(surroundings, definition.wrapper), surroundings));
  const written = Object.entries(definition.params ?? {}).map(([name, value]) => [name, String(value)] as const);
  const personal = written.filter(([, value]) => pathsOf(value).length > 0).map(([name]) => name);
  const paramSets = personal.length > 0 ? distinctParams(written, personal, errand) : [Object.fromEntries(written)];
  if (paramSets.length === 0) {
    return { problem: { code: 'no-subscriber', cause: `no subscriber has a value for ${personal.join(', ')}` } };
  }

  const read: Part[] = [];
  for (const params of paramSets) read.push(await readPart(wrapper, definition, params, errand));
  // A wrapper that fits some subscribers' pages has not been outdated by a redesign.
  const doubt = read.every((part) => part.doubt) ? read[0]!.doubt : undefined;
  const parts = read.map((part): Part =>
    !doubt && part.doubt?.isMild === false ? { problem: part.doubt.problem } : part,
  );
  const problems = parts.flatMap((part) => ('problem' in part ? part.problem : []));
  const problem = problems.length > 0 ? firstOf(problems) : undefined;
  const sound = parts.filter((part) => 'records' in part);
  if (!sound[0]) return { problem, doubt };

  const { columns, key = [] } = sound[0];
  const inputs = columns.slice(0, written.length).map(({ name }) => name);
  // One subscriber's mistyped flight number must not hold up the others, so only that part keeps its old records.
  const lastGood = (params: Params): DataRecord[] =>
    stored?.records.filter((record) => written.every(([name], at) => record[inputs[at]!] === params[name])) ?? [];
  const traced = parts.flatMap((part, index) => ('records' in part ? part.records : lastGood(paramSets[index]!)));
  const isOnePerPart = personal.length > 0 && sound.every(({ records }) => records.length <= 1);
  const table = untraced({ columns, key: key.length === 0 && isOnePerPart ? inputs : key, records: traced });
  const recipe = [definition.pages, definition.maxPages, paramSets];
  return { table, problem, doubt, recipe, isCut: sound.some(({ isCut }) => isCut) };
}

/** The parameters of each subscriber who has them all, once for those who share them. */
function distinctParams(
  written: readonly (readonly [string, string])[],
  personal: readonly string[],
  { surroundings }: Errand,
): Params[] {
  const sets = [...surroundings.subscribers.values()]
    .map((subscriber) =>
      Object.fromEntries(written.map(([name, value]) => [name, renderTemplate(value, { subscriber })])),
    )
    .filter((params) => personal.every((name) => params[name]));
  return [...new Map(sets.map((params) => [JSON.stringify(params), params])).values()];
}

async function readPart(
  wrapper: CompiledWrapper,
  definition: SourceDefinition<'wrapper'>,
  params: Params,
  { options, pagesOf, surroundings }: Errand,
): Promise<Part> {
  const failures: Problem[] = [];
  const { reporter: outer, ...fetching } = options;
  const reporter = { ...outer, fail: (problem: Problem) => void failures.push(problem) };
  const provenance = wrapper.extractor.columns.some(({ type }) => type === 'date');
  const settings = { ...fetching, params, provenance, maxPages: definition.maxPages, jobs: 1 };
  const crawl = surroundings.crawls?.open(wrapper, settings);
  let doubt: Doubt | undefined;
  try {
    const pages = pagesOf(definition.pages);
    const stream = await run(wrapper, pages, { ...settings, ...crawl?.options, reporter });
    const records = await collect(stream.records);
    if (definition.maxLoss !== 1) doubt = doubtOf(stream.health, wrapper, pages, settings);
    const isEmptyPart = records.length === 0 && !definition.allowEmpty && Object.keys(params).length > 0;
    if (isEmptyPart) failures.push({ code: 'no-records', cause: `no records were found for ${showValue(params)}` });
    const { columns, key, progress } = stream;
    // Such records are whole, so the source as a whole decides whether they can be used without the failed pages.
    const areWhole = Object.keys(params).length === 0 && !wrapper.extractor.follows.nested;
    if (areWhole) for (const problem of failures.splice(0)) outer?.fail?.(problem);
    if (failures.length === 0) return { columns, key, records, doubt, isCut: progress.cutShort === 'page-limit' };
  } catch (error) {
    failures.push(problemOf(error));
  } finally {
    await crawl?.close();
  }
  return { problem: firstOf(failures), doubt };
}
