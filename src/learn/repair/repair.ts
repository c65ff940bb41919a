// Repairs the parts of a wrapper that stand on one kind of page, holders before what they hold.
import { obstacleProblem } from '../../analysis/obstacle.js';
import { compileElog, type ElogExtractor } from '../../extract/elog/compile.js';
import type { OntologyWords } from '../../extract/elog/program/concepts.js';
import { quote, WrapsmithError, type Problem } from '../../syntax/problem.js';
import { spread } from '../../values/groups.js';
import { rounded } from '../../values/statistics.js';
import type { Fingerprint } from '../fingerprint/fingerprint.js';
import { findsOf, partsOf, type Part } from '../fingerprint/parts.js';
import { findingsAcross, type SamplePages } from '../fingerprint/record.js';
import { portable } from '../fingerprint/values.js';
import { examine, pageStateOf, type Examined } from '../health/examine.js';
import { repairField } from './field.js';
import { repairNextLink, repairRecords } from './records.js';
import { Declined, type NewRules } from './new-rules.js';
import { withRoutes } from './rewrite.js';

export interface RepairedField {
  readonly name: string;
  /** The probability that the new rule reads the right place. */
  readonly confidence: number;
  /** Some values that the new rule finds. */
  readonly values: readonly string[];
}

export interface RepairTask {
  readonly fingerprint: Fingerprint;
  /** For a field, a value that the new pages show. */
  readonly examples?: ReadonlyMap<string, string>;
  readonly ontologyWords?: OntologyWords;
}

const MOST_VALUES_SHOWN = 3;

function needsRepair(part: Part, pages: readonly Examined[]): boolean {
  const isFoundSomewhere = pages.some(({ findings }) => findsOf(findings.get(part)!).length > 0);
  return pages.some(({ faults }) => faults.has(part) && !(faults.get(part)!.isAbsence && isFoundSomewhere));
}

/** `fields` has the labels of the fields that were not found, if nothing else stands in the way. */
export class RepairDeclined extends WrapsmithError {
  constructor(
    problem: Problem,
    readonly fields: readonly string[],
  ) {
    super(problem);
  }
}

function declining(declined: readonly (readonly [Part, Declined])[], file: string): RepairDeclined {
  const reasons = declined.map(
    ([{ pattern }, { message }]) => `${quote(pattern.label)} needs a new example, because ${message}`,
  );
  const flags = declined
    .filter(([{ kind }]) => kind === 'field')
    .map(([{ pattern }]) =>
      /^\w+$/.test(pattern.label) ? `--example ${pattern.label}=VALUE` : `--example '${pattern.label}=VALUE'`,
    );
  const guesses = declined.flatMap(([{ pattern }, { guess }]) =>
    guess ? `${quote(guess, 40)} for ${pattern.label}` : [],
  );
  const hint = guesses.length > 0 ? ` (perhaps ${guesses.join(' and ')})` : '';
  const problem = {
    code: 'repair-declined',
    at: { file },
    cause: `nothing was changed: ${reasons.join('; ')}`,
    remedy:
      flags.length > 0
        ? `Give a value that the page shows, with ${flags.join(' ')}${hint}`
        : 'Give a value of each field with --example FIELD=VALUE, or learn the wrapper again',
  };
  const arePlain = declined.every(([{ kind, pattern }]) => kind === 'field' && pattern.children.size === 0);
  return new RepairDeclined(problem, arePlain ? declined.map(([{ pattern }]) => pattern.label) : []);
}

/** The pages that show content. Throws if there is none. */
function examineAll(extractor: ElogExtractor, samples: SamplePages, fingerprint: Fingerprint): Examined[] {
  const all = samples.pages.map((page) => examine(pageStateOf(extractor, fingerprint, { ...samples, page }), true));
  const [{ obstacle, view }] = all as [Examined];
  const open = all.filter((page) => !page.obstacle);
  if (open.length === 0) throw new WrapsmithError(obstacleProblem(obstacle!, view.page.source));
  return open;
}

/** An example stands in for the old values, and so also helps to find the records. */
function withExamples(
  fingerprint: Fingerprint,
  parts: readonly Part[],
  examples: ReadonlyMap<string, string>,
): Fingerprint {
  const prints = new Map(fingerprint.prints);
  for (const { pattern } of parts) {
    const [print, example] = [prints.get(pattern.name), examples.get(pattern.label)];
    if (print && example !== undefined) prints.set(pattern.name, { ...print, samples: [example], rules: undefined });
  }
  return { ...fingerprint, prints };
}

function newRulesFor(part: Part, pages: readonly Examined[], example?: string): NewRules {
  if (part.kind === 'field') return repairField(part, pages, example);
  return part.kind === 'group' ? repairRecords(part, pages) : repairNextLink(part, pages);
}

/** Throws if a part cannot be repaired with confidence. The wrapper's text must have plain line feeds. */
export function repairOn(
  original: ElogExtractor,
  given: SamplePages,
  { examples = new Map(), ontologyWords, ...task }: RepairTask,
): { extractor: ElogExtractor; repaired: RepairedField[]; samples: SamplePages } {
  const { file } = original.program.source;
  const fingerprint = withExamples(task.fingerprint, partsOf(original), examples);
  const repaired = new Map<string, RepairedField>();
  let [extractor, samples] = [original, given];
  for (;;) {
    const pages = examineAll(extractor, samples, fingerprint);
    samples = { ...samples, pages: pages.map(({ view }) => view.page) };
    const open = [...pages[0]!.findings.keys()].filter(({ pattern }) => !repaired.has(pattern.name));
    const faulty = open.filter(
      (part) =>
        needsRepair(part, pages) || (examples.has(part.pattern.label) && fingerprint.prints.has(part.pattern.name)),
    );
    const holders = new Set(faulty.map(({ pattern }) => pattern));
    const ready = faulty.filter(({ holder, kind }) => !holders.has(holder) && (kind !== 'next' || faulty.length === 1));
    if (ready.length === 0) return { extractor, repaired: [...repaired.values()], samples };

    const declined: [Part, Declined][] = [];
    for (const part of ready) {
      try {
        const { routes, isOne, probability, isMetBy } = newRulesFor(part, pages, examples.get(part.pattern.label));
        const { name, label } = part.pattern;
        const [pattern, holder] = [name, part.holder.name].map((each) => extractor.patterns.find(each)!);
        const text = withRoutes(extractor, { ...part, pattern: pattern!, holder: holder! }, routes, isOne);
        const next = compileElog({ file, text }, ontologyWords);
        const findings = [...findingsAcross(next, samples)].find(([each]) => each.pattern.name === name)?.[1] ?? [];
        if (!isMetBy(findings)) throw new Declined('the rule that was learned does not give its values back');
        const values = spread(findsOf(findings), MOST_VALUES_SHOWN).map(({ value }) => portable(value));
        repaired.set(name, { name: label, confidence: rounded(probability), values });
        extractor = next;
      } catch (error) {
        if (!(error instanceof Declined)) throw error;
        declined.push([part, error]);
      }
    }
    if (declined.length > 0) throw declining(declined, file);
    // Repaired fields uncover no new faults, unless something hangs under them.
    if (ready.length === faulty.length && ready.every(({ pattern }) => pattern.children.size === 0))
      return { extractor, repaired: [...repaired.values()], samples };
  }
}
