import { formatProblem, type Problem, type Reporter } from './problem.js';

export interface ReportOptions {
  /** Hears of warnings and failed pages. Without it, they become Node.js process warnings. */
  readonly reporter?: Partial<Reporter>;
}

function emitWarning(problem: Problem): void {
  process.emitWarning(formatProblem(problem), { type: 'WrapsmithWarning', code: problem.code });
}

export function reporterOf({ reporter }: ReportOptions): Reporter {
  return {
    warn: reporter?.warn?.bind(reporter) ?? emitWarning,
    fail: reporter?.fail?.bind(reporter) ?? emitWarning,
    inform: (message) => reporter?.inform?.(message),
  };
}
