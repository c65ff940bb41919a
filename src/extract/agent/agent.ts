// A knowledge base as an extractor. Where the plan follows a link it pauses, and the link carries how to go on.
import { DEFAULT_LIMITS, withTimeLimit, type Limits } from '../../page/limits.js';
import type { Page } from '../../page/page.js';
import type { DataRecord } from '../../records/record.js';
import { parseSchema } from '../../records/schema/parse.js';
import { recordValidator } from '../../records/schema/validate.js';
import { WrapsmithError, type Problem } from '../../syntax/problem.js';
import type { Source } from '../../syntax/source.js';
import { compileWrapper, type WrapperSource } from '../compile.js';
import { ifValuesAreNew, ROOT, type EvaluateOptions, type Extraction, type Extractor } from '../extractor.js';
import { parseKnowledgeBase } from './knowledge-base.js';
import { recordsOf } from './output.js';
import { planFor, type AgentPlan } from './planner.js';
import { bindActions, importPrimitives, type Primitive } from './procedures.js';
import { Situation, type Finding, type PageReader } from './situation.js';

export interface AgentSource extends Source {
  readonly kind: 'agent';
  readonly dtd: Source;
  /** By the name that `wrapper(file)` gives. */
  readonly wrappers: Readonly<Record<string, WrapperSource>>;
  /** The module that exports the user's procedures, or the procedures, which then stay in this thread. */
  readonly primitives?: string | Readonly<Record<string, Primitive>>;
  readonly limits?: Partial<Limits>;
}

/** All that an agent takes from one page to the next. */
interface Continuation {
  /** Each action so far, and whether it succeeded. They lead to the place in the plan. */
  readonly done: [action: string, succeeded: boolean][];
  readonly findings: [string, Finding][];
  readonly emitted: [string, Finding][];
}

export async function agentExtractor(source: AgentSource): Promise<Extractor> {
  const base = parseKnowledgeBase(source);
  const schema = await parseSchema(source.dtd);
  const validate = await recordValidator(schema);
  const plan = planFor(base);
  const { primitives, limits } = source;
  const procedures = bindActions(base, {
    keys: schema.fields.map(({ name }) => name),
    wrappers: new Map(Object.entries(source.wrappers).map(([name, wrapper]) => [name, readerOf(wrapper)])),
    primitives: typeof primitives === 'string' ? await importPrimitives(primitives) : primitives,
  });

  async function evaluate(page: Page, { pattern = ROOT, ...options }: EvaluateOptions): Promise<Extraction> {
    const problems: Problem[] = [];
    const situation = new Situation(page, { ...limits, ...options, warn: (problem) => problems.push(problem) });
    const { done = [], findings = [], emitted = [] } = pattern === ROOT ? {} : (JSON.parse(pattern) as Continuation);
    for (const [key, finding] of findings) situation.findings.set(key, finding);
    for (const [key, finding] of emitted) situation.emitted.set(key, finding);
    const result = { source: page.source, problems, outcomes: [] };
    for (let rest = done.reduce((at, [, succeeded]) => after(at, succeeded), plan); rest.kind !== 'done';) {
      if (rest.kind === 'fail') throw planFailed(done, problems);
      const procedure = procedures.get(rest.action)!;
      const seconds = limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds;
      const succeeded = await withTimeLimit(seconds, page.source, () => procedure(situation));
      done.push([rest.action, succeeded]);
      rest = after(rest, succeeded);
      const url = situation.destination;
      if (url === undefined || url.split('#')[0] === page.url?.split('#')[0]) continue;
      const next: Continuation = { done, findings: [...situation.findings], emitted: [...situation.emitted] };
      return { ...result, content: [], links: [{ request: { url }, pattern: JSON.stringify(next) }] };
    }
    return { ...result, content: recordsOf(situation, schema, validate), links: [] };
  }

  const ownRecords = ({ content }: Extraction): DataRecord[] => content as DataRecord[];
  return {
    columns: schema.fields,
    key: [],
    follows: { roots: false, nested: true },
    isLocal: typeof primitives === 'object',
    isTimed: true,
    evaluate,
    ownRecords,
    async *records(root, follow) {
      let last = root;
      for (let link; (link = last.links[0]);) {
        const linked = await follow(link, last);
        if (!linked) throw notFollowed(link.request.url);
        last = linked;
      }
      yield* ownRecords(last);
    },
    newPartOf: ifValuesAreNew,
  };
}

function after(plan: AgentPlan, succeeded: boolean): AgentPlan {
  if (plan.kind === 'sense') return succeeded ? plan.found : plan.notFound;
  return plan.kind === 'act' && succeeded ? plan.next : { kind: 'fail' };
}

function readerOf(wrapper: WrapperSource): PageReader {
  const { extractor } = compileWrapper(wrapper);
  return (page, { raw, provenance, locale, warn }) => {
    const extraction = extractor.evaluate(page, { raw, provenance, locale });
    extraction.problems.forEach(warn);
    return extractor.ownRecords(extraction, warn);
  };
}

function planFailed(done: Continuation['done'], warnings: readonly Problem[]): WrapsmithError {
  const last = warnings.at(-1);
  const inVain = done.flatMap(([action, succeeded]) => (succeeded ? [] : action));
  return new WrapsmithError({
    code: 'plan-failed',
    cause: `the plan has no way on${inVain.length > 0 ? ` after ${inVain.join(' and ')} found nothing` : ''}${last ? `: ${last.cause}` : ''}`,
    remedy: last?.remedy ?? 'Add axioms for this kind of page; --plan shows the branches',
  });
}

function notFollowed(url: string): WrapsmithError {
  const remedy = 'Save that page too, or allow its host with --hosts';
  return new WrapsmithError({ code: 'not-followed', cause: `the link to ${url} gives no page`, remedy });
}
