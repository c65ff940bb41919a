import { compileAgent } from '../extract/agent/agent.js';
import { parseKnowledgeBase, type KnowledgeBase } from '../extract/agent/knowledge-base.js';
import { planFor, planText } from '../extract/agent/planner.js';
import type { Primitive } from '../extract/agent/procedures.js';
import type { PageReader, Stop } from '../extract/agent/situation.js';
import type { ExtractOptions } from '../extract/extractor.js';
import { pagesOf, type Loader } from '../fetch/loader.js';
import type { Referrer } from '../fetch/target.js';
import { pathBeside } from '../formats/text-file.js';
import type { Page } from '../page/page.js';
import type { Column, DataRecord } from '../records/record.js';
import { recordValidator } from '../records/schema/validate.js';
import { recordsToXml } from '../records/schema/xml.js';
import { startStep, stepsFrom, type Step } from '../engine/step.js';
import { problemOf, UsageError, WrapsmithError } from '../syntax/problem.js';
import { loadedPages, type PageOptions } from './pages.js';
import { reporterOf } from './reporter.js';
import { readSchema } from './request.js';
import { readSource, readWrapper } from './wrapper.js';

export interface AgentOptions extends PageOptions, Omit<ExtractOptions, 'params'> {
  /** Procedures of your own, by the names that `action` statements use. */
  readonly primitives?: Readonly<Record<string, Primitive>>;
}

export interface AgentResult {
  readonly columns: readonly Column[];
  readonly records: DataRecord[];
  /** The records as a document of the knowledge base's DTD. */
  toXml(): string;
}

/** The conditional plan of a knowledge base, as a program. */
export async function agentPlan(file: string): Promise<string> {
  return planText(planFor(parseKnowledgeBase(await readSource(file))));
}

/** Plans from a knowledge base, and runs the plan on each page. A page on which it fails goes to the reporter. */
export async function agent(
  file: string,
  pages: string | readonly string[],
  options: AgentOptions = {},
): Promise<AgentResult> {
  const base = parseKnowledgeBase(await readSource(file));
  if (!base.output) {
    const remedy = 'Name a DTD, as in: output "shares.dtd"';
    throw new UsageError({ code: 'no-output', at: { file }, cause: 'the knowledge base names no output', remedy });
  }
  const schema = await readSchema(pathBeside(file, base.output.value));
  const [validate, wrappers] = [await recordValidator(schema), await wrappersOf(base)];
  const run = compileAgent(base, { schema, validate, wrappers, primitives: options.primitives });

  const reporter = reporterOf(options);
  const { raw, provenance, locale, limits } = options;
  const found: DataRecord[][] = [];
  for await (const { page, start, referrer, loader } of loadedPages([pages].flat(), options)) {
    const step = startStep({ start, digests: new Set(), isOver: false }, false);
    try {
      found.push(
        await run(stopAt(page, step, referrer, loader, options), {
          ...limits,
          raw,
          provenance,
          locale,
          warn: reporter.warn,
        }),
      );
    } catch (error) {
      reporter.fail(problemOf(error, page.source));
    }
  }
  const records = found.flat();
  return { columns: schema.fields, records, toXml: () => [...recordsToXml(schema, records)].join('') };
}

/** Links are followed by the rules of a crawl. */
function stopAt(page: Page, step: Step, referrer: Referrer | undefined, loader: Loader, options: PageOptions): Stop {
  page.problems.forEach(reporterOf(options).warn);
  async function follow(url: string): Promise<Stop> {
    const link = { request: { url }, pattern: 'followed' };
    const extractions = [{ source: page.source, content: null, links: [link], problems: [], outcomes: [] }];
    const next = stepsFrom(step, { extractions, referrer }, options).get(link)!;
    const download = next.barred === 'not-saved' ? undefined : await loader.load(next.target);
    const [linked] = download ? await pagesOf(download, next.target.source, options) : [];
    if (linked) await loader.keep(download!);
    if (linked) return stopAt(linked, next, download!.referrer, loader, options);
    const remedy = 'Save that page too, or allow its host with --hosts';
    throw new WrapsmithError({
      code: 'not-followed',
      cause: `the link to ${next.target.source} gives no page`,
      remedy,
    });
  }
  return { page, follow };
}

async function wrappersOf({ bindings, source }: KnowledgeBase): Promise<Map<string, PageReader>> {
  const wrappers = new Map<string, PageReader>();
  for (const { procedure, parameters } of bindings.values()) {
    if (procedure.value !== 'wrapper' || parameters.length !== 1) continue;
    const name = String(parameters[0]!.value);
    const { extractor } = await readWrapper(pathBeside(source.file, name));
    wrappers.set(name, (page, { raw, provenance, locale, warn }) => {
      const extraction = extractor.evaluate(page, { raw, provenance, locale });
      extraction.problems.forEach(warn);
      return extractor.ownRecords(extraction, warn);
    });
  }
  return wrappers;
}
