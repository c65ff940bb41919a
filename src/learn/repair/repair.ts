// Mends the parts of a wrapper that stand on one kind of page, holders before what they hold.
import { obstacleProblem } from '../../analysis/obstacle.js';
import { compileElog, type ElogExtractor } from '../../extract/elog/compile.js';
import type { OntologyWords } from '../../extract/elog/program/concepts.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import { rounded } from '../../values/statistics.js';
import type { Fingerprint } from '../fingerprint/fingerprint.js';
import { partsOf, type Part } from '../fingerprint/parts.js';
import { findingsAcross, type Specimens } from '../fingerprint/record.js';
import { portable } from '../fingerprint/values.js';
import { findsOf } from '../health/diagnosis.js';
import { examine, sceneOf, type Examined } from '../health/examine.js';
import { spread } from '../view.js';
import { mendField } from './mend-field.js';
import { mendNextLink, mendRecords } from './mend-records.js';
import { Doubt, type Mending } from './mending.js';
import { withRoutes } from './rewrite.js';

export interface Mended {
  readonly name: string;
  /** From 0 to 1. */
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

function needsMending(part: Part, pages: readonly Examined[]): boolean {
  const isFoundSomewhere = pages.some(({ findings }) => findsOf(findings.get(part)!).length > 0);
  return pages.some(({ faults }) => faults.has(part) && !(faults.get(part)!.isAbsence && isFoundSomewhere));
}

function declining(doubts: readonly (readonly [Part, Doubt])[], file: string): WrapsmithError {
  const reasons = doubts.map(
    ([{ pattern }, { message }]) => `${quote(pattern.label)} needs a new example, because ${message}`,
  );
  const flags = doubts
    .filter(([{ kind }]) => kind === 'field')
    .map(([{ pattern }]) =>
      /^\w+$/.test(pattern.label) ? `--example ${pattern.label}=VALUE` : `--example '${pattern.label}=VALUE'`,
    );
  const guesses = doubts.flatMap(([{ pattern }, { guess }]) =>
    guess ? `${quote(guess, 40)} for ${pattern.label}` : [],
  );
  const hint = guesses.length > 0 ? ` (perhaps ${guesses.join(' and ')})` : '';
  return new WrapsmithError({
    code: 'repair-declined',
    at: { file },
    cause: `nothing was changed: ${reasons.join('; ')}`,
    remedy:
      flags.length > 0
        ? `Give a value that the page shows, with ${flags.join(' ')}${hint}`
        : 'Give a value of each field with --example FIELD=VALUE, or learn the wrapper again',
  });
}

/** The pages that show content. Throws if there is none. */
function examineAll(extractor: ElogExtractor, specimens: Specimens, fingerprint: Fingerprint): Examined[] {
  const all = specimens.pages.map((page) => examine(sceneOf(extractor, fingerprint, { ...specimens, page })));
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
    if (print && example !== undefined) prints.set(pattern.name, { ...print, samples: [example] });
  }
  return { ...fingerprint, prints };
}

function mend(part: Part, pages: readonly Examined[], example?: string): Mending {
  if (part.kind === 'field') return mendField(part, pages, example);
  return part.kind === 'group' ? mendRecords(part, pages) : mendNextLink(part, pages);
}

/** Throws if a part cannot be mended with confidence. The wrapper's text must have plain line feeds. */
export function repairOn(
  original: ElogExtractor,
  given: Specimens,
  { examples = new Map(), ontologyWords, ...task }: RepairTask,
): { extractor: ElogExtractor; mended: Mended[]; specimens: Specimens } {
  const { file } = original.program.source;
  const fingerprint = withExamples(task.fingerprint, partsOf(original), examples);
  const mended = new Map<string, Mended>();
  let [extractor, specimens] = [original, given];
  for (;;) {
    const pages = examineAll(extractor, specimens, fingerprint);
    specimens = { ...specimens, pages: pages.map(({ view }) => view.page) };
    const open = [...pages[0]!.findings.keys()].filter(({ pattern }) => !mended.has(pattern.name));
    const sick = open.filter(
      (part) =>
        needsMending(part, pages) || (examples.has(part.pattern.label) && fingerprint.prints.has(part.pattern.name)),
    );
    const holders = new Set(sick.map(({ pattern }) => pattern));
    const ready = sick.filter(({ holder, kind }) => !holders.has(holder) && (kind !== 'next' || sick.length === 1));
    if (ready.length === 0) return { extractor, mended: [...mended.values()], specimens };

    const doubts: [Part, Doubt][] = [];
    for (const part of ready) {
      try {
        const { routes, isOne, confidence, isMetBy } = mend(part, pages, examples.get(part.pattern.label));
        const { name, label } = part.pattern;
        const [pattern, holder] = [name, part.holder.name].map((each) => extractor.patterns.find(each)!);
        const text = withRoutes(extractor, { ...part, pattern: pattern!, holder: holder! }, routes, isOne);
        const next = compileElog({ file, text }, ontologyWords);
        const findings = [...findingsAcross(next, specimens)].find(([each]) => each.pattern.name === name)?.[1] ?? [];
        if (!isMetBy(findings)) throw new Doubt('the rule that was learned does not give its values back');
        const values = spread(findsOf(findings), MOST_VALUES_SHOWN).map(({ value }) => portable(value));
        mended.set(name, { name: label, confidence: rounded(confidence), values });
        extractor = next;
      } catch (error) {
        if (!(error instanceof Doubt)) throw error;
        doubts.push([part, error]);
      }
    }
    if (doubts.length > 0) throw declining(doubts, file);
    // Mended fields uncover no new faults, unless something hangs under them.
    if (ready.length === sick.length && ready.every(({ pattern }) => pattern.children.size === 0))
      return { extractor, mended: [...mended.values()], specimens };
  }
}
