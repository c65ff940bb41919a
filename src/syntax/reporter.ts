import { printWarning } from './platform.js';
import { formatProblem, type Problem, type Reporter } from './problem.js';

export interface ReportOptions {
  /** Hears of warnings and failed pages. Without it, the first few of each kind go to standard error. */
  readonly reporter?: Partial<Reporter>;
}

const MOST_PRINTED_OF_A_CODE = 3;
/** By code, for as long as the program runs, since it may make a call for each of a million pages. */
const printed = new Map<string, Set<string>>();

function emitWarning(problem: Problem): void {
  const { code } = problem;
  const messages = printed.get(code) ?? new Set();
  const message = formatProblem(problem);
  if (messages.size === MOST_PRINTED_OF_A_CODE || messages.has(message)) return;
  printed.set(code, messages.add(message));
  const isLast = messages.size === MOST_PRINTED_OF_A_CODE;
  printWarning(isLast ? `${message}\nNo more of this kind are shown. The option "reporter" hears all.` : message, code);
}

export function reporterOf({ reporter }: ReportOptions): Reporter {
  return {
    warn: reporter?.warn?.bind(reporter) ?? emitWarning,
    fail: reporter?.fail?.bind(reporter) ?? emitWarning,
    inform: (message) => reporter?.inform?.(message),
  };
}
